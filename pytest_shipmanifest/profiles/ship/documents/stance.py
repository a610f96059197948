"""How an English sentence holds each of its words: firmly, in the negative, or loosely.

This is scope marking, as in NegEx: a cue such as "never" or "may" colours the words after it,
up to the next boundary. It is no parser.
"""

from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

from pytest_shipmanifest.profiles.ship.documents.terms import Terms, Words


def _set(words: str) -> frozenset[str]:
    return frozenset(words.split())


_NEGATORS = _set(
    "not no never neither nothing none nobody without instead rather unlike avoid avoids refrain "
    "skip skips skipping omit omits forget forbid forbids prohibits"
)
_LOOSE_MODALS = _set("may might can could should ought try tries attempt aim consider feel")
_FIRM_MODALS = _set("must shall will")
_MAIN_VERBS = _FIRM_MODALS | _set("is are")
_QUANTIFIERS = _set("all every any each later")
_CONDITIONS = _set("if when whenever once where until whether whose while")
_AUXILIARIES = _set("is are was were has have had does do did can")
_ASIDES = _set("however even whatever in by under")
_PAUSES = _set(", : ( ) | -> and then until before")  # these end a negation
_STOPS = _set("; - but so because since whereas otherwise")  # and these a "may" too

_HEDGES = Terms(
    "optional, optionally, ideally, preferably, usually, normally, typically, generally, "
    "sometimes, occasionally, often, mostly, perhaps, probably, recommend, encourage, advisable, "
    "advised, suggest, discourage, best effort, good idea, good practice, nice to have, "
    "discretion, convenient, feasible, practical, practicable, if possible, where possible, "
    "when possible, whenever possible, wherever possible, as far as possible, if time, when time, "
    "time permitting, there is time, have time, if you like, if you want, if you wish, if you can, "
    "if you remember, if desired, if needed, if necessary, as needed, when needed, "
    "where appropriate, if appropriate, as appropriate, see fit, most cases, in general, "
    "by default, is free to, are free to, up to the agent, up to you, not necessarily, not always, "
    "^ previously, ^ formerly, ^ historically, ^ todo, in the past, earlier versions, in future, "
    "in the future, a future, deprecated, obsolete, is nice, is good, is helpful, is useful, "
    "is wise, is better, is best, is preferable, is desirable, welcome to, used to be, not matter, "
    "you judge, you prefer, you choose, in doubt, can wait, may wait, after most, for most, "
    "where you can, when you can, as a rule, in principle, eventually, hopefully, rarely, seldom, "
    "tend to, strive, endeavour, endeavor, on request, if asked, time allows, time permits, "
    "is preferred, is desired, is permitted, is allowed"
)
_BANS = Terms(
    "is forbidden, are forbidden, is prohibited, are prohibited, is banned, is not allowed, "
    "is never allowed, is not permitted, is a violation, is a mistake, is an error, is not raised, "
    "is not triggered, is not used, is not done, is not performed, are not used, "
    "is no longer used, are no longer used, is no longer done, was dropped"
)


class Stance(NamedTuple):
    negated: bool = False
    hedged: bool = False
    supposed: bool = False  # inside an "if" or a "that is not", where nothing is laid down
    clause: int = 0


def stances(words: Words, inherited: Stance) -> list[Stance]:
    """One for each word, and a last one that the items of a list inherit from their lead-in."""
    written = words.written
    scope = _Scope(written, inherited)
    found = [scope.step(position) for position in range(len(written))]
    found.append(Stance(scope.negated, scope.hedged))
    # "Not optional" is firm, and "not usually" is not.
    hedges = [
        at for at in _HEDGES.find(words) if not found[at].negated or written[at] != "optional"
    ]
    for position in _stretches(hedges, written, frozenset(";")):
        found[position] = found[position]._replace(hedged=True)
    for position in _stretches(_BANS.find(words), written, _STOPS | {":", "and", ","}):
        found[position] = found[position]._replace(negated=True)
    return found


