"""What GATE proves before it asks, and which phase must fix each failure (ADR 0024)."""

from typing import Any

from pytest_shipmanifest.profiles.devflow.reference.receipts import contract_is_intact
from pytest_shipmanifest.readers import schema


def first_failure(shape: Any) -> tuple[str, str] | None:
    """The phase that must fix it, and why. The ADR sets no order, so early phases come first."""
    if malformed := schema.faults(shape, "devflow-protocol", "devflow.shape"):
        return "blocked", str(malformed[0])
    contract = shape["contract"]
    for escalation in shape["escalations"]:
        if escalation["open"]:
            return "intake", f"the escalation {escalation['id']} is open"
    fresh = {evidence["id"] for evidence in shape["evidence"] if evidence["fresh"]}
    if stale := set(contract["evidence"]) - fresh:
        return "discovery", f"the evidence {min(stale)} is not fresh"
    if not contract_is_intact(contract):
        return "planning", "the contract does not match its digest"
    receipt = shape.get("receipt") or {}
    if (receipt.get("kind"), receipt.get("digest")) != ("contract_complete", contract["digest"]):
        return "planning", "this contract has no `contract_complete` receipt"
    covered = {name for validation in contract["validations"] for name in validation["covers"]}
    if uncovered := set(contract["criteria"]) - covered:
        return "planning", f"no validation covers the criterion {min(uncovered)}"
    return None
