"""AC4: a run never goes on under another version of the workflow."""

from pytest_shipmanifest.checks import manifests
from pytest_shipmanifest.checks.api import Criterion, Findings, Target

AC4 = Criterion("AC4", "version mismatch", "ac4", "ship_ac4")


@AC4.check("runs-in-flight-match-the-workflow", ruling="R3", clause="1.3", level="should")
def runs_in_flight_match_the_workflow(target: Target) -> Findings:
    """No run is waiting for a human because the workflow's version has moved."""
    return manifests.of_other_versions(target)
