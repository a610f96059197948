"""Which task is next."""

from collections.abc import Iterable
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
        tasks = list(tasks)
        # An id that is used twice is done only if every copy is.
        done = {task.id for task in tasks} - {task.id for task in tasks if task.status != "done"}
        ready = (t for t in tasks if t.status == READY and done.issuperset(t.depends_on))
        best: dict[str, Task] = {}
        for task in sorted(ready, key=order):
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


def order(task: Task) -> tuple[float, float, str, str]:
    # The spelling settles only which of two copies of an id is quoted.
    return rank(task.priority), instant(task.created), task.id, f"{task.priority} {task.created}"
