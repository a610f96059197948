"""An Execution Plan runs the manifest's tasks in a safe order, under the fixed rules."""

from pytest_shipmanifest.errors import NotRun
from pytest_shipmanifest.findings import Criterion, Findings
from pytest_shipmanifest.profiles.arreio.readers import listed_tasks
from pytest_shipmanifest.profiles.arreio.readers.artifact import PLAN, Artifact
from pytest_shipmanifest.profiles.arreio.readers.runs import each_artifact
from pytest_shipmanifest.profiles.arreio.reference import scheduling
from pytest_shipmanifest.profiles.arreio.reference.contract import (
    APPLICABLE_GATES,
    RETRY_LIMIT,
    RUNNABLE,
    SNAPSHOT,
    WITHOUT_UPSTREAM,
)
from pytest_shipmanifest.readers.schema import shown

PLANS = Criterion("plans", "", "arreio/plans")

_LIST = ("execution-list",)


@PLANS.check("list-fits-the-mode", clause="Execution Plan")
@each_artifact(PLAN)
def list_fits_the_mode(plan: Artifact) -> Findings:
    """Only a parallel plan lists tasks in waves. The list is empty only if no task is ready."""
    entries, mode = listed_tasks.entries(plan), plan.section("executionMode")
    if any(entry.in_wave != (mode == "parallel") for entry in entries):
        fix = "group it in waves" if mode == "parallel" else "write a flat list"
        yield plan.finding(_LIST, f"the list's form does not fit the {mode} mode", fix)
    elif key := _other_mode(entries, mode):
        message = f"the list is for the {key} mode, and the plan's is {mode}"
        yield plan.finding((*_LIST, key), message, f"list the tasks under `{mode}`")
    if not entries and plan.get("work-state") != "nothing-ready":
        yield plan.finding(_LIST, "the list is empty", "list the tasks, or say nothing-ready")


@PLANS.check("list-matches-the-manifest", clause="Execution Plan")
@each_artifact(PLAN)
def list_matches_the_manifest(plan: Artifact) -> Findings:
    """The list has the manifest's ready tasks and their dependencies, and no unknown task."""
    entries, tasks = listed_tasks.entries(plan), plan.source().section("tasks")
    by_id, listed = {task["id"]: task for task in tasks}, {entry.task_id for entry in entries}
    for entry in entries:
        if entry.task_id not in by_id:
            message = f"{entry.task_id} is not in the manifest"
            yield plan.finding(entry.where, message, "drop it, or run Triage again")
    needed = {other for task in tasks if task["id"] in listed for other in task["dependencies"]}
    for task_id in sorted(needed.union(scheduling.ready(tasks)) - listed):
        if task_id in by_id and by_id[task_id]["status"] in RUNNABLE:
            yield plan.finding(_LIST, f"the list leaves out {task_id}", "add it", task_id)


@PLANS.check("dependencies-run-first", clause="Execution Plan")
@each_artifact(PLAN)
def dependencies_run_first(plan: Artifact) -> Findings:
    """Each task is listed once, later than its dependencies or in a later wave."""
    entries = listed_tasks.entries(plan)
    first = {entry.task_id: entry for entry in reversed(entries)}
    dependencies = _dependencies(plan, list(first))
    for entry in entries:
        if first[entry.task_id] is not entry:
            yield plan.finding(entry.where, f"{entry.task_id} is listed twice", "keep one")
        for other in dependencies.get(entry.task_id, ()):
            if other in first and first[other].turn >= entry.turn:
                message = f"{entry.task_id} does not run after its dependency {other}"
                yield plan.finding(
                    entry.where, message, "move it later", f"{entry.task_id} {other}"
                )


@PLANS.check("high-risk-runs-inline", clause="Execution Plan")
@each_artifact(PLAN)
def high_risk_runs_inline(plan: Artifact) -> Findings:
    """A plan that runs a high-risk task has the inline mode."""
    mode = plan.section("executionMode")
    for task in plan.source().section("tasks"):
        safe_mode = scheduling.execution_mode(mode, [task["risk"]])
        if task["status"] in RUNNABLE and safe_mode != mode:
            message = f"{task['id']} is high-risk, and the mode is {mode}"
            yield plan.finding(("executionMode",), message, f"run it {safe_mode}", task["id"])


@PLANS.check("baseline-is-resolved", clause="Regression Policy")
@each_artifact(PLAN)
def baseline_is_resolved(plan: Artifact) -> Findings:
    """The baseline is green with no snapshot, or snapshot-and-continue with one."""
    state = plan.get("baseline", "state") or plan.text("baseline")
    if not isinstance(state, str):
        raise NotRun("the Execution Plan's `baseline` is not given as YAML")
    snapshot = plan.get("baseline", "known-failing-snapshot")
    if state == "red":
        message = "the baseline is red, and no snapshot-and-continue decision was taken"
        yield plan.finding(("baseline", "state"), message, f"fix the suite, or choose {SNAPSHOT}")
    elif plan.is_valid("baseline") and bool(snapshot) != (state == SNAPSHOT):
        message = f"the baseline is {state}, with {'a' if snapshot else 'no'} snapshot"
        fix = f"record the failing tests under {SNAPSHOT}, and only then"
        yield plan.finding(("baseline", "known-failing-snapshot"), message, fix)


@PLANS.check("gates-are-unaltered", clause="Execution Plan")
@each_artifact(PLAN)
def gates_are_unaltered(plan: Artifact) -> Findings:
    """A plan records the gates and the retry limit as the rules define them."""
    fixed = {"retry-limit": RETRY_LIMIT, "applicable-gates": list(APPLICABLE_GATES)}
    for name, value in fixed.items():
        if not plan.is_valid(name):
            yield NotRun(f"the Execution Plan's `{name}` is not given as YAML", plan.path)
        elif plan.get(name) != value:
            yield plan.finding(
                (name,), f"{name} is {shown(plan.get(name))}", f"write {shown(value)}"
            )


@PLANS.check("skipping-upstream-was-chosen", clause="Execution Plan")
@each_artifact(PLAN)
def skipping_upstream_was_chosen(plan: Artifact) -> Findings:
    """`upstream-skipped` is true only if the user chose to run a task before its dependencies."""
    skipped, where = plan.section("upstream-skipped"), ("upstream-skipped",)
    if skipped and (plan.get("input-shape") != "task-file" or len(listed_tasks.entries(plan)) != 1):
        yield plan.finding(where, "this is not a task-file run of one task", "write false")
    elif skipped != (plan.source().section("dependency-warning") == WITHOUT_UPSTREAM):
        message = "it contradicts the manifest's dependency-warning"
        yield plan.finding(where, message, "record the choice that the user made")


def _other_mode(entries: list[listed_tasks.Entry], mode: str) -> str | None:
    """The mode that the list is keyed by, if it is not this one."""
    keys = (part for entry in entries for part in entry.where[1:] if isinstance(part, str))
    return next((key for key in keys if key != "waves" and mode not in key), None)


def _dependencies(plan: Artifact, task_ids: list[str]) -> dict[str, list[str]]:
    """Read dependencies from the manifest or, if it is prose, from the task files."""
    if plan.upstream and plan.upstream.is_valid("tasks"):
        return {task["id"]: task["dependencies"] for task in plan.upstream.section("tasks")}
    live = plan.work.by_id
    return {task_id: list(live[task_id].dependencies) for task_id in task_ids if task_id in live}
