"""`shipmanifest resume`, `record` and `finish`."""

import os
from argparse import Namespace

from pytest_shipmanifest.commands import output
from pytest_shipmanifest.commands.repo import root_of, run_of
from pytest_shipmanifest.errors import Refused
from pytest_shipmanifest.readers import files
from pytest_shipmanifest.reference import store
from pytest_shipmanifest.reference.contract import GATE_AT, READY
from pytest_shipmanifest.reference.resume import Plan


def run_resume(options: Namespace) -> int:
    root, task_id = root_of(options), options.task
    reply: dict[str, object] = {}
    if task_id is None:
        from pytest_shipmanifest.commands.queue import read_queue

        if options.afresh:
            raise Refused("--afresh throws a run's proof away, so name the task")
        task_id, reply["queue_line"] = pick = read_queue(root).pick()
        if others := [other for other in store.task_ids(root) if other != task_id]:
            output.note(f"also in flight: {', '.join(others)}; `resume TASK` goes on with one")
        if task_id is None:
            output.answer(options.json, pick._asdict(), str(pick.line))
            return output.NOTHING_ELIGIBLE
        output.remark(options.json, str(pick.line))
    run = run_of(root, task_id)
    if task_id not in store.task_ids(root):
        if run.task.status == "done":
            raise Refused(f"{task_id} is done, and has no run to resume")
        _ = run.workflow  # refuse now, not after step 1, if there is no version to pin
        if run.task.status != READY:
            output.note(f"{task_id} has no run yet, and its status is {run.task.status}")
    plan = run.resume(dry_run=options.dry_run, afresh=options.afresh)
    reply = plan.reply() | {"task_id": task_id} | reply
    output.answer(options.json, reply, plan.line)
    if advice := _what_next(task_id, plan):
        output.remark(options.json, advice)
    if plan.action == "needs_human":
        return output.NEEDS_HUMAN
    return output.AT_GATE if plan.gate else output.GO_ON


def run_record(options: Namespace) -> int:
    root = root_of(options)
    run = run_of(root, options.task)
    artefact = None if options.artefact is None else _from_root(root, options.artefact)
    manifest = run.record(
        options.step, options.status, artefact_path=artefact, verdict=options.verdict
    )
    step = next(entry for entry in manifest["steps"] if entry["index"] == options.step)
    line = f"recorded {run.task_id} step {options.step}/31 ({step['skill']}): {options.status}"
    output.answer(options.json, step, line)
    gate = GATE_AT.get(options.step)
    if gate and run.task.status not in gate.proven_by:
        proof = gate.proven_by[0]
        output.note(f"this step counts only once a human approves and the status is {proof}")
    skipped = options.status == "skipped-conditional"
    if skipped and not gate and not run.workflow.may_skip(options.step):
        output.note(f"step {options.step} has no condition, so a resume will come back to it")
    return output.GO_ON


def run_finish(options: Namespace) -> int:
    run = run_of(root_of(options), options.task)
    if options.outcome == "done":
        run.finish()
        output.answer(options.json, {}, f"finished {run.task_id}: its manifest is gone")
    else:
        count = run.route_back()["routed_back_count"]
        line = (
            f"routed {run.task_id} back: the next run starts at step 1. routed_back_count={count}"
        )
        output.answer(options.json, {"routed_back_count": count}, line)
        if run.task.status != READY:
            output.note(f"now change the task's status from {run.task.status} to {READY}")
    return output.GO_ON


def _what_next(task_id: str, plan: Plan) -> str | None:
    if plan.action == "needs_human":
        afresh = f"`shipmanifest resume {task_id} --afresh`"
        return f"A human may choose {afresh}: it redoes every step, and keeps the count."
    if plan.action == "complete":
        return f"Run `shipmanifest finish {task_id} done`."
    if plan.gate:
        return f"Gate {plan.gate}: ask a human for approval now, whatever was asked before."
    return None


def _from_root(root: str, typed: str) -> str:
    """A path typed from the current folder, or else from the root, as the manifest holds it."""
    places = [os.path.abspath(typed), os.path.join(root, typed)]
    if not files.is_inside(root, os.getcwd()):
        places.reverse()
    folder, name = os.path.split(os.path.normpath(next(filter(os.path.lexists, places), places[0])))
    # Only the folder is resolved: a link keeps its own name, and is followed at each resume.
    path = os.path.relpath(os.path.join(os.path.realpath(folder), name), os.path.realpath(root))
    return path.replace(os.sep, "/")
