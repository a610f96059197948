"""Whose word holds when several layers speak to one setting (ADR 0027)."""

from collections.abc import Iterable
from typing import Any

LAYERS = ("policy", "intake", "exception", "profile", "local", "defaults")  # highest first


def prevailing(claims: Iterable[dict[str, Any]]) -> dict[str, Any] | None:
    """The claim of the highest layer. A task exception counts only once it is approved."""
    standing = (claim for claim in claims if claim["layer"] != "exception" or claim.get("approved"))
    return min(standing, key=lambda claim: LAYERS.index(claim["layer"]), default=None)
