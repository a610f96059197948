"""`shipmanifest next`."""

from argparse import ArgumentParser, Namespace
from collections import Counter

from pytest_shipmanifest.commands import output
from pytest_shipmanifest.commands.repo import documents_of, root_of
from pytest_shipmanifest.reference import backlog, problems
from pytest_shipmanifest.reference.contract import READY, TASKS_FOLDER
from pytest_shipmanifest.reference.queue import Queue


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


def read_queue(root: str, *, everything: bool = False) -> Queue:
    """The queue. Names each problem that bears on it, and says why if it is empty."""
    entries = [] if everything else backlog.read_for_queue(root)
    queue = Queue(entry.task for entry in entries)
    if not queue.eligible:
        entries = backlog.read_all(root)
        queue = Queue(entry.task for entry in entries)
    for problem in problems.bearing_on_the_pick(entries, backlog.Index(root).hint):
        output.note(str(problem))
    if not queue.eligible:
        statuses = Counter(entry.task.status or "unreadable" for entry in entries)
        tally = ", ".join(f"{count} {status}" for status, count in sorted(statuses.items()))
        output.note(f"tasks in {TASKS_FOLDER}: {tally or 'none'}")
        for task_id, why in () if everything else queue.losers():
            output.note(f"{task_id} is {READY}, but {why}")
    return queue
