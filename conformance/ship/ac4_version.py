"""AC4: a run never goes on under another version of the workflow."""

from pytest_shipmanifest.findings import Criterion, Findings, Target
from pytest_shipmanifest.profiles.ship.checks import manifests
from pytest_shipmanifest.profiles.ship.documents import outline
from pytest_shipmanifest.profiles.ship.documents.statements import stated

AC4 = Criterion("AC4", "version mismatch", "ac4", "ship_ac4")


@AC4.check("workflow-has-a-version", ruling="D2", clause="1.1")
def workflow_has_a_version(target: Target) -> Findings:
    """The workflow's frontmatter gives a `workflow_version`."""
    return outline.missing_version(target)


@AC4.check("workflow-states-the-version-rule", ruling="D2", clause="1.3")
def workflow_states_the_version_rule(target: Target) -> Findings:
    """The workflow says that a run begun under another version stops for a human."""
    return stated(target, "ac4/workflow-states-the-version-rule")


@AC4.check("runs-in-flight-match-the-workflow", ruling="R3", clause="1.3", level="should")
def runs_in_flight_match_the_workflow(target: Target) -> Findings:
    """No run is waiting for a human because the workflow's version has moved."""
    return manifests.of_other_versions(target)
