"""Since `--ship-base`, work has only moved forward."""

from pytest_shipmanifest.findings import CHANGE, Criterion, Finding, Findings, Target
from pytest_shipmanifest.profiles import change_gate
from pytest_shipmanifest.profiles.arreio.readers.changes import changes_of
from pytest_shipmanifest.profiles.arreio.reference.contract import COMPLETED

HISTORY = Criterion(CHANGE, "gate", "change/arreio")


@HISTORY.check("completed-tasks-stay-completed", clause="Core Invariants")
def completed_tasks_stay_completed(target: Target) -> Findings:
    """A task that was completed is neither reopened nor deleted."""
    changes = changes_of(target)
    yield from changes.unseen
    fix = "restore it, and put further work in a new task"
    for before, now in changes.tasks:
        if before.status != COMPLETED:
            continue
        if now is None:
            yield Finding(f"{before.id} was completed, but was deleted", before.path, fix=fix)
        elif now.status != COMPLETED:
            message = f"{before.id} was completed, but is now {now.status or 'of no known status'}"
            yield now.finding("status", message, fix)


@HISTORY.check("ticks-are-never-reset", clause="Core Invariants")
def ticks_are_never_reset(target: Target) -> Findings:
    """A checkbox or index row that was ticked is still ticked."""
    changes = changes_of(target)
    yield from changes.unseen
    for before, now in changes.tasks:
        was_ticked = any(box.ticked for box in before.boxes)
        if was_ticked and now and now.boxes and not any(box.ticked for box in now.boxes):
            yield Finding("the tick was removed", now.path, now.boxes[0].line, "tick it again")
    for path, earlier, row in changes.rows:
        if earlier.box.ticked and row and not row.box.ticked:
            message = f"the tick of {row.label} was removed"
            yield Finding(message, path, row.box.line, "tick it again", row.label)


change_gate.add_shared_checks(HISTORY, "arreio", clause="")
