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
def shape(target: Target) -> Findings:
    """A task state can be read, and has a schema version and a status."""
    return each_task(target, lambda task: task.schema_findings(_RESTART), needs=None)


@LIFECYCLE.check("schema-version", clause="ADR 0025, 0029")
def schema_version(target: Target) -> Findings:
    """No task state is older than version 5."""

    def rule(task: Document) -> Findings:
        try:
            lifecycle.require_version(task.data["schemaVersion"])
        except Refused as error:
            yield from task.findings([Fault(("schemaVersion",), str(error))], _RESTART)
        except Unsupported as error:
            raise NotRun(str(error)) from None

    return each_task(target, rule, needs=["schemaVersion"])


@LIFECYCLE.check("status", clause="ADR 0025, 0029")
def status(target: Target) -> Findings:
    """The status is known, the fields fit it, and a successful task has no failed validation."""

    def rule(task: Document) -> Findings:
        yield from task.findings(task_state.failed_validations(task.data), _RESTART)
        yield from task.findings(task_state.status_faults(_version_5(task)), _RESTART)

    return each_task(target, rule)


@LIFECYCLE.check("legal-history", clause="ADR 0025, 0029")
def legal_history(target: Target) -> Findings:
    """The history is an unbroken chain of legal moves, in order, that ends at the status."""

    def rule(task: Document) -> Findings:
        return task.findings(task_state.history_faults(_version_5(task)), _RESTART)

    return each_task(target, rule)


@LIFECYCLE.check("resumes-where-it-stopped", clause="ADR 0029", level="should")
def resumes_where_it_stopped(target: Target) -> Findings:
    """A blocked task resumes to the status in which it was blocked."""

    def rule(task: Document) -> Findings:
        state = _version_5(task)
        if task_state.malformed_history(state):
            raise NotRun("the history is malformed")
        return task.findings(task_state.resumed_elsewhere(state), "check that no work was skipped")

    return each_task(target, rule)


def _version_5(task: Document) -> task_state.State:
    state: task_state.State = task.data
    if state["schemaVersion"] != lifecycle.VERSION:
        raise NotRun(f"the lifecycle of TaskState V{state['schemaVersion']} is not the spec's")
    return state
