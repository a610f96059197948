"""Nothing is built without a user's approval of the exact contract."""

from pytest_shipmanifest.checks.api import Criterion, Findings, NotRun, Target
from pytest_shipmanifest.profiles.devflow import lifecycle, locations, receipts
from pytest_shipmanifest.profiles.devflow.document import Document
from pytest_shipmanifest.profiles.devflow.reading import each_task

GATE = Criterion("GATE", "plan approval", "dev-flow/gate")


@GATE.check("build-is-approved", clause="ADR 0024, 0029")
def build_is_approved(target: Target) -> Findings:
    """A task in BUILD or later has a user's intact approval of its current contract."""

    def rule(task: Document) -> Findings:
        state = task.data
        if state["schemaVersion"] < lifecycle.VERSION or state["status"] not in lifecycle.STATUSES:
            raise NotRun("its version or status does not tell whether BUILD has begun")
        if lifecycle.needs_approval(state["status"], state.get("resumeTo")):
            faults = receipts.plan_approval_faults(state, locations.task_id(task.path))
            yield from task.findings(faults, "return the task to GATE, and have a user approve it")

    return each_task(target, rule)
