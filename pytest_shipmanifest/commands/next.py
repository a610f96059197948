"""`shipmanifest next`."""

from argparse import ArgumentParser, Namespace

from pytest_shipmanifest.commands import output
from pytest_shipmanifest.commands.repo import documents_of, root_of
from pytest_shipmanifest.reference.contract import READY
from pytest_shipmanifest.runs.picking import ExplainedQueue


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("--explain", action="store_true", help="say why each other ready task lost")


def run(options: Namespace) -> int:
    root = root_of(options)
    documents_of(root, needed=False)  # no task is offered to a chain that cannot be run
    queue = read_queue(root, everything=options.explain)
    pick = queue.pick()
    losers = dict(queue.losers()) if options.explain else {}
    reply = pick._asdict() | ({"lost": losers} if options.explain else {})
    lines = (f"  {task_id}: {why}" for task_id, why in losers.items())
    if not output.answer(options.json, reply, str(pick.line), *lines):
        return output.REFUSED
    return output.GO_ON if pick.task_id else output.NOTHING_ELIGIBLE


def read_queue(root: str, *, everything: bool = False) -> ExplainedQueue:
    """The queue. Names each problem that bears on it, and says why if it is empty."""
    queue = ExplainedQueue(root, everything=everything)
    for problem in queue.problems():
        output.note(problem)
    for task_id, why in () if everything or queue.eligible else queue.losers():
        output.note(f"{task_id} is {READY}, but {why}")
    return queue
