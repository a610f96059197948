"""Patterns cannot tell what English means, so the documents pass only on confirmed wording."""

from pytest_shipmanifest.findings import Criterion, Findings, Target
from pytest_shipmanifest.profiles.ship.documents import confirming

DOCUMENTS = Criterion("documents", "confirmed", "documents")


@DOCUMENTS.check("are-confirmed", ruling="D5", clause="1.7")
def are_confirmed(target: Target) -> Findings:
    """The documents must have the wording that `shipmanifest.lock` records."""
    return confirming.unconfirmed(target)
