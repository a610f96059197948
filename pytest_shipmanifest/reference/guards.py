"""What the `shipmanifest` command refuses, beyond the rulings. All are pure decisions.

Only the task's status shows an approval. Work before a gate is recorded only while the status is
short of that gate, so a status that is past it was set after the work.
"""

from collections.abc import Callable, Sequence

from pytest_shipmanifest.errors import Refused, unknown
from pytest_shipmanifest.reference import manifest as manifests
from pytest_shipmanifest.reference.contract import (
    FINAL_GATE,
    MANIFEST_SUFFIX,
    READY,
    SHELVED,
    STARTED,
    TASK_STATUSES,
    command_line,
)
from pytest_shipmanifest.reference.manifest import Manifest, Step
from pytest_shipmanifest.reference.resume import Plan, TaskFile, must_start_afresh, needs_human
from pytest_shipmanifest.reference.shape import Gate, Shape


def guarded_plan(
    manifest: Manifest, shape: Shape, task: TaskFile, plan: Callable[[Manifest], Plan]
) -> Plan:
    """The rulings' `plan`, unless the status stops the run or shows that it was accepted."""
    task_id = manifest["task_id"]
    ruled = plan(manifest)
    if ruled.action == "needs_human":
        return ruled
    if why := _shelved(task.status):
        abandon = command_line("finish", task_id, "abandon")
        return needs_human(task_id, f"{why}, or drop its run with {abandon}")
    if why := _of_another_chain(manifest, shape):
        return must_start_afresh(task_id, why)
    if why := _rejected(manifest, shape, task):
        return needs_human(task_id, why)
    if ruled.task_changed and task.status == "done":
        # Accepting a task often adds to its file, as with a `shipped:` date.
        accepted = plan(manifest | {"task_sha256": task.sha256})
        if accepted.action == "complete" or accepted.gate == FINAL_GATE or accepted.stale_from:
            return accepted
    if ruled.task_changed and (gate := shape.gate_at(1)) and task.status in gate.proven_by:
        why = f"the task file has changed, and the status {task.status} approved the old one"
        return needs_human(task_id, f"{why}; undo the edit, or set the status to implementing")
    return ruled


def require_startable(task_id: str, status: str | None, waits_for: Sequence[str]) -> None:
    if why := _shelved(status):
        raise Refused(f"{task_id} does not start: {why}")
    if waits_for:
        force = command_line("resume", task_id, "--force")
        raise Refused(f"{task_id} waits for {', '.join(waits_for)}; {force} starts it anyway")


def require_recordable(task_id: str, step: Step, plan: Plan, shape: Shape, task: TaskFile) -> None:
    """`plan` is where the run stands before `step` is recorded."""
    index, resume = step["index"], command_line("resume", task_id)
    if plan.action == "needs_human":
        raise Refused(plan.line.removeprefix("resume "))
    if plan.task_changed:
        raise Refused(
            "the task file has changed in more than its status; undo that edit to keep the steps "
            f"so far, or keep it and run {resume} to start again at step 1"
        )
    gate = shape.gate_at(min(index, plan.step or index))
    if gate and task.status not in gate.proven_by:
        raise Refused(f"step {index} cannot be recorded yet. {question(task_id, gate)}")
    if plan.step and index > plan.step:
        why = f"which is stale ({resume} says why)" if plan.stale_from else "so do that first"
        raise Refused(f"step {index} is not next: the run is at {shape.describe(plan.step)}, {why}")
    if advice := outdated_approval(index, shape, task.status):
        raise Refused(advice)
    if step["status"] == "skipped-conditional" and not (gate or shape.may_skip(index)):
        raise Refused(f"{shape.describe(index)} has no condition, so it cannot be skipped")


