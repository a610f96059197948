"""The backlog's problems (Q5), as findings."""

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import lru_cache, partial

from pytest_shipmanifest.errors import NotRun, Unreadable
from pytest_shipmanifest.findings import Finding, Target
from pytest_shipmanifest.readers import files, markdown
from pytest_shipmanifest.reference import backlog
from pytest_shipmanifest.reference.backlog import Entry
from pytest_shipmanifest.reference.contract import BACKLOG_INDEX, TASKS_FOLDER
from pytest_shipmanifest.reference.problems import Problem, unknown_dependencies, unreadable_files

_ROW = re.compile(r"[*_`]*\[([\w -]{2,})\][*_`]*\s+[*_`\[]*([\w.-]{1,255})")


@lru_cache(maxsize=1)
def _read(target: Target) -> list[Entry]:
    return backlog.read_all(str(target.root))


def entries(target: Target) -> list[Entry]:
    if not (found := _read(target)):
        raise NotRun(f"there are no tasks under {TASKS_FOLDER}")
    return found


def findings(
    target: Target, find: Callable[[Sequence[Entry]], Iterable[Problem]], fix: str
) -> Iterator[Finding | NotRun]:
    if find is unknown_dependencies:
        find = partial(unknown_dependencies, hint=backlog.Index(str(target.root)).hint)
    for problem in find(entries(target)):
        yield Finding(problem.cause, problem.entry.path, problem.line, fix, problem.about)
    if find is not unreadable_files:
        unreadable = (entry.path for entry in entries(target) if entry.fault)
        yield from (NotRun("a task file cannot be read", path) for path in unreadable)


def statuses(target: Target) -> dict[str, set[str | None]]:
    """By id, the status of each copy."""
    found: dict[str, set[str | None]] = {}
    for entry in entries(target):
        found.setdefault(entry.task.id, set()).add(entry.task.status)
    return found


def disagreeing_rows(target: Target) -> Iterator[Finding]:
    """Rows are `- [status] <id>-<slug> - <title>`. A row for no known task is passed over."""
    known = statuses(target)
    try:
        items = [
            b
            for b in markdown.blocks(files.read_text(target.root / BACKLOG_INDEX))
            if b.kind == "item"
        ]
    except files.Missing:
        raise NotRun(f"there is no {BACKLOG_INDEX}") from None
    except Unreadable as error:
        yield Finding(error.cause, BACKLOG_INDEX, error.line, about="unreadable")
        return
    rows = 0
    for item in items:
        row = _ROW.match(item.text)
        task_id = row and _longest_id(row[2], known)
        if row and task_id:
            rows += 1
            if not known[task_id] & {row[1], None}:
                actual = min(map(str, known[task_id]))
                message = f"the row says that {task_id} is {row[1]}; its frontmatter says {actual}"
                fix = "change the row: frontmatter is the record of truth"
                yield Finding(message, BACKLOG_INDEX, item.line, fix, task_id)
    if not rows:
        raise NotRun(f"{BACKLOG_INDEX} has no row of the form `- [status] <id>`")


def _longest_id(name: str, known: dict[str, set[str | None]]) -> str | None:
    while name and name not in known:
        name = name.rpartition("-")[0]
    return name or None
