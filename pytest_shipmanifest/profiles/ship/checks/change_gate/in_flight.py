"""Which tasks a new version stops."""

from contextlib import suppress

from pytest_shipmanifest.errors import NotRun
from pytest_shipmanifest.findings import Target
from pytest_shipmanifest.profiles.ship.checks import on_disk
from pytest_shipmanifest.reference.contract import TASK_STATUSES

_UNDER_WAY = TASK_STATUSES[TASK_STATUSES.index("implementing") : TASK_STATUSES.index("done")]


def halted_by(target: Target, version: str) -> str:
    """A CI checkout has no manifests, so a task's status counts too."""
    pinned = {}
    with suppress(NotRun):
        pinned = {name: run["workflow_version"] for name, run in on_disk.manifests(target).items()}
    tasks = (entry.task for entry in on_disk.all_tasks(target))
    halted = {task.id: task.status for task in tasks if task.status in _UNDER_WAY}
    halted |= {task_id: f"begun under {pin}" for task_id, pin in pinned.items()}
    listed = [f"{name} ({halted[name]})" for name in sorted(halted) if pinned.get(name) != version]
    if not listed:
        return "no task is in flight"
    return f"these tasks in flight will need a human: {', '.join(listed)}"
