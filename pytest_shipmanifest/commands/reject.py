"""`shipmanifest reject`."""

from argparse import ArgumentParser, Namespace

from pytest_shipmanifest.commands import output
from pytest_shipmanifest.commands.repo import runs_of
from pytest_shipmanifest.errors import Refused
from pytest_shipmanifest.reference.contract import READY
from pytest_shipmanifest.runs import answers


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("task", metavar="TASK")
    parser.add_argument("--reason", metavar="TEXT", required=True, help="the next attempt sees it")


def run(options: Namespace) -> int:
    if not options.reason.strip():
        raise Refused("--reason needs some text, which the next attempt will read")
    count = answers.reject(runs_of(options), options.task, options.reason)
    line = f"rejected {options.task}: its status is {READY}, and the next run starts at step 1"
    output.answer(options.json, {"routed_back_count": count}, f"{line}. routed_back_count={count}")
    return output.GO_ON
