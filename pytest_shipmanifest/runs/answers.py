"""A person's answer at a gate: `approve` and `reject`. Only these edit a task or the backlog."""

import getpass
import os
from collections.abc import Callable
from contextlib import suppress
from typing import NamedTuple

from pytest_shipmanifest.errors import Refused, Unreadable, printable
from pytest_shipmanifest.git.process import git
from pytest_shipmanifest.readers import files
from pytest_shipmanifest.reference import store
from pytest_shipmanifest.reference.contract import BACKLOG_INDEX, FINAL_GATE, READY
from pytest_shipmanifest.reference.manifest import ManifestData
from pytest_shipmanifest.reference.resume import TaskFile
from pytest_shipmanifest.reference.run import now
from pytest_shipmanifest.reference.shape import Gate
from pytest_shipmanifest.runs import approval_reports, backlog_rows, guards
from pytest_shipmanifest.runs.approval_reports import Approval
from pytest_shipmanifest.runs.guarded_run import GuardedRun
from pytest_shipmanifest.runs.lookup import Runs
from pytest_shipmanifest.runs.summary import Summary
from pytest_shipmanifest.runs.write_lock import locked
from pytest_shipmanifest.writers.atomic import write_atomic


class Question(NamedTuple):
    run: GuardedRun
    manifest: ManifestData
    gate: Gate
    is_forced: bool
    summary: Summary


def approve(
    runs: Runs, task_id: str, ask: Callable[[Question], bool], *, force: bool = False
) -> tuple[Approval, str] | None:
    """The approval and its report's path, or None after a no. No lock is held while `ask` waits."""
    shown = _question(runs.of(task_id), force=force)
    if not ask(shown):
        return None
    with locked(runs.root, task_id):
        run, manifest, gate, is_forced, summary = _question(runs.of(task_id), force=force)
        if summary.evidence != shown.summary.evidence:
            raise Refused("the work changed while you were reading, so nothing is approved")
        approval = Approval(task_id, gate.name, _person(run), now(), is_forced, summary.changed)
        path = approval_reports.path(approval, int(manifest.get("routed_back_count", 0)) + 1)
        edits = _status_edits(runs, run, gate.proven_by[0])
        write_atomic(runs.root, path, approval_reports.text(approval, summary.lines).encode())
        _rewrite(runs.root, edits)
        if is_forced and run.has_manifest():
            store.set_aside(runs.root, task_id)
        elif gate.name == FINAL_GATE:
            store.delete(runs.root, task_id)
        else:
            runs.of(task_id).record_approval(gate, path, f"approved by {approval.approved_by}")
    return approval, path


def reject(runs: Runs, task_id: str, reason: str) -> int:
    """Returns how often the task has now been routed back. A repeat is not counted again."""
    with locked(runs.root, task_id):
        run = runs.of(task_id)
        manifest = run.existing()
        if why := guards.why_shelved(run.task.status):
            raise Refused(f"{task_id} is not rejected: {why}")
        _rewrite(runs.root, _status_edits(runs, run, READY))
        if not guards.is_repeated_rejection(manifest, reason):
            manifest = runs.of(task_id).route_back(reason)
    return int(manifest["routed_back_count"])


def _question(run: GuardedRun, *, force: bool) -> Question:
    manifest: ManifestData = {"steps": []}
    final = run.workflow.shape.gates[-1]
    run.is_being_accepted = True
    try:
        manifest, plan = run.standing(run.existing())
        gate = guards.require_at_a_gate(run.task_id, plan, run.workflow.shape)
    except Refused:
        if not force:
            raise
        gate = None
    if force or gate is None:
        return Question(run, manifest, final, gate != final, Summary(run, manifest, final))
    return Question(run, manifest, gate, False, Summary(run, manifest, gate))


def _person(run: GuardedRun) -> str:
    name = email = ""
    with suppress(Refused):
        asked = (git(run.root, "config", f"user.{key}", accept=(0, 1)) for key in ("name", "email"))
        name, email = (answer.decode(errors="replace").strip() for answer in asked)
    with suppress(KeyError, OSError):  # a container's user may have no name
        name = name or getpass.getuser()
    return printable((name or "an unnamed user") + f" <{email}>" * bool(email))


def _status_edits(runs: Runs, run: GuardedRun, status: str) -> dict[str, bytes]:
    """The files that must change, with their new bytes."""
    edits = {run.task_file: run.task.with_status(status)}
    if TaskFile.of(edits[run.task_file]).status != status:
        raise Refused(f"{run.task_file}: write the status as plain text, so that it can be changed")
    try:
        index = files.read_bytes(os.path.join(run.root, BACKLOG_INDEX))
        edited = backlog_rows.with_status(
            index, run.task_id, run.task_file, (run.task.status, status), runs.index.ids
        )
    except files.Missing:
        return edits
    except Unreadable as error:
        raise Refused(error.at(BACKLOG_INDEX)) from None
    return edits if edited == index else {BACKLOG_INDEX: edited} | edits


def _rewrite(root: str, edits: dict[str, bytes]) -> None:
    """A link stays a link, and a file keeps its permissions."""
    for path, data in edits.items():
        real = files.resolve(root, path)
        mode = os.stat(os.path.join(root, real)).st_mode
        write_atomic(root, real, data)
        os.chmod(os.path.join(root, real), mode)
