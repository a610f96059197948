"""What happens to one task, from resume through the three gates."""

from collections.abc import Collection, Sequence
from typing import NamedTuple

from pytest_shipmanifest.errors import Refused, unknown
from pytest_shipmanifest.profiles.arreio.reference.contract import (
    BLOCKED,
    CARRIED,
    COMPLETED,
    FINISHED,
    IN_PROGRESS,
    NOT_STARTED,
    RETRY_LIMIT,
    SKIPPED,
    STATUSES,
)

_STATUS_AFTER = {
    "complete": COMPLETED,
    "block": BLOCKED,
    "skip": SKIPPED,
    "interrupt": IN_PROGRESS,
    "retry": NOT_STARTED,
}


class AfterGate(NamedTuple):
    """Where a task stands after one attempt at a gate."""

    status: str
    gate: str | None = None
    failed_attempts: int = 0
    revert: bool = False
    reason: str | None = None


def resume(status: str, last_gate: str | None) -> tuple[str, str | None]:
    """What a new run does with a task, and the gate at which it enters."""
    if status not in STATUSES:
        raise Refused(unknown("status", status, STATUSES))
    if status in FINISHED:
        return "skip", None
    if status in CARRIED:
        return "carry", None
    return "run", last_gate if status == IN_PROGRESS and last_gate else "red"


def after_red(test: str, criterion_met: bool) -> AfterGate:
    """Only a failed assertion confirms Red. A test that errors has to be fixed first."""
    if test == "passes" and criterion_met:
        return AfterGate(COMPLETED)
    return AfterGate(IN_PROGRESS, "green" if test == "fails" else "red")


def after_change(gate: str, test: str, regressed: Sequence[str], failed_before: int) -> AfterGate:
    """Green and Refactor both need the test to pass and no regression, within two attempts."""
    if test == "passes" and not regressed:
        return AfterGate(IN_PROGRESS, "refactor") if gate == "green" else AfterGate(COMPLETED)
    failed, revert = failed_before + 1, gate == "refactor"
    if failed < RETRY_LIMIT:
        return AfterGate(IN_PROGRESS, gate, failed, revert)
    cause = f"it breaks {', '.join(regressed)}" if test == "passes" else f"the task's test {test}"
    return AfterGate(BLOCKED, None, failed, revert, f"{gate} gate: {cause}")


def transition(status: str, event: str, reason: str | None, confirmed: bool) -> str:
    """The status that an event leads to."""
    after = _STATUS_AFTER[event]
    if status == COMPLETED and after != COMPLETED:
        raise Refused("a completed task is never reopened")
    if event in ("skip", "retry") and not confirmed:
        raise Refused(f"only the user may {event} a task")
    if lacks_reason(after, reason):
        raise Refused(f"a {after} task needs a reason")
    return after


def lacks_reason(status: str | None, reason: object) -> bool:
    return status in CARRIED and not (reason and str(reason).strip())


def is_ticked(status: str | None) -> bool:
    return status == COMPLETED


def row_suffix(status: str, reason: str | None) -> str | None:
    return f"— {status}: {reason}" if status in CARRIED else None


def regressions(known: Collection[str], failing: Collection[str]) -> list[str]:
    return sorted(set(failing) - set(known))
