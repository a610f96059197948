"""AC5: the next task is picked in one total order."""

from pytest_shipmanifest.errors import NotRun, Unreadable
from pytest_shipmanifest.findings import Criterion, Finding, Findings, Target
from pytest_shipmanifest.profiles.ship.checks import on_disk
from pytest_shipmanifest.profiles.ship.documents.rule_checks import must_state
from pytest_shipmanifest.readers import files
from pytest_shipmanifest.reference.contract import BACKLOG_INDEX
from pytest_shipmanifest.runs import backlog_problems as problems
from pytest_shipmanifest.runs import backlog_rows
from pytest_shipmanifest.runs.task_index import TaskIndex

AC5 = Criterion("AC5", "queue", "ac5", "ship_ac5")

must_state(
    AC5,
    "workflow-gives-the-queue-order",
    "The workflow orders eligible tasks by priority, then creation date, then id.",
    clause="1.4",
    model="Tasks at `ready_to_implement` whose `depends_on` are all done MUST be ordered by "
    "priority, then by `created` ascending, then by id ascending.",
    action="order|sort|rank|first|win|tie|then|high|low|oldest|key|created / id",
    terms=(
        "priorit|urgen|must tasks",
        r"creat|old|age\b|earliest|first come",
        r"ids?\b|identifier|number",
    ),
)


@AC5.check("task-files-are-readable", ruling="Q5", clause="1.4", level="should")
def task_files_are_readable(target: Target) -> Findings:
    """Every task file can be read."""
    fix = "fix the file: until then it is never picked, and blocks its dependents"
    for problem in problems.unreadable_files(on_disk.tasks(target)):
        yield Finding(problem.cause, problem.entry.path, problem.line, fix)


@AC5.check("task-ids-are-unique", ruling="Q5", clause="1.4", level="should")
def task_ids_are_unique(target: Target) -> Findings:
    """No two tasks have one id."""
    fix = "give one a new id, or move the old copy to a folder whose name starts with _"
    return on_disk.task_findings(target, problems.repeated_ids(on_disk.tasks(target)), fix)


@AC5.check("task-statuses-are-known", ruling="Q5", clause="1.4", level="should")
def task_statuses_are_known(target: Target) -> Findings:
    """Every task's status is one of the lifecycle's."""
    found = problems.unknown_statuses(on_disk.tasks(target))
    return on_disk.task_findings(target, found, "correct the status")


@AC5.check("priorities-and-dates-are-readable", ruling="Q4", clause="1.4", level="should")
def priorities_and_dates_are_readable(target: Target) -> Findings:
    """Each priority and creation date that a task gives can be ranked."""
    found = problems.unreadable_order(on_disk.tasks(target))
    return on_disk.task_findings(target, found, "correct the value")


@AC5.check("dependencies-exist", ruling="Q5", clause="1.4", level="should")
def dependencies_exist(target: Target) -> Findings:
    """Every dependency is a task in the backlog."""
    fix = "correct the id or drop it: an unknown dependency is never met"
    unknown = problems.unknown_dependencies(on_disk.tasks(target), TaskIndex(str(target.root)).hint)
    return on_disk.task_findings(target, unknown, fix)


@AC5.check("dependencies-have-no-cycle", ruling="Q5", clause="1.4", level="should")
def dependencies_have_no_cycle(target: Target) -> Findings:
    """No task depends, through others, on itself."""
    found = problems.dependency_cycles(on_disk.tasks(target))
    return on_disk.task_findings(target, found, "drop one of the dependencies")


@AC5.check("backlog-rows-agree", ruling="Q5", clause="1.5", level="should")
def backlog_rows_agree(target: Target) -> Findings:
    """Each row of BACKLOG.md has the status that its task's frontmatter has."""
    statuses = on_disk.statuses(target)
    try:
        rows = backlog_rows.read(files.read_text(target.root / BACKLOG_INDEX), statuses)
    except files.Missing:
        raise NotRun(f"there is no {BACKLOG_INDEX}") from None
    except Unreadable as error:
        yield Finding(error.cause, BACKLOG_INDEX, error.line, about="unreadable")
        return
    if not rows:
        raise NotRun(f"{BACKLOG_INDEX} has no row of the form `- [status] <id>`")
    for task_id, status, line in rows:
        if not statuses[task_id] & {status, None}:
            actual = min(map(str, statuses[task_id]))
            message = f"the row says that {task_id} is {status}; its frontmatter says {actual}"
            fix = "change the row: frontmatter is the record of truth"
            yield Finding(message, BACKLOG_INDEX, line, fix, task_id)
