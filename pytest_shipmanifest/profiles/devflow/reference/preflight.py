"""What GATE proves before it asks, and which phase must fix each failure (ADR 0024)."""

from typing import Any, NamedTuple

from pytest_shipmanifest.profiles.devflow.reference.receipts import contract_is_intact
from pytest_shipmanifest.readers import schema


class Failure(NamedTuple):
    owner: str
    reason: str


def first_failure(shape: Any) -> Failure | None:
    """The ADR ranks no failure above another. Here the earliest phase comes first."""
    if malformed := schema.faults(shape, "devflow-protocol", "devflow.shape"):
        return Failure("blocked", str(malformed[0]))
    contract = shape["contract"]
    for escalation in shape["escalations"]:
        if escalation["open"]:
            return Failure("intake", f"the escalation {escalation['id']} is open")
    fresh = {evidence["id"] for evidence in shape["evidence"] if evidence["fresh"]}
    if stale := set(contract["evidence"]) - fresh:
        return Failure("discovery", f"the evidence {min(stale)} is not fresh")
    if not contract_is_intact(contract):
        return Failure("planning", "the contract does not match its digest")
    receipt = shape.get("receipt") or {}
    if (receipt.get("kind"), receipt.get("digest")) != ("contract_complete", contract["digest"]):
        return Failure("planning", "this contract has no `contract_complete` receipt")
    covered = {name for validation in contract["validations"] for name in validation["covers"]}
    if uncovered := set(contract["criteria"]) - covered:
        return Failure("planning", f"no validation covers the criterion {min(uncovered)}")
    return None
