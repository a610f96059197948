"""Finding tasks in a large backlog without parsing all of it."""

import os
import re
from collections.abc import Container
from functools import cached_property

from pytest_shipmanifest.errors import nearest
from pytest_shipmanifest.reference import backlog, task_files
from pytest_shipmanifest.reference.backlog import Entry
from pytest_shipmanifest.reference.contract import READY, TASK_STATUSES, TASKS_FOLDER

_PLAIN_VALUE = rb""":[ \t]+["']?([\w.-]+)["']?[ \t]*(?: #[^\n]*)?\r?\n(?![ \t\r\n]+[^\s#])"""
_ID_LINE = re.compile(rb"\nid" + _PLAIN_VALUE)
_STATUS_LINE = re.compile(rb"\nstatus" + _PLAIN_VALUE)
_SETTLED = frozenset(status.encode() for status in TASK_STATUSES if status != READY)
_MOST_COMPARISONS = 20_000  # of ids, in search of the nearest; more would take seconds


class TaskIndex:
    """Finds tasks by id, with one walk through the backlog however often it is asked."""

    def __init__(self, root: str) -> None:
        self._root = root
        self._comparisons = 0

    @property
    def ids(self) -> Container[str]:
        return self._paths

    def find(self, task_id: str) -> list[Entry]:
        """Every copy of one task."""
        copies = backlog.read_each(self._root, self._paths.get(task_id, ()))
        return [entry for entry in copies if entry.task.id == task_id]

    def hint(self, task_id: str, asker: str | None = None) -> str:
        """The end of a message about an unknown id: where it was archived, or the nearest."""
        if path := self._archived.get(task_id):
            return f"; it is in {path}, and folders whose names start with `_` are not read"
        if not self._paths:
            return f": {TASKS_FOLDER} has none"
        self._comparisons += len(self._paths)
        if self._comparisons > _MOST_COMPARISONS:
            return ""
        others = [known for known in self._paths if known != asker]
        prefixed = [known for known in others if known.endswith(f"-{task_id}")]  # as by TASK-
        return nearest(prefixed[0] if prefixed else task_id, others)

    @cached_property
    def _paths(self) -> dict[str, list[str]]:
        paths, unclear = _skim(self._root, any_status=True)
        for entry in backlog.read_each(self._root, unclear):
            paths.setdefault(entry.task.id, []).append(entry.path)
        return paths

    @cached_property
    def _archived(self) -> dict[str | None, str]:
        found = task_files.heads(self._root, hidden=".")
        archived = (each for each in found if "/_" in each[0].rpartition("/")[0])
        return {task_files.guess_id(head): path for path, head in sorted(archived)}


def read_for_queue(root: str) -> list[Entry]:
    """Only the tasks that can change the pick: any that may be ready, and those they name."""
    settled, unsettled = _skim(root)
    entries = backlog.read_each(root, unsettled)
    ready = [entry.task for entry in entries if entry.task.status == READY]
    named = {name for task in ready for name in (task.id, *task.depends_on)}
    return entries + backlog.read_each(
        root, (path for name in named for path in settled.get(name, ()))
    )


def is_in_the_backlog(root: str, path: str) -> bool:
    """Whether a walk of the backlog would find this file, judged without one. If in doubt, no."""
    folder = path.rpartition("/")[0]
    if not path.isprintable() or not f"{folder}/".startswith(f"{TASKS_FOLDER}/"):
        return False
    reached = TASKS_FOLDER
    for part in folder.split("/")[TASKS_FOLDER.count("/") + 1 :]:
        reached += f"/{part}"
        is_hidden = "\\" in part or task_files.is_passed_over(part, "._")
        if is_hidden or os.path.islink(f"{root}/{reached}"):
            return False
    return any(path == found for found, _ in task_files.heads(root, folder))


def _skim(root: str, *, any_status: bool = False) -> tuple[dict[str, list[str]], list[str]]:
    """Without parsing: by id, the files that plainly are not ready; and all the others."""
    settled: dict[str, list[str]] = {}
    unsettled = []
    for path, head in task_files.heads(root):
        header = head[: head.find(b"\n---", 3) + 1]
        ids, statuses = _ID_LINE.findall(header), _STATUS_LINE.findall(header)
        plain = len(ids) == len(statuses) == header.count(b"\nstatus:") == 1
        if plain and (any_status or statuses[0] in _SETTLED):
            settled.setdefault(ids[0].decode(), []).append(path)
        else:
            unsettled.append(path)
    return settled, unsettled
