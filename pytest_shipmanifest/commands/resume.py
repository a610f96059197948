"""`shipmanifest resume`."""

from argparse import ArgumentParser, Namespace

from pytest_shipmanifest.commands import output
from pytest_shipmanifest.commands.repo import root_of, run_of
from pytest_shipmanifest.errors import Refused
from pytest_shipmanifest.reference import store
from pytest_shipmanifest.reference.contract import READY
from pytest_shipmanifest.reference.resume import Plan


def add_arguments(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("task", nargs="?", metavar="TASK", help="default: the next in the queue")
    add("--dry-run", action="store_true", help="write nothing")
    add("--afresh", action="store_true", help="redo every step under today's workflow")


def run(options: Namespace) -> int:
    root, task_id = root_of(options), options.task
    reply: dict[str, object] = {}
    if task_id is None:
        from pytest_shipmanifest.commands.next import read_queue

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


def _what_next(task_id: str, plan: Plan) -> str | None:
    if plan.action == "needs_human":
        afresh = f"`shipmanifest resume {task_id} --afresh`"
        return f"A human may choose {afresh}: it redoes every step, and keeps the count."
    if plan.action == "complete":
        return f"Run `shipmanifest finish {task_id} done`."
    if plan.gate:
        return f"Gate {plan.gate}: ask a human for approval now, whatever was asked before."
    return None
