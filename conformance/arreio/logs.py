"""An Execution Log accounts for every planned task, and leaves a coherent state."""

from collections import Counter
from itertools import pairwise

from pytest_shipmanifest.errors import NotRun, place
from pytest_shipmanifest.findings import Criterion, Findings, Target
from pytest_shipmanifest.profiles.arreio.readers import listed_tasks
from pytest_shipmanifest.profiles.arreio.readers.artifact import LOG, PLAN, Artifact, instant_of
from pytest_shipmanifest.profiles.arreio.readers.runs import each_artifact, judge_each, readable
from pytest_shipmanifest.profiles.arreio.reference import execution
from pytest_shipmanifest.profiles.arreio.reference.contract import (
    BLOCKED,
    COMPLETED,
    FINISHED,
    GATES,
    IN_PROGRESS,
    OUTCOMES,
)
from pytest_shipmanifest.readers.schema import shown

LOGS = Criterion("logs", "", "arreio/logs")


@LOGS.check("one-row-for-each-planned-task", clause="Execution Log")
@each_artifact(LOG)
def one_row_for_each_planned_task(log: Artifact) -> Findings:
    """`results` has one row for each task of the plan's list, and no other."""
    rows = log.section("results")
    planned = {entry.task_id for entry in listed_tasks.entries(log.source())}
    for position, row in enumerate(rows):
        if row["task-id"] not in planned:
            message = f"{row['task-id']} is not in the plan, or has a row already"
            yield log.finding(("results", position), message, "drop the row")
        planned.discard(row["task-id"])
    for task_id in sorted(planned):
        yield log.finding(("results",), f"{task_id} has no row", "record its outcome", task_id)


@LOGS.check("gate-traces-fit-outcomes", clause="Per-Task Gates")
@each_artifact(LOG)
def gate_traces_fit_outcomes(log: Artifact) -> Findings:
    """Gates are passed in order. A finished task passed all three, and a blocked one did not."""
    for position, row in enumerate(log.section("results")):
        passed = [row["gate-trace"][gate]["passed"] for gate in GATES]
        where, said = ("results", position, "gate-trace"), f"{row['task-id']} is {row['outcome']}"
        if all(passed):
            if row["outcome"] == BLOCKED:
                yield log.finding(where, f"{said}, yet passed every gate", "record the failed gate")
        elif row["outcome"] in FINISHED or any(passed[passed.index(False) :]):
            gate = GATES[passed.index(False)]
            message = f"{said}, and went on without passing {gate}"
            yield log.finding((*where, gate), message, "take it through the gates in order")


@LOGS.check("gate-times-rise", clause="Core Invariants", level="should")
@each_artifact(LOG)
def gate_times_rise(log: Artifact) -> Findings:
    """No gate is dated before the gate that it follows."""
    for position, row in enumerate(log.section("results")):
        for earlier, later in pairwise(GATES):
            start, end = (
                instant_of(row["gate-trace"][gate].get("at")) for gate in (earlier, later)
            )
            if start and end and end < start:
                where = ("results", position, "gate-trace", later, "at")
                yield log.finding(where, f"{later} is dated before {earlier}", "correct the time")


@LOGS.check("counts-add-up", clause="Execution Log")
@each_artifact(LOG)
def counts_add_up(log: Artifact) -> Findings:
    """The counts match the result rows or, if the rows are prose, add up to the total."""
    counts = log.section("aggregators")
    if log.is_valid("results"):
        rows = log.section("results")
        actual = Counter(row["outcome"] for row in rows) + Counter(total=len(rows))
        wanted = {name: actual[name] for name in ("total", *OUTCOMES) if name in counts}
    else:
        known = (*OUTCOMES, "in-progress-left")
        total = sum(counts.get(name, 0) for name in known)
        # A count of the agent's own, such as `deferred`, may make up the rest.
        explained = counts["total"] > total and counts.keys() - {"total", *known}
        wanted = {} if explained else {"total": total}
    for name, count in wanted.items():
        if counts[name] != count:
            message = f"{name} is {counts[name]}, but the log accounts for {count}"
            yield log.finding(("aggregators", name), message, "correct the count")


