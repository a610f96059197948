"""A work folder's checklist says what its task files say."""

import re

from pytest_shipmanifest.errors import NotRun
from pytest_shipmanifest.findings import Criterion, Finding, Findings, Target
from pytest_shipmanifest.profiles.arreio.readers.taskfile import Row
from pytest_shipmanifest.profiles.arreio.readers.work import Folder, work_of
from pytest_shipmanifest.profiles.arreio.reference import execution
from pytest_shipmanifest.profiles.arreio.reference.contract import CARRIED, RUNNABLE

INDEX = Criterion("index", "", "arreio/index")


@INDEX.check("rows-match-files", clause="Resume Policy")
def rows_match_files(target: Target) -> Findings:
    """A work folder has an index, with one row for each task and no other."""
    if not work_of(target).folders:
        raise NotRun("there is no work folder")
    for folder in work_of(target).folders.values():
        if problem := folder.index_problem:
            fix = "give the folder an index with a `- [ ] T01` row for each task"
            yield Finding(problem.cause, folder.index, problem.line, fix)
        else:
            yield from _unmatched(folder)


@INDEX.check("ticks-agree", clause="Complete Transition")
def ticks_agree(target: Target) -> Findings:
    """A row is ticked if, and only if, its task is completed."""
    for folder, row, status in _rows(target):
        if row.box.ticked != execution.is_ticked(status):
            message = (
                f"{row.label} is {status}, but its row is {'' if row.box.ticked else 'un'}ticked"
            )
            yield _at(folder, row, message, "correct the row or the task's status")


@INDEX.check("stopped-rows-say-why", clause="Blocked and Skip Transitions")
def stopped_rows_say_why(target: Target) -> Findings:
    """The row of a blocked or skipped task has the suffix `— blocked:` or `— skipped:`, and why."""
    for folder, row, status in _rows(target):
        if status in CARRIED and not _has_suffix(row, status):
            fix = f"append `{execution.row_suffix(status, '<reason>')}`"
            yield _at(folder, row, f"{row.label} is {status}, but its row does not say why", fix)


@INDEX.check("suffixes-are-current", clause="Resume Policy", level="should")
def suffixes_are_current(target: Target) -> Findings:
    """The row of a task that can run does not call it blocked or skipped."""
    for folder, row, status in _rows(target):
        for said in CARRIED if status in RUNNABLE else ():
            if _has_suffix(row, said):
                message = f"{row.label} is {status}, but its row says {said}"
                yield _at(folder, row, message, "drop the suffix, or correct the status")


def _unmatched(folder: Folder) -> Findings:
    labels, listed = {task.label for task in folder.tasks}, set()
    for row in folder.rows:
        if row.label in listed:
            yield _at(folder, row, f"{row.label} has a second row", "keep one")
        elif row.label not in labels:
            yield _at(folder, row, f"{row.label} has no task file", "restore it, or drop the row")
        listed.add(row.label)
    for task in folder.tasks:
        if task.label and task.label not in listed:
            line = folder.rows[-1].box.line if folder.rows else 1
            fix = f"add a list item that starts `[ ] {task.label}`, ticked if it is completed"
            yield Finding(f"{task.path} has no row", folder.index, line, fix, task.label)


def _rows(target: Target) -> list[tuple[Folder, Row, str]]:
    """Each row whose task has a known status, with that status."""
    work = work_of(target)
    found = [
        (folder, row, status)
        for folder in work.folders.values()
        for row in folder.rows
        if (status := work.status(f"{folder.work_id}-{row.label}"))
    ]
    if not found:
        raise NotRun("no index row has a task to be compared with")
    return found


def _has_suffix(row: Row, status: str) -> bool:
    dash, markup = r"(?:[\u2014\u2013]|\s-+)", r"[\s*_`]*"
    suffix = rf"{dash}{markup}{status}{markup}:{markup}[^\s*_`]"
    return bool(re.search(suffix, row.box.text, re.IGNORECASE))


def _at(folder: Folder, row: Row, message: str, fix: str) -> Finding:
    return Finding(message, folder.index, row.box.line, fix, row.label)
