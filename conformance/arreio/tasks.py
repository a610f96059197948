"""Each task file carries one criterion, one test and a status that fits its checkbox."""

import re

from pytest_shipmanifest.errors import NotRun
from pytest_shipmanifest.findings import Criterion, Finding, Findings, Target
from pytest_shipmanifest.profiles.arreio.readers.taskfile import Task
from pytest_shipmanifest.profiles.arreio.readers.work import each_task, readable_tasks, work_of
from pytest_shipmanifest.profiles.arreio.reference import execution
from pytest_shipmanifest.profiles.arreio.reference.contract import (
    PRIORITIES,
    STATUSES,
    TASKS_FOLDER,
)
from pytest_shipmanifest.readers.schema import shown

TASKS = Criterion("tasks", "", "arreio/tasks")

_LEAVES_THE_REPO = re.compile(r"[/\\]|~/|[A-Za-z]:[/\\]|\.\.[/\\]")


@TASKS.check("work-is-found", clause="Core Invariants")
def work_is_found(target: Target) -> Findings:
    """The repo has a work folder, and every work folder has a task."""
    folders = work_of(target).folders.values()
    fix = f"write each task as {TASKS_FOLDER}/YYYY-MM-DD-NNN/T01-name.md"
    if not folders:
        yield Finding(
            "there is no work folder to judge", TASKS_FOLDER, fix=fix, can_be_baselined=False
        )
    for folder in folders:
        if not folder.tasks:
            yield Finding("this work folder has no task file", folder.path, fix=fix)


@TASKS.check("files-are-readable", clause="Core Invariants")
def files_are_readable(target: Target) -> Findings:
    """Each Markdown file in a work folder, except the index, is a task with YAML frontmatter."""
    if not work_of(target).tasks:
        raise NotRun("there is no task file")
    for task in work_of(target).tasks:
        if task.problem:
            fix = "fix the file, or move it out of the work folder"
            yield Finding(task.problem.cause, task.path, task.problem.line, fix)


@TASKS.check("ids-are-right", clause="Work Manifest")
def ids_are_right(target: Target) -> Findings:
    """A task's id is its folder's work-id and its file's label, and no other task has it."""
    for task in readable_tasks(target):
        first, given = work_of(target).by_id[task.id], task.fields.get("id")
        if not task.label or given != task.id:
            wanted = f"{task.work_id}-{task.label or 'T<NN>'}"
            yield task.finding("id", f"the id is {shown(given)}", f"write `id: {wanted}`")
        elif first is not task:
            yield task.finding("id", f"{first.path} is {task.id} too", "renumber one of them")


@TASKS.check("statuses-are-known", clause="Resume Policy")
@each_task
def statuses_are_known(task: Task) -> Findings:
    """Every task has a status that the resume policy knows."""
    if not task.status:
        message = f"the status is {shown(task.fields.get('status'))}"
        yield task.finding("status", message, f"use one of {', '.join(STATUSES)}")


@TASKS.check("one-criterion", clause="Core Invariants")
@each_task
def one_criterion(task: Task) -> Findings:
    """A task has exactly one acceptance criterion, stated in prose and as a checkbox."""
    extra = [box.line for box in task.boxes[1:]] or task.criterion_lines[1:]
    if extra:
        message = f"the task has {len(extra) + 1} acceptance criteria"
        yield Finding(message, task.path, extra[0], "split it into a task for each")
    elif not (task.boxes and task.boxes[0].text):
        fix = "write one `- [ ]` line under `## Acceptance Criteria`"
        yield Finding("the task has no criterion to tick", task.path, task.checklist_line or 1, fix)
    elif not task.has_criterion_text:
        line, fix = min(task.criterion_lines, default=1), "state it under `## Acceptance Criterion`"
        yield Finding("the task does not state its criterion", task.path, line, fix, "criterion")


@TASKS.check("one-test", clause="Core Invariants")
@each_task
def one_test(task: Task) -> Findings:
    """A task's `files.test` names exactly one test."""
    if len(tests := task.files("test")) != 1:
        fix = "name the one test that asserts the criterion"
        yield task.finding("files.test", f"`files.test` has {len(tests)} entries", fix)
    elif not isinstance(tests[0], str):
        yield task.finding("files.test", f"{shown(tests[0])} is not a path", "put it in quotes")


@TASKS.check("paths-are-relative", clause="Work Manifest")
@each_task
def paths_are_relative(task: Task) -> Findings:
    """A task's `files` are relative to the repository."""
    for role in ("create", "modify", "test"):
        for path in filter(_LEAVES_THE_REPO.match, map(str, task.files(role))):
            fix = "write the path from the repository's root"
            yield task.finding(f"files.{role}", f"{path} is not inside the repository", fix)


@TASKS.check("checkbox-agrees", clause="Complete Transition")
@each_task
def checkbox_agrees(task: Task) -> Findings:
    """A task's checkbox is ticked if, and only if, the task is completed."""
    for box in task.boxes[:1] if task.status else ():
        if box.ticked != execution.is_ticked(task.status):
            message = (
                f"the task is {task.status}, but its box is {'' if box.ticked else 'un'}ticked"
            )
            yield Finding(message, task.path, box.line, "correct the checkbox or the status")


@TASKS.check("stopped-tasks-give-a-reason", clause="Blocked and Skip Transitions")
@each_task
def stopped_tasks_give_a_reason(task: Task) -> Findings:
    """A blocked or skipped task records its reason."""
    if execution.lacks_reason(task.status, task.fields.get("reason")):
        message = f"the task is {task.status} with no reason"
        yield task.finding("status", message, "add `reason:` to the frontmatter")


@TASKS.check("template-is-filled-in", clause="Work Manifest", level="should")
@each_task
def template_is_filled_in(task: Task) -> Findings:
    """A task has a unit and a priority."""
    if not re.match(r"U\d", str(unit := task.fields.get("unit"))):
        yield task.finding("unit", f"the unit is {shown(unit)}", "name one such as U1 or U2a")
    if (priority := task.fields.get("priority")) not in PRIORITIES:
        yield task.finding("priority", f"the priority is {shown(priority)}", "use P0, P1 or P2")