@LOGS.check("end-state-is-coherent", clause="Execution Log")
@each_artifact(LOG)
def end_state_is_coherent(log: Artifact) -> Findings:
    """A log leaves no task in progress, and a checklist that matches the task files."""
    coherent = {
        ("aggregators", "in-progress-left"): "0",
        ("final-index-state", "checklist-matches-task-files"): "true",
    }
    for where, wanted in coherent.items():
        if (value := log.get(*where)) is None:
            yield NotRun(f"the Execution Log's `{where[0]}` is not given as YAML", log.path)
        elif str(value).lower() != wanted:
            fix = "give every task its outcome, and update its row, before writing the log"
            yield log.finding(where, f"{where[1]} is {shown(value)}, not {wanted}", fix)


@LOGS.check("uncompleted-rows-are-listed", clause="Execution Log")
@each_artifact(LOG)
def uncompleted_rows_are_listed(log: Artifact) -> Findings:
    """Of the tasks in a log, `uncompleted-rows` names just those that are not completed."""
    rows, where = log.section("results"), ("final-index-state", "uncompleted-rows")
    unticked = set(log.section("final-index-state")["uncompleted-rows"])
    for task_id, outcome in ((row["task-id"], row["outcome"]) for row in rows):
        if (task_id in unticked) == execution.is_ticked(outcome):
            fix = "drop it" if task_id in unticked else "add it"
            message = f"uncompleted-rows is wrong about {task_id}, which is {outcome}"
            yield log.finding(where, message, fix, task_id)


@LOGS.check("regressions-follow-the-baseline", clause="Regression Policy")
@each_artifact(LOG)
def regressions_follow_the_baseline(log: Artifact) -> Findings:
    """A log uses its plan's baseline. Known failures may start to pass, but cannot regress."""
    name = "regression-detection"
    if log.get(name, "baseline-state") == "red":
        fix = "resolve the baseline policy in Prepare"
        yield log.finding((name, "baseline-state"), "Execute ran on a red baseline", fix)
    detected, baseline = log.section(name), log.source().section("baseline")
    if detected["baseline-state"] != baseline["state"]:
        message = f"the plan's baseline is {baseline['state']}"
        yield log.finding((name, "baseline-state"), message, "inherit the value unchanged")
    known = baseline.get("known-failing-snapshot") or ()
    for test in sorted(set(detected["new-regressions"]).intersection(known)):
        yield log.finding((name, "new-regressions"), f"{test} is a known failure", "drop it", test)
    for test in sorted(set(detected.get("snapshot-now-passing") or ()).difference(known)):
        message = f"{test} is not in the snapshot"
        yield log.finding((name, "snapshot-now-passing"), message, "drop it", test)


@LOGS.check("completed-tasks-stay-completed", clause="Core Invariants")
@each_artifact(LOG)
def completed_tasks_stay_completed(log: Artifact) -> Findings:
    """A task that a log completed is finished in its task file."""
    for position, row in enumerate(log.section("results")):
        task = log.work.by_id.get(row["task-id"])
        if row["outcome"] == COMPLETED and task and task.status and task.status not in FINISHED:
            message = f"{task.id} is completed here, but {task.status} in {task.path}"
            fix = "restore its status, and put further work in a new task"
            yield log.finding(("results", position, "outcome"), message, fix)


@LOGS.check("logged-tasks-are-not-in-progress", clause="Resume Policy")
def logged_tasks_are_not_in_progress(target: Target) -> Findings:
    """A task that a log accounts for is not in progress, unless a later run has taken it up."""
    logged = {log.upstream for log in readable(target, LOG)}
    under_way = {p.text("work-id"): p for p in readable(target, PLAN) if p not in logged}

    def left_in_progress(log: Artifact) -> Findings:
        results = {task: (said, line) for task, said, line in listed_tasks.logged_results(log)}
        if not (results or log.is_valid("results")):
            raise NotRun("the Execution Log names no task with its outcome")
        plan = under_way.get(log.text("work-id"))
        for task_id, (outcomes, line) in results.items():
            retried = plan and plan.is_newer_than(log) and outcomes != {COMPLETED}
            if log.work.status(task_id) == IN_PROGRESS and not retried:
                message = f"the task is in-progress, yet {place(log.path, line)} gives its result"
                yield log.work.by_id[task_id].finding("status", message, "record its outcome")

    return judge_each(target, (LOG,), left_in_progress)
