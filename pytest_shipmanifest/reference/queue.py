"""Which task is next."""

from collections.abc import Iterable, Iterator
from math import inf
from typing import NamedTuple

from pytest_shipmanifest.readers import timestamps
from pytest_shipmanifest.reference.contract import READY

_RANKS = {"must": 0, "should": 1, "could": 2, "wont": 3, "p0": 0, "p1": 1, "p2": 2, "p3": 3}


class Task(NamedTuple):
    """A task's frontmatter, spelt as in its file. `status` is None if it cannot be read."""

    id: str
    status: str | None
    priority: str | None = None
    created: str | None = None
    depends_on: tuple[str, ...] = ()


class Pick(NamedTuple):
    task_id: str | None
    line: str | None


def rank(priority: str | None) -> float:
    return _RANKS.get((priority or "").lower(), inf)


def instant(created: str | None) -> float:
    moment = timestamps.instant(created or "")
    return moment.timestamp() if moment else inf


class Queue:
    def __init__(self, tasks: Iterable[Task]) -> None:
        self._ready: list[Task] = []
        self._unfinished: dict[str, str | None] = {}
        known = set()
        for task in tasks:
            known.add(task.id)
            if task.status != "done":
                self._unfinished[task.id] = task.status
            if task.status == READY:
                self._ready.append(task)
        self._done = known - self._unfinished.keys()
        best: dict[str, Task] = {}
        for task in sorted(filter(self._is_eligible, self._ready), key=_order):
            best.setdefault(task.id, task)
        self.eligible = list(best.values())

    def pick(self) -> Pick:
        if not self.eligible:
            return Pick(None, "queue: no eligible task")
        winner = self.eligible[0]
        return Pick(
            winner.id,
            f"queue: picked {winner.id} (priority={winner.priority or 'none'}, "
            f"created={winner.created or 'none'}) "
            f"over {len(self.eligible) - 1} other eligible tasks",
        )

    def losers(self) -> Iterator[tuple[str, str]]:
        """Each other ready task, and why it was not picked."""
        for task in self.eligible[1:]:
            winner = self.eligible[0]
            if rank(task.priority) != rank(winner.priority):
                yield task.id, f"lower priority ({task.priority or 'none'})"
            elif instant(task.created) != instant(winner.created):
                yield task.id, f"same priority, created later ({task.created or 'none'})"
            else:
                yield task.id, "same priority and date, later id"
        eligible = {task.id for task in self.eligible}
        for task in sorted(self._ready, key=_order):
            if task.id not in eligible:
                yield task.id, "waits for " + ", ".join(self.unmet(task))

    def unmet(self, task: Task) -> list[str]:
        """Each dependency that is not done, with its status."""
        return [self._with_status(other) for other in task.depends_on if other not in self._done]

    def _is_eligible(self, task: Task) -> bool:
        return self._done.issuperset(task.depends_on)

    def _with_status(self, task_id: str) -> str:
        return f"{task_id} ({self._unfinished.get(task_id, 'no such task') or 'unreadable'})"


def _order(task: Task) -> tuple[float, float, str, str]:
    # The spelling settles only which of two copies of an id is quoted.
    return rank(task.priority), instant(task.created), task.id, f"{task.priority} {task.created}"
