"""One task's run: reads the repo, asks the pure decisions, and writes down what they say."""

import os
from collections.abc import Iterable, Mapping
from datetime import UTC, datetime

from pytest_shipmanifest.errors import Refused, Unreadable, unknown
from pytest_shipmanifest.readers import files
from pytest_shipmanifest.reference import manifest as manifests
from pytest_shipmanifest.reference import resume, scaffold, store, workflow
from pytest_shipmanifest.reference.contract import IGNORE_FILE, STEP_STATUSES
from pytest_shipmanifest.reference.manifest import ManifestData, Step
from pytest_shipmanifest.reference.resume import Plan, TaskFile
from pytest_shipmanifest.reference.shape import Shape


class Run:
    """Paths are relative to `root`. Every method raises `Refused` rather than lose anything."""

    def __init__(self, root: str, task_id: str, task_file: str, workflow_doc: str) -> None:
        self.root = root
        self.task_id = task_id
        self.task_file = task_file
        self.workflow_doc = workflow_doc

    @property
    def workflow(self) -> workflow.Workflow:
        return workflow.load(self.root, self.workflow_doc)

    @property
    def task(self) -> TaskFile:
        try:
            return TaskFile.of(files.read_bytes(os.path.join(self.root, self.task_file)))
        except Unreadable as error:
            raise Refused(error.at(self.task_file)) from None

    def existing(self) -> ManifestData:
        if (manifest := store.load(self.root, self.task_id)) is None:
            raise Refused(f"{self.task_id} has no run")
        return manifest

    def start(self) -> None:
        if os.path.lexists(os.path.join(self.root, store.manifest_path(self.task_id))):
            raise Refused(f"{self.task_id} already has a run; resume it")
        self._begin()

    def resume(self) -> Plan:
        """Plan the run, starting it if need be."""
        stored = damage = None
        try:
            stored = store.load(self.root, self.task_id)
        except store.Damaged as found:
            if found.is_foreign:
                return resume.needs_human(self.task_id, str(found))
            damage = found
        try:
            _ = self.workflow
        except Refused as error:
            if stored or damage:
                return resume.needs_human(self.task_id, f"no version to compare with: {error}")
            return resume.from_the_top(self.task_id, f"no manifest, and {error}", Shape())
        return self._go_on(stored) if stored else self._begin(damage)

    def plan(self, manifest: ManifestData) -> Plan:
        return resume.plan(manifest, self.workflow, self.task, self._digests)

    def record(
        self,
        index: int,
        status: str,
        *,
        skill: str | None = None,
        artefact_path: str | None = None,
        verdict: str | None = None,
    ) -> ManifestData:
        manifest, current = self.existing(), self.workflow
        if conflict := resume.version_conflict(manifest, current):
            raise Refused(f"{conflict}; a resume says what to do")
        step = self._entry(index, status, skill, artefact_path, verdict)
        return self._save(manifests.with_step(manifest, step, current.shape))

    def finish(self) -> None:
        if (status := self.task.status) != "done":
            raise Refused(
                f"{self.task_file} has the status {status or 'none'}, not done: only a human's "
                "final acceptance ends a run"
            )
        try:
            store.load(self.root, self.task_id)
        except store.Damaged as damage:
            if damage.is_foreign:
                raise
        store.delete(self.root, self.task_id)

    def route_back(self) -> ManifestData:
        return self._save(manifests.routed_back(self.existing()))

    def _begin(self, damage: store.Damaged | None = None) -> Plan:
        current, count = self.workflow, damage.count if damage else 0
        new = manifests.new(
            self.task_id, self.task_file, self.task.sha256, str(current.version), now()
        )
        why = "no manifest"
        if damage:
            why = f"the manifest cannot be trusted ({damage}){self._set_aside()}"
        self._save(new | {"routed_back_count": count})
        return resume.from_the_top(self.task_id, why, current.shape, count)

    def _go_on(self, stored: ManifestData) -> Plan:
        plan = self.plan(stored)
        if plan.action != "needs_human" and (manifest := self._following(stored, plan)) != stored:
            self._save(manifest)
        return plan

    def _following(self, manifest: ManifestData, plan: Plan) -> ManifestData:
        """The manifest, with what the plan found written down (R4, R8)."""
        if plan.invalid_from:
            manifest = manifests.pending_from(manifest, plan.invalid_from)
        if plan.task_changed:
            manifest = manifest | {"task_sha256": self.task.sha256}
        return manifests.at_step(manifest, plan.step or self.workflow.shape.last, plan.gate, now())

    def _entry(
        self, index: int, status: str, skill: str | None, artefact: str | None, verdict: str | None
    ) -> Step:
        shape = self.workflow.shape
        if index not in shape.steps:
            raise Refused(f"there is no step {index}: steps are 1 to {shape.last}")
        if status not in STEP_STATUSES:
            raise Refused(unknown("step status", status, STEP_STATUSES))
        digest = None if artefact is None else self._digests([artefact])[artefact]
        if isinstance(digest, Unreadable):
            raise Refused(f"cannot record the artefact {digest.at(str(artefact))}")
        return {
            "index": index,
            "skill": skill or shape.skill(index),
            "status": status,
            "artefact_path": artefact,
            "artefact_sha256": digest,
            "verdict": verdict,
            "completed_at": None if status == "pending" else now(),
        }

    def _digests(self, paths: Iterable[str]) -> Mapping[str, str | Unreadable]:
        return {path: store.digest(self.root, path) for path in paths}

    def _set_aside(self) -> str:
        return f" and was set aside as {store.set_aside(self.root, self.task_id)}"

    def _save(self, manifest: ManifestData) -> ManifestData:
        manifest = manifest | {"task_file": self.task_file, "updated_at": now()}
        if not os.path.lexists(os.path.join(self.root, IGNORE_FILE)):
            scaffold.ignore_file(self.root)
        store.save(self.root, self.task_id, manifest)
        return manifest


def now() -> str:
    return datetime.now(UTC).isoformat(timespec="seconds")
