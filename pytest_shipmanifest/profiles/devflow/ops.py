"""The reference functions as protocol ops.

Every start of the reference imports this module, so each op imports its function when called.
"""

from typing import Any

Message = dict[str, Any]


def digest(request: Message) -> Message:
    from pytest_shipmanifest.profiles.devflow.reference.digest import digest

    return {"digest": digest(request["value"])}


def verify_profile(request: Message) -> Message:
    from pytest_shipmanifest.profiles.devflow.reference.receipts import (
        content_faults,
        profile_approval_faults,
    )

    profile = request["profile"]
    return {"approved": not (any(content_faults(profile)) or any(profile_approval_faults(profile)))}


def authority(request: Message) -> Message:
    from pytest_shipmanifest.profiles.devflow.reference.authority import prevailing

    claim = prevailing(request["claims"]) or {}
    return {"layer": claim.get("layer"), "value": claim.get("value")}


def next_question(request: Message) -> Message:
    from pytest_shipmanifest.profiles.devflow.reference.decisions import next_question

    return {"key": next_question(request["decisions"], request.get("active"))}


def invalidate(request: Message) -> Message:
    from pytest_shipmanifest.profiles.devflow.reference.decisions import invalidated

    return {"stale": sorted(invalidated(request["decisions"], request["changed"]))}


def drift(request: Message) -> Message:
    from pytest_shipmanifest.profiles.devflow.reference.decisions import changed_sources

    changed = changed_sources(request["decisions"], request["fingerprints"])
    return invalidate(request | {"changed": changed})


def preflight(request: Message) -> Message:
    from pytest_shipmanifest.profiles.devflow.reference.preflight import preflight

    failure = preflight(request["shape"])
    return {"passed": False, **failure._asdict()} if failure else {"passed": True}


def card(request: Message) -> Message:
    from pytest_shipmanifest.profiles.devflow.reference.gate import card

    return {"card": card(request["contract"])}


def decide(request: Message) -> Message:
    from pytest_shipmanifest.profiles.devflow.reference.gate import decide

    effect = decide(request["answer"], interactive=request["interactive"])
    return {**effect._asdict(), "authorized": effect.authorized}


def authorize(request: Message) -> Message:
    from pytest_shipmanifest.profiles.devflow.reference.receipts import authorizes

    return {"authorized": authorizes(request["state"], request["action"])}


def next_statuses(request: Message) -> Message:
    from pytest_shipmanifest.profiles.devflow.reference.lifecycle import (
        next_statuses,
        require_version,
    )

    require_version(request["schema_version"])
    return {"statuses": next_statuses(request["status"], request.get("resume_to"))}


def announce(request: Message) -> Message:
    from pytest_shipmanifest.profiles.devflow.reference.lifecycle import announcement

    return {"line": announcement(request["from"], request["to"])}


OPS = {
    f"devflow.{op.__name__}": op
    for op in (
        *(digest, verify_profile, authority, next_question, invalidate, drift),
        *(preflight, card, decide, authorize, next_statuses, announce),
    )
}