class _Scope:
    """The cues that are in force, as a sentence is read from left to right."""

    def __init__(self, written: Sequence[str], inherited: Stance) -> None:
        self.written = written
        self.negated, self.hedged = inherited.negated, inherited.hedged
        self.supposed = False
        self.clause = 0
        self.in_aside = False  # as in "MUST NOT, even once, be"
        self.of_subject = False  # as in "tasks with no blocker are", which the verb ends

    def step(self, position: int) -> Stance:
        """The stance of one word. A cue affects only the words after it."""
        stance = Stance(self.negated, self.hedged, self.supposed, self.clause)
        word = self.written[position]
        is_verb = word in _MAIN_VERBS or word in ("may", "can")
        if is_verb and self.of_subject and self.written[position - 1] not in ("longer", "not"):
            self.negated = self.supposed = self.of_subject = False
        if word in _NEGATORS:
            self._negate(word, position)
        elif word in _LOOSE_MODALS:
            self._loosen(word, position)
        elif word in _STOPS:
            self.negated = self.hedged = self.supposed = self.of_subject = False
            self.clause += 1
        elif word in _PAUSES:
            self._pause(word, position)
        elif word in _FIRM_MODALS:
            self.hedged = self.supposed = False
        self.supposed |= word in _CONDITIONS
        return stance

    def _negate(self, word: str, position: int) -> None:
        if _is_idle(word, self.written[position + 1 : position + 2]):
            return
        before = set(self.written[max(position - 2, 0) : position])
        self.supposed |= bool(before & {"that", "which"} and before & _AUXILIARIES)
        self.supposed &= self.written[position - 1] != "need"
        self.of_subject = self.supposed or self.written[position - 1] == "with"
        # "Without" undoes a "no" at the head of the sentence, however far back.
        undoes = word == "without" and self.written[1] in ("no", "never")
        self.negated = not (self.negated or undoes)

    def _loosen(self, word: str, position: int) -> None:
        if word == "should" and position == 1:  # "Should they differ, ..."
            self.supposed = True
        elif self.written[position - 1] != "must" and (
            word in ("should", "may") or not self.supposed
        ):
            following = self.written[position + 1 : position + 2]
            forbids = self.negated or following in (["not"], ["never"], ["only"])
            self.hedged |= word in ("should", "ought", "try") or not forbids
            self.supposed = False

    def _pause(self, word: str, position: int) -> None:
        if word == "and" and not _QUANTIFIERS.isdisjoint(self.written[position + 1 : position + 2]):
            return  # it joins two things, not two clauses
        carried = word in (",", ":") and _leaves_negation_open(self.written, position)
        self.negated &= carried or self.in_aside
        self.in_aside = self.negated and carried and word == ","
        self.of_subject = False
        self.supposed &= word == "and"
        self.clause += word == "and"


def _is_idle(negator: str, after: Sequence[str]) -> bool:
    """As in "no matter", "not only", "a skip," and a bare "instead": nothing is denied."""
    following = after[0] if after else ""
    if negator in ("instead", "rather"):
        return following not in ("of", "than")
    if negator.startswith("skip"):
        return following in ("", ",", "or", "and", ")", "alike")
    return following in ("matter", "only", "just", "exception", "exceptions", "fail")


def _leaves_negation_open(written: Sequence[str], pause: int) -> bool:
    """The verb is still to come: "MUST NOT:", or "No note, however recent, counts"."""
    opens_aside = not _ASIDES.isdisjoint(written[pause + 1 : pause + 2])
    return opens_aside or written[pause - 1] in ("not", "never", "following", "these")


def _stretches(cues: list[int], written: Sequence[str], bounds: frozenset[str]) -> Iterator[int]:
    """The positions that no bound parts from some cue. These cues work backwards too."""
    if cues:
        marked = set(cues)
        ends = [at + 1 for at, word in enumerate(written) if word in bounds]
        for start, end in pairwise([0, *ends, len(written) + 1]):
            if not marked.isdisjoint(range(start, end)):
                yield from range(start, end)
