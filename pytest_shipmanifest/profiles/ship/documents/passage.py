"""Sentences read together, and the questions that can be put to them."""

from collections.abc import Callable, Container, Iterator, Sequence
from functools import cached_property
from itertools import pairwise, starmap
from typing import NamedTuple

from pytest_shipmanifest.profiles.ship.documents.stance import Stance, stances
from pytest_shipmanifest.profiles.ship.documents.terms import Terms, Words
from pytest_shipmanifest.readers.prose import Sentence

_IF = Terms("if, when, whenever, provided, as long as")
_SEMICOLON = Terms(";")
_SUBJECTS = frozenset(("the", "a", "an", "no", "it", "there"))
_ECHOES = frozenset(("it", "one", "they", "so", "is", "are", "does", "do", "not"))
CLAUSE_ENDS = frozenset((",", ";", ":", ")", "-", "->", "|"))


class Hit(NamedTuple):
    """One occurrence of a term. `at` counts words from the start of the passage."""

    at: int
    stance: Stance
    titular: bool  # in a heading or label, which names a topic and lays nothing down


class Reading:
    """One sentence. Most are never asked about, so the work is done on demand."""

    def __init__(self, sentence: Sentence, lead: "Reading | None" = None) -> None:
        self.sentence = sentence
        self.lead = lead
        self.words = Words(sentence.text)
        self.titular = sentence.kind in ("heading", "label")
        self._found: dict[Terms, list[int]] = {}

    @cached_property
    def stances(self) -> list[Stance]:
        return stances(self.words, self.lead.stances[-1] if self.lead else Stance())

    def find(self, terms: Terms) -> list[int]:
        if terms.first_stems.isdisjoint(self.words.stem_set):  # the usual case
            return []
        if terms not in self._found:
            self._found[terms] = terms.find(self.words)
        return self._found[terms]

    def conditions(self) -> Iterator[range]:
        """Where each "if" or "when" clause lies. "Even if" and "if so" set no condition."""
        written = self.words.written
        for start in self.find(_IF):
            if written[start - 1] not in ("even", "see", "check", "as"):
                ends = (at for at in range(start, len(written)) if written[at] in CLAUSE_ENDS)
                end = next(ends, len(written))
                if _ECHOES.issuperset(written[start + 1 : end]):
                    continue
                # "If A and B, ..." sets two. With no comma, the "and" may open the main clause.
                joints = [
                    at
                    for at in range(start, end - 1)
                    if written[at] == "and" and written[at + 1] in _SUBJECTS and end < len(written)
                ]
                yield from starmap(range, pairwise([start, *joints, end]))

    def with_leads(self) -> list["Reading"]:
        return [*self.lead.with_leads(), self] if self.lead else [self]


def readings(sentences: Sequence[Sentence]) -> list[Reading]:
    found: list[Reading] = []
    last_of_block: dict[int, Reading] = {}
    for sentence in sentences:
        lead = last_of_block[sentence.lead.block] if sentence.lead else None
        last_of_block[sentence.block] = Reading(sentence, lead)
        found.append(last_of_block[sentence.block])
    return found


Clause = tuple[Reading, int]


class Passage:
    def __init__(self, parts: Sequence[Reading], left_out: Container[Clause] = ()) -> None:
        self.parts = parts
        self._left_out = left_out

    def hits(self, terms: Terms) -> Iterator[Hit]:
        offset = 0
        for part in self.parts:
            for at in part.find(terms):
                if (part, part.stances[at].clause) not in self._left_out:
                    yield Hit(offset + at, part.stances[at], part.titular)
            offset += len(part.words.stems)

    def has(self, terms: Terms) -> bool:
        if self._left_out:
            return any(True for _ in self.hits(terms))
        return any(part.find(terms) for part in self.parts)

    def sentences(self) -> Iterator["Passage"]:
        for part in self.parts:
            yield Passage(part.with_leads(), self._left_out)

    def without(self, rival: Terms, own: Terms) -> "Passage":
        """Less the clauses about `rival`. A clause that names neither goes with the last."""
        if not any(part.find(rival) for part in self.parts):
            return self
        left_out, of_rival = set(), False
        for part in self.parts:
            named = {part.stances[at].clause: True for at in part.find(rival)}
            named |= {part.stances[at].clause: False for at in part.find(own)}
            for clause in range(part.stances[-2].clause + 1):
                if of_rival := named.get(clause, of_rival):
                    left_out.add((part, clause))
        return Passage(self.parts, left_out)


class Test:
    """A question about a passage. Combine them with `&`, `|` and `~`."""

    def __init__(self, holds: Callable[[Passage], bool]) -> None:
        self.holds = holds

    def __and__(self, other: "Test") -> "Test":
        return Test(lambda passage: self.holds(passage) and other.holds(passage))

    def __or__(self, other: "Test") -> "Test":
        return Test(lambda passage: self.holds(passage) or other.holds(passage))

    def __invert__(self) -> "Test":
        return Test(lambda passage: not self.holds(passage))


def mentions(terms: Terms) -> Test:
    return Test(lambda passage: passage.has(terms))


def says(terms: Terms) -> Test:
    """Neither negated nor hedged."""
    return _some(terms, lambda hit: not (hit.stance.negated or hit.stance.hedged or hit.titular))


def denies(terms: Terms) -> Test:
    return _some(terms, lambda hit: hit.stance.negated and not hit.stance.hedged)


def allows(terms: Terms) -> Test:
    """Required or merely permitted."""
    return _some(terms, lambda hit: not (hit.stance.negated or hit.stance.supposed))


def hedges(terms: Terms) -> Test:
    return _some(terms, lambda hit: hit.stance.hedged and not hit.stance.supposed)


def loosens(terms: Terms) -> Test:
    """Forbidden, or left to choice."""
    return hedges(terms) | _some(terms, lambda hit: hit.stance.negated and not hit.stance.supposed)


def in_order(*terms: Terms, within: int | None = None) -> Test:
    """One after the other, none negated, each at most `within` words after the last.

    Words on either side of a semicolon are not near each other.
    """

    def holds(passage: Passage) -> bool:
        if not all(map(passage.has, terms)):
            return False
        reached: list[int] | None = None
        for each in terms:
            places = [hit.at for hit in passage.hits(each) if not hit.stance.negated]
            if reached is not None and within:
                stops = [hit.at for hit in passage.hits(_SEMICOLON)]
                near = {
                    at + step
                    for at in reached
                    for step in range(1, within + 1)
                    if not any(at < stop < at + step for stop in stops)
                }
                places = [at for at in places if at in near]
            elif reached is not None:
                places = [at for at in places if at > reached[0]]
            if not (reached := places):
                return False
        return True

    return Test(holds)


def together(test: Test) -> Test:
    """Within one sentence and its lead-ins, so that no word is borrowed from a neighbour."""
    return Test(lambda passage: any(map(test.holds, passage.sentences())))


def _some(terms: Terms, fits: Callable[[Hit], bool]) -> Test:
    return Test(lambda passage: any(map(fits, passage.hits(terms))))
