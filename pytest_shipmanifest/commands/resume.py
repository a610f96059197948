"""`shipmanifest resume`."""

from argparse import ArgumentParser, Namespace

from pytest_shipmanifest.commands import output
from pytest_shipmanifest.commands.advice import advise
from pytest_shipmanifest.commands.next import read_queue
from pytest_shipmanifest.commands.repo import runs_of
from pytest_shipmanifest.errors import Refused
from pytest_shipmanifest.reference.contract import READY
from pytest_shipmanifest.runs.lookup import task_ids
from pytest_shipmanifest.runs.messages import command_line


def add_arguments(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("task", nargs="?", metavar="TASK", help="default: the next in the queue")
    add("--dry-run", action="store_true", help="write nothing")
    add("--afresh", action="store_true", help="redo every step under today's workflow")
    add("--force", action="store_true", help="start although a dependency is not done")


def run(options: Namespace) -> int:
    runs, task_id = runs_of(options), options.task
    reply: dict[str, object] = {}
    if task_id is None:
        if options.afresh:
            raise Refused("--afresh throws a run's proof away, so name the task")
        task_id, reply["queue_line"] = pick = read_queue(runs.root).pick()
        if others := [other for other in task_ids(runs.root) if other != task_id]:
            go_on = command_line("resume", others[0])
            output.note(f"unfinished runs: {', '.join(others)}; to go on with one, run {go_on}")
        if task_id is None:
            output.answer(options.json, pick._asdict(), str(pick.line))
            return output.NOTHING_ELIGIBLE
        output.remark(options.json, str(pick.line))
    resumed = runs.resume(
        task_id, dry_run=options.dry_run, afresh=options.afresh, force=options.force
    )
    if resumed.is_new and (status := resumed.run.task.status) != READY:
        output.note(f"{task_id} has no run yet, and its status is {status}")
    reply = resumed.plan.reply() | {"task_id": task_id} | reply
    if reason := resumed.route_back_reason:
        reply["route_back_reason"] = reason
    output.answer(options.json, reply, resumed.plan.line)
    if reason:
        output.remark(options.json, f"Attempt {resumed.attempts_ended} was routed back: {reason}")
    return advise(resumed.run, resumed.plan, as_json=options.json)
