"""Qualifiers that hold a rule to only some of its cases: "large manifests", "in strict mode".

There is no end to the ways of naming a subset, so a qualifier is told by its place in the sentence.
It is harmless if it has one of the contract's own words, as in "every artefact on disk".
"""

from collections.abc import Iterator

from pytest_shipmanifest.profiles.ship.documents import vocabulary as v
from pytest_shipmanifest.profiles.ship.documents.passage import CLAUSE_ENDS, Reading
from pytest_shipmanifest.profiles.ship.documents.terms import Terms

_SELECTIVE = Terms(
    "first, last, initial, early, late, recent, large, big, small, long, short, "
    "important, critical, major, minor, main, certain, some, most, selected, relevant"
)
_MEASURES = Terms("minute, hour, day, week, month, kb, mb, gb, kib, mib, gib, percent")
_CONCESSIONS = Terms("even, however, whatever, whether, regardless, no matter, including")
_PREPOSITIONS = Terms("in, on, of, for, from, with, during, under, over, above, below, within")
_RELATIVES = Terms("that, which, whose, where")
_MODALS = frozenset(("must", "shall", "will"))
_VERBS = _MODALS | {"is", "are"}
_ENDS = CLAUSE_ENDS | _MODALS | {"("}
_FAMILIAR = (
    Terms(
        "step, skill, chain, sequence, pipeline, workflow, disk, file, list, produce, them, "
        "outcome, result, end, come, follow, ready_to_implement, case, event, turn, order, short, "
        "practice, addition, particular, words, crash, both, either, invocation, session, attempt, "
        "start, startup, run, the task, a task, that task, requested_at, itself, own, "
        "circumstances, account, atomic, content, directory, folder, repo, success, open"
    )
    | (v.MANIFEST | v.ARTEFACT | v.DIGEST | v.GATE | v.PERSON | v.APPROVAL | v.EVERY)
    | (v.RESUMING | v.ROUTE_BACK | v.WRITE | v.TEMPORARY)
)


def is_narrowed(reading: Reading, scope: Terms, topic: Terms, occasions: Terms | None) -> bool:
    """Whether a sentence speaks of only some of `scope`, or only of some times and places."""
    written = reading.words.written
    things = scope.spans(reading.words)
    conceded = {
        at for cue in reading.find(_CONCESSIONS) for at in _phrase(written, cue, CLAUSE_ENDS)
    }
    if not conceded.issuperset(reading.find(_MEASURES)):
        return True
    for at in reading.find(_SELECTIVE):
        # "First write a file" and "at last" select nothing.
        opens_a_noun = written[at] not in ("first", "last") or written[at - 1] == "the"
        if opens_a_noun and at not in conceded and any(at + 1 == each.start for each in things):
            return True
    # A qualifier may run on into the rule's own verb, which does not vouch for it.
    expected = set(reading.find(occasions) if occasions else ()) - set(reading.find(topic))
    expected.update(reading.find(_FAMILIAR))
    qualifiers = _qualifiers(reading, {each.stop for each in things})
    return any(map((expected | conceded).isdisjoint, qualifiers))


def _qualifiers(reading: Reading, after_things: set[int]) -> Iterator[range]:
    """What follows a thing to say which, and what opens the sentence to say when."""
    written = reading.words.written
    for at in after_things.intersection(reading.find(_RELATIVES)):
        phrase = _phrase(written, at, _ENDS)
        of_all = any(at - 4 <= each < at for each in reading.find(v.EVERY))
        if of_all or _MODALS.intersection(written[phrase.stop : phrase.stop + 1]):
            yield phrase
    for at in reading.find(_PREPOSITIONS):
        phrase = _phrase(written, at, _ENDS | _VERBS)
        following = written[phrase.stop] if phrase.stop < len(written) else ""
        # Only in the subject: after the verb it says how or why, as in "write it in two phases".
        if at in after_things and following in _VERBS:
            yield phrase
        opens = written[1:at] in ([], ["otherwise"], ["otherwise", ","])
        if opens and following == "," and written[at] != "for":  # "For safety, ..."
            yield phrase


def _phrase(written: list[str], start: int, ends: frozenset[str]) -> range:
    stops = (at for at in range(start + 1, len(written)) if written[at] in ends)
    return range(start, next(stops, len(written)))
