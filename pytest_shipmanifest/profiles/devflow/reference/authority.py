"""Which value wins when several configuration layers set one setting (ADR 0027)."""

from collections.abc import Iterable
from typing import Any

LAYERS = ("policy", "intake", "exception", "profile", "local", "defaults")  # highest first


def winning_claim(claims: Iterable[dict[str, Any]]) -> dict[str, Any] | None:
    """The claim of the highest layer. A task exception counts only once it is approved."""
    in_force = (claim for claim in claims if claim["layer"] != "exception" or claim.get("approved"))
    return min(in_force, key=lambda claim: LAYERS.index(claim["layer"]), default=None)
