"""What the command refuses, beyond the rulings and the gates. All are pure decisions."""

from collections.abc import Sequence

from pytest_shipmanifest.errors import Refused, unknown
from pytest_shipmanifest.reference import manifest as manifests
from pytest_shipmanifest.reference.contract import (
    MANIFEST_SUFFIX,
    READY,
    SHELVED,
    STARTED,
    TASK_STATUSES,
)
from pytest_shipmanifest.reference.manifest import ManifestData, Step
from pytest_shipmanifest.reference.resume import Plan, TaskFile
from pytest_shipmanifest.reference.shape import Gate, Shape
from pytest_shipmanifest.runs import attempts, line_endings
from pytest_shipmanifest.runs.messages import afresh_hint, command_line


def why_a_human_is_needed(manifest: ManifestData, shape: Shape, task: TaskFile) -> str | None:
    task_id = manifest["task_id"]
    if why := why_shelved(task.status):
        return f"{why}, or drop its run with {command_line('finish', task_id, 'abandon')}"
    if why := _of_another_chain(manifest, shape):
        return f"{why}. {afresh_hint(task_id)}"
    return _rejected(manifest, shape, task)


def require_own_manifest(task_id: str, owner: str) -> None:
    """`owner` is the id that the task's manifest holds."""
    if owner != task_id and owner.casefold() == task_id.casefold():
        raise Refused(
            f"the manifest of {task_id} holds the run of {owner}: ids that differ only in case "
            "share one file on Windows and macOS, so rename one of the tasks"
        )


def require_startable(task_id: str, status: str | None, waits_for: Sequence[str]) -> None:
    if why := why_shelved(status):
        raise Refused(f"{task_id} does not start: {why}")
    if waits_for:
        force = command_line("resume", task_id, "--force")
        raise Refused(f"{task_id} waits for {', '.join(waits_for)}; {force} starts it anyway")


def require_running(task_id: str, plan: Plan) -> None:
    if plan.action == "needs_human":
        raise Refused(plan.line.removeprefix("resume "))
    if plan.task_changed:
        raise Refused(
            "the task file has changed in more than its status; undo that edit to keep the steps "
            f"so far, or keep it and run {command_line('resume', task_id)} to start again at step 1"
            + line_endings.NOTE
            * plan.line.endswith(line_endings.NOTE)
        )


def require_in_order(task_id: str, step: Step, plan: Plan, shape: Shape) -> None:
    """`plan` is where the run stands before `step` is recorded."""
    index = step["index"]
    if plan.step and index > plan.step:
        why = "so do that first"
        if plan.stale_from:
            why = f"which is stale ({command_line('resume', task_id)} says why)"
        raise Refused(f"step {index} is not next: the run is at {shape.describe(plan.step)}, {why}")
    may_skip = shape.gate_at(index) or shape.may_skip(index)
    if step["status"] == "skipped-conditional" and not may_skip:
        raise Refused(f"{shape.describe(index)} has no condition, so it cannot be skipped")


def require_lasting(artefact: str, task_file: str, backlog: str) -> None:
    """Paths are from the repo's root, with links followed."""
    name = artefact.casefold()
    if name in (task_file.casefold(), backlog.casefold()) or name.endswith(MANIFEST_SUFFIX):
        raise Refused(
            f"{artefact} cannot be an artefact: the task file, the backlog and the manifest all "
            "change as the run goes on; give the step a report of its own"
        )


def require_own_artefact(manifest: ManifestData, step: Step) -> None:
    index, path = step["index"], step["artefact_path"]
    for earlier, entry in manifests.resolved(manifest).items():
        rewritten = entry["artefact_sha256"] != step["artefact_sha256"]
        if earlier < index and entry["artefact_path"] == path and rewritten:
            raise Refused(
                f"step {earlier} recorded {path} with other bytes, and would be stale at every "
                f"resume; give step {index} a file of its own"
            )


def require_finished(task_id: str, plan: Plan) -> None:
    require_running(task_id, plan)
    if plan.action != "complete":
        raise Refused(
            f"{task_id} is not finished ({_standing(task_id, plan)}); go on with "
            f"{command_line('resume', task_id)}, or drop the run with "
            f"{command_line('finish', task_id, 'abandon')}"
        )


def require_at_a_gate(task_id: str, plan: Plan, shape: Shape) -> Gate:
    require_running(task_id, plan)
    if gate := shape.gate_at(plan.step or 0):
        return gate
    raise Refused(f"{task_id} is not at a gate; {_standing(task_id, plan)}")


def is_repeated_rejection(manifest: ManifestData, reason: str | None) -> bool:
    has_begun = not attempts.awaits_the_next(manifest) or manifest["hitl"]["gate"]
    return not has_begun and reason == attempts.last_reason(manifest)


def require_new_rejection(manifest: ManifestData, status: str | None, reason: str | None) -> None:
    """A session that ended before it reset the status may route the same attempt back again."""
    if is_repeated_rejection(manifest, reason) and status != READY:
        raise Refused(
            f"{manifest['task_id']} is already routed back, and no step was recorded since; "
            f"change its status from {status} to {READY}"
        )


def _standing(task_id: str, plan: Plan) -> str:
    return plan.line.removeprefix(f"resume {task_id}: ")


def why_shelved(status: str | None) -> str | None:
    """Why a task with this status is not to be worked on."""
    if status not in TASK_STATUSES:
        return f"{unknown('status', status, TASK_STATUSES)}; correct the task file"
    if status in SHELVED:
        return f"its status is {status}; a human may change that"
    return None


def _of_another_chain(manifest: ManifestData, shape: Shape) -> str | None:
    """Two workflows may share a version. Only this command's entries surely name their skill."""
    for index, step in manifests.recorded(manifest).items() if shape.chain else ():
        if "task_status" in step and step["skill"] not in (shape.skill(index), f"step-{index}"):
            return f"step {index} was recorded as {step['skill']}, under another chain"
    return None


def _rejected(manifest: ManifestData, shape: Shape, task: TaskFile) -> str | None:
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
