"""A `Run` as the command drives it: behind the guards, and one command at a time."""

import os
from collections.abc import Iterable, Mapping
from contextlib import AbstractContextManager, nullcontext

from pytest_shipmanifest.errors import Unreadable
from pytest_shipmanifest.readers import files, lock
from pytest_shipmanifest.reference import guards, store, withdrawal
from pytest_shipmanifest.reference import manifest as manifests
from pytest_shipmanifest.reference.contract import (
    BACKLOG_INDEX,
    MANIFEST_SUFFIX,
    STATE_FOLDER,
    TASKS_FOLDER,
)
from pytest_shipmanifest.reference.manifest import Manifest, Step
from pytest_shipmanifest.reference.resume import Plan
from pytest_shipmanifest.reference.run import Run

# Git ignores this name, and nothing takes it for a run.
_LOCK_FILE = f"{STATE_FOLDER}/.lock{MANIFEST_SUFFIX}"


def locked(root: str) -> AbstractContextManager[None]:
    """Hold this from reading a manifest to writing it."""
    folder = f"{root}/{TASKS_FOLDER}"
    return (
        lock.exclusive(folder, f"{root}/{_LOCK_FILE}") if os.path.isdir(folder) else nullcontext()
    )


class GuardedRun(Run):
    after_record: Plan  # where the run stands; its `gate` is set only if that is unproven

    def __init__(self, root: str, task_id: str, task_file: str, workflow_doc: str) -> None:
        super().__init__(root, task_id, task_file, workflow_doc)
        self._digests: dict[str, str | Unreadable] = {}

    def finish(self) -> None:
        if self.task.status == "done":
            stored = self.existing()
            restored = withdrawal.undo(stored)
            is_back = restored != stored and self.plan(restored).action == "complete"
            guards.require_finished(restored if is_back else stored, self.workflow.shape)
        super().finish()

    def route_back(self, reason: str | None = None) -> Manifest:
        guards.require_rejectable(self.workflow.shape, self.task.status)
        guards.require_new_rejection(withdrawal.undo(self.existing()), self.task.status, reason)
        return super().route_back(reason)

    def plan(self, manifest: Manifest) -> Plan:
        return guards.guarded_plan(manifest, self.workflow.shape, self.task, super().plan)

    def _hash_all(self, paths: Iterable[str]) -> Mapping[str, str | Unreadable]:
        """A command plans more than once, and reads each artefact once."""
        self._digests |= super()._hash_all(set(paths) - self._digests.keys())
        return self._digests

    def _with_step(self, stored: Manifest, step: Step) -> Manifest:
        shape, index = self.workflow.shape, step["index"]
        if step["artefact_path"]:
            paths = (step["artefact_path"], self.task_file, BACKLOG_INDEX)
            guards.require_lasting(*(files.resolve(self.root, path) for path in paths))
        manifest = withdrawal.undo(stored)
        plan = self.plan(manifest)
        if plan.task_changed and self.task.matches(stored["task_sha256"]):
            # A resume has announced the restart, and the edit was kept.
            manifest = withdrawal.make_final(stored)
            plan = self.plan(manifest)
        earlier = manifests.resolved(stored).get(index)
        if not earlier or shape.gate_at(index) or step["verdict"] not in (None, earlier["verdict"]):
            # Redone work brings back none after it, whatever its bytes (R8). Nor does a new yes.
            manifest = manifests.pending_from(manifest, index)
        manifest = super()._with_step(manifest, step | {"task_status": self.task.status})
        store.encode(self.task_id, manifest)  # bad input is named before the state of the run
        guards.require_recordable(self.task_id, step, plan, shape, self.task)
        plan = self.plan(manifest)
        gate = shape.gate_at(plan.step or 0)
        approved = gate and self.task.status in gate.proven_by
        self.after_record = plan._replace(gate=None) if approved else plan
        return self._following(manifest, self.after_record)
