"""The queue as the command reports it: the pick, why other tasks lost, and what is amiss."""

from collections import Counter
from collections.abc import Iterable, Iterator

from pytest_shipmanifest.reference import backlog, queue
from pytest_shipmanifest.reference.contract import READY, TASKS_FOLDER
from pytest_shipmanifest.reference.queue import Queue, Task
from pytest_shipmanifest.runs import backlog_problems, task_index


class ExplainedQueue(Queue):
    """Unless `everything` is set, only the tasks that can change the pick are parsed."""

    def __init__(self, root: str, *, everything: bool = False) -> None:
        self._root = root
        self._entries = [] if everything else task_index.read_for_queue(root)
        super().__init__(entry.task for entry in self._entries)
        if not self.eligible:
            self._entries = backlog.read_all(root)
            super().__init__(entry.task for entry in self._entries)

    def problems(self) -> Iterator[str]:
        """Each problem that bears on the pick and, if there is no pick, what the backlog holds."""
        hint = task_index.TaskIndex(self._root).hint
        yield from map(str, backlog_problems.bearing_on_the_pick(self._entries, hint))
        if not self.eligible:
            statuses = Counter(entry.task.status or "unreadable" for entry in self._entries)
            tally = ", ".join(f"{count} {status}" for status, count in sorted(statuses.items()))
            yield f"tasks in {TASKS_FOLDER}: {tally or 'none'}"

    def losers(self) -> Iterator[tuple[str, str]]:
        """Each other ready task, and why it was not picked."""
        for task in self.eligible[1:]:
            winner = self.eligible[0]
            if queue.rank(task.priority) != queue.rank(winner.priority):
                yield task.id, f"lower priority ({task.priority or 'none'})"
            elif queue.instant(task.created) != queue.instant(winner.created):
                yield task.id, f"same priority, created later ({task.created or 'none'})"
            else:
                yield task.id, "same priority and date, later id"
        tasks = [entry.task for entry in self._entries]
        statuses, eligible = statuses_of(tasks), {task.id for task in self.eligible}
        for task in sorted((task for task in tasks if task.status == READY), key=queue.order):
            if task.id not in eligible:
                yield task.id, "waits for " + ", ".join(unmet_dependencies(task, statuses))


def statuses_of(tasks: Iterable[Task]) -> dict[str, str]:
    """By id. Of two copies, the one that is not done counts."""
    done_first = sorted(tasks, key=lambda task: task.status != "done")
    return {task.id: task.status or "unreadable" for task in done_first}


def unmet_dependencies(task: Task, statuses: dict[str, str]) -> list[str]:
    unmet = (name for name in task.depends_on if statuses.get(name) != "done")
    return [f"{name} ({statuses.get(name, 'no such task')})" for name in unmet]
