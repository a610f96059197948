"""One task's run: reads the repo, asks the pure decisions, and writes down what they say."""

import os
from datetime import UTC, datetime
from functools import cached_property, partial
from typing import Any

from pytest_shipmanifest.errors import Refused, Unreadable, unknown
from pytest_shipmanifest.readers import files
from pytest_shipmanifest.reference import manifest as manifests
from pytest_shipmanifest.reference import resume, scaffold, store, workflow
from pytest_shipmanifest.reference.contract import (
    IGNORE_FILE,
    MANIFEST_VERSION,
    STEP_STATUSES,
)
from pytest_shipmanifest.reference.manifest import Manifest
from pytest_shipmanifest.reference.resume import Plan, TaskFile
from pytest_shipmanifest.reference.shape import Shape


class Damaged(Refused):
    """A manifest that is there, and cannot be trusted (R2)."""

    def __init__(self, why: str, content: object = None) -> None:
        super().__init__(why)
        self.content: dict[str, Any] = content if isinstance(content, dict) else {}

    @property
    def foreign(self) -> bool:
        """Whether it belongs to another version of the contract, and so is not ours to move."""
        return bool(self.content.get("manifest_version", MANIFEST_VERSION) != MANIFEST_VERSION)

    @property
    def count(self) -> int:
        count = self.content.get("routed_back_count")
        return count if type(count) is int and count > 0 else 0


def load(root: str, task_id: str) -> Manifest | None:
    """A task's manifest, if it has one. Raises `Damaged`, or `Refused` if it cannot be read."""
    path = store.manifest_path(task_id)
    try:
        content: Manifest = store.read(os.path.join(root, path))
    except files.Missing:
        return None
    except store.Unparsable as error:
        raise Damaged(error.at(path)) from None
    except Unreadable as error:
        raise Refused(error.at(path)) from None
    if faults := manifests.validate(content) or manifests.contradictions(content, task_id):
        raise Damaged(f"{path}: {faults[0]}", content)
    return content


def load_workflow(root: str, path: str) -> workflow.Workflow:
    """A workflow that has a version and a sound chain. Raises `Refused`."""
    try:
        found = workflow.parse(files.read_text(os.path.join(root, path)))
        _ = found.shape
    except files.Missing as error:
        raise Refused(f"{error.at(path)}; run `shipmanifest install`") from None
    except Unreadable as error:
        raise Refused(error.at(path)) from None
    if found.version is None:
        raise Refused(f"{path}: its frontmatter has no workflow_version")
    return found


