"""Every decision that the command makes about a gate.

Work before a gate is recorded only while the status is short of that gate, so a status that is
past it was set after the work. Under `approvals: terminal` the status is not enough: only
`shipmanifest approve` records a gate's steps.
"""

import hashlib
import re

from pytest_shipmanifest.errors import Refused, unknown
from pytest_shipmanifest.readers import files, frontmatter
from pytest_shipmanifest.reference.contract import (
    FINAL_GATE,
    PROVEN_BY,
    READY,
    REVIEW_GATE,
    TASK_STATUSES,
)
from pytest_shipmanifest.reference.manifest import ManifestData, Step, resolved
from pytest_shipmanifest.reference.resume import Plan, TaskFile, needs_human
from pytest_shipmanifest.reference.shape import BadChain, Gate, Shape
from pytest_shipmanifest.reference.workflow import Workflow
from pytest_shipmanifest.runs.messages import command_line

APPROVALS = ("terminal", "status")
WAS_EDITED = "task_was_edited"  # an extra field of a manifest

_FAILING = (
    r"(?i)\W*((tests? |checks? |build )?fail(ed|s|ing|ures?)?(?![a-z])(?!\W+0\W*\Z)|reject|blocked"
    r"|changes.requested|request.changes|not.(ok|pass)|(error|red|no)\W*\Z)"
    r"|.*\b[1-9]\d* (tests? |checks? )?fail(ed(?!\W+0\W*\Z)|ures?(?! \w))\b"
)
_WAITS_AT = {REVIEW_GATE: "reviewing", FINAL_GATE: "testing"}
_BODY_PIN = "task_body_sha256"
_MOST_LINES = 200  # of frontmatter, in search of one that was added


def require_sound(workflow: Workflow) -> None:
    """Raises `BadChain`, also for a slip in `approvals` that would leave gates to the status."""
    fields, _ = workflow.fields, workflow.shape
    if "approvals" in fields.repeats:
        raise BadChain("`approvals` is given twice", fields.repeats["approvals"])
    if (how := fields.get("approvals")) not in (None, *APPROVALS):
        raise BadChain(unknown("value of `approvals`", how, APPROVALS), fields.lines["approvals"])
    for key in fields if how is None else ():
        if fields[key] == "terminal" and "prov" in key.lower():
            raise BadChain(f"write `approvals`, not `{key}`", fields.lines[key])


def needs_a_terminal(workflow: Workflow) -> bool:
    return workflow.fields.get("approvals") == "terminal"


def shows_an_approval(status: str | None) -> bool:
    return status in PROVEN_BY[REVIEW_GATE]


def is_passed(gate: Gate | None, status: str | None) -> bool:
    return gate is not None and status in gate.proven_by


def first_unpassed(shape: Shape, status: str | None) -> Gate | None:
    return next((gate for gate in shape.gates if not is_passed(gate, status)), None)


def question(task_id: str, gate: Gate, *, by_terminal: bool) -> str:
    if by_terminal:
        how = (
            f"stop, and ask a person to run {command_line('approve', task_id)} in their own "
            "terminal. Nothing else passes this gate, so leave the status as it is."
        )
    else:
        how = (
            "ask a human for approval now, whatever was asked before. On a yes, set the status to "
            f"{gate.proven_by[0]} and record the gate's steps."
        )
    reject = command_line("reject", task_id, "--reason", "TEXT")
    return (
        f"Gate {gate.name}: {how} If they ask for a small change, make it and resume. If they "
        f"reject the work, run {reject}."
    )


def require_passed(
    task_id: str, index: int, gate: Gate | None, status: str | None, *, by_terminal: bool
) -> None:
    """Refuse step `index` while the run waits at `gate`."""
    if gate and (by_terminal or not is_passed(gate, status)):
        asked = question(task_id, gate, by_terminal=by_terminal)
        raise Refused(f"step {index} cannot be recorded{'' if by_terminal else ' yet'}. {asked}")


def is_before_a_gate(index: int, shape: Shape) -> bool:
    return bool(shape.gate_at(index + 1)) and not shape.gate_at(index)


def is_failing(verdict: str | None) -> bool:
    return bool(verdict and re.match(_FAILING, verdict))


def require_fit_for_the_gate(step: Step, shape: Shape) -> None:
    index, verdict = step["index"], step["verdict"]
    if step["status"] == "done" and is_before_a_gate(index, shape) and is_failing(verdict):
        raise Refused(
            f"{shape.describe(index)} comes just before a gate, so it cannot be done with the "
            f"verdict {verdict!r}; fix the cause, or record the step as failed"
        )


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


def allows_the_edit(manifest: ManifestData, shape: Shape, task: TaskFile, *, early: bool) -> bool:
    """Accepting a task often adds to its frontmatter, as with a `shipped:` date.

    With `early`, the edit may come before the status is `done`.
    """
    has_arrived = resolved(manifest).keys() >= set(range(1, shape.gates[-1].steps[0]))
    is_due = has_arrived and (task.status == "done" or (early and task.status is not None))
    return is_due and _has_the_same_body(manifest, task)


def approved_the_old_task(task_id: str, shape: Shape, status: str | None) -> Plan | None:
    """A restart at a gate would find its approval already given."""
    if not is_passed(shape.gate_at(1), status):
        return None
    why = f"the task file has changed, and the status {status} approved the old one"
    why += "; undo the edit, or set the status to implementing"
    return needs_human(task_id, why)._replace(task_changed=True)


def body_of(task: TaskFile) -> str:
    """The text below the frontmatter of a task whose status can be read."""
    return frontmatter.split(files.decode(task.data)).body


def _has_the_same_body(manifest: ManifestData, task: TaskFile) -> bool:
    pin = manifest["task_sha256"]
    if manifest.get(_BODY_PIN) == _body_digest(pin, task):
        return True
    is_ours = any("task_status" in step for step in manifest["steps"])
    if _BODY_PIN not in manifest and is_ours and task.status == "done":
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