def require_lasting(artefact: str, task_file: str, backlog: str) -> None:
    """Paths are from the repo's root, with links followed."""
    name = artefact.casefold()
    if name in (task_file.casefold(), backlog.casefold()) or name.endswith(MANIFEST_SUFFIX):
        raise Refused(
            f"{artefact} cannot be an artefact: like the task file, it changes as the run goes "
            "on; give the step a report of its own"
        )


def require_finished(manifest: Manifest, shape: Shape) -> None:
    resolved = manifests.resolved(manifest)
    for index in shape.steps:
        if index not in resolved:
            task_id = manifest["task_id"]
            raise Refused(
                f"{shape.describe(index)} is not recorded as done or skipped; go on with "
                f"{command_line('resume', task_id)}, or drop the run with "
                f"{command_line('finish', task_id, 'abandon')}"
            )


def require_rejectable(shape: Shape, status: str | None) -> None:
    """A gate at step 1 has no work before it, at which an old approval would be noticed."""
    if (gate := shape.gate_at(1)) and status in gate.proven_by:
        raise Refused(f"the status {status} would approve the next attempt; set it to {READY}")


def require_new_rejection(manifest: Manifest, status: str | None, reason: str | None) -> None:
    """A session that ended before it reset the status may route the same attempt back again."""
    has_begun = manifests.recorded(manifest) or manifest["hitl"]["gate"]
    is_repeat = manifest["routed_back_count"] and reason == manifests.route_back_reason(manifest)
    if is_repeat and not has_begun and status != READY:
        raise Refused(
            f"{manifest['task_id']} is already routed back, and no step was recorded since; "
            f"change its status from {status} to {READY}"
        )


def outdated_approval(index: int, shape: Shape, status: str | None) -> str | None:
    """What to do if the status shows an approval that would cover step `index` unseen."""
    ahead = [gate for gate in shape.gates if index < gate.steps[0]]
    if not ahead or status not in ahead[0].proven_by:
        return None
    back_to = "implementing" if index == 1 else ahead[0].waits_at
    if back_to == "reviewing":
        back_to += " (or to implementing, for work before the review)"
    return (
        f"step {index} comes before the gate {ahead[0].name}, and an earlier approval does not "
        f"cover new work: first set the status back to {back_to}; it is now {status}"
    )


def question(task_id: str, gate: Gate) -> str:
    reject = command_line("finish", task_id, "route-back", "--reason", "TEXT")
    return (
        f"Gate {gate.name}: ask a human for approval now, whatever was asked before. On a yes, "
        f"set the status to {gate.proven_by[0]} and record the gate's steps. On a no, run {reject}."
    )


def _shelved(status: str | None) -> str | None:
    """Why a task with this status is not to be worked on."""
    if status not in TASK_STATUSES:
        return f"{unknown('status', status, TASK_STATUSES)}; correct the task file"
    if status in SHELVED:
        return f"its status is {status}; a human may change that"
    return None


def _of_another_chain(manifest: Manifest, shape: Shape) -> str | None:
    """Two workflows may share a version. Only this command's entries surely name their skill."""
    for index, step in manifests.recorded(manifest).items() if shape.chain else ():
        if "task_status" in step and step["skill"] not in (shape.skill(index), f"step-{index}"):
            return f"step {index} was recorded as {step['skill']}, under another chain"
    return None


def _rejected(manifest: Manifest, shape: Shape, task: TaskFile) -> str | None:
    """Whether the status has gone back to the start since a step was recorded."""
    if task.status not in ("draft", READY):
        return None
    # Other tools note no status with a step. The pin shows the one that the run began with.
    began = task.status_when(manifest["task_sha256"])
    for index, step in manifests.recorded(manifest).items():
        approved = shape.gate_at(index) and step["status"] != "failed"
        if approved or step.get("task_status", began) in STARTED:
            route_back = command_line("finish", manifest["task_id"], "route-back")
            return (
                f"the status has gone back to {task.status} since step {index} was recorded. If "
                f"the work was rejected, run {route_back}; if not, return to the right branch, or "
                "restore the status"
            )
    return None
