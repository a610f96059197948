"""The runs in flight, each as a resume would find it."""

from typing import Any

from pytest_shipmanifest.errors import Refused
from pytest_shipmanifest.reference.resume import Plan
from pytest_shipmanifest.runs import anomalies, worktrees
from pytest_shipmanifest.runs.lookup import Runs, task_ids


def describe_all(runs: Runs) -> list[dict[str, Any]]:
    return [_describe(runs, task_id) for task_id in task_ids(runs.root)]


def in_other_worktrees(root: str) -> list[dict[str, str]]:
    return [
        {"task_id": task_id, "worktree": other}
        for other in worktrees.Worktrees(root).others
        for task_id in task_ids(other)
        if worktrees.is_in_progress(other, task_id)
    ]


def _describe(runs: Runs, task_id: str) -> dict[str, Any]:
    """A run that is broken hides no other."""
    described: dict[str, Any] = {"task_id": task_id, "warnings": []}
    try:
        run = runs.of(task_id, dry_run=True)
        manifest = run.existing()
        described |= {"status": run.task.status, "routed_back_count": manifest["routed_back_count"]}
        plan = run.resume()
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
