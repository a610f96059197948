"""Every decision that the command makes about a gate.

Only the task's status shows an approval. Work before a gate is recorded only while the status is
short of that gate, so a status that is past it was set after the work.
"""

import hashlib
from collections.abc import Callable

from pytest_shipmanifest.errors import Refused
from pytest_shipmanifest.readers import files, frontmatter
from pytest_shipmanifest.reference.contract import (
    FINAL_GATE,
    PROVEN_BY,
    READY,
    REVIEW_GATE,
    TASK_STATUSES,
)
from pytest_shipmanifest.reference.manifest import ManifestData
from pytest_shipmanifest.reference.resume import Plan, TaskFile, needs_human
from pytest_shipmanifest.reference.shape import Gate, Shape
from pytest_shipmanifest.runs.messages import command_line

_WAITS_AT = {REVIEW_GATE: "reviewing", FINAL_GATE: "testing"}
_BODY_PIN = "task_body_sha256"
_MOST_LINES = 200  # of frontmatter, in search of one that was added


def shows_an_approval(status: str | None) -> bool:
    return status in PROVEN_BY[REVIEW_GATE]


def is_passed(gate: Gate | None, status: str | None) -> bool:
    return gate is not None and status in gate.proven_by


def first_unpassed(shape: Shape, status: str | None) -> Gate | None:
    return next((gate for gate in shape.gates if not is_passed(gate, status)), None)


def question(task_id: str, gate: Gate) -> str:
    reject = command_line("finish", task_id, "route-back", "--reason", "TEXT")
    return (
        f"Gate {gate.name}: ask a human for approval now, whatever was asked before. On a yes, "
        f"set the status to {gate.proven_by[0]} and record the gate's steps. On a no, run {reject}."
    )


def require_passed(task_id: str, index: int, gate: Gate | None, status: str | None) -> None:
    """Refuse step `index` while the run waits at `gate`."""
    if gate and not is_passed(gate, status):
        raise Refused(f"step {index} cannot be recorded yet. {question(task_id, gate)}")


def outdated_approval(index: int, shape: Shape, status: str | None) -> str | None:
    """What to do if the status shows an approval that would cover step `index` unseen."""
    ahead = next((gate for gate in shape.gates if index < gate.steps[0]), None)
    if ahead is None or not is_passed(ahead, status):
        return None
    back_to = "implementing" if index == 1 else _WAITS_AT[ahead.name]
    if back_to == "reviewing":
        back_to += " (or to implementing, for work before the review)"
    return (
        f"step {index} comes before the gate {ahead.name}, and an earlier approval does not "
        f"cover new work: first set the status back to {back_to}; it is now {status}"
    )


def require_rejectable(shape: Shape, status: str | None) -> None:
    """A gate at step 1 has no work before it, at which an old approval would be noticed."""
    if is_passed(shape.gate_at(1), status):
        raise Refused(f"the status {status} would approve the next attempt; set it to {READY}")


def with_body_pinned(manifest: ManifestData, task: TaskFile) -> ManifestData:
    """Note the task's text, so that an edit to its frontmatter alone can be told from others."""
    pin = manifest["task_sha256"]
    if task.status and task.matches(pin):
        return manifest | {_BODY_PIN: _body_digest(pin, task)}
    return manifest


def plan_for_edited_task(
    manifest: ManifestData, shape: Shape, task: TaskFile, plan: Callable[[ManifestData], Plan]
) -> Plan | None:
    """What an approval makes of an edit to the task. None if the run simply restarts."""
    if task.status == "done" and _has_the_same_body(manifest, task):
        # Accepting a task often adds to its frontmatter, as with a `shipped:` date.
        accepted = plan(manifest | {"task_sha256": task.sha256})
        if accepted.action == "complete" or accepted.gate == FINAL_GATE or accepted.stale_from:
            return accepted
    if is_passed(shape.gate_at(1), task.status):
        why = f"the task file has changed, and the status {task.status} approved the old one"
        why += "; undo the edit, or set the status to implementing"
        return needs_human(manifest["task_id"], why)._replace(task_changed=True)
    return None


def body_of(task: TaskFile) -> str:
    """The text below the frontmatter of a task whose status can be read."""
    return frontmatter.split(files.decode(task.data)).body


def _has_the_same_body(manifest: ManifestData, task: TaskFile) -> bool:
    pin = manifest["task_sha256"]
    if manifest.get(_BODY_PIN) == _body_digest(pin, task):
        return True
    if _BODY_PIN not in manifest and any("task_status" in step for step in manifest["steps"]):
        return True  # release 0.2.0 wrote it, and noted nothing by which to tell
    # Other tools note no body, but one added line is found by leaving out each line in turn.
    header = range(min(frontmatter.split(files.decode(task.data)).body_line - 2, _MOST_LINES))
    for lines in (task.with_status(status).splitlines(keepends=True) for status in TASK_STATUSES):
        shortened = (b"".join(lines[:number] + lines[number + 1 :]) for number in header)
        if any(hashlib.sha256(data).hexdigest() == pin for data in shortened):
            return True
    return False


def _body_digest(pin: str, task: TaskFile) -> str:
    """It includes the pin, so that it lapses when any tool pins the task anew."""
    return hashlib.sha256(f"{pin}\n{body_of(task)}".encode()).hexdigest()
