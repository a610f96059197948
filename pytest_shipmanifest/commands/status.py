"""`shipmanifest status`."""

from argparse import ArgumentParser, Namespace
from typing import Any

from pytest_shipmanifest.commands import output
from pytest_shipmanifest.commands.repo import root_of
from pytest_shipmanifest.commands.runs import Runs
from pytest_shipmanifest.errors import Refused
from pytest_shipmanifest.reference import anomalies, store
from pytest_shipmanifest.reference.resume import Plan

_COLUMNS = {"TASK": "task_id", "STATUS": "status", "PROVEN": "proven", "NEXT": "step"}
_COLUMNS |= {"GATE": "gate", "ROUTED-BACK": "routed_back_count", "STATE": "state"}


def add_arguments(parser: ArgumentParser) -> None:
    """It has none of its own."""


def run(options: Namespace) -> int:
    runs = Runs(root_of(options))
    found = [_describe(runs, task_id) for task_id in store.task_ids(runs.root)]
    rows = [list(_COLUMNS), *([_cell(name, run) for name in _COLUMNS.values()] for run in found)]
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    table = ["  ".join(map(str.ljust, row, widths)).rstrip() for row in rows]
    table += [f"warning: {run['task_id']}: {text}" for run in found for text in run["warnings"]]
    lines = table if found else ["no runs in flight"]
    return output.GO_ON if output.answer(options.json, {"runs": found}, *lines) else output.REFUSED


def _describe(runs: Runs, task_id: str) -> dict[str, Any]:
    """A run as a resume would find it. One that is broken hides no other."""
    described: dict[str, Any] = {"task_id": task_id, "warnings": []}
    try:
        run = runs.of(task_id)
        manifest = run.existing()
        described |= {"status": run.task.status, "routed_back_count": manifest["routed_back_count"]}
        plan = run.resume(dry_run=True)
        described |= plan.reply() | {"proven": None, "state": _state(plan)}
        shape = run.workflow.shape
    except Refused as error:
        return {"state": str(error)} | described
    if plan.action != "needs_human":
        described |= {"proven": (plan.step or shape.last + 1) - 1, "steps": shape.last}
    if manifest["workflow_version"] == run.workflow.version:
        evidence = anomalies.Evidence(manifest, shape, run.task.status, runs.root)
        described["warnings"] = anomalies.find_all(evidence)
    return described


def _state(plan: Plan) -> str:
    if plan.stale_from:
        return "stale: the task file changed" if plan.task_changed else f"stale from {plan.step}"
    return "intact" if plan.action == "run" else plan.action


def _cell(name: str, run: dict[str, Any]) -> str:
    if (value := run.get(name)) is None:
        return "-"
    return f"{value}/{run['steps']}" if name == "proven" else str(value)
