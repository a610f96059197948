"""A repo's runs, found by their tasks' ids. Each method here is one command's work."""

import os
from collections.abc import Iterator, Mapping
from contextlib import ExitStack, nullcontext, suppress
from typing import NamedTuple

from pytest_shipmanifest.errors import Refused, Unreadable
from pytest_shipmanifest.readers import files
from pytest_shipmanifest.reference import backlog, store
from pytest_shipmanifest.reference.contract import MANIFEST_SUFFIX, READY, STATE_FOLDER
from pytest_shipmanifest.reference.manifest import ManifestData, Step
from pytest_shipmanifest.reference.resume import Plan
from pytest_shipmanifest.runs import attempts, gates, guards, picking, step_commands, task_index
from pytest_shipmanifest.runs.code_checks import CODE
from pytest_shipmanifest.runs.guarded_run import GuardedRun
from pytest_shipmanifest.runs.messages import command_line
from pytest_shipmanifest.runs.write_lock import locked


class Taken(Refused):
    """Another worktree is working on the task."""


class Resumed(NamedTuple):
    run: GuardedRun
    plan: Plan
    is_new: bool
    attempts_ended: int
    route_back_reason: object


class Recorded(NamedTuple):
    run: GuardedRun
    step: Step
    plan: Plan  # what comes next


def task_ids(root: files.StrPath) -> list[str]:
    """The tasks that have a manifest. Hidden and temporary files are not manifests."""
    folder = os.path.join(root, STATE_FOLDER)
    listed = os.listdir(folder) if os.path.isdir(folder) else []
    found = (name for name in listed if name.endswith(MANIFEST_SUFFIX) and name[0] != ".")
    return sorted(name.removesuffix(MANIFEST_SUFFIX) for name in found)


