"""Reading the tasks under `docs/tasks`."""

import re
from collections.abc import Iterable
from functools import cached_property
from typing import NamedTuple

from pytest_shipmanifest.errors import Unreadable, nearest
from pytest_shipmanifest.readers import files, frontmatter, yamltext
from pytest_shipmanifest.reference import task_files
from pytest_shipmanifest.reference.contract import (
    READY,
    TASK_STATUSES,
    TASKS_FOLDER,
    objection_to_id,
)
from pytest_shipmanifest.reference.queue import Task

FIELDS = ("id", "status", "priority", "created", "created_at", "depends_on")

_PLAIN_VALUE = rb""":[ \t]+["']?([\w.-]+)["']?[ \t]*(?: #[^\n]*)?\r?\n(?![ \t\r\n]+[^\s#])"""
_ID_LINE = re.compile(rb"\nid" + _PLAIN_VALUE)
_STATUS_LINE = re.compile(rb"\nstatus" + _PLAIN_VALUE)
_SETTLED = frozenset(status.encode() for status in TASK_STATUSES if status != READY)
# A `---` block at the top, or under a few lines such as a title. One in a code fence is an example.
_HEADER = r"(?s)\s*+(?:(?!```|~~~|---(?!-))[^\n]*+\n\s*+){0,12}---(?!-)(.*?)(?:[\r\n]---|\Z)"
_MEANS_DEPENDS_ON = (
    r"dep(?!loy|recat)[a-z]{0,5}(up)?on|depend(s|enc(y|ie|ies)|ancies|ences?)?|deps|blockedby|blockers"
    r"|requires|needs|prerequisites?|prereqs?"
)
_MOST_COMPARISONS = 20_000  # of ids, in search of the nearest; more would take seconds


class Entry(NamedTuple):
    """A task and where it stands. With `fault`, the file cannot be read and `id` is a guess."""

    task: Task
    path: str
    lines: dict[str, int]
    fault: Unreadable | None = None


class Index:
    """Finds tasks by id, with one walk through the backlog however often it is asked."""

    def __init__(self, root: str) -> None:
        self._root = root
        self._comparisons = 0

    def find(self, task_id: str) -> list[Entry]:
        """Every copy of one task."""
        copies = _read_each(self._root, self._paths.get(task_id, ()))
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
        return nearest(task_id, (known for known in self._paths if known != asker))

    @cached_property
    def _paths(self) -> dict[str, list[str]]:
        paths, unclear = _skim(self._root, any_status=True)
        for entry in _read_each(self._root, unclear):
            paths.setdefault(entry.task.id, []).append(entry.path)
        return paths

    @cached_property
    def _archived(self) -> dict[str | None, str]:
        found = task_files.heads(self._root, archived=True)
        archived = (each for each in found if "/_" in each[0].rpartition("/")[0])
        return {task_files.guess_id(head): path for path, head in sorted(archived)}


def candidates(root: str) -> list[str]:
    """The paths that may hold a task."""
    return [path for path, _ in task_files.heads(root)]


def read_all(root: str) -> list[Entry]:
    return _read_each(root, candidates(root))


def read_for_queue(root: str) -> list[Entry]:
    """Only the tasks that can change the pick: any that may be ready, and those they name."""
    settled, unsettled = _skim(root)
    entries = _read_each(root, unsettled)
    ready = [entry.task for entry in entries if entry.task.status == READY]
    named = {name for task in ready for name in (task.id, *task.depends_on)}
    return entries + _read_each(root, (path for name in named for path in settled.get(name, ())))


def read(root: str, path: str) -> Entry | None:
    """The task in one file, or None if the file is no task."""
    is_spec = path.endswith("/spec.md")
    data, fault = b"", None
    try:
        data = files.read_bytes(f"{root}/{path}")
        fields = frontmatter.fields(files.decode(data))
        if fields.lines:
            is_task = is_spec or {"id", "status"} <= set(map(str.lower, fields))
            return Entry(_task(fields), path, fields.lines) if is_task else None
    except Unreadable as error:
        fault = error
    head = (data or task_files.head_of(root, path))[: task_files.HEAD_BYTES]
    # NULs and the like are dropped so that a UTF-16 task is still reported, not passed over.
    block = re.match(_HEADER, head.translate(None, bytes([0, *range(128, 256)])).decode())
    task_id = block and task_files.guess_id(block[1].encode())
    if block and task_id is not None and re.search(r"(?i)[\r\n]status:", block[1]):
        fault = fault or Unreadable("the frontmatter must come first: put nothing above `---`", 1)
    elif not is_spec:
        return None
    fault = fault or Unreadable("the frontmatter has no `id`", 1)
    return Entry(Task(task_id or path.split("/")[-2], None), path, {}, fault)


def _task(fields: yamltext.Mapping) -> Task:
    task_id, status, priority, created, created_at = (
        frontmatter.text_field(fields, name) for name in FIELDS[:-1]
    )
    for name in sorted(fields.keys() - FIELDS):
        if meant := _misspelt(name, fields, status):
            raise Unreadable(f"`{name}` is not read; spell it `{meant}`", fields.lines[name])
    if not task_id or not status:
        name = "status" if task_id else "id"
        raise Unreadable(f"the frontmatter has no `{name}`", fields.lines.get(name, 1))
    if objection := objection_to_id(task_id):
        raise Unreadable(objection, fields.lines["id"])
    frontmatter.require_once(fields, "depends_on")
    listed = fields.get("depends_on") or []
    depends_on = [name for name in (listed if isinstance(listed, list) else [listed]) if name]
    if not all(isinstance(name, str) for name in depends_on):
        raise Unreadable("`depends_on` must be a list of task ids", fields.lines["depends_on"])
    return Task(task_id, status, priority, created or created_at, tuple(depends_on))


def _misspelt(name: str, fields: yamltext.Mapping, status: str | None) -> str | None:
    """The field that `name` stands in for, if passing over it could change the pick."""
    meant = name.lower().replace("-", "_").replace(" ", "_")
    if meant in FIELDS and meant not in fields:
        return meant
    may_block = status == READY and fields[name] and fields[name] != fields.get("depends_on")
    if may_block and re.fullmatch(_MEANS_DEPENDS_ON, meant.replace("_", "")):
        return "depends_on"
    return None


def _read_each(root: str, paths: Iterable[str]) -> list[Entry]:
    return [entry for path in sorted(paths) if (entry := read(root, path))]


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
