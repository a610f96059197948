"""A Work Manifest lists its tasks in dependency order, and is right about which can run."""

from collections.abc import Collection, Iterable
from posixpath import normpath

from pytest_shipmanifest.findings import Criterion, Findings, Target
from pytest_shipmanifest.profiles.arreio.readers import listed_tasks
from pytest_shipmanifest.profiles.arreio.readers.artifact import MANIFEST, Artifact
from pytest_shipmanifest.profiles.arreio.readers.runs import each_artifact, judge_each, readable
from pytest_shipmanifest.profiles.arreio.reference import scheduling
from pytest_shipmanifest.profiles.arreio.reference.contract import (
    COMPLETED,
    FINISHED,
    NOT_STARTED,
    RUNNABLE,
    WITH_UPSTREAM,
    WITHOUT_UPSTREAM,
)
from pytest_shipmanifest.readers.schema import shown

MANIFESTS = Criterion("manifests", "", "arreio/manifests")


@MANIFESTS.check("tasks-are-in-dependency-order", clause="Work Manifest")
@each_artifact(MANIFEST)
def tasks_are_in_dependency_order(manifest: Artifact) -> Findings:
    """Each task is listed once, after its dependencies, and these exist."""
    tasks = manifest.section("tasks")
    listed, earlier = {task["id"] for task in tasks}, set()
    for position, task in enumerate(tasks):
        if task["id"] in earlier:
            yield manifest.finding(("tasks", position), f"{task['id']} is listed twice", "keep one")
        for at, other in enumerate(task["dependencies"]):
            where = ("tasks", position, "dependencies", at)
            if other in listed and other not in earlier:
                message = f"{task['id']} does not come after its dependency {other}"
                yield manifest.finding(where, message, "list dependencies first")
            elif other not in listed and other not in manifest.work.by_id:
                yield manifest.finding(where, f"{other} is not a task", "correct the id")
        earlier.add(task["id"])


@MANIFESTS.check("tasks-belong-to-the-work", clause="Work Manifest")
@each_artifact(MANIFEST)
def tasks_belong_to_the_work(manifest: Artifact) -> Findings:
    """Each task's id starts with the work-id, unless it is the upstream of a task-file run."""
    work_id, tasks = manifest.section("work-id"), manifest.section("tasks")
    expanded = manifest.get("dependency-warning") == WITH_UPSTREAM
    for position, task in list(enumerate(tasks))[-1 if expanded else 0 :]:
        if not task["id"].startswith(work_id):
            message = f"{task['id']} does not belong to the work {work_id}"
            yield manifest.finding(("tasks", position, "id"), message, "correct the id")


@MANIFESTS.check("tasks-have-files", clause="Work Manifest", level="should")
@each_artifact(MANIFEST)
def tasks_have_files(manifest: Artifact) -> Findings:
    """Each task of a manifest still has its file."""
    for position, task in enumerate(manifest.section("tasks")):
        if task["id"] not in manifest.work.by_id:
            fix = "correct the id, or restore the file"
            yield manifest.finding(("tasks", position), f"{task['id']} has no task file", fix)


@MANIFESTS.check("tasks-match-their-files", clause="Work Manifest")
def tasks_match_their_files(target: Target) -> Findings:
    """A task file has the same dependencies and test as the newest manifest that lists the task."""
    newest: dict[str, Artifact] = {}
    for manifest in readable(target, MANIFEST):
        for task_id in listed_tasks.task_ids(manifest):
            if task_id not in newest or not newest[task_id].is_newer_than(manifest):
                newest[task_id] = manifest

    def matches_the_files(manifest: Artifact) -> Findings:
        for entry in manifest.section("tasks"):
            task = manifest.work.by_id.get(entry["id"])
            if not task or task.problem or newest[task.id] is not manifest:
                continue
            for name, ours, theirs in (
                ("dependencies", list(task.dependencies), entry["dependencies"]),
                ("files.test", task.files("test"), entry["files"]["test"]),
            ):
                if _normalized(ours) != _normalized(theirs):
                    message = f"{name} is {shown(ours)}, but {shown(theirs)} in {manifest.path}"
                    yield task.finding(name, message, "correct the task file, or run Triage again")

    return judge_each(target, (MANIFEST,), matches_the_files)


