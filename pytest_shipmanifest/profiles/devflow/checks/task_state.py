"""What a V5 task state must show: fields that suit its status, and a history that leads there."""

import json
from collections.abc import Iterator
from functools import lru_cache
from itertools import pairwise
from typing import Any, NamedTuple

from pytest_shipmanifest.errors import unknown
from pytest_shipmanifest.profiles.devflow.reference.lifecycle import (
    NEXT_STATUSES,
    STATUSES,
    STOPPED,
    next_statuses,
)
from pytest_shipmanifest.readers import schema
from pytest_shipmanifest.readers.schema import Fault, FieldPath

State = dict[str, Any]

_MOVE = ("from", "to", "sequence")


class Transition(NamedTuple):
    path: FieldPath
    source: str | None  # None where the entry records the task's creation
    destination: str
    sequence: int


def status_faults(state: State) -> Iterator[Fault]:
    status = state["status"]
    if status not in STATUSES:
        yield Fault(("status",), unknown("status", status, STATUSES))
    elif status in ("blocked", "finished"):
        yield from schema.faults(state, "devflow-task", status)
    for name in ("resumeTo", "resumeReason"):
        if status != "blocked" and state.get(name) is not None:
            yield Fault((name,), f"belongs to a blocked task, and this one is {status}")


def failed_validations(state: State) -> Iterator[Fault]:
    """Failures recorded by a task that claims success, in any version."""
    if state["status"] == "finished":
        yield from _failures(state.get("verificationReceipt"), ("verificationReceipt",))
    # In version 6 a successful task stays in `assuring`, and gains `assurance.receipt`.
    assurance = state.get("assurance")
    if isinstance(assurance, dict) and assurance.get("receipt"):
        yield from _failures(assurance.get("evidenceIndex"), ("assurance", "evidenceIndex"))


def _failures(value: object, path: FieldPath) -> Iterator[Fault]:
    if isinstance(value, dict | list):
        for key, item in value.items() if isinstance(value, dict) else enumerate(value):
            yield from _failures(item, (*path, key))
    elif _is_failure(value, path):
        yield Fault(path, "records a failed validation, but the task claims to have succeeded")


def _is_failure(value: object, path: FieldPath) -> bool:
    """ADR 0025 gives results no format, so the usual ways to write a failure all count."""
    is_listed = any(key == "failed" and isinstance(index, int) for key, index in pairwise(path))
    if is_listed or "failed" in path[-2:]:  # a list of what failed, a flag or a count
        return bool(value)
    if value is False:
        return path[-1] in ("passed", "ok", "success") or "results" in path[-2:]
    return str(value).lower() in ("fail", "failed", "failure", "error")


def history_faults(state: State) -> Iterator[Fault]:
    if malformed := malformed_history(state):
        yield from malformed
        return
    moves = _transitions(state)
    for move in moves:
        if not _is_legal(move):
            problem = f"a task cannot go from {move.source} to {move.destination}"
            yield Fault((*move.path, "to"), problem)
    for earlier, move in pairwise(moves):
        if move.source != earlier.destination:
            problem = f"is {move.source}, but the entry before ends at {earlier.destination}"
            yield Fault((*move.path, "from"), problem)
        if move.sequence <= earlier.sequence:
            yield Fault((*move.path, "sequence"), f"must be above {earlier.sequence}")
    reached = moves[-1].destination if moves else "new"
    if reached != state["status"]:
        yield Fault(("status",), f"is {state['status']}, but the history ends at {reached}")
    for path, stopped_at, destination in _resumptions(state):
        if not _may_resume(stopped_at, destination):
            origin = f" in {stopped_at}" if stopped_at else ""
            yield Fault(path, f"a task that was blocked{origin} cannot resume to {destination}")


def malformed_history(state: State) -> list[Fault]:
    return schema.faults(state, "devflow-task", "recorded") or [
        Fault((*path, *fault.path), fault.problem)
        for path, entry in _transition_entries(state)
        for fault in _transition_faults(json.dumps({k: entry[k] for k in _MOVE if k in entry}))
    ]


def resumed_elsewhere(state: State) -> Iterator[Fault]:
    """Find resumptions one legal move past where the task stopped. The history must be valid."""
    for path, stopped_at, destination in _resumptions(state):
        if stopped_at not in (None, destination) and _may_resume(stopped_at, destination):
            yield Fault(path, f"the task was blocked in {stopped_at}, not in {destination}")


def _resumptions(state: State) -> Iterator[tuple[FieldPath, str | None, str]]:
    """Each move out of `blocked`, as its path, the status before the block and the one after."""
    stopped_at = None  # it stays unknown if that entry was trimmed from the history
    for move in _transitions(state):
        if move.source != "blocked":
            stopped_at = move.source
        elif move.destination not in STOPPED:
            yield (*move.path, "to"), stopped_at, move.destination
    if state["status"] == "blocked" and isinstance(state.get("resumeTo"), str):
        yield ("resumeTo",), stopped_at, state["resumeTo"]


def _is_legal(move: Transition) -> bool:
    if move.source is None:
        return move.destination == "new"
    if move.source == "blocked":
        return True  # it is judged as a resumption
    return move.source in STATUSES and move.destination in next_statuses(move.source)


def _may_resume(stopped_at: str | None, destination: str) -> bool:
    """The history does not keep a past `resumeTo`, so any status one legal move on is allowed."""
    if destination not in NEXT_STATUSES:
        return False
    if stopped_at not in NEXT_STATUSES:
        return True
    return destination in (stopped_at, *NEXT_STATUSES[stopped_at])


def _transitions(state: State) -> list[Transition]:
    return [
        Transition(path, entry["from"], entry["to"], entry["sequence"])
        for path, entry in _transition_entries(state)
    ]


def _transition_entries(state: State) -> Iterator[tuple[FieldPath, State]]:
    for position, entry in enumerate(state.get("history", ())):
        if entry.get("type") == "state.transition":
            yield ("history", position), entry


@lru_cache(maxsize=1024)  # most tasks make the same moves, and `jsonschema` is slow
def _transition_faults(move: str) -> list[Fault]:
    return schema.faults(json.loads(move), "devflow-task", "transition")
