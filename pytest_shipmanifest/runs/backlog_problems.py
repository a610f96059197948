"""What is wrong with a backlog (Q5). `shipmanifest next` and the repo checks both ask here."""

from collections.abc import Callable, Iterator, Sequence
from math import inf
from typing import NamedTuple

from pytest_shipmanifest import graph
from pytest_shipmanifest.errors import place, unknown
from pytest_shipmanifest.reference import queue
from pytest_shipmanifest.reference.backlog import Entry
from pytest_shipmanifest.reference.contract import READY, TASK_STATUSES

_NAMED_IN_A_CYCLE = 8

Hint = Callable[[str, str], str]  # from an unknown id, and the task that names it, to advice


class Problem(NamedTuple):
    entry: Entry
    line: int | None
    cause: str
    about: str = ""

    def __str__(self) -> str:
        return f"{place(self.entry.path, self.line)}: {self.cause}"


def unreadable_files(entries: Sequence[Entry]) -> Iterator[Problem]:
    for entry in entries:
        if entry.fault:
            yield Problem(entry, entry.fault.line or 1, entry.fault.cause)


def unknown_statuses(entries: Sequence[Entry]) -> Iterator[Problem]:
    for entry in entries:
        status = entry.task.status
        if status and status not in TASK_STATUSES:
            cause = unknown("status", status, TASK_STATUSES)
            yield Problem(entry, entry.lines["status"], cause, status)


def unreadable_order(entries: Sequence[Entry]) -> Iterator[Problem]:
    for entry in entries:
        priority, created = entry.task.priority, entry.task.created
        if priority and queue.rank(priority) == inf:
            cause = f"the priority {priority!r} is none of MUST, SHOULD, COULD, WONT or p0 to p3"
            yield Problem(entry, entry.lines["priority"], f"{cause}, so it ranks last", "priority")
        if created and queue.instant(created) == inf:
            line = entry.lines.get("created") or entry.lines["created_at"]
            cause = f"{created!r} is not a real YYYY-MM-DD date, so it ranks last in its priority"
            yield Problem(entry, line, cause, "created")


def repeated_ids(entries: Sequence[Entry]) -> Iterator[Problem]:
    first: dict[str, Entry] = {}
    for entry in sorted(entries, key=lambda entry: entry.path):
        other = first.setdefault(entry.task.id.casefold(), entry)
        if other is not entry:
            cause = f"the id {entry.task.id} is used twice; the other is {other.path}"
            if other.task.id != entry.task.id:
                cause += ", in another letter case: they share a manifest on Windows and macOS"
            yield Problem(entry, entry.lines.get("id"), cause, entry.task.id)


def unknown_dependencies(
    entries: Sequence[Entry], hint: Hint = lambda *_: "", *, only: str | None = None
) -> Iterator[Problem]:
    """With `only`, those of the tasks that have this status."""
    known = {entry.task.id for entry in entries}
    for entry in (entry for entry in entries if only in (None, entry.task.status)):
        for name in dict.fromkeys(entry.task.depends_on):
            if name not in known:
                cause = f"{entry.task.id} depends on {name}, which is no task in the backlog"
                cause += hint(name, entry.task.id)
                yield Problem(entry, entry.lines["depends_on"], cause, name)


def dependency_cycles(entries: Sequence[Entry]) -> Iterator[Problem]:
    depends_on: dict[str, list[str]] = {}
    where: dict[str, Entry] = {}
    for entry in entries:
        if entry.task.depends_on:
            depends_on.setdefault(entry.task.id, []).extend(entry.task.depends_on)
            where[entry.task.id] = entry
    for group in graph.cycles(depends_on):
        members = ", ".join(group[:_NAMED_IN_A_CYCLE])
        if len(group) > _NAMED_IN_A_CYCLE:
            members += f" and {len(group) - _NAMED_IN_A_CYCLE} more"
        entry = where[group[0]]
        yield Problem(entry, entry.lines["depends_on"], f"a dependency cycle: {members}", members)


def bearing_on_the_pick(entries: Sequence[Entry], hint: Hint) -> list[Problem]:
    """The problems that could have changed which task is next."""
    found = [*unreadable_files(entries), *unknown_statuses(entries)]
    found += [*repeated_ids(entries), *dependency_cycles(entries)]
    found += [each for each in unreadable_order(entries) if each.entry.task.status == READY]
    return [*found, *unknown_dependencies(entries, hint, only=READY)]
