"""What the workflow document must say about picking the next task."""

from itertools import combinations, pairwise

from pytest_shipmanifest.profiles.ship.documents.passage import (
    Passage,
    Test,
    allows,
    denies,
    in_order,
    loosens,
    mentions,
    says,
    together,
)
from pytest_shipmanifest.profiles.ship.documents.statements import Rule
from pytest_shipmanifest.profiles.ship.documents.terms import Terms

_PRIORITY = Terms("priority, prioritise, prioritize, urgency, urgent")
_CREATED = Terms("created, created_at, creation, oldest, older, age, earliest")
_ID = Terms("id, identifier, task_id")
_ORDER = Terms("order, sort, rank, pick, select, choose, chosen, take, win, first, tie, prefer")
_BACKWARDS = Terms(
    "descending, desc, newest, newer, latest, most recent, youngest, reverse, decreasing, "
    "highest id, largest id, higher id, greatest id"
)
_DEPENDENCIES = Terms("depends_on, dependency, depend, prerequisite, unblocked")
_PICK = Terms("pick, select, choose, chosen, take, taken, tie")
_AT_WILL = Terms(
    "random, randomly, arbitrarily, any eligible, whichever, any order, a different task"
)
_SETS_ASIDE = Terms(
    "skip, drop, exclude, ignore, leave, filter, remove, except, never, no, none, only, ineligible"
)
_RANKS = [Terms(f"p{rank}") for rank in range(4)]
_KEYS = _PRIORITY | _CREATED | _ID | Terms("p0, p1, p2, p3, high, medium, low")
_THEN = Terms("then")


def _ranks_reversed(passage: Passage) -> bool:
    firsts = [hit.at for rank in _RANKS if (hit := next(passage.hits(rank), None))]
    return any(earlier > later for earlier, later in combinations(firsts, 2))


def _has_another_key(passage: Passage) -> bool:
    """A "then" between the priority and the id that brings in no key of ours."""
    keys = [hit.at for hit in passage.hits(_KEYS)]
    thens = [hit.at for hit in passage.hits(_THEN)]
    return any(
        keys[0] < start and end < keys[-1] and not any(start < at < end for at in keys)
        for start, end in (pairwise(thens) if keys else ())
    )


_OF_THE_ORDER = mentions(_ORDER) & mentions(_PRIORITY) & mentions(_CREATED)
_ID_BEFORE_DATE = in_order(_PRIORITY, _ID, _CREATED) & ~in_order(_CREATED, _ID, _CREATED)
_REVERSED = (
    Test(_ranks_reversed)
    | allows(Terms("lowest priority first, least urgent first, lowest first"))
    | in_order(_CREATED | _ID, _BACKWARDS, within=4)
    | in_order(_BACKWARDS, _CREATED | _ID, within=2)
    | allows(Terms("newest, youngest, most recent, highest id, largest id"))
)
_ONLY_UNBLOCKED = (
    says(_DEPENDENCIES)
    | mentions(Terms("no unmet, no unfinished, no open dependency"))
    | in_order(Terms("eligible"), _PRIORITY)
) & ~together(mentions(Terms("whether or, regardless, even if")) & mentions(_DEPENDENCIES))

QUEUE_ORDER = Rule(
    "ac5/workflow-gives-the-queue-order",
    "the queue order",
    "workflow",
    "Tasks at `ready_to_implement` whose `depends_on` are all done MUST be ordered by priority, "
    "then by `created` ascending, then by id ascending.",
    topic=_PRIORITY,
    needs={
        "that dependencies are done first": _ONLY_UNBLOCKED,
        "that tasks are ordered by priority": says(_ORDER) & says(_PRIORITY),
        "then by creation date, then by id": says(_CREATED)
        & says(_ID)
        & in_order(_PRIORITY, _CREATED, _ID)
        & ~_ID_BEFORE_DATE,
        "most urgent, oldest and lowest id first": mentions(_CREATED) & ~_REVERSED,
    },
    subject=_OF_THE_ORDER,
    cues=_AT_WILL | _DEPENDENCIES,
    fair_exception=Terms("task id, an id, named, names, dependency, depends_on"),
    breaches={
        "leaves the order to choice": _OF_THE_ORDER & loosens(_PRIORITY),
        "takes the blocked tasks": _OF_THE_ORDER
        & mentions(_DEPENDENCIES)
        & denies(Terms("done"))
        & ~mentions(_SETS_ASIDE),
        "lets a dependency be less than done": in_order(_DEPENDENCIES, Terms("done or"), within=5)
        & ~mentions(Terms("empty, absent, none, no dependency")),
        "sorts by one more key": _OF_THE_ORDER & Test(_has_another_key),
        "reverses the order": _OF_THE_ORDER & _REVERSED,
        "lets any task be picked": allows(_AT_WILL)
        & (in_order(_PICK, _AT_WILL, within=6) | in_order(_AT_WILL, _PICK, within=6))
        & mentions(Terms("task, tie"))
        & ~mentions(_CREATED | Terms("lowest, smallest, highest")),
    },
)
