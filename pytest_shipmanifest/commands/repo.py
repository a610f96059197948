"""The repo that a command works in."""

import os
from argparse import Namespace

from pytest_shipmanifest import settings
from pytest_shipmanifest.errors import Refused, Unreadable, unknown
from pytest_shipmanifest.profiles.ship import layout
from pytest_shipmanifest.readers import files
from pytest_shipmanifest.reference import backlog, store
from pytest_shipmanifest.reference.contract import TASKS_FOLDER
from pytest_shipmanifest.reference.run import Run

_IDS_COMPARED = 5000  # looking for the nearest among more would take seconds


def root_of(options: Namespace) -> str:
    root = settings.choose_root(options.root, os.getcwd())
    if options.root == "" or not os.path.isdir(root):
        raise Refused(f"--root {options.root}: there is no such folder")
    return root


def run_of(root: str, task_id: str, task_file: str | None = None) -> Run:
    """With no `task_file`, the task is looked for."""
    workflow_doc = layout.find(root, settings.load(root)).documents.workflow
    return Run(root, task_id, task_file or _find(root, task_id), workflow_doc)


def _find(root: str, task_id: str) -> str:
    pinned = _pinned_task_file(root, task_id)
    entry = backlog.read(root, pinned) if pinned else None
    copies = [entry] if entry and entry.task.id == task_id else backlog.find(root, task_id)
    if len(copies) > 1:
        raise Refused(f"{task_id} is the id of {copies[0].path} and of {copies[1].path}; keep one")
    if not copies:
        known = [entry.task.id for entry in backlog.read_all(root)][:_IDS_COMPARED]
        raise Refused(
            unknown("task", task_id, known) + ("" if known else f": {TASKS_FOLDER} has none")
        )
    if copies[0].fault:
        raise Refused(copies[0].fault.at(copies[0].path))
    return copies[0].path


def _pinned_task_file(root: str, task_id: str) -> str | None:
    """Where the manifest says that the task is, which spares a walk through the backlog."""
    try:
        path = store.read(os.path.join(root, store.manifest_path(task_id)))["task_file"]
    except (Unreadable, LookupError, TypeError):
        return None
    usable = isinstance(path, str) and path.startswith(f"{TASKS_FOLDER}/") and path.isprintable()
    return (
        path
        if usable and os.path.isfile(f"{root}/{path}") and files.is_inside(root, path)
        else None
    )
