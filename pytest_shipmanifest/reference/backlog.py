"""Reading the tasks under `docs/tasks`."""

import re
from collections.abc import Iterable
from typing import NamedTuple

from pytest_shipmanifest.errors import Unreadable
from pytest_shipmanifest.readers import files, frontmatter, spelling, yamltext
from pytest_shipmanifest.reference import task_files
from pytest_shipmanifest.reference.contract import (
    READY,
    objection_to_id,
)
from pytest_shipmanifest.reference.queue import Task

FIELDS = ("id", "status", "priority", "created", "created_at", "depends_on")

# A `---` block at the top, or under a few lines such as a title. One in a code fence is an example.
_HEADER = r"(?s)\s*+(?:(?!```|~~~|---(?!-))[^\n]*+\n\s*+){0,12}---(?!-)(.*?)(?:[\r\n]---|\Z)"


class Entry(NamedTuple):
    """A task and where it stands. With `fault`, the file cannot be read and `id` is a guess."""

    task: Task
    path: str
    lines: dict[str, int]
    fault: Unreadable | None = None


def read_all(root: str) -> list[Entry]:
    return read_each(root, (path for path, _ in task_files.heads(root)))


def read_each(root: str, paths: Iterable[str]) -> list[Entry]:
    return [entry for path in sorted(paths) if (entry := read(root, path))]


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
    for name in (name for name in FIELDS if name not in fields):
        spelling.refuse(fields, spelling.misspellings(fields, name, loosely=False), name)
    if status == READY:
        others = (key for key in fields if fields[key] and fields[key] != fields.get("depends_on"))
        spelling.refuse(fields, spelling.misspellings(others, "depends_on"), "depends_on")
        for name, value in (("priority", priority), ("created", created or created_at)):
            spelling.refuse(fields, spelling.misspellings(() if value else fields, name), name)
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
