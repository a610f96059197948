"""AC4: a run never goes on under another version of the workflow."""

from pytest_shipmanifest.findings import Criterion, Finding, Findings, Target
from pytest_shipmanifest.profiles.ship.checks import on_disk
from pytest_shipmanifest.profiles.ship.documents import loading
from pytest_shipmanifest.profiles.ship.documents.loading import Document
from pytest_shipmanifest.profiles.ship.documents.rule_checks import must_state
from pytest_shipmanifest.readers import frontmatter
from pytest_shipmanifest.runs.messages import command_line

AC4 = Criterion("AC4", "version mismatch", "ac4", "ship_ac4")

must_state(
    AC4,
    "workflow-states-the-version-rule",
    "The workflow says that a run begun under another version stops for a human.",
    clause="1.3",
    model="If the manifest's `workflow_version` differs from the workflow's, the run MUST stop "
    "with `needs_human`.",
    action="stop|halt|paus|escalat|needs.human",
    terms=(
        "version|needs.human",
        "differ|mismatch|match|chang|other|another|older|same|equal|skew|not|!=",
    ),
)


@AC4.check("workflow-has-a-version", ruling="D2", clause="1.1")
@loading.judges("workflow")
def workflow_has_a_version(target: Target, document: Document) -> Findings:
    """The workflow's frontmatter gives a `workflow_version`."""
    fields = frontmatter.fields(document.text)
    if not (frontmatter.text_field(fields, "workflow_version") or "").strip():
        message = "the frontmatter gives no `workflow_version`"
        fix = "add `workflow_version: 1.0.0` between `---` lines at the top of the file"
        yield Finding(message, document.path, fields.lines.get("workflow_version", 1), fix)


@AC4.check("runs-in-flight-match-the-workflow", ruling="R3", clause="1.3", level="should")
def runs_in_flight_match_the_workflow(target: Target) -> Findings:
    """No run is waiting for a human because the workflow's version has moved."""
    manifests, current = on_disk.manifests(target), on_disk.current_workflow(target).version
    for task_id, manifest in manifests.items():
        if (pinned := manifest["workflow_version"]) != current:
            message = f"{task_id} began under workflow_version {pinned}; the workflow is {current}"
            fix = f"a human decides; {command_line('resume', task_id, '--afresh')} starts it over"
            yield Finding(message, on_disk.manifest_path(task_id), fix=fix)
