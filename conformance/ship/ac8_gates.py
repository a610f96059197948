"""AC8: a human gate asks again on every resume."""

from pytest_shipmanifest.findings import Criterion, Findings, Target
from pytest_shipmanifest.profiles.ship.checks import on_disk
from pytest_shipmanifest.profiles.ship.documents.statements import stated
from pytest_shipmanifest.runs import anomalies

AC8 = Criterion("AC8", "human gates", "ac8", "ship_ac8")


@AC8.check("workflow-asks-again-at-gates", ruling="D2", clause="1.8")
def workflow_asks_again_at_gates(target: Target) -> Findings:
    """The workflow says that resuming at a gate asks for approval again."""
    return stated(target, "ac8/workflow-asks-again-at-gates")


@AC8.check("workflow-takes-no-request-for-approval", ruling="D2", clause="1.8")
def workflow_takes_no_request_for_approval(target: Target) -> Findings:
    """The workflow forbids taking `requested_at` for an approval."""
    return stated(target, "ac8/workflow-takes-no-request-for-approval")


@AC8.check("manifests-on-disk-stop-at-gates", ruling="G2", clause="1.8", level="should")
def manifests_on_disk_stop_at_gates(target: Target) -> Findings:
    """No manifest records steps at or beyond a gate that the task's status has not passed."""
    fix = "only a human's approval moves the status; ask for it, or route the task back"
    return on_disk.run_findings(target, anomalies.past_a_gate, fix, needs_status=True)
