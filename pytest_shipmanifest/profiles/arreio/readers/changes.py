"""The tasks and index rows of the merge base, each paired with its current version."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from functools import lru_cache
from pathlib import Path

from pytest_shipmanifest.errors import NotRun, Unreadable
from pytest_shipmanifest.findings import Target
from pytest_shipmanifest.git import process, worktree
from pytest_shipmanifest.profiles.arreio.readers.taskfile import Row, Task, parse_rows, parse_task
from pytest_shipmanifest.profiles.arreio.readers.work import (
    is_index,
    is_task_file,
    read_task,
    work_of,
)
from pytest_shipmanifest.profiles.arreio.reference.contract import TASKS_FOLDER
from pytest_shipmanifest.readers import files

_NAMES = ("id", "title")


@dataclass
class Changes:
    """Pairs of old and new versions, for the files that have changed."""

    tasks: list[tuple[Task, Task | None]] = field(default_factory=list)
    rows: list[tuple[str, Row, Row | None]] = field(default_factory=list)
    unseen: list[NotRun] = field(default_factory=list)


@lru_cache(maxsize=1)
def changes_of(target: Target) -> Changes:
    base = target.required_base
    changes = Changes(unseen=_without_history(target))
    paths = [path for path in base.files(TASKS_FOLDER) if is_task_file(path) or is_index(path)]
    if not (paths or changes.unseen):
        raise NotRun("the merge base has no work folder")
    for path, data in base.read_many(paths).items():
        try:
            if _is_unchanged(target.root / path, data):
                continue
            if is_index(path):
                changes.rows += _rows(target, path, files.decode(data))
            else:
                before = parse_task(path, files.decode(data))
                changes.tasks.append((before, _successor(target, before)))
        except Unreadable as problem:
            changes.unseen.append(NotRun(f"at the merge base, {problem.cause}", path))
        except NotRun as reason:
            changes.unseen.append(reason)
    return changes


def _successor(target: Target, before: Task) -> Task | None:
    """The task with the same id, or else the file to which it moved."""
    if task := work_of(target).by_id.get(before.id):
        return task
    # Task files look alike, so a new task may be taken for a deleted one under another name.
    moved = (read_task(target.root, path) for path in _new_places(target, before.path))
    same = (t for t in moved if any(t.fields.get(n) == before.fields.get(n, "") for n in _NAMES))
    return next(same, None)


def _new_places(target: Target, path: str) -> Iterator[str]:
    base, name = target.required_base, Path(path).name
    real = worktree.real_path(target.root, base.locate(path) or target.root / path)
    yield from (new for new, old in base.renames.items() if old == real)
    docs = (target.root / TASKS_FOLDER).parent
    if files.is_repo(docs):  # git reports no rename inside a submodule
        found = (each for each in docs.rglob("*.md") if each.name == name)
        yield from (each.relative_to(target.root).as_posix() for each in found)


def _rows(target: Target, path: str, before: str) -> list[tuple[str, Row, Row | None]]:
    work_id = Path(path).parent.name
    folder = work_of(target).folders.get(work_id)
    rows = {row.label: row for row in folder.rows} if folder else {}
    return [(path, row, rows.get(row.label)) for row in parse_rows(work_id, before)]


def _is_unchanged(path: Path, before: bytes) -> bool:
    with suppress(Unreadable):
        return worktree.read_bytes(path) == before
    return False


def _without_history(target: Target) -> list[NotRun]:
    real = (target.root / TASKS_FOLDER).resolve()
    if not real.is_dir():
        return []
    if not target.required_base.holds(real):
        why = "a link leads out of the repo, so work here has no history"
        return [NotRun(why, TASKS_FOLDER, required=True)]
    listing = process.git(real, "ls-files", "-z", "--others", "--ignored", "--exclude-standard")
    ignored = (f"{TASKS_FOLDER}/{name}" for name in process.names(listing))
    folders = {path.rpartition("/")[0] for path in ignored if is_task_file(path) or is_index(path)}
    return [NotRun("git ignores work here, so it has no history", path) for path in sorted(folders)]
