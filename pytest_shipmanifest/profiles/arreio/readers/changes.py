"""The tasks and index rows of the merge base, each beside what has become of it."""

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


@dataclass
class Changes:
    """Only of files that have changed."""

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
    moves = {old: new for new, old in base.renames.items()}
    for path, data in base.read_many(paths).items():
        try:
            if _is_unchanged(target.root / path, data):
                continue
            if is_index(path):
                changes.rows += _rows(target, path, files.decode(data))
            else:
                before = parse_task(path, files.decode(data))
                changes.tasks.append((before, _successor(target, before, moves.get(path))))
        except Unreadable as problem:
            changes.unseen.append(NotRun(f"at the merge base, {problem.cause}", path))
        except NotRun as reason:
            changes.unseen.append(reason)
    return changes


def _successor(target: Target, before: Task, moved_to: str | None) -> Task | None:
    """The task with the same id, or else the file to which git saw it move."""
    if task := work_of(target).by_id.get(before.id):
        return task
    # Task files look alike, so git may take a new task for a deleted one under another name.
    moved = read_task(target.root, moved_to) if moved_to else None
    kept = moved and any(moved.fields.get(n) == before.fields.get(n, "") for n in ("id", "title"))
    return moved if kept else None


def _rows(target: Target, path: str, text: str) -> list[tuple[str, Row, Row | None]]:
    work_id = Path(path).parent.name
    folder = work_of(target).folders.get(work_id)
    now = {row.label: row for row in folder.rows} if folder else {}
    return [(path, row, now.get(row.label)) for row in parse_rows(work_id, text)]


def _is_unchanged(path: Path, data: bytes) -> bool:
    try:
        return worktree.read_bytes(path) == data
    except Unreadable:
        return False


def _without_history(target: Target) -> list[NotRun]:
    real = (target.root / TASKS_FOLDER).resolve()
    if not real.is_dir():
        return []
    if not target.required_base.holds(real):
        return [NotRun("a link leads out of the repo, so work here has no history", TASKS_FOLDER)]
    listing = process.git(real, "ls-files", "-z", "--others", "--ignored", "--exclude-standard")
    ignored = (f"{TASKS_FOLDER}/{name}" for name in process.names(listing))
    folders = {path.rpartition("/")[0] for path in ignored if is_task_file(path) or is_index(path)}
    return [NotRun("git ignores work here, so it has no history", path) for path in sorted(folders)]
