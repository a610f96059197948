"""One task's run: reads the repo, asks the pure decisions, and writes down what they say."""

import os
from collections.abc import Iterable, Mapping
from datetime import UTC, datetime
from functools import cached_property

from pytest_shipmanifest.errors import Refused, Unreadable, unknown
from pytest_shipmanifest.readers import files
from pytest_shipmanifest.reference import manifest as manifests
from pytest_shipmanifest.reference import resume, scaffold, store, withdrawal, workflow
from pytest_shipmanifest.reference.contract import (
    IGNORE_FILE,
    STEP_STATUSES,
    command_line,
)
from pytest_shipmanifest.reference.loading import Damaged, Oversized, load
from pytest_shipmanifest.reference.manifest import Manifest, Step
from pytest_shipmanifest.reference.resume import Plan, TaskFile
from pytest_shipmanifest.reference.shape import Shape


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

    def has_manifest(self) -> bool:
        return os.path.lexists(os.path.join(self.root, store.manifest_path(self.task_id)))

    def existing(self) -> Manifest:
        try:
            manifest = load(self.root, self.task_id)
        except Damaged as damage:
            raise Refused(f"{damage}; run {command_line('resume', self.task_id)}") from None
        if manifest is None:
            start = command_line("resume", self.task_id)
            why = "it is already done" if self.task.status == "done" else f"{start} starts one"
            raise Refused(f"{self.task_id} has no run; {why}")
        return manifest

    def start(self) -> None:
        if self.has_manifest():
            raise Refused(f"{self.task_id} already has a run; resume it")
        self._save(self._new())

    def resume(self, *, dry_run: bool = False, afresh: bool = False) -> Plan:
        """Plan the run, starting it if need be. `afresh` redoes it under today's workflow."""
        stored = damage = None
        try:
            stored = load(self.root, self.task_id)
        except Oversized:
            if not afresh:
                raise
            damage = Damaged("it is past a limit")
        except Damaged as found:
            if found.foreign and not afresh:
                return resume.must_start_afresh(self.task_id, str(found))
            damage = found
        try:
            version = self.workflow.version
        except Refused as error:
            if stored or damage:
                return resume.needs_human(self.task_id, f"no version to compare with: {error}")
            return resume.from_the_top(self.task_id, f"no manifest, and {error}", Shape())
        if stored is None:
            return self._begin(damage, dry_run)
        manifest = withdrawal.undo(stored)
        if afresh:
            pins = {"workflow_version": version, "task_sha256": self.task.sha256}
            manifest = manifests.restarted(manifest, **pins)
        plan = self.plan(manifest)
        if plan.action == "needs_human" or dry_run:
            return plan
        manifest = self._following(manifest, plan)
        if manifest != stored or stored.get("task_file", self.task_file) != self.task_file:
            self._save(manifest)
        else:
            self._ensure_ignored()
        return plan

    def plan(self, manifest: Manifest) -> Plan:
        return resume.plan(manifest, self.workflow, self.task, self._hash_all)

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
        manifest = self.existing()
        if conflict := resume.version_conflict(manifest, self.workflow):
            raise Refused(f"{conflict}; {command_line('resume', self.task_id)} says what to do")
        step = {
            "index": index,
            "skill": skill or shape.skill(index),
            "status": status,
            "artefact_path": artefact_path,
            "artefact_sha256": None if artefact_path is None else self._hash(artefact_path),
            "verdict": verdict,
            "completed_at": None if status == "pending" else _now(),
        }
        return self._save(self._with_step(manifest, step))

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

    def route_back(self, reason: str | None = None) -> Manifest:
        stored = self.existing()
        # The attempt's history includes what a resume withdrew.
        manifest = withdrawal.undo(stored) | {"task_sha256": stored["task_sha256"]}
        return self._save(manifests.routed_back(manifest, reason, _now()))

    def _with_step(self, stored: Manifest, step: Step) -> Manifest:
        return manifests.with_step(withdrawal.make_final(stored), step, self.workflow.shape)

    def _following(self, manifest: Manifest, plan: Plan) -> Manifest:
        """The manifest, with what the plan found written down."""
        if plan.invalid_from:
            pin = self.task.sha256 if plan.task_changed else manifest["task_sha256"]
            manifest = withdrawal.withdraw(manifest, plan.invalid_from, pin)
        return manifests.at_step(manifest, plan.step or self.workflow.shape.last, plan.gate, _now())

    def _hash_all(self, paths: Iterable[str]) -> Mapping[str, str | Unreadable]:
        return store.hash_all(self.root, paths)

    def _begin(self, damage: Damaged | None, dry_run: bool) -> Plan:
        count = damage.count if damage else 0
        manifest = self._new() | {"routed_back_count": count}
        why = f"the manifest cannot be trusted ({damage})" if damage else "no manifest"
        if not dry_run:
            if damage:
                why += f" and was set aside as {store.set_aside(self.root, self.task_id)}"
            self._save(manifest)
        return resume.from_the_top(self.task_id, why, self.workflow.shape, count)

    def _new(self) -> Manifest:
        version = str(self.workflow.version)
        return manifests.new(self.task_id, self.task_file, self.task.sha256, version, _now())

    def _hash(self, path: str) -> str:
        if os.path.normpath(path) == os.path.normpath(store.manifest_path(self.task_id)):
            raise Refused("the manifest cannot be its own artefact")
        if os.path.normpath(path) == os.path.normpath(self.task_file):
            raise Refused("the task file cannot be an artefact: its status changes at every phase")
        digest = self._hash_all([path])[path]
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
