"""Approved profiles and task states as plain data, for `DevFlowProject`."""

from datetime import datetime, timedelta
from itertools import pairwise

from pytest_shipmanifest.profiles.devflow.reference import lifecycle, receipts
from pytest_shipmanifest.profiles.devflow.reference.digest import digest, digest_without
from pytest_shipmanifest.profiles.devflow.reference.receipts import Fields

_START = datetime(2026, 1, 15, 10)


def profile(decisions: list[Fields], revision: int) -> Fields:
    data = {
        "schemaVersion": 1,
        "profileId": "demo",
        "revision": revision,
        "content": {"project": {"id": "demo", "name": "Demo"}, "decisions": decisions},
        "approval": {"schemaVersion": 1, "actor": "user", "approvedAt": _time(revision)},
    }
    bind_profile(data)
    return data


def task(task_id: str, status: str, stopped_at: str) -> Fields:
    stopped = status in lifecycle.STOPPED
    route = [*_route_to(stopped_at), status] if stopped else _route_to(status)
    state: Fields = {"schemaVersion": lifecycle.VERSION, "taskId": task_id, "status": status}
    state |= {"artifactId": f"plan-{task_id}", "revision": len(route)}
    if "awaiting_approval" in route:
        state["shape"] = {"contract": _contract()}
    if "executing" in route:
        state["planApproval"] = _plan_approval(state, route.index("executing"))
    if status == "blocked":
        state |= {"resumeTo": stopped_at, "resumeReason": "A service is down."}
    if status == "finished":
        state["verificationReceipt"] = {"covered": ["C1"], "results": {"V1": "passed"}}
    state["history"] = [
        {"type": "state.transition", "sequence": sequence, "from": source, "to": destination}
        for sequence, (source, destination) in enumerate(pairwise(route), start=1)
    ]
    bind_task(state)
    return state


def bind_profile(data: Fields) -> None:
    """Make the digest and the receipt fit the profile as it is now."""
    data["contentDigest"] = digest(data.get("content"))
    if isinstance(receipt := data.get("approval"), dict):
        receipt |= {name: data.get(name) for name in receipts.PROFILE_BINDINGS}
        seal(receipt)


def bind_task(state: Fields) -> None:
    """Make the digests and the receipt fit the contract as it is now."""
    shape = state.get("shape")
    if not (isinstance(shape, dict) and isinstance(contract := shape.get("contract"), dict)):
        return
    contract["digest"] = state["contractDigest"] = digest_without(contract, "digest")
    if isinstance(receipt := state.get("planApproval"), dict):
        receipt["contractDigest"] = contract["digest"]
        seal(receipt)


def seal(receipt: Fields) -> None:
    receipt["receiptDigest"] = digest_without(receipt, "receiptDigest")


def _contract() -> Fields:
    return {
        "objective": "Export the orders as CSV",
        "tasks": ["T1"],
        "criteria": ["C1"],
        "validations": [{"id": "V1", "covers": ["C1"]}],
        "risk": "low",
        "controls": [],
        "evidence": [],
    }


def _plan_approval(state: Fields, state_revision: int) -> Fields:
    return {
        "decision": "approved",
        "actor": "user",
        "decidedAt": _time(state_revision),
        "taskId": state["taskId"],
        "artifactId": state["artifactId"],
        "stateRevision": state_revision,
        "stateFingerprint": digest(state),
    }


def _time(revision: int) -> str:
    """A later revision is approved later, as the change gate expects."""
    return f"{_START + timedelta(minutes=revision):%Y-%m-%dT%H:%M:%S}.000Z"


def _route_to(status: str) -> list[str]:
    """The shortest legal way from `new`."""
    routes = [["new"]]
    while (route := routes.pop(0))[-1] != status:
        onward = lifecycle.NEXT_STATUSES.get(route[-1], ())
        routes += ([*route, step] for step in onward if step not in route)
    return route
