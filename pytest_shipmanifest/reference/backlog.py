"""Finding and reading the task files under `docs/tasks`."""

import os
import re
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from pytest_shipmanifest.errors import Unreadable
from pytest_shipmanifest.readers import files, frontmatter, yamltext
from pytest_shipmanifest.reference.contract import (
    READY,
    TASK_STATUSES,
    TASKS_FOLDER,
    objection_to_id,
)
from pytest_shipmanifest.reference.queue import Task

FIELDS = ("id", "status", "priority", "created", "created_at", "depends_on")

_HEAD_BYTES = 2**14
_ARREIO_FOLDER = re.compile(r"\d{4}-\d\d-\d\d-\d{3}")
_PLAIN_VALUE = rb""":[ \t]+["']?([\w.-]+)["']?[ \t]*(?: #[^\n]*)?\r?\n(?![ \t\r\n]+[^\s#])"""
_ID_LINE = re.compile(rb"\nid" + _PLAIN_VALUE)
_STATUS_LINE = re.compile(rb"\nstatus" + _PLAIN_VALUE)
_SETTLED = frozenset(status.encode() for status in TASK_STATUSES if status != READY)


class Entry(NamedTuple):
    """A task and where it stands. With `fault`, the file cannot be read and `id` is a guess."""

    task: Task
    path: str
    lines: dict[str, int]
    fault: Unreadable | None = None


def read_all(root: str) -> list[Entry]:
    return _read_each(root, candidates(root))


def read_for_queue(root: str) -> list[Entry]:
    """Only the tasks that can change the pick: any that may be ready, and those they name."""
    settled, unsettled = _skim(root)
    entries = _read_each(root, unsettled)
    ready = [entry.task for entry in entries if entry.task.status == READY]
    named = {name for task in ready for name in (task.id, *task.depends_on)}
    return entries + _read_each(root, (path for name in named for path in settled.get(name, ())))


def find(root: str, task_id: str) -> list[Entry]:
    """Every copy of one task."""
    settled, unsettled = _skim(root, any_status=True)
    entries = _read_each(root, [*unsettled, *settled.get(task_id, ())])
    return [entry for entry in entries if entry.task.id == task_id]


def read(root: str, path: str) -> Entry | None:
    """The task in one file, or None if the file is no task."""
    is_spec = path.endswith("/spec.md")
    data = b""
    try:
        data = files.read_bytes(f"{root}/{path}")
        fields = frontmatter.fields(files.decode(data))
        if not is_spec and not ("id" in fields and "status" in fields):
            return None
        return Entry(_task(fields), path, fields.lines)
    except Unreadable as fault:
        # NULs and the like are dropped so that a UTF-16 task is still reported, not passed over.
        head = re.sub(rb"[\0\x80-\xff]", b"", (data or _head(root, path))[:_HEAD_BYTES]).decode()
        header = re.split(r"[\r\n]---", head.lstrip())[0] if head.lstrip()[:3] == "---" else ""
        named = re.search(r"""[\r\n]id:[ \t]*["']?([^\s"']*)""", header)
        if not is_spec and not (named and re.search(r"[\r\n]status:", header)):
            return None
        guess = named[1] if named else path.split("/")[-2]
        return Entry(Task(guess, None), path, {}, fault)


def candidates(root: str) -> Iterator[str]:
    """The paths that may hold a task."""
    folders = [TASKS_FOLDER] if os.path.isdir(f"{root}/{TASKS_FOLDER}") else []
    trees = [f"{root}/{TASKS_FOLDER}"]  # a link into or above one of these would loop or repeat
    while folders:
        folder = folders.pop()
        markdown = []
        try:
            listing = list(os.scandir(f"{root}/{folder}"))
        except OSError:
            yield f"{folder}/spec.md"  # reading it reports the cause
            continue
        for item in listing:
            name = item.name
            if name.lower().endswith((".md", ".markdown")) and not item.is_dir(
                follow_symlinks=False
            ):
                markdown.append(name)
            elif name[0] in "._" or _ARREIO_FOLDER.fullmatch(name):
                continue
            elif item.is_dir(follow_symlinks=False):
                folders.append(f"{folder}/{name}")
            elif item.is_symlink() and _leads_somewhere_new(item.path, trees):
                trees.append(item.path)
                folders.append(f"{folder}/{name}")
        if "spec.md" in markdown and folder != TASKS_FOLDER:
            markdown = ["spec.md"]
        for name in markdown:
            yield f"{folder}/{name}"


def _leads_somewhere_new(link: str, trees: list[str]) -> bool:
    if not os.path.isdir(link):
        return False
    place = os.path.realpath(link)
    real_trees = map(os.path.realpath, trees)
    return not any(os.path.commonpath((place, tree)) in (place, tree) for tree in real_trees)


def _task(fields: yamltext.Mapping) -> Task:
    task_id, status, priority, created, created_at = (
        frontmatter.text_field(fields, name) for name in FIELDS[:-1]
    )
    for name in fields.keys() - FIELDS:
        meant = name.lower().replace("-", "_").replace(" ", "_").replace("dependson", "depends_on")
        if meant in FIELDS and meant not in fields:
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


def _read_each(root: str, paths: Iterable[str]) -> list[Entry]:
    return [entry for path in sorted(paths) if (entry := read(root, path))]


def _head(root: str, path: str) -> bytes:
    try:
        handle = os.open(f"{root}/{path}", os.O_RDONLY | getattr(os, "O_NONBLOCK", 0))
        try:
            return os.read(handle, _HEAD_BYTES)
        finally:
            os.close(handle)
    except OSError:
        return b""


def _skim(root: str, *, any_status: bool = False) -> tuple[dict[str, list[str]], list[str]]:
    """Without parsing: by id, the files that plainly are not ready; and all the others."""
    settled: dict[str, list[str]] = {}
    unsettled = []
    for path in candidates(root):
        head = _head(root, path)
        header = head[: head.find(b"\n---", 3) + 1]
        ids, statuses = _ID_LINE.findall(header), _STATUS_LINE.findall(header)
        plain = len(ids) == len(statuses) == header.count(b"\nstatus:") == 1
        if plain and (any_status or statuses[0] in _SETTLED):
            settled.setdefault(ids[0].decode(), []).append(path)
        else:
            unsettled.append(path)
    return settled, unsettled
