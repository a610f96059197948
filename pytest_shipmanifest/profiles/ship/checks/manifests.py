"""The manifests that the target has on disk."""

from collections.abc import Callable, Iterator
from functools import lru_cache
from typing import Any

from pytest_shipmanifest.errors import NotRun, Refused, Unreadable
from pytest_shipmanifest.findings import Finding, Findings, Target
from pytest_shipmanifest.profiles.ship import layout
from pytest_shipmanifest.profiles.ship.checks import backlog
from pytest_shipmanifest.readers.schema import Fault
from pytest_shipmanifest.reference import anomalies, store
from pytest_shipmanifest.reference.contract import MANIFEST_SUFFIX, STATE_FOLDER, command_line
from pytest_shipmanifest.reference.manifest import Manifest, contradictions, validate
from pytest_shipmanifest.reference.run import load_workflow
from pytest_shipmanifest.reference.workflow import Workflow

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
    current = _workflow(target).version
    for task_id, manifest in manifests.items():
        if (pinned := manifest["workflow_version"]) != current:
            message = f"{task_id} began under workflow_version {pinned}; the workflow is {current}"
            fix = f"a human decides; {command_line('resume', task_id, '--afresh')} starts it over"
            yield Finding(message, _path(task_id), fix=fix)


def of_finished_tasks(target: Target) -> Iterator[Finding]:
    manifests = _require_any(in_flight(target))
    statuses = backlog.statuses(target)
    for task_id in manifests:
        if statuses.get(task_id) == {"done"}:
            finish = command_line("finish", task_id, "done")
            fix = f"run {finish}; if steps are missing, end the run with `abandon` instead"
            yield Finding(f"{task_id} is done, and still has a manifest", _path(task_id), fix=fix)


def past_a_gate(target: Target) -> Findings:
    fix = "only a human's approval moves the status; ask for it, or route the task back"
    return _anomalous(target, anomalies.past_a_gate, fix)


def after_a_gap(target: Target) -> Findings:
    fix = "resume the run: it goes back to the first step that is missing"
    return _anomalous(target, anomalies.after_a_gap, fix)


def skipped_without_a_condition(target: Target) -> Findings:
    fix = "do the step, or give it a `condition` in the workflow's chain"
    return _anomalous(target, anomalies.skipped_without_a_condition, fix)


def not_in_the_chain(target: Target) -> Findings:
    fix = "do the step that the workflow's chain names, and record it again"
    return _anomalous(target, anomalies.not_in_the_chain, fix)


def without_its_artefact(target: Target) -> Findings:
    fix = "restore the file, or resume the run: it goes back to that step"
    return _anomalous(target, anomalies.without_its_artefact, fix)


def _anomalous(
    target: Target, find: Callable[[anomalies.Evidence], anomalies.Anomalies], fix: str
) -> Findings:
    manifests = _require_any(in_flight(target))
    workflow = _workflow(target)
    statuses = backlog.statuses(target) if find is anomalies.past_a_gate else {}
    for task_id, manifest in manifests.items():
        known = statuses.get(task_id, ())
        status = next(iter(known)) if len(known) == 1 else None
        if manifest["workflow_version"] != workflow.version:
            yield NotRun("the run began under another workflow_version", _path(task_id))
        elif statuses and status is None:
            yield NotRun("the task's status cannot be read", _path(task_id))
        else:
            run = anomalies.Evidence(manifest, workflow.shape, status, str(target.root))
            for index, text in find(run):
                yield Finding(text, _path(task_id), fix=fix, about=f"step {index}")


def _workflow(target: Target) -> Workflow:
    try:
        return load_workflow(str(target.root), layout.of(target).documents.workflow)
    except Refused:
        raise NotRun("the workflow's version or chain cannot be read") from None


def _require_any(manifests: dict[str, Any]) -> dict[str, Any]:
    if not manifests:
        raise NotRun("there is no manifest on disk to judge")
    return manifests


def _path(task_id: str) -> str:
    return f"{STATE_FOLDER}/{task_id}{MANIFEST_SUFFIX}"


def _finding(task_id: str, fault: Fault) -> Finding:
    return Finding(str(fault), _path(task_id), fix=_DELETE, about=fault.field)
