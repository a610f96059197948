"""`shipmanifest finish`."""

from argparse import ArgumentParser, Namespace

from pytest_shipmanifest.commands import output
from pytest_shipmanifest.commands.repo import runs_of
from pytest_shipmanifest.errors import Refused
from pytest_shipmanifest.reference.contract import READY


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("task", metavar="TASK")
    parser.add_argument("outcome", choices=("done", "route-back", "abandon"))
    parser.add_argument("--reason", metavar="TEXT", help="why it is routed back; a resume shows it")


def run(options: Namespace) -> int:
    if options.reason is not None and options.outcome != "route-back":
        raise Refused("--reason goes only with route-back")
    runs, task_id = runs_of(options), options.task
    if options.outcome == "abandon":
        aside = runs.abandon(task_id)
        line = f"abandoned {task_id}: its manifest was set aside as {aside}"
        output.answer(options.json, {"set_aside": aside}, line)
    elif options.outcome == "done":
        runs.finish(task_id)
        output.answer(options.json, {}, f"finished {task_id}: its manifest is gone")
    else:
        task_run, count = runs.route_back(task_id, options.reason)
        line = f"routed {task_id} back: the next run starts at step 1. routed_back_count={count}"
        output.answer(options.json, {"routed_back_count": count}, line)
        if task_run.task.status != READY:
            output.note(f"now change the task's status from {task_run.task.status} to {READY}")
    return output.GO_ON
