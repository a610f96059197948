"""`shipmanifest status`."""

from argparse import ArgumentParser, Namespace
from typing import Any

from pytest_shipmanifest.commands import output
from pytest_shipmanifest.commands.repo import runs_of
from pytest_shipmanifest.runs import overview

_COLUMNS = {"TASK": "task_id", "STATUS": "status", "PROVEN": "proven", "NEXT": "step"}
_COLUMNS |= {"GATE": "gate", "ROUTED-BACK": "routed_back_count", "STATE": "state"}


def add_arguments(parser: ArgumentParser) -> None:
    """It has none of its own."""


def run(options: Namespace) -> int:
    runs = runs_of(options)
    found, elsewhere = overview.describe_all(runs), overview.in_other_worktrees(runs.root)
    rows = [list(_COLUMNS), *([_cell(name, run) for name in _COLUMNS.values()] for run in found)]
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    table = ["  ".join(map(str.ljust, row, widths)).rstrip() for row in rows]
    table += [f"warning: {run['task_id']}: {text}" for run in found for text in run["warnings"]]
    lines = table if found else [f"no runs in flight{' in this worktree' * bool(elsewhere)}"]
    lines += [f"{run['task_id']} is in progress in {run['worktree']}" for run in elsewhere]
    reply = {"runs": found} | ({"other_worktrees": elsewhere} if elsewhere else {})
    return output.GO_ON if output.answer(options.json, reply, *lines) else output.REFUSED


def _cell(name: str, run: dict[str, Any]) -> str:
    if (value := run.get(name)) is None:
        return "-"
    return f"{value}/{run['steps']}" if name == "proven" else str(value)
