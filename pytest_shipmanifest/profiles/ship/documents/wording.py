"""Fingerprints of a document's wording, and the changes that they show."""

import hashlib
from collections.abc import Iterable, Iterator, Sequence
from difflib import SequenceMatcher
from functools import lru_cache
from itertools import takewhile
from typing import NamedTuple

from pytest_shipmanifest.findings import side_by_side
from pytest_shipmanifest.readers.sentences import Sentence
from pytest_shipmanifest.readers.words import Word

_CHECK_LENGTH = 5
_LETTERS = "abcdefghijklmnopqrstuvwxyz"


def digest_of(words: Iterable[str]) -> str:
    return hashlib.sha256("\0".join(words).encode(errors="replace")).hexdigest()[:32]


class Wording(NamedTuple):
    """`digest` decides whether two wordings are the same. `sentences` say where they differ."""

    digest: str
    sentences: Sequence[str]  # each one's fingerprint: a short digest, then a letter a word

    @classmethod
    def of(cls, sentences: Sequence[Sentence]) -> "Wording":
        whole = digest_of(word.text for sentence in sentences for word in sentence.words)
        return cls(whole, [_fingerprint(sentence) for sentence in sentences])


NO_WORDING = Wording(digest_of(()), ())


class Change(NamedTuple):
    line: int
    before: str
    after: str

    @property
    def sides(self) -> tuple[tuple[str, str], ...]:
        return side_by_side(self.before, self.after)


def changes(old: Wording, new: Sequence[Sentence], known: Iterable[Sentence] = ()) -> list[Change]:
    """How `new` differs. `known` are sentences among which the old ones may be found."""
    now = Wording.of(new)
    if now.digest == old.digest:
        return []
    by_fingerprint = {_fingerprint(sentence): sentence for sentence in known}
    found: list[Change] = []
    regrouped: list[Change] = []  # the same words, parted into other sentences
    for removed, start, end in _differing_runs(old.sentences, now.sentences):
        added, before = new[start:end], [by_fingerprint.get(each) for each in removed]
        old_letters = "".join(each[_CHECK_LENGTH:] for each in removed)
        if all(before):
            shown = " ".join(each.text for each in before if each)
            is_same = _stream(filter(None, before)) == _stream(added)
        else:
            shown = "(other wording, which git does not have)"
            is_same = len(removed) != len(added) and old_letters == _letters(_proper_words(added))
        next_ones = new[start : start + 1] or new[-1:]
        line = _first_changed_line(old_letters, added) or (next_ones[0].line if next_ones else 1)
        change = Change(line, shown, " ".join(each.text for each in added))
        (regrouped if is_same else found).append(change)
    return found or regrouped or [Change(1, "(other wording)", "(this document)")]


def _differing_runs(
    old: Sequence[str], new: Sequence[str]
) -> Iterator[tuple[Sequence[str], int, int]]:
    """The old fingerprints of each, and where its new ones start and end."""
    for verb, old_start, old_end, start, end in SequenceMatcher(None, old, new).get_opcodes():
        if verb == "replace" and old_end - old_start == end - start:
            pairs = enumerate(old[old_start:old_end], start=start)
            yield from (([each], at, at + 1) for at, each in pairs if each != new[at])
        elif verb != "equal":
            yield old[old_start:old_end], start, end


def _first_changed_line(old_letters: str, added: Sequence[Sentence]) -> int | None:
    words = _proper_words(added)
    if not words or _letters(words) == old_letters:
        return None
    agreed = len(list(takewhile(bool, map(str.__eq__, old_letters, _letters(words)))))
    return words[min(agreed, len(words) - 1)].line


def _fingerprint(sentence: Sentence) -> str:
    return digest_of(sentence.wording)[:_CHECK_LENGTH] + _letters(_proper_words([sentence]))


def _stream(sentences: Iterable[Sentence]) -> list[str]:
    return [word for sentence in sentences for word in sentence.wording]


def _proper_words(sentences: Iterable[Sentence]) -> list[Word]:
    return [word for sentence in sentences for word in sentence.words if word.text[:1].isalnum()]


def _letters(words: Iterable[Word]) -> str:
    return "".join(_letter(word.text) for word in words)


@lru_cache(maxsize=8192)
def _letter(word: str) -> str:
    return _LETTERS[int(digest_of([word]), 16) % len(_LETTERS)]