@MANIFESTS.check("readiness-is-right", clause="Work Manifest")
@each_artifact(MANIFEST)
def readiness_is_right(manifest: Artifact) -> Findings:
    """The ready flags, `ready-tasks` and `work-state` follow from statuses and dependencies."""
    tasks = manifest.section("tasks")
    required, allowed = set(scheduling.ready(tasks)), _may_count_as_ready(manifest)
    for position, task in enumerate(tasks):
        if (task["id"] not in allowed) if task["ready"] else (task["id"] in required):
            message = f"{task['id']} is {'not ' if task['ready'] else ''}ready"
            yield manifest.finding(("tasks", position, "ready"), message, "correct the flag")
    yield from _compare(manifest, "ready-tasks", required, allowed)
    state = manifest.section("work-state")
    has_work = manifest.section("ready-tasks") or any(t["status"] in RUNNABLE for t in tasks)
    if (state == "nothing-ready" and required) or (state == "ready" and not has_work):
        message = f"work-state is {state}, but {min(required, default='no task')} can run"
        yield manifest.finding(("work-state",), message, "correct the state")


@MANIFESTS.check("completed-tasks-are-listed", clause="Work Manifest")
@each_artifact(MANIFEST)
def completed_tasks_are_listed(manifest: Artifact) -> Findings:
    """`already-complete-tasks` are the tasks whose status is completed."""
    tasks = manifest.section("tasks")
    listed = {task["id"] for task in tasks}
    required = {task["id"] for task in tasks if task["status"] == COMPLETED}
    elsewhere = _finished_now(manifest, manifest.section("already-complete-tasks")) - listed
    allowed = {*scheduling.finished(tasks), *elsewhere}
    yield from _compare(manifest, "already-complete-tasks", required, allowed)


@MANIFESTS.check("dependency-warning-fits", clause="Work Manifest")
@each_artifact(MANIFEST)
def dependency_warning_fits(manifest: Artifact) -> Findings:
    """Only a task-file run has a warning. It lists one task, and perhaps its dependencies."""
    warning, where = manifest.section("dependency-warning"), ("dependency-warning",)
    if manifest.section("input-shape") != "task-file":
        if warning:
            yield manifest.finding(where, "this is not a task-file run", "write null")
        return
    tasks = manifest.section("tasks")
    for task in tasks[-1:]:
        upstream = scheduling.unmet_upstream(tasks, task["id"]) if warning == WITH_UPSTREAM else ()
        for position, other in enumerate(tasks[:-1]):
            if other["id"] not in upstream:
                message = f"{other['id']} is not needed for a run of {task['id']}"
                yield manifest.finding(("tasks", position), message, "drop it, or fix the warning")
        if (
            not warning
            and task["status"] in RUNNABLE
            and task["id"] not in _may_count_as_ready(manifest)
        ):
            message = f"{task['id']} has unmet dependencies, and no decision is recorded"
            yield manifest.finding(where, message, f"write {WITHOUT_UPSTREAM} or {WITH_UPSTREAM}")


def _normalized(names: Iterable[object]) -> set[str]:
    return {normpath(str(name)) for name in names}


def _may_count_as_ready(manifest: Artifact) -> set[str]:
    """The spec lets a blocked or skipped task count as ready, though it will not run."""
    tasks = manifest.section("tasks")
    outside = {other for t in tasks for other in t["dependencies"]} - {t["id"] for t in tasks}
    if manifest.get("dependency-warning") != WITHOUT_UPSTREAM:
        outside = _finished_now(manifest, outside)
    as_new = [t if t["status"] == COMPLETED else t | {"status": NOT_STARTED} for t in tasks]
    return set(scheduling.ready(as_new, [*outside, *scheduling.finished(tasks)]))


def _finished_now(manifest: Artifact, task_ids: Collection[str]) -> set[str]:
    """Those that are finished now. Any other was also unfinished when the manifest was written."""
    return {task_id for task_id in task_ids if manifest.work.status(task_id) in FINISHED}


def _compare(manifest: Artifact, name: str, required: set[str], allowed: set[str]) -> Findings:
    given = manifest.section(name)
    for position, task_id in enumerate(given):
        if task_id not in allowed:
            message = f"{task_id} does not belong in {name}"
            yield manifest.finding((name, position), message, "drop it")
    for task_id in sorted(required.difference(given)):
        yield manifest.finding((name,), f"{name} lacks {task_id}", "add it", f"{name}.{task_id}")