class Run:
    """Paths are relative to `root`. Every method raises `Refused` rather than lose anything."""

    def __init__(self, root: str, task_id: str, task_file: str, workflow_doc: str) -> None:
        self.root = root
        self.task_id = task_id
        self.task_file = task_file
        self.workflow_doc = workflow_doc

    @cached_property
    def workflow(self) -> workflow.Workflow:
        return load_workflow(self.root, self.workflow_doc)

    @cached_property
    def task(self) -> TaskFile:
        try:
            return TaskFile.of(files.read_bytes(os.path.join(self.root, self.task_file)))
        except Unreadable as error:
            raise Refused(error.at(self.task_file)) from None

    def start(self) -> None:
        if os.path.lexists(os.path.join(self.root, store.manifest_path(self.task_id))):
            raise Refused(f"{self.task_id} already has a run; resume it")
        self._save(self._new())

    def resume(self, *, dry_run: bool = False, afresh: bool = False) -> Plan:
        """Plan the run, starting it if need be. `afresh` redoes it under today's workflow."""
        manifest = damage = None
        try:
            manifest = load(self.root, self.task_id)
        except Damaged as found:
            if found.foreign and not afresh:
                return resume.needs_human(self.task_id, str(found))
            damage = found
        try:
            current = self.workflow
        except Refused as error:
            if manifest or damage:
                return resume.needs_human(self.task_id, f"no version to compare with: {error}")
            return resume.from_the_top(self.task_id, f"no manifest, and {error}", Shape())
        if manifest is None:
            return self._begin(damage, dry_run)
        task = self.task
        kept = manifest
        if afresh:
            pins = {"workflow_version": current.version, "task_sha256": task.sha256}
            kept = manifests.restarted(manifest, **pins)
        plan = resume.plan(kept, current, task, partial(store.hash_all, self.root))
        if plan.action == "needs_human" or dry_run:
            return plan
        if plan.invalid_from:
            kept = manifests.pending_from(kept, plan.invalid_from)
        pin = task.sha256 if plan.task_changed else kept["task_sha256"]
        kept = manifests.at_step(
            kept | {"task_sha256": pin}, plan.step or current.shape.last, plan.gate, _now()
        )
        if kept != manifest or manifest.get("task_file", self.task_file) != self.task_file:
            self._save(kept)
        else:
            self._ensure_ignored()
        return plan

    def record(
        self,
        index: int,
        status: str,
        *,
        skill: str | None = None,
        artefact_path: str | None = None,
        verdict: str | None = None,
    ) -> Manifest:
        shape = self.workflow.shape
        if index not in shape.steps:
            raise Refused(f"there is no step {index}: steps are 1 to {shape.last}")
        if status not in STEP_STATUSES:
            raise Refused(unknown("step status", status, STEP_STATUSES))
        manifest = self._existing()
        if conflict := resume.version_conflict(manifest, self.workflow):
            raise Refused(f"{conflict}; `shipmanifest resume {self.task_id}` says what to do")
        step = {
            "index": index,
            "skill": skill or shape.skill(index),
            "status": status,
            "artefact_path": artefact_path,
            "artefact_sha256": None if artefact_path is None else self._hash(artefact_path),
            "verdict": verdict,
            "completed_at": None if status == "pending" else _now(),
        }
        return self._save(manifests.with_step(manifest, step, shape))

    def finish(self) -> None:
        status = self.task.status
        if status != "done":
            raise Refused(
                f"{self.task_file} has the status {status or 'none'}, not done: only a human's "
                "final acceptance ends a run"
            )
        try:
            load(self.root, self.task_id)
        except Damaged as damage:
            if damage.foreign:
                raise
        store.delete(self.root, self.task_id)

    def route_back(self) -> Manifest:
        return self._save(manifests.routed_back(self._existing()))

    def _begin(self, damage: Damaged | None, dry_run: bool) -> Plan:
        manifest = self._new() | {"routed_back_count": damage.count if damage else 0}
        why = f"the manifest cannot be trusted ({damage})" if damage else "no manifest"
        if not dry_run:
            if damage:
                why += f" and was set aside as {store.set_aside(self.root, self.task_id)}"
            self._save(manifest)
        return resume.from_the_top(self.task_id, why, self.workflow.shape)

    def _new(self) -> Manifest:
        version = str(self.workflow.version)
        return manifests.new(self.task_id, self.task_file, self.task.sha256, version, _now())

    def _existing(self) -> Manifest:
        try:
            manifest = load(self.root, self.task_id)
        except Damaged as damage:
            raise Refused(f"{damage}; run `shipmanifest resume {self.task_id}`") from None
        if manifest is None:
            raise Refused(f"{self.task_id} has no run; `shipmanifest resume` starts one")
        return manifest

    def _hash(self, path: str) -> str:
        if os.path.normpath(path) == os.path.normpath(store.manifest_path(self.task_id)):
            raise Refused("the manifest cannot be its own artefact")
        if os.path.normpath(path) == os.path.normpath(self.task_file):
            raise Refused("the task file cannot be an artefact: its status changes at every phase")
        digest = store.hash_all(self.root, [path])[path]
        if isinstance(digest, Unreadable):
            raise Refused(f"cannot record the artefact {digest.at(path)}")
        return digest

    def _ensure_ignored(self) -> None:
        if not os.path.lexists(os.path.join(self.root, IGNORE_FILE)):
            scaffold.ignore_file(self.root)

    def _save(self, manifest: Manifest) -> Manifest:
        manifest = manifest | {"task_file": self.task_file, "updated_at": _now()}
        self._ensure_ignored()
        store.save(self.root, self.task_id, manifest)
        return manifest


def _now() -> str:
    return datetime.now(UTC).isoformat(timespec="seconds")
