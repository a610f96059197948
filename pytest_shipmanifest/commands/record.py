"""`shipmanifest record`."""

import os
from argparse import ArgumentParser, Namespace

from pytest_shipmanifest.commands import output
from pytest_shipmanifest.commands.advice import advise
from pytest_shipmanifest.commands.repo import runs_of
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
    runs = runs_of(options)
    artefact = None if options.artefact is None else _from_root(runs.root, options.artefact)
    task_run, step, plan = runs.record(
        options.task,
        options.step,
        options.status,
        artefact,
        options.verdict,
        command_output=2 if options.json else 1,
    )
    shape = task_run.workflow.shape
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
