"""The manifests that the target has on disk."""

from collections.abc import Iterator
from functools import lru_cache
from typing import Any

from pytest_shipmanifest.errors import NotRun, Refused, Unreadable
from pytest_shipmanifest.findings import Finding, Target
from pytest_shipmanifest.profiles.ship import layout
from pytest_shipmanifest.profiles.ship.checks import backlog
from pytest_shipmanifest.readers.schema import Fault
from pytest_shipmanifest.reference import store
from pytest_shipmanifest.reference.contract import MANIFEST_SUFFIX, STATE_FOLDER
from pytest_shipmanifest.reference.manifest import Manifest, contradictions, validate
from pytest_shipmanifest.reference.run import load_workflow

_DELETE = "delete it, or let `shipmanifest resume` set it aside: it is only a cache"


@lru_cache(maxsize=1)
def _read(target: Target) -> dict[str, Any]:
    """By task id, each manifest's JSON or why it has none."""
    found = {}
    for task_id in store.task_ids(target.root):
        try:
            found[task_id] = store.read(target.root / _path(task_id))
        except Unreadable as error:
            found[task_id] = error
    return found


@lru_cache(maxsize=1)
def in_flight(target: Target) -> dict[str, Manifest]:
    """The manifests that fit the schema, by task id."""
    return {task_id: found for task_id, found in _read(target).items() if not validate(found)}


def invalid(target: Target) -> Iterator[Finding]:
    _require_any(_read(target))
    for task_id, found in _read(target).items():
        if isinstance(found, Unreadable):
            yield Finding(found.cause, _path(task_id), found.line, _DELETE, "unreadable")
        else:
            yield from (_finding(task_id, fault) for fault in validate(found))


def contradictory(target: Target) -> Iterator[Finding]:
    for task_id, manifest in _require_any(in_flight(target)).items():
        yield from (_finding(task_id, fault) for fault in contradictions(manifest, task_id))


def of_other_versions(target: Target) -> Iterator[Finding]:
    manifests = _require_any(in_flight(target))
    try:
        current = load_workflow(str(target.root), layout.of(target).documents.workflow).version
    except Refused:
        raise NotRun("the workflow's version cannot be read") from None
    for task_id, manifest in manifests.items():
        if (pinned := manifest["workflow_version"]) != current:
            message = f"{task_id} began under workflow_version {pinned}; the workflow is {current}"
            fix = f"a human decides; `shipmanifest resume {task_id} --afresh` starts it over"
            yield Finding(message, _path(task_id), fix=fix)


def of_finished_tasks(target: Target) -> Iterator[Finding]:
    manifests = _require_any(in_flight(target))
    statuses = backlog.statuses(target)
    for task_id in manifests:
        if statuses.get(task_id) == {"done"}:
            fix = f"run `shipmanifest finish {task_id} done`"
            yield Finding(f"{task_id} is done, and still has a manifest", _path(task_id), fix=fix)


def _require_any(manifests: dict[str, Any]) -> dict[str, Any]:
    if not manifests:
        raise NotRun("there is no manifest on disk to judge")
    return manifests


def _path(task_id: str) -> str:
    return f"{STATE_FOLDER}/{task_id}{MANIFEST_SUFFIX}"


def _finding(task_id: str, fault: Fault) -> Finding:
    return Finding(str(fault), _path(task_id), fix=_DELETE, about=fault.field)
