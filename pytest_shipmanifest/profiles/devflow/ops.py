"""The reference functions as protocol ops."""

from pytest_shipmanifest.harness.protocol import Message
from pytest_shipmanifest.profiles.devflow.reference import decisions, gate, lifecycle, receipts
from pytest_shipmanifest.profiles.devflow.reference.digest import digest as digest_of
from pytest_shipmanifest.profiles.devflow.reference.preflight import first_failure

_LAYERS = ("policy", "intake", "exception", "profile", "local", "defaults")  # highest first


def digest(request: Message) -> Message:
    return {"digest": digest_of(request["value"])}


def verify_profile(request: Message) -> Message:
    profile = request["profile"]
    faults = [*receipts.content_faults(profile), *receipts.profile_approval_faults(profile)]
    return {"approved": not faults}


def authority(request: Message) -> Message:
    """The highest layer wins. A task's exception counts only once it is approved (ADR 0027)."""
    in_force = [c for c in request["claims"] if c["layer"] != "exception" or c.get("approved")]
    claim: Message = min(in_force, key=lambda c: _LAYERS.index(c["layer"]), default={})
    return {"layer": claim.get("layer"), "value": claim.get("value")}


def next_question(request: Message) -> Message:
    return {"key": decisions.next_question(request["decisions"], request.get("active"))}


def invalidate(request: Message) -> Message:
    return {"stale": sorted(decisions.invalidated(request["decisions"], request["changed"]))}


def drift(request: Message) -> Message:
    changed = decisions.changed_sources(request["decisions"], request["fingerprints"])
    return invalidate(request | {"changed": changed})


def preflight(request: Message) -> Message:
    if failure := first_failure(request["shape"]):
        owner, reason = failure
        return {"passed": False, "owner": owner, "reason": reason}
    return {"passed": True}


def card(request: Message) -> Message:
    return {"card": gate.card(request["contract"])}


def decide(request: Message) -> Message:
    effect = gate.decide(request["answer"], interactive=request["interactive"])
    return {**effect._asdict(), "authorized": effect.decision == "approved"}


def authorize(request: Message) -> Message:
    return {"authorized": receipts.authorizes(request["state"], request["action"])}


def next_statuses(request: Message) -> Message:
    lifecycle.require_version(request["schema_version"])
    return {"statuses": lifecycle.next_statuses(request["status"], request.get("resume_to"))}


def announce(request: Message) -> Message:
    return {"line": lifecycle.announcement(request["from"], request["to"])}


OPS = {
    f"devflow.{op.__name__}": op
    for op in (
        *(digest, verify_profile, authority, next_question, invalidate, drift),
        *(preflight, card, decide, authorize, next_statuses, announce),
    )
}
