"""The reference functions as protocol ops."""

from pytest_shipmanifest.errors import Refused
from pytest_shipmanifest.harness.protocol import Message
from pytest_shipmanifest.profiles.arreio.reference import execution, scheduling, shapes
from pytest_shipmanifest.profiles.arreio.reference.contract import SNAPSHOT


def resume(request: Message) -> Message:
    action, gate = execution.resume(request["status"], request.get("last_gate"))
    reason = request.get("reason") if action == "carry" else None
    ticked = execution.is_ticked(request["status"])
    return {"action": action, "gate": gate, "reason": reason, "ticked": ticked}


def gate(request: Message) -> Message:
    if request["gate"] == "red":
        after = execution.after_red(request["test"], request.get("criterion_met", False))
    else:
        regressed = execution.regressions(request.get("snapshot", ()), request.get("failing", ()))
        failed = request.get("failed_attempts", 0)
        after = execution.after_change(request["gate"], request["test"], regressed, failed)
    return after._asdict() | {"ticked": execution.is_ticked(after.status)}


def transition(request: Message) -> Message:
    reason, confirmed = request.get("reason"), request.get("confirmed", False)
    status = execution.transition(request["status"], request["event"], reason, confirmed)
    suffix = execution.row_suffix(status, reason)
    ticked = execution.is_ticked(status)
    return {"status": status, "ticked": ticked, "reason": suffix and reason, "suffix": suffix}


def regressions(request: Message) -> Message:
    if request["baseline"] == "red":
        raise Refused("the baseline is red, and no snapshot-and-continue decision was taken")
    known = request.get("snapshot", ()) if request["baseline"] == SNAPSHOT else ()
    return {
        "regressions": execution.regressions(known, request["failing"]),
        "now_passing": sorted(set(known) - set(request["failing"])),
    }


def ready(request: Message) -> Message:
    can_start = scheduling.ready(request["tasks"])
    return {
        "ready": can_start,
        "already_complete": scheduling.finished(request["tasks"]),
        "work_state": "ready" if can_start else "nothing-ready",
    }


def order(request: Message) -> Message:
    return {"order": scheduling.order(request["tasks"])}


def waves(request: Message) -> Message:
    return {"waves": scheduling.waves(request["tasks"])}


def mode(request: Message) -> Message:
    return {"mode": scheduling.execution_mode(request["wanted"], request["risks"])}


def scope(request: Message) -> Message:
    tasks, warning = scheduling.scope(request["tasks"], request["task_id"], request.get("upstream"))
    return {"tasks": tasks, "dependency_warning": warning}


def shape(request: Message) -> Message:
    resolved = shapes.resolve(request["input"], request["plans"])
    interaction_mode = request["input"].get("interactionMode") or "smart"
    return resolved._asdict() | {"interaction_mode": interaction_mode}


OPS = {
    f"arreio.{op.__name__}": op
    for op in (resume, gate, transition, regressions, ready, order, waves, mode, scope, shape)
}
