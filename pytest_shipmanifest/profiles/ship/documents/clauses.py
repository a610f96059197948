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
_CARRYING_ON = re.compile(r"\W*(then|and|if (so|not|it|they)|the outcome)\b")
_SPELLINGS = {"\u2019": "'", "cannot": "can not", "n't": " not", "\u2011": "-", "\u2192": "->"}


class Clause(NamedTuple):
    """A sentence, or one side of a semicolon. The texts are lower-case."""

    sentence: Sentence
    text: str
    question: str  # the one that it answers
    answer: str  # how the answer to that question opens
    leads: str  # the lead-ins of its list, or the header of its table

    @property
    def headings(self) -> tuple[str, ...]:
        return self.sentence.block.headings if self.sentence.block else ()

    @property
    def heading(self) -> str:
        return plain(" ".join(self.headings[-1:]))

    def goes_with(self, other: "Clause") -> bool:
        """Whether the two share a block, or this one leads in to `other` or carries it on."""
        leads_in = self.text.endswith(":") and self.text in other.leads
        carries_on = bool(_CARRYING_ON.match(self.text))
        return leads_in or carries_on or self.sentence.block is other.sentence.block


class Surroundings(NamedTuple):
    """Each of the first three holds the one before it."""

    own: str  # a clause, with its question and its lead-ins
    close: str  # with its heading, and its neighbours in the same paragraph, item or row
    nearby: str  # with all its headings, and all its neighbours under them
    following: str


def around(found: Sequence[Clause], position: int, reach: int) -> Surroundings:
    clause = found[position]
    start, end = max(position - reach, 0), position + reach + 1
    earlier = [each for each in found[start:position] if each.headings == clause.headings]
    later = [each for each in found[position + 1 : end] if each.headings == clause.headings]
    own = f"{clause.leads} {clause.question} {clause.text}"
    beside = (each.text for each in earlier + later if clause.goes_with(each))
    close = " ".join([clause.heading, own, *beside])
    others = (f"{each.question} {each.text}" for each in earlier + later)
    nearby = " ".join([plain(" ".join(clause.headings)), close, *others])
    return Surroundings(own, close, nearby, " ".join(each.text for each in later))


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
    question, answer, previous = "", "", None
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
            question, answer = text if answer else f"{question} {text}"[-_LONGEST:], ""
            continue
        answer = answer or text
        for part in text.split("; ") if sentence.kind != "heading" else ():
            yield Clause(sentence, part, question, answer, " ".join(lead for _, lead in leads))
