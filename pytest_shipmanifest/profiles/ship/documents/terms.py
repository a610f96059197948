"""Finding any of a set of English words and phrases in a sentence, however they are inflected."""

import re
from functools import cached_property, lru_cache

# A <placeholder> is one word, so that a sample line of output states nothing.
_WORD = re.compile(r"\w+=?|<[\w-]{1,40}>|->|!=|\+=|[,;:()|^]|(?<= )-(?= )")
_SPELLINGS = {
    "cannot": "can not",
    "can't": "can not",
    "won't": "will not",
    "n't": " not",
    "'s ": " ",
    " re-": " re",
    " -- ": " - ",
    "=>": "->",
    "-=": " decrement ",
    "artifact": "artefact",
    "e.g.": "",
    "oldest to newest": "oldest first",
    "i.e.": "",
}
_PRIORITIES = {"must": "p0", "should": "p1", "could": "p2"}
_MODAL_AS_NOUN = re.compile(
    r"\b(must|should|could)\b(?! be\b)(?=\W*$|\s*[,;)<>/|-]|\W+(?:before|then|over|ahead"
    r"|above|outranks?|beats?|and|or|tasks?|first|second|next|last|ranks|comes|in|should|could)\b)"
)


class Words:
    """A sentence as lower-case words and marks. The first is always `^`."""

    def __init__(self, text: str) -> None:
        text = f"^ {text.lower()} "
        for spelling, usual in _SPELLINGS.items():
            if spelling in text:
                text = text.replace(spelling, usual)
        if "priorit" in text or ("should" in text and "could" in text):
            # Here MUST, SHOULD and COULD may be the names of ranks, which oblige nobody.
            text = _MODAL_AS_NOUN.sub(lambda name: _PRIORITIES[name[1]], text)
        self.written: list[str] = _WORD.findall(text)
        self.stems = list(map(_stem, self.written))
        self.stem_set = frozenset(self.stems)


class Terms:
    """Words and phrases, given with commas between them. `^` is the start of a sentence."""

    def __init__(self, phrases: str) -> None:
        self._phrases = phrases

    def __or__(self, other: "Terms") -> "Terms":
        return Terms(f"{self._phrases}, {other._phrases}")

    def find(self, words: Words) -> list[int]:
        """Where each occurrence starts."""
        spans = self.spans(words)
        return sorted({span.start for span in spans}) if spans else []

    def spans(self, words: Words) -> list[range]:
        stems, found = words.stems, []
        for first in self.first_stems & words.stem_set:
            at = -1
            for _ in range(stems.count(first)):
                at = stems.index(first, at + 1)
                for phrase in self._by_first_stem[first]:
                    start = at - (phrase[0] == "^")
                    if stems[start : start + len(phrase)] == phrase:
                        found.append(range(start, start + len(phrase)))
        return found

    @cached_property
    def first_stems(self) -> frozenset[str]:
        """A quick sieve: `find` finds nothing in a sentence that has none of these."""
        return frozenset(self._by_first_stem)

    @cached_property
    def _by_first_stem(self) -> dict[str, list[list[str]]]:
        phrases: dict[str, list[list[str]]] = {}
        for phrase in self._phrases.split(", "):
            stems = list(map(_stem, phrase.split()))
            # Every sentence has a `^`, so it would sieve out none.
            first = next((stem for stem in stems if stem != "^"), "^")
            phrases.setdefault(first, []).append(stems)
        return phrases


@lru_cache(maxsize=8192)
def _stem(word: str) -> str:
    """Crude, but both sides of every comparison are cut the same way."""
    if len(word) < 4 or word in ("note", "notes", "noted", "nothing", "seed", "news"):
        return word
    if word.endswith(("ies", "ied")) and len(word) > 4:
        return word[:-3] + "y"
    word = word if word.endswith("ss") else word.removesuffix("s")
    if len(word) > 4 and not word.endswith("eed"):
        word = word.removesuffix("ing").removesuffix("ed") or word
    word = word.removesuffix("e") if len(word) > 3 else word
    return word[:-1] if len(word) > 3 and word[-1] == word[-2] else word
