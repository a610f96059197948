"""From a task's id to its run, and from a plan to what the operator is told."""

import os

from pytest_shipmanifest.commands import output
from pytest_shipmanifest.commands.guarded_run import GuardedRun
from pytest_shipmanifest.commands.repo import documents_of
from pytest_shipmanifest.errors import Refused, Unreadable
from pytest_shipmanifest.reference import backlog, guards, store, task_files
from pytest_shipmanifest.reference.contract import PROVEN_BY, REVIEW_GATE, command_line
from pytest_shipmanifest.reference.resume import Plan


class Runs:
    """Reads the settings once, and the backlog at most once."""

    def __init__(self, root: str) -> None:
        self.root = root
        self.workflow_doc = documents_of(root).workflow
        self.backlog = backlog.Index(root)

    def of(self, task_id: str) -> GuardedRun:
        return GuardedRun(self.root, task_id, self.entry(task_id).path, self.workflow_doc)

    def entry(self, task_id: str) -> backlog.Entry:
        pinned = self._pinned_task_file(task_id)
        entry = backlog.read(self.root, pinned) if pinned else None
        # A manifest cannot choose the copy that shows an approval: for that, all are looked for.
        if entry and entry.task.id == task_id and entry.task.status not in PROVEN_BY[REVIEW_GATE]:
            copies = [entry]
        else:
            copies = self.backlog.find(task_id)
        if len(copies) > 1:
            places = f"{copies[0].path} and of {copies[1].path}"
            raise Refused(f"{task_id} is the id of {places}; keep one")
        if not copies and entry and entry.fault:
            copies = [entry]
        if not copies:
            why = f"unknown task {task_id!r}{self.backlog.hint(task_id)}"
            if task_id in store.task_ids(self.root):
                why += f"; {command_line('finish', task_id, 'abandon')} drops its run"
            raise Refused(why)
        if copies[0].fault:
            raise Refused(copies[0].fault.at(copies[0].path))
        return copies[0]

    def _pinned_task_file(self, task_id: str) -> str | None:
        """Where the manifest says that the task is, which spares a walk through the backlog."""
        try:
            path = store.read(os.path.join(self.root, store.manifest_path(task_id)))["task_file"]
        except (Unreadable, LookupError, TypeError):
            return None
        return path if isinstance(path, str) and task_files.is_listed(self.root, path) else None


def advise(run: GuardedRun, plan: Plan, *, as_json: bool) -> int:
    """Say what must happen before the plan's step, or in place of it. Returns the exit status."""
    if plan.action == "needs_human":
        return output.NEEDS_HUMAN
    if plan.step is None:
        output.remark(as_json, f"Run {command_line('finish', run.task_id, 'done')}.")
        return output.GO_ON
    shape = run.workflow.shape
    if go_back := guards.outdated_approval(plan.step, shape, run.task.status):
        output.remark(as_json, f"Note that {go_back}.")
    if plan.gate and (gate := shape.gate_at(plan.step)):
        output.remark(as_json, guards.question(run.task_id, gate))
        return output.AT_GATE
    return output.GO_ON
