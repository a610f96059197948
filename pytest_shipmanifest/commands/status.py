"""`shipmanifest status`."""

from argparse import ArgumentParser, Namespace

from pytest_shipmanifest.commands import output
from pytest_shipmanifest.commands.repo import root_of, run_of
from pytest_shipmanifest.errors import Refused
from pytest_shipmanifest.reference import store
from pytest_shipmanifest.reference.run import load

_HEADINGS = ("TASK", "STATUS", "PROVEN", "NEXT", "GATE", "BACK", "STATE")


def add_arguments(parser: ArgumentParser) -> None:
    """It has none of its own."""


def run(options: Namespace) -> int:
    root = root_of(options)
    runs = [_describe(root, task_id) for task_id in store.task_ids(root)]
    names = ("task_id", "status", "proven", "step", "gate", "routed_back_count", "state")
    rows = [_HEADINGS, *([_cell(name, run) for name in names] for run in runs)]
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    table = ["  ".join(map(str.ljust, row, widths)).rstrip() for row in rows]
    output.answer(options.json, {"runs": runs}, *(table if runs else ["no runs in flight"]))
    return output.GO_ON


def _describe(root: str, task_id: str) -> dict[str, object]:
    """A run as a resume would find it. One that is broken hides no other."""
    try:
        manifest = load(root, task_id) or {}
        run = run_of(root, task_id)
        plan = run.resume(dry_run=True)
        last = run.workflow.shape.last
    except Refused as error:
        return {"task_id": task_id, "state": str(error)}
    if plan.stale_from:
        state = "stale: the task file changed" if plan.task_changed else f"stale from {plan.step}"
    else:
        state = "intact" if plan.action == "run" else plan.action
    return plan.reply() | {
        "task_id": task_id,
        "status": run.task.status,
        "proven": None if plan.action == "needs_human" else (plan.step or last + 1) - 1,
        "steps": last,
        "routed_back_count": manifest.get("routed_back_count"),
        "state": state,
    }


def _cell(name: str, run: dict[str, object]) -> str:
    if (value := run.get(name)) is None:
        return "-"
    return f"{value}/{run['steps']}" if name == "proven" else str(value)
