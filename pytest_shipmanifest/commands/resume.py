"""`shipmanifest resume`."""

from argparse import ArgumentParser, Namespace
from functools import partial

from pytest_shipmanifest.commands import output
from pytest_shipmanifest.commands.advice import advise
from pytest_shipmanifest.commands.next import read_queue
from pytest_shipmanifest.commands.repo import runs_of
from pytest_shipmanifest.errors import Refused
from pytest_shipmanifest.reference.contract import READY
from pytest_shipmanifest.reference.resume import needs_human
from pytest_shipmanifest.runs.lookup import Resumed, Runs, Taken, task_ids
from pytest_shipmanifest.runs.messages import command_line


def add_arguments(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("task", nargs="?", metavar="TASK", help="default: the next in the queue")
    add("--dry-run", action="store_true", help="write nothing")
    add("--afresh", action="store_true", help="redo every step under today's workflow")
    add(
        "--force",
        action="store_true",
        help="start although a dependency is not done, or another worktree has the task",
    )


def run(options: Namespace) -> int:
    runs = runs_of(options)
    start = partial(runs.resume, dry_run=options.dry_run, afresh=options.afresh)
    if options.task is not None:
        try:
            return _report(options, runs, start(options.task, force=options.force), {})
        except Taken as taken:
            force = command_line("resume", options.task, "--force")
            plan = needs_human(options.task, f"{taken}. A human may choose {force}")
            output.answer(options.json, plan.reply() | {"task_id": options.task}, plan.line)
            return output.NEEDS_HUMAN
    if options.afresh:
        raise Refused("--afresh throws a run's proof away, so name the task")
    queue, unfinished, resumed = read_queue(runs.root), task_ids(runs.root), None
    while queue.eligible and resumed is None:
        try:
            resumed = start(queue.eligible[0].id)
        except Taken as taken:
            output.note(f"{taken}, so it is skipped")
            del queue.eligible[0]
    pick = queue.pick()
    if others := [other for other in unfinished if other != pick.task_id]:
        go_on = command_line("resume", others[0])
        output.note(f"unfinished runs: {', '.join(others)}; to go on with one, run {go_on}")
    if resumed is None:
        output.answer(options.json, pick._asdict(), str(pick.line))
        return output.NOTHING_ELIGIBLE
    output.remark(options.json, str(pick.line))
    return _report(options, runs, resumed, {"queue_line": pick.line})


def _report(options: Namespace, runs: Runs, resumed: Resumed, more: dict[str, object]) -> int:
    task_id, plan = resumed.run.task_id, resumed.plan
    if resumed.is_new and (status := resumed.run.task.status) != READY:
        output.note(f"{task_id} has no run yet, and its status is {status}")
    for other in runs.waiting_at_a_gate(task_id) if plan.step and not plan.gate else ():
        output.note(
            f"warning: {other} is waiting at a gate, and a change to the code here will make it "
            "stale; have it approved first, or work in another worktree"
        )
    reply = plan.reply() | {"task_id": task_id} | more
    if reason := resumed.route_back_reason:
        reply["route_back_reason"] = reason
    output.answer(options.json, reply, plan.line)
    if reason:
        output.remark(options.json, f"Attempt {resumed.attempts_ended} was routed back: {reason}")
    return advise(resumed.run, plan, as_json=options.json)