class Runs:
    """Reads the backlog at most once, and holds the write lock while it changes a run."""

    def __init__(
        self,
        root: str,
        workflow_doc: str,
        commands: Mapping[str, str] | None = None,
        *,
        uses_git: bool = True,
    ) -> None:
        """`commands` is the settings' `[step_commands]`."""
        self.root = root
        self._workflow_doc = workflow_doc
        self._commands = commands
        self._uses_git = uses_git
        self.index = task_index.TaskIndex(root)

    def of(self, task_id: str, *, dry_run: bool = False) -> GuardedRun:
        task_file = self._entry(task_id).path
        guards.require_own_manifest(task_id, self._stored_field(task_id, "task_id"))
        return GuardedRun(
            self.root,
            task_id,
            task_file,
            self._workflow_doc,
            dry_run=dry_run,
            uses_git=self._uses_git,
        )

    def resume(
        self, task_id: str, *, dry_run: bool = False, afresh: bool = False, force: bool = False
    ) -> Resumed:
        run = self.of(task_id, dry_run=dry_run)
        with nullcontext() if dry_run else locked(self.root, task_id), ExitStack() as held:
            manifest, is_new = None, not run.has_manifest()
            with suppress(Refused):  # the resume itself says what is wrong with it
                manifest = store.load(self.root, task_id)
            self._require_startable(run, manifest, force=force)
            if self._uses_git and (is_new or (manifest and attempts.awaits_the_next(manifest))):
                from pytest_shipmanifest.runs.worktrees import Worktrees

                worktrees = Worktrees(self.root)
                held.enter_context(worktrees.claiming())
                if not force and (other := worktrees.working_on(task_id)):
                    raise Taken(f"{task_id} is in progress in another worktree, {other}")
            plan = run.restart() if afresh else run.resume()
        if manifest is None:
            return Resumed(run, plan, is_new, 0, None)
        ended = manifest["routed_back_count"]
        return Resumed(run, plan, is_new, ended, attempts.last_reason(manifest))

    def record(
        self,
        task_id: str,
        index: int,
        status: str,
        artefact: str | None,
        verdict: str | None,
        *,
        command_output: int = 2,
    ) -> Recorded:
        """`command_output` is the file descriptor to which the step's command prints."""
        command = None
        if self._commands and status == "done":
            trial = self.of(task_id, dry_run=True)
            shape = trial.workflow.shape
            if command := step_commands.by_step(self._commands, shape).get(index):
                # Refuse before a long wait. The command itself may write the report.
                is_there = artefact and os.path.lexists(os.path.join(self.root, artefact))
                trial.record(
                    index, status, artefact_path=artefact if is_there else None, verdict=verdict
                )
                step_commands.require_passing(
                    self.root, command, shape.describe(index), command_output
                )
        with locked(self.root, task_id):
            run = self.of(task_id)
            manifest = run.record(
                index, status, artefact_path=artefact, verdict=verdict, command=command
            )
        step = next(entry for entry in manifest["steps"] if entry["index"] == index)
        return Recorded(run, step, run.what_is_next(manifest))

    def waiting_at_a_gate(self, besides: str) -> Iterator[str]:
        """The other runs whose proof new work in this checkout would make stale."""
        for task_id in (other for other in task_ids(self.root) if other != besides):
            with suppress(Refused, LookupError, TypeError):
                manifest = store.read(os.path.join(self.root, store.manifest_path(task_id)))
                if manifest["hitl"]["gate"] and any(CODE in s for s in manifest["steps"]):
                    yield task_id

    def finish(self, task_id: str) -> None:
        with locked(self.root, task_id):
            self.of(task_id).finish()

    def route_back(self, task_id: str, reason: str | None) -> tuple[GuardedRun, int]:
        """The run, and how often it has now been routed back."""
        with locked(self.root, task_id):
            run = self.of(task_id)
            return run, run.route_back(reason)["routed_back_count"]

    def abandon(self, task_id: str) -> str:
        """Set a run aside, even if its task is gone, and return where its manifest now is."""
        with locked(self.root, task_id):
            guards.require_own_manifest(task_id, self._stored_field(task_id, "task_id"))
            with suppress(store.Damaged, files.OverLimit):
                if store.load(self.root, task_id) is None:
                    raise Refused(f"{task_id} has no run to abandon")
            return store.set_aside(self.root, task_id)

    def _require_startable(
        self, run: GuardedRun, manifest: ManifestData | None, *, force: bool
    ) -> None:
        """Judge a resume that begins an attempt. The plan judges one that goes on with it."""
        status = run.task.status
        if not run.has_manifest():
            if status == "done":
                raise Refused(f"{run.task_id} is done, and has no run to resume")
            _ = run.workflow  # refuse now, not after step 1, if there is no version to pin
        is_unbegun = manifest and attempts.awaits_the_next(manifest)
        waits_for = []
        if (manifest is None or (is_unbegun and status == READY)) and not force:
            task = self._entry(run.task_id).task
            others = (copy.task for name in task.depends_on for copy in self.index.find(name))
            waits_for = picking.unmet_dependencies(task, picking.statuses_of(others))
        if manifest is None or waits_for:
            guards.require_startable(run.task_id, status, waits_for)

    def _entry(self, task_id: str) -> backlog.Entry:
        # The manifest says where the task is, which spares a walk through the backlog.
        path = self._stored_field(task_id, "task_file")
        is_task = task_index.is_in_the_backlog(self.root, path)
        entry = backlog.read(self.root, path) if is_task else None
        # A manifest cannot choose the copy that shows an approval: for that, all are looked for.
        if entry and entry.task.id == task_id and not gates.shows_an_approval(entry.task.status):
            copies = [entry]
        else:
            copies = self.index.find(task_id)
        if len(copies) > 1:
            places = f"{copies[0].path} and of {copies[1].path}"
            raise Refused(f"{task_id} is the id of {places}; keep one")
        if not copies and entry and entry.fault:
            copies = [entry]
        if not copies:
            why = f"unknown task {task_id!r}{self.index.hint(task_id)}"
            if task_id in task_ids(self.root):
                why += f"; {command_line('finish', task_id, 'abandon')} drops its run"
            raise Refused(why)
        if copies[0].fault:
            raise Refused(copies[0].fault.at(copies[0].path))
        return copies[0]

    def _stored_field(self, task_id: str, name: str) -> str:
        """A field of the manifest, valid or not. It is empty if it cannot be read as text."""
        with suppress(Unreadable, LookupError, TypeError):
            value = store.read(os.path.join(self.root, store.manifest_path(task_id)))[name]
            return value if isinstance(value, str) else ""
        return ""
