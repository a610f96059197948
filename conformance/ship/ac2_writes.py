"""AC2: every step is written down, atomically."""

from pytest_shipmanifest.findings import Criterion, Findings, Target
from pytest_shipmanifest.profiles.ship.checks import on_disk
from pytest_shipmanifest.profiles.ship.documents.statements import stated
from pytest_shipmanifest.runs import anomalies

AC2 = Criterion("AC2", "atomic writes", "ac2", "ship_ac2")


@AC2.check("workflow-writes-after-every-step", ruling="D2", clause="1.2")
def workflow_writes_after_every_step(target: Target) -> Findings:
    """The workflow requires a write after every completed, failed and skipped step."""
    return stated(target, "ac2/workflow-writes-after-every-step")


@AC2.check("workflow-writes-atomically", ruling="D2", clause="1.2")
def workflow_writes_atomically(target: Target) -> Findings:
    """The workflow requires each write to go to a temporary file, which is then renamed."""
    return stated(target, "ac2/workflow-writes-atomically")


@AC2.check("manifests-on-disk-have-no-gaps", ruling="W1", clause="1.2", level="should")
def manifests_on_disk_have_no_gaps(target: Target) -> Findings:
    """No manifest records a step after one that was never recorded."""
    fix = "resume the run: it goes back to the first step that is missing"
    return on_disk.run_findings(target, anomalies.after_a_gap, fix)
