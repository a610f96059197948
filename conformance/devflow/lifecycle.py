"""Each task state has the spec's version, and came to its status by legal moves."""

from pytest_shipmanifest.errors import NotRun, Refused, Unsupported
from pytest_shipmanifest.findings import Criterion, Findings, Target
from pytest_shipmanifest.profiles.devflow.checks import task_state
from pytest_shipmanifest.profiles.devflow.readers.document import Document
from pytest_shipmanifest.profiles.devflow.readers.reading import each_task
from pytest_shipmanifest.profiles.devflow.reference import lifecycle
from pytest_shipmanifest.readers.schema import Fault

LIFECYCLE = Criterion("lifecycle", "of tasks", "dev-flow/lifecycle")

_RESTART = "delete this state and start the task again; only dev-flow may write it"


@LIFECYCLE.check("shape", clause="ADR 0029")
@each_task(needs=None)
def shape(task: Document, target: Target) -> Findings:
    """A task state can be read, and has a schema version and a status."""
    return task.schema_findings(_RESTART)


@LIFECYCLE.check("schema-version", clause="ADR 0025, 0029")
@each_task(needs=["schemaVersion"])
def schema_version(task: Document, target: Target) -> Findings:
    """No task state is older than version 5."""
    try:
        lifecycle.require_version(task.data["schemaVersion"])
    except Refused as error:
        yield from task.findings([Fault(("schemaVersion",), str(error))], _RESTART)
    except Unsupported as error:
        raise NotRun(str(error)) from None


@LIFECYCLE.check("status", clause="ADR 0025, 0029")
@each_task()
def status(task: Document, target: Target) -> Findings:
    """The status is known, the fields fit it, and a successful task has no failed validation."""
    yield from task.findings(task_state.failed_validations(task.data), _RESTART)
    yield from task.findings(task_state.status_faults(_version_5(task)), _RESTART)


@LIFECYCLE.check("legal-history", clause="ADR 0025, 0029")
@each_task()
def legal_history(task: Document, target: Target) -> Findings:
    """The history is an unbroken chain of legal moves, in order, that ends at the status."""
    return task.findings(task_state.history_faults(_version_5(task)), _RESTART)


@LIFECYCLE.check("resumes-where-it-stopped", clause="ADR 0029", level="should")
@each_task()
def resumes_where_it_stopped(task: Document, target: Target) -> Findings:
    """A blocked task resumes to the status in which it was blocked."""
    state = _version_5(task)
    if task_state.malformed_history(state):
        raise NotRun("the history is malformed")
    return task.findings(task_state.resumed_elsewhere(state), "check that no work was skipped")


def _version_5(task: Document) -> task_state.State:
    state: task_state.State = task.data
    if state["schemaVersion"] != lifecycle.VERSION:
        raise NotRun(f"the lifecycle rules are for version 5, not {state['schemaVersion']}")
    return state
