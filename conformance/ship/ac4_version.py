"""AC4: a run never goes on under another version of the workflow."""

from pytest_shipmanifest.findings import Criterion, Finding, Findings, Target
from pytest_shipmanifest.profiles.ship.checks import on_disk
from pytest_shipmanifest.profiles.ship.documents import outline
from pytest_shipmanifest.profiles.ship.documents.statements import stated
from pytest_shipmanifest.runs.messages import command_line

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
    manifests, current = on_disk.manifests(target), on_disk.current_workflow(target).version
    for task_id, manifest in manifests.items():
        if (pinned := manifest["workflow_version"]) != current:
            message = f"{task_id} began under workflow_version {pinned}; the workflow is {current}"
            fix = f"a human decides; {command_line('resume', task_id, '--afresh')} starts it over"
            yield Finding(message, on_disk.manifest_path(task_id), fix=fix)
