"""`shipmanifest finish`."""

from argparse import ArgumentParser, Namespace

from pytest_shipmanifest.commands import output
from pytest_shipmanifest.commands.guarded_run import locked
from pytest_shipmanifest.commands.repo import root_of
from pytest_shipmanifest.commands.runs import Runs
from pytest_shipmanifest.errors import Refused
from pytest_shipmanifest.reference.contract import READY
from pytest_shipmanifest.reference.loading import abandon


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("task", metavar="TASK")
    parser.add_argument("outcome", choices=("done", "route-back", "abandon"))
    parser.add_argument("--reason", metavar="TEXT", help="why it is routed back; a resume shows it")


def run(options: Namespace) -> int:
    if options.reason is not None and options.outcome != "route-back":
        raise Refused("--reason goes only with route-back")
    runs, task_id = Runs(root_of(options)), options.task
    reply: dict[str, object] = {}
    reminder = None
    with locked(runs.root):
        if options.outcome == "abandon":  # the task itself may be gone
            reply["set_aside"] = aside = abandon(runs.root, task_id)
            line = f"abandoned {task_id}: its manifest was set aside as {aside}"
        elif options.outcome == "done":
            runs.of(task_id).finish()
            line = f"finished {task_id}: its manifest is gone"
        else:
            task_run = runs.of(task_id)
            status = task_run.task.status
            count = task_run.route_back(options.reason)["routed_back_count"]
            reply["routed_back_count"] = count
            restart = f"the next run starts at step 1. routed_back_count={count}"
            line = f"routed {task_id} back: {restart}"
            if status != READY:
                reminder = f"now change the task's status from {status} to {READY}"
    output.answer(options.json, reply, line)
    if reminder:
        output.note(reminder)
    return output.GO_ON
