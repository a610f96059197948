"""The target's work folders: the live state of its tasks."""

import re
from collections import defaultdict
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cached_property, lru_cache
from glob import iglob
from pathlib import Path

from pytest_shipmanifest.errors import NotRun, Unreadable
from pytest_shipmanifest.findings import Findings, Judge, Target
from pytest_shipmanifest.git import checkout, worktree
from pytest_shipmanifest.profiles.arreio.readers.taskfile import Row, Task, parse_rows, parse_task
from pytest_shipmanifest.profiles.arreio.reference.contract import INDEX, TASKS_FOLDER, WORK_ID
from pytest_shipmanifest.readers import files

_WORK_FILE = re.compile(rf"{TASKS_FOLDER}/{WORK_ID}/[^./][^/]*\.(?i:md)")


@dataclass(eq=False)
class Folder:
    work_id: str
    tasks: list[Task] = field(default_factory=list)
    rows: list[Row] = field(default_factory=list)
    index_problem: Unreadable | None = None

    @property
    def path(self) -> str:
        return f"{TASKS_FOLDER}/{self.work_id}"

    @property
    def index(self) -> str:
        return f"{self.path}/{INDEX}"


@dataclass(eq=False)
class Work:
    folders: dict[str, Folder]

    @cached_property
    def tasks(self) -> list[Task]:
        return [task for folder in self.folders.values() for task in folder.tasks]

    @cached_property
    def by_id(self) -> dict[str, Task]:
        """Of several files with one id, the first."""
        return {task.id: task for task in reversed(self.tasks)}

    @cached_property
    def plans(self) -> dict[str, list[str]]:
        """The names of each folder's non-empty files, for `shapes.resolve`."""
        return {
            work_id: [Path(task.path).name for task in folder.tasks] + [INDEX] * bool(folder.rows)
            for work_id, folder in self.folders.items()
        }

    def status(self, task_id: str) -> str | None:
        return self.by_id[task_id].status if task_id in self.by_id else None


@lru_cache(maxsize=1)
def work_of(target: Target) -> Work:
    root = target.root
    checkout.require_checked_out(root / TASKS_FOLDER)
    # git keeps no empty folder, so one that is left on disk is no part of the repo.
    pattern = f"{TASKS_FOLDER}/[0-9]*/*"
    on_disk = (Path(p).as_posix() for p in iglob(pattern, root_dir=root, include_hidden=True))
    paths_of = defaultdict(list)
    for path in sorted({*on_disk, *checkout.left_out_paths(root, pattern)}):
        if re.fullmatch(WORK_ID, work_id := path.split("/")[-2]):
            paths_of[work_id].append(path)
    return Work({name: _read_folder(root, name, paths) for name, paths in paths_of.items()})


def readable_tasks(target: Target) -> list[Task]:
    if tasks := [task for task in work_of(target).tasks if not task.problem]:
        return tasks
    raise NotRun("there is no task file that can be read")


def each_task(rule: Callable[[Task], Findings]) -> Judge:
    """Make a check of a rule about one task."""

    def judge(target: Target) -> Findings:
        for task in readable_tasks(target):
            yield from rule(task)

    judge.__doc__ = rule.__doc__
    return judge


def is_task_file(path: str) -> bool:
    return bool(_WORK_FILE.fullmatch(path)) and not path.lower().endswith(f"/{INDEX}")


def is_index(path: str) -> bool:
    return bool(_WORK_FILE.fullmatch(path)) and path.endswith(f"/{INDEX}")


def read_text(path: Path) -> str:
    return files.decode(worktree.read_bytes(path))


def read_task(root: Path, path: str) -> Task:
    try:
        return parse_task(path, read_text(root / path))
    except Unreadable as problem:
        return Task(path, problem=problem)


def _read_folder(root: Path, work_id: str, paths: list[str]) -> Folder:
    folder = Folder(work_id, [read_task(root, path) for path in paths if is_task_file(path)])
    try:
        folder.rows = list(parse_rows(work_id, read_text(root / folder.index)))
    except Unreadable as problem:
        folder.index_problem = problem
    return folder
