"""The target's tasks and manifests, each read once for all the checks."""

from collections.abc import Callable, Iterable, Iterator
from functools import lru_cache
from typing import Any

from pytest_shipmanifest.errors import NotRun, Refused, Unreadable
from pytest_shipmanifest.findings import Finding, Target
from pytest_shipmanifest.profiles.ship import layout
from pytest_shipmanifest.reference import backlog, store, workflow
from pytest_shipmanifest.reference.contract import MANIFEST_SUFFIX, STATE_FOLDER, TASKS_FOLDER
from pytest_shipmanifest.reference.manifest import ManifestData, validate
from pytest_shipmanifest.runs.anomalies import Anomalies, Evidence
from pytest_shipmanifest.runs.backlog_problems import Problem
from pytest_shipmanifest.runs.lookup import task_ids

_NO_MANIFEST = "there is no manifest on disk to judge"


@lru_cache(maxsize=1)
def all_tasks(target: Target) -> list[backlog.Entry]:
    return backlog.read_all(str(target.root))


def tasks(target: Target) -> list[backlog.Entry]:
    """Raises `NotRun` if there are none."""
    if not all_tasks(target):
        raise NotRun(f"there are no tasks under {TASKS_FOLDER}")
    return all_tasks(target)


def statuses(target: Target) -> dict[str, set[str | None]]:
    """By id, the status of each copy of a task."""
    found: dict[str, set[str | None]] = {}
    for entry in tasks(target):
        found.setdefault(entry.task.id, set()).add(entry.task.status)
    return found


def task_findings(
    target: Target, problems: Iterable[Problem], fix: str
) -> Iterator[Finding | NotRun]:
    """A finding for each problem. A task that cannot be read may hide more."""
    for problem in problems:
        yield Finding(problem.cause, problem.entry.path, problem.line, fix, problem.about)
    unreadable = (entry.path for entry in tasks(target) if entry.fault)
    yield from (NotRun("a task file cannot be read", path) for path in unreadable)


def manifest_path(task_id: str) -> str:
    """Unlike `store.manifest_path`, this accepts an id that is not valid."""
    return f"{STATE_FOLDER}/{task_id}{MANIFEST_SUFFIX}"


@lru_cache(maxsize=1)
def manifest_files(target: Target) -> dict[str, Any]:
    """By task id, each manifest's JSON or why it has none. Raises `NotRun` if there are none."""
    found = {}
    for task_id in task_ids(target.root):
        try:
            found[task_id] = store.read(target.root / manifest_path(task_id))
        except Unreadable as error:
            found[task_id] = error
    if not found:
        raise NotRun(_NO_MANIFEST)
    return found


@lru_cache(maxsize=1)
def manifests(target: Target) -> dict[str, ManifestData]:
    """Those that fit the schema. Raises `NotRun` if there are none."""
    valid = {name: found for name, found in manifest_files(target).items() if not validate(found)}
    if not valid:
        raise NotRun(_NO_MANIFEST)
    return valid


def current_workflow(target: Target) -> workflow.Workflow:
    try:
        return workflow.load(target.root, layout.of(target).documents.workflow)
    except Refused:
        raise NotRun("the workflow's version or chain cannot be read") from None


def run_findings(
    target: Target, find: Callable[[Evidence], Anomalies], fix: str, *, needs_status: bool = False
) -> Iterator[Finding | NotRun]:
    """A finding for each anomaly in the runs that began under today's workflow."""
    in_flight, current = manifests(target), current_workflow(target)
    known = statuses(target) if needs_status else {}
    for task_id, manifest in in_flight.items():
        path, copies = manifest_path(task_id), known.get(task_id, set())
        status = next(iter(copies)) if len(copies) == 1 else None
        if manifest["workflow_version"] != current.version:
            yield NotRun("the run began under another workflow_version", path)
        elif needs_status and status is None:
            yield NotRun("the task's status cannot be read", path)
        else:
            for index, text in find(Evidence(manifest, current.shape, status, str(target.root))):
                yield Finding(text, path, fix=fix, about=f"step {index}")
