"""A document's clauses, each with the text around it that it is read with."""

import re
from collections.abc import Iterator, Sequence
from functools import cache, lru_cache
from typing import NamedTuple

from pytest_shipmanifest.profiles.ship.documents.loading import Document
from pytest_shipmanifest.readers.sentences import Sentence

_LONGEST = 1500  # characters of one clause that the patterns see
_PRIORITY_NAME = re.compile(
    r"\b(must|should|could)\b(?=\W*$|\s*[,)<>/|-]|\W+(?:before|then|over|ahead|above|outranks?|"
    r"beats?|and|or|tasks?|first|second|next|last|ranks|comes|should|could)\b)"
)
_PRIORITIES = {"must": "p0", "should": "p1", "could": "p2"}
# The lines that a run prints name the rules' own terms, and state nothing.
_SAMPLE_OUTPUT = re.compile(r"queue: picked .*? other eligible tasks?|\([^()]*, hashes ok\)")
_SPELLINGS = {"\u2019": "'", "cannot": "can not", "n't": " not", "\u2011": "-", "\u2192": "->"}


class Clause(NamedTuple):
    """A sentence, or one side of a semicolon. The texts are lower-case."""

    sentence: Sentence
    text: str
    question: str  # the one that it answers
    leads: str  # the lead-ins of its list, or the header of its table

    @property
    def headings(self) -> tuple[str, ...]:
        return self.sentence.block.headings if self.sentence.block else ()

    @property
    def heading(self) -> str:
        return plain(" ".join(self.headings[-1:]))

    def goes_with(self, other: "Clause") -> bool:
        """Whether the two share a block, or `other` is an item of the list that this leads in."""
        leads_in = self.text.endswith(":") and self.text in other.leads
        return leads_in or self.sentence.block is other.sentence.block


@cache
def pattern(words: str) -> re.Pattern[str]:
    """It matches at the start of a word, or of a part of a name such as `task_sha256`."""
    return re.compile(rf"(?<![^\W_])(?:{words})")


def has(words: str, text: str) -> bool:
    return bool(words and pattern(words).search(text))


def plain(text: str) -> str:
    text = _SAMPLE_OUTPUT.sub("", text[:_LONGEST].casefold())
    for spelling, usual in _SPELLINGS.items():
        text = text.replace(spelling, usual)
    if "priorit" in text or ("should" in text and "could" in text):
        # Here MUST, SHOULD and COULD may be the names of ranks, which oblige nobody.
        text = _PRIORITY_NAME.sub(lambda name: _PRIORITIES[name[1]], text)
    return re.sub(r"\bre-", "re", text)


@lru_cache(maxsize=3)
def of(document: Document) -> Sequence[Clause]:
    return list(_clauses([each for each in document.sentences if each.stated]))


def _clauses(sentences: Sequence[Sentence]) -> Iterator[Clause]:
    leads: list[tuple[int, str]] = []  # the open ones, each with its depth
    question, previous = "", None
    for sentence in sentences:
        block, text = sentence.block, plain(sentence.stated)
        assert block, "only the body states anything"
        if previous and previous.block and previous.block is not block:
            if previous.stated.endswith(":") or previous.kind in ("item", "row"):
                leads.append((previous.block.depth, plain(previous.stated)))
            leads = [(depth, lead) for depth, lead in leads if depth < block.depth]
            question = question if leads or previous.stated.endswith("?") else ""
        previous = sentence
        if text.endswith("?"):
            question = text
            continue
        for part in text.split("; ") if sentence.kind != "heading" else ():
            yield Clause(sentence, part, question, " ".join(lead for _, lead in leads))
