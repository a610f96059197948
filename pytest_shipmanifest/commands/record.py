"""`shipmanifest record`."""

import os
from argparse import ArgumentParser, Namespace

from pytest_shipmanifest.commands import output
from pytest_shipmanifest.commands.guarded_run import locked
from pytest_shipmanifest.commands.repo import root_of
from pytest_shipmanifest.commands.runs import Runs, advise
from pytest_shipmanifest.readers import files
from pytest_shipmanifest.reference.contract import STEP_STATUSES


def add_arguments(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("task", metavar="TASK")
    add("step", type=int, metavar="STEP", help="its number in the workflow's chain")
    add("status", metavar="STATUS", help=", ".join(STEP_STATUSES))
    add("--artefact", "--artifact", metavar="PATH", help="the file that the step produced")
    add("--verdict", metavar="TEXT")


def run(options: Namespace) -> int:
    root = root_of(options)
    task_run = Runs(root).of(options.task)
    artefact = None if options.artefact is None else _from_root(root, options.artefact)
    with locked(root):
        manifest = task_run.record(
            options.step, options.status, artefact_path=artefact, verdict=options.verdict
        )
    shape, plan = task_run.workflow.shape, task_run.after_record
    step = next(entry for entry in manifest["steps"] if entry["index"] == options.step)
    output.answer(
        options.json,
        step | {"next": plan.reply()},
        f"recorded {options.task} {shape.describe(options.step)}: {options.status}",
        f"next: {shape.describe(plan.step) if plan.step else 'nothing; every step is proven'}",
    )
    return advise(task_run, plan, as_json=options.json)


def _from_root(root: str, typed: str) -> str:
    """A path typed from the current folder, or else from the root, as the manifest holds it."""
    places = [os.path.abspath(typed), os.path.join(root, typed)]
    if not files.is_inside(root, os.getcwd()):
        places.reverse()
    folder, name = os.path.split(os.path.normpath(next(filter(os.path.lexists, places), places[0])))
    # Only the folder is resolved: a link keeps its own name, and is followed at each resume.
    return files.from_root(root, os.path.join(os.path.realpath(folder), name))
