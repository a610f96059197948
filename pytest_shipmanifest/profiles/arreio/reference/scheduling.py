"""Which tasks run, in what order and in what mode."""

import heapq
import re
from collections.abc import Iterable, Mapping, Sequence
from graphlib import CycleError, TopologicalSorter
from typing import Any

from pytest_shipmanifest.errors import Refused
from pytest_shipmanifest.profiles.arreio.reference.contract import (
    FINISHED,
    RUNNABLE,
    WITH_UPSTREAM,
    WITHOUT_UPSTREAM,
)

# As in a Work Manifest: `id`, `status`, `dependencies`, and perhaps `unit` and `risk`.
Tasks = Sequence[Mapping[str, Any]]


def finished(tasks: Tasks) -> list[str]:
    return [task["id"] for task in tasks if task["status"] in FINISHED]


def ready(tasks: Tasks, met_elsewhere: Iterable[str] = ()) -> list[str]:
    """The tasks that can start now."""
    met = {*finished(tasks), *met_elsewhere}
    runnable = (task for task in tasks if task["status"] in RUNNABLE)
    return [task["id"] for task in runnable if met.issuperset(task["dependencies"])]


def order(tasks: Tasks) -> list[str]:
    """Dependencies first; otherwise by unit number, then as given."""
    rank = {task["id"]: (_unit_rank(task.get("unit")), at) for at, task in enumerate(tasks)}
    sorter = _sorter(tasks)
    free: list[tuple[object, str]] = []
    ordered = []
    while sorter.is_active():
        for task_id in sorter.get_ready():
            heapq.heappush(free, (rank[task_id], task_id))
        ordered.append(heapq.heappop(free)[1])
        sorter.done(ordered[-1])
    return ordered


def waves(tasks: Tasks) -> list[list[str]]:
    """Dependency layers: each task is in the wave after the last of its dependencies."""
    sorter = _sorter(tasks)
    layers = []
    while sorter.is_active():
        layers.append(sorted(sorter.get_ready()))
        sorter.done(*layers[-1])
    return layers


def execution_mode(wanted: str, risks: Iterable[str | None]) -> str:
    return "inline" if "high" in risks else wanted


def unmet_upstream(tasks: Tasks, task_id: str) -> set[str]:
    """The unfinished tasks that one task waits for, directly or through others."""
    unfinished = {t["id"]: t["dependencies"] for t in tasks if t["status"] not in FINISHED}
    found: set[str] = set()
    pending = [task_id]
    while pending:
        fresh = (unfinished.keys() & unfinished.get(pending.pop(), ())) - found
        found |= fresh
        pending += fresh
    return found


def scope(tasks: Tasks, task_id: str, upstream: str | None) -> tuple[list[str], str | None]:
    """The tasks of a task-file run, and its `dependency-warning`."""
    ordered = order(tasks)
    if task_id not in ordered:
        raise Refused(f"there is no task {task_id}")
    unmet = unmet_upstream(tasks, task_id)
    if not unmet:
        return [task_id], None
    if upstream is None:
        raise Refused(f"{task_id} waits for {min(unmet)}: proceed anyway, or run upstream first?")
    if upstream == "proceed":
        return [task_id], WITHOUT_UPSTREAM
    return [other for other in ordered if other in unmet or other == task_id], WITH_UPSTREAM


def _sorter(tasks: Tasks) -> TopologicalSorter[str]:
    graph = {task["id"]: task["dependencies"] for task in tasks}
    if absent := {other for others in graph.values() for other in others} - graph.keys():
        raise Refused(f"the dependency {min(absent)} is not a task")
    sorter = TopologicalSorter(graph)
    try:
        sorter.prepare()
    except CycleError as error:
        raise Refused(f"the dependencies form a cycle: {' -> '.join(error.args[1])}") from None
    return sorter


def _unit_rank(unit: str | None) -> tuple[float, str]:
    parts = re.fullmatch(r"U([0-9]+)(.*)", unit or "")
    return (float(parts[1]), parts[2]) if parts else (float("inf"), "")
