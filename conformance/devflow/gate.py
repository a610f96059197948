"""Nothing is built without a user's approval of the exact contract."""

from pytest_shipmanifest.errors import NotRun
from pytest_shipmanifest.findings import Criterion, Findings, Target
from pytest_shipmanifest.profiles.devflow.readers import locations
from pytest_shipmanifest.profiles.devflow.readers.document import Document
from pytest_shipmanifest.profiles.devflow.readers.reading import each_task
from pytest_shipmanifest.profiles.devflow.reference import lifecycle, receipts

GATE = Criterion("GATE", "plan approval", "dev-flow/gate")


@GATE.check("build-is-approved", clause="ADR 0024, 0029")
@each_task()
def build_is_approved(task: Document, target: Target) -> Findings:
    """A task in BUILD or later has an intact approval of its current contract."""
    state = task.data
    if state["schemaVersion"] < lifecycle.VERSION:
        raise NotRun(f"the task state is older than version {lifecycle.VERSION}")
    # A blocked task continues from `resumeTo`, so it needs whatever that status needs.
    status = state.get("resumeTo") if state["status"] == "blocked" else state["status"]
    is_known = status in lifecycle.KNOWN_IN_ANY_VERSION
    if not is_known and "planApproval" not in state:
        raise NotRun("the status does not show whether BUILD has begun")
    if status in lifecycle.BUILD_OR_LATER or not is_known:
        faults = receipts.plan_approval_faults(state, locations.task_id(task.path))
        yield from task.findings(faults, "return the task to GATE, and have a user approve it")
