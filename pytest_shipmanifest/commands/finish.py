"""`shipmanifest finish`."""

from argparse import ArgumentParser, Namespace

from pytest_shipmanifest.commands import output
from pytest_shipmanifest.commands.repo import root_of, run_of
from pytest_shipmanifest.reference.contract import READY


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("task", metavar="TASK")
    parser.add_argument("outcome", choices=("done", "route-back"))


def run(options: Namespace) -> int:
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
