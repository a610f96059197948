"""`shipmanifest record`."""

import os
from argparse import ArgumentParser, Namespace

from pytest_shipmanifest.commands import output
from pytest_shipmanifest.commands.repo import root_of, run_of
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
    run = run_of(root, options.task)
    artefact = None if options.artefact is None else _from_root(root, options.artefact)
    manifest = run.record(
        options.step, options.status, artefact_path=artefact, verdict=options.verdict
    )
    shape = run.workflow.shape
    step = next(entry for entry in manifest["steps"] if entry["index"] == options.step)
    line = f"recorded {run.task_id} {shape.describe(options.step)}: {options.status}"
    output.answer(options.json, step, line)
    gate = shape.gate_at(options.step)
    if gate and run.task.status not in gate.proven_by:
        proof = gate.proven_by[0]
        output.note(f"this step counts only once a human approves and the status is {proof}")
    skipped = options.status == "skipped-conditional"
    if skipped and not gate and not shape.may_skip(options.step):
        output.note(f"step {options.step} has no condition, so a resume will come back to it")
    return output.GO_ON


def _from_root(root: str, typed: str) -> str:
    """A path typed from the current folder, or else from the root, as the manifest holds it."""
    places = [os.path.abspath(typed), os.path.join(root, typed)]
    if not files.is_inside(root, os.getcwd()):
        places.reverse()
    folder, name = os.path.split(os.path.normpath(next(filter(os.path.lexists, places), places[0])))
    # Only the folder is resolved: a link keeps its own name, and is followed at each resume.
    path = os.path.relpath(os.path.join(os.path.realpath(folder), name), os.path.realpath(root))
    return path.replace(os.sep, "/")
