"""What differs between two sets of provisions, whatever their order."""

from collections import Counter
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from pytest_shipmanifest.profiles.ship.checks.change_gate.provisions import Provision

_LEAST_LIKENESS = 0.3
_MOST_COMPARISONS = 100_000  # past this the document was rewritten, and pairs would help nobody


class Change(NamedTuple):
    before: Provision | None
    after: Provision | None

    @property
    def verb(self) -> str:
        return "changed" if self.before and self.after else "added" if self.after else "removed"


def between(old: Iterable[Provision], new: Iterable[Provision]) -> list[Change]:
    old, new = list(old), list(new)
    removed, added = list(_surplus(old, new)), list(_surplus(new, old))
    origins = _pairs(removed, added)
    paired = set(origins.values())
    changes = [
        Change(removed[origins[number]] if number in origins else None, after)
        for number, after in enumerate(added)
    ]
    return changes + [Change(each, None) for n, each in enumerate(removed) if n not in paired]


def _surplus(these: list[Provision], those: list[Provision]) -> Iterator[Provision]:
    unmatched = Counter(each.key for each in those)
    for each in these:
        unmatched[each.key] -= 1
        if unmatched[each.key] < 0:
            yield each


def _pairs(removed: list[Provision], added: list[Provision]) -> dict[int, int]:
    """For each added provision that is an edit of a removed one, which. The likest pair first."""
    if len(removed) * len(added) > _MOST_COMPARISONS:
        return {}
    scored = (
        (-_likeness(before, after), new, old)
        for new, after in enumerate(added)
        for old, before in enumerate(removed)
    )
    origins: dict[int, int] = {}
    for score, new, old in sorted(scored):
        if -score >= _LEAST_LIKENESS and new not in origins and old not in origins.values():
            origins[new] = old
    return origins


def _likeness(before: Provision, after: Provision) -> float:
    old, new = set(before.key), set(after.key)
    return len(old & new) / len(old | new)
