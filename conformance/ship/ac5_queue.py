"""AC5: the next task is picked in one total order."""

from pytest_shipmanifest.findings import Criterion, Findings, Target
from pytest_shipmanifest.profiles.ship.checks import backlog
from pytest_shipmanifest.profiles.ship.documents.statements import stated
from pytest_shipmanifest.reference import problems

AC5 = Criterion("AC5", "queue", "ac5", "ship_ac5")


@AC5.check("workflow-gives-the-queue-order", ruling="D2", clause="1.4")
def workflow_gives_the_queue_order(target: Target) -> Findings:
    """The workflow orders eligible tasks by priority, then creation date, then id."""
    return stated(target, "ac5/workflow-gives-the-queue-order")


@AC5.check("task-files-are-readable", ruling="Q5", clause="1.4", level="should")
def task_files_are_readable(target: Target) -> Findings:
    """Every task file can be read."""
    fix = "fix the file: until then it is never picked, and blocks its dependents"
    return backlog.findings(target, problems.unreadable_files, fix)


@AC5.check("task-ids-are-unique", ruling="Q5", clause="1.4", level="should")
def task_ids_are_unique(target: Target) -> Findings:
    """No two tasks have one id."""
    fix = "give one a new id, or move the old copy to a folder whose name starts with _"
    return backlog.findings(target, problems.repeated_ids, fix)


@AC5.check("task-statuses-are-known", ruling="Q5", clause="1.4", level="should")
def task_statuses_are_known(target: Target) -> Findings:
    """Every task's status is one of the lifecycle's."""
    return backlog.findings(target, problems.unknown_statuses, "correct the status")


@AC5.check("priorities-and-dates-are-readable", ruling="Q4", clause="1.4", level="should")
def priorities_and_dates_are_readable(target: Target) -> Findings:
    """Each priority and creation date that a task gives can be ranked."""
    return backlog.findings(target, problems.unreadable_order, "correct the value")


@AC5.check("dependencies-exist", ruling="Q5", clause="1.4", level="should")
def dependencies_exist(target: Target) -> Findings:
    """Every dependency is a task in the backlog."""
    fix = "correct the id or drop it: an unknown dependency is never met"
    return backlog.findings(target, problems.unknown_dependencies, fix)


@AC5.check("dependencies-have-no-cycle", ruling="Q5", clause="1.4", level="should")
def dependencies_have_no_cycle(target: Target) -> Findings:
    """No task depends, through others, on itself."""
    return backlog.findings(target, problems.dependency_cycles, "drop one of the dependencies")


@AC5.check("backlog-rows-agree", ruling="Q5", clause="1.5", level="should")
def backlog_rows_agree(target: Target) -> Findings:
    """Each row of BACKLOG.md has the status that its task's frontmatter has."""
    return backlog.disagreeing_rows(target)
