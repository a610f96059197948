"""AC8: a human gate asks again on every resume."""

from pytest_shipmanifest.findings import Criterion, Findings, Target
from pytest_shipmanifest.profiles.ship.checks import on_disk
from pytest_shipmanifest.profiles.ship.documents.rule_checks import must_state
from pytest_shipmanifest.runs import anomalies

AC8 = Criterion("AC8", "human gates", "ac8", "ship_ac8")

must_state(
    AC8,
    "workflow-asks-again-at-gates",
    "The workflow says that resuming at a gate asks for approval again.",
    clause="1.8",
    model="Resuming at a gate step MUST ask the human for approval again.",
    action="(re-?)?(ask|request|prompt|approv|seek|obtain)|question",
    terms=(r"gate|hitl|step \d", r"resum|restart|com\w+ back|interrupt|parked|pick\w* (\w+ )?up"),
)
must_state(
    AC8,
    "workflow-takes-no-request-for-approval",
    "The workflow forbids taking `requested_at` for an approval.",
    clause="1.8",
    model="A recorded `hitl.requested_at` MUST NOT be treated as approval.",
    action="treat|tak|count|read|regard|approv|answer|consent|sign|authori|yes|nothing more",
    terms=("requested_at|(recorded|earlier|pending) request|request time",),
    forbids=True,
)


@AC8.check("manifests-on-disk-stop-at-gates", ruling="G2", clause="1.8", level="should")
def manifests_on_disk_stop_at_gates(target: Target) -> Findings:
    """No manifest records steps at or beyond a gate that the task's status has not passed."""
    fix = "only a human's approval moves the status; ask for it, or route the task back"
    return on_disk.run_findings(target, anomalies.past_a_gate, fix, needs_status=True)
