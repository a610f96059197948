"""The tasks that a plan or a log lists, as YAML or in prose."""

import re
from collections.abc import Iterator
from typing import Any, NamedTuple

from pytest_shipmanifest.profiles.arreio.readers.artifact import Artifact
from pytest_shipmanifest.profiles.arreio.reference.contract import (
    LABEL,
    OUTCOMES,
    WITHOUT_UPSTREAM,
    WORK_ID,
)
from pytest_shipmanifest.readers.schema import FieldPath
from pytest_shipmanifest.readers.yamltext import line_of

_TASK = re.compile(rf"(?<![a-zA-Z0-9-])(?:({WORK_ID})-)?({LABEL})(?![a-zA-Z0-9])")
_OUTCOME = re.compile(rf"(?<!not )\b({'|'.join(OUTCOMES)})\b")
_PROCEEDED = re.compile(rf"dependency-warning\W+{WITHOUT_UPSTREAM}|upstream-skipped\W+true")


class Entry(NamedTuple):
    """A task in an `execution-list`. `turn` is its position, or that of its wave."""

    task_id: str
    turn: int
    in_wave: bool
    where: FieldPath


def entries(plan: Artifact) -> list[Entry]:
    """Raises `NotRun` if the list is prose."""
    where: FieldPath = ("execution-list",)
    value: Any = plan.section("execution-list")
    mode = plan.text("executionMode") or ""
    while isinstance(value, dict) and value:
        key = max(value, key=lambda name: (bool(value[name]), mode in name))
        where, value = (*where, key), value[key]
    found = []
    for turn, item in enumerate(value or ()):
        if isinstance(item, list):
            found += [Entry(name, turn, True, (*where, turn, at)) for at, name in enumerate(item)]
        else:
            found.append(Entry(item, turn, False, (*where, turn)))
    return found


def logged_results(log: Artifact) -> Iterator[tuple[str, set[str], int | None]]:
    """Each result in a log: its task, its outcomes (prose may name several or none) and its line.

    In prose, a result is a heading, table row or list item that starts with the task and names an
    outcome, or any such heading under `Results`.
    """
    if log.is_valid("results"):
        for position, row in enumerate(log.fields["results"]):
            line = line_of(log.fields, "results", position)
            yield row["task-id"], {row["outcome"]}, line
        return
    for block in log.blocks:
        named = _TASK.match(block.text.lstrip("*_`[").removeprefix("Task "))
        if named and block.kind in ("heading", "row", "item"):
            is_result = block.kind == "heading" and "result" in str(block.headings[:-1]).lower()
            outcomes = set(_OUTCOME.findall(block.text.lower()))
            if outcomes or is_result:
                yield _full_id(log, named), outcomes, block.line


def run_without_upstream(artifact: Artifact) -> set[str]:
    """The task that the user chose to run ahead of its dependencies, if this run has one."""
    prose = "\n".join(block.text for block in artifact.blocks)
    declared = artifact.get("dependency-warning") == WITHOUT_UPSTREAM
    declared |= artifact.get("upstream-skipped") is True or bool(_PROCEEDED.search(prose))
    return task_ids(artifact) if declared and artifact.get("input-shape") == "task-file" else set()


def task_ids(artifact: Artifact) -> set[str]:
    """The tasks that a manifest or plan lists as YAML, or else those that its prose mentions."""
    if artifact.is_valid("tasks"):
        return {task["id"] for task in artifact.fields["tasks"]}
    if artifact.is_valid("execution-list"):
        return {entry.task_id for entry in entries(artifact)}
    return {
        _full_id(artifact, named)
        for block in artifact.blocks
        for named in _TASK.finditer(block.text)
    }


def _full_id(artifact: Artifact, named: re.Match[str]) -> str:
    return f"{named[1] or artifact.get('work-id')}-{named[2]}"
