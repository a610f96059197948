"""Approval receipts: a user's decision, bound to the digest of exactly what they saw."""

from collections.abc import Iterator
from typing import Any

from pytest_shipmanifest.profiles.devflow.reference.digest import digest, digest_without
from pytest_shipmanifest.readers import schema
from pytest_shipmanifest.readers.schema import Fault, FieldPath, shown

Fields = dict[str, Any]

PROFILE_BINDINGS = ("profileId", "revision", "contentDigest")


def content_faults(profile: Fields) -> Iterator[Fault]:
    actual = digest(profile.get("content"))
    if profile.get("contentDigest") != actual:
        yield Fault(("contentDigest",), f"is not the digest of `content`, which is {actual}")


def profile_approval_faults(profile: Fields) -> Iterator[Fault]:
    if malformed := schema.faults(profile, "devflow-profile", "approved"):
        yield from malformed
        return
    for name in PROFILE_BINDINGS:
        yield from _mismatch(profile, ("approval", name), profile.get(name), "the profile's")
    yield from _receipt_digest_faults(profile, "approval")


def contract_is_intact(contract: Fields) -> bool:
    """Later releases blank the contract's own digest where earlier ones leave it out."""
    left_out, blanked = digest_without(contract, "digest"), digest(contract | {"digest": ""})
    return contract.get("digest") in (left_out, blanked)


def plan_approval_faults(state: Fields, task_id: str | None = None) -> Iterator[Fault]:
    """Why the task has no current approval. `task_id` is used if the state has no id."""
    if malformed := schema.faults(state, "devflow-task", "approved"):
        yield from malformed
        return
    contract = state["shape"]["contract"]
    if not contract_is_intact(contract):
        yield Fault(("shape", "contract", "digest"), "is not the digest of the contract")
    for path in (("contractDigest",), ("planApproval", "contractDigest")):
        yield from _mismatch(state, path, contract["digest"], "the contract's")
    identity = {
        "taskId": state.get("taskId") or state.get("id") or task_id,
        "artifactId": state.get("artifactId") or contract.get("artifactId"),
    }
    for name, own in identity.items():
        if own is not None:
            yield from _mismatch(state, ("planApproval", name), own, "the task's")
    if state["planApproval"]["stateRevision"] >= state["revision"]:
        problem = f"must be below the state's revision, {state['revision']}"
        yield Fault(("planApproval", "stateRevision"), problem)
    yield from _receipt_digest_faults(state, "planApproval")


def authorizes(state: Fields, action: str) -> bool:
    """An approval covers BUILD only, and never a commit, push, merge or release."""
    return action == "build" and not any(plan_approval_faults(state))


def _mismatch(document: Fields, path: FieldPath, wanted: object, whose: str) -> Iterator[Fault]:
    found: Any = document
    for part in path:
        found = found[part]
    if found != wanted:
        yield Fault(path, f"is {shown(found)}, but {whose} is {shown(wanted)}")


def _receipt_digest_faults(document: Fields, name: str) -> Iterator[Fault]:
    if document[name]["receiptDigest"] != digest_without(document[name], "receiptDigest"):
        yield Fault((name, "receiptDigest"), "is not the digest of the rest of the receipt")
