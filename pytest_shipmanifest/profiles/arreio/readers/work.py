"""The target's work folders: the live state of its tasks."""

import re
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cached_property, lru_cache
from pathlib import Path

from pytest_shipmanifest.errors import NotRun, Unreadable
from pytest_shipmanifest.findings import Findings, Judge, Target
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
    dated = (p for p in target.root.glob(f"{TASKS_FOLDER}/*") if re.fullmatch(WORK_ID, p.name))
    # git keeps no empty folder, so one that is left on disk is no part of the repo.
    used = (path for path in sorted(dated) if path.is_dir() and any(path.iterdir()))
    return Work({path.name: _read_folder(target.root, Folder(path.name)) for path in used})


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


def read_task(root: Path, path: str) -> Task:
    try:
        return parse_task(path, files.read_text(root / path))
    except Unreadable as problem:
        return Task(path, problem=problem)


def _read_folder(root: Path, folder: Folder) -> Folder:
    paths = sorted(f"{folder.path}/{entry.name}" for entry in (root / folder.path).iterdir())
    folder.tasks = [read_task(root, path) for path in paths if is_task_file(path)]
    try:
        folder.rows = list(parse_rows(folder.work_id, files.read_text(root / folder.index)))
    except Unreadable as problem:
        folder.index_problem = problem
    return folder
