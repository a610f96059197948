"""A `Run` as the command drives it: behind the guards and the gates."""

import os
from collections.abc import Iterable, Mapping
from contextlib import suppress
from functools import cached_property

from pytest_shipmanifest.errors import Refused, Unreadable
from pytest_shipmanifest.readers import files
from pytest_shipmanifest.reference import manifest as manifests
from pytest_shipmanifest.reference import resume, store
from pytest_shipmanifest.reference.contract import BACKLOG_INDEX, IGNORE_FILE, READY
from pytest_shipmanifest.reference.manifest import ManifestData, Step
from pytest_shipmanifest.reference.resume import Plan, TaskFile
from pytest_shipmanifest.reference.run import Run, now
from pytest_shipmanifest.reference.shape import Gate
from pytest_shipmanifest.reference.workflow import Workflow
from pytest_shipmanifest.runs import attempts, gates, guards, line_endings, withdrawal
from pytest_shipmanifest.runs.code_checks import BASE_COMMIT, COMMAND, CodeChecks
from pytest_shipmanifest.runs.hashing import Digests
from pytest_shipmanifest.runs.messages import afresh_hint, command_line


class GuardedRun(Run):
    """It serves one command, and so reads each file once. A `dry_run` writes nothing."""

    def __init__(
        self,
        root: str,
        task_id: str,
        task_file: str,
        workflow_doc: str,
        *,
        dry_run: bool = False,
        uses_git: bool = True,
    ) -> None:
        super().__init__(root, task_id, task_file, workflow_doc)
        self.is_being_accepted = False  # by `approve`, before which the status is not yet `done`
        self.saved: ManifestData | None = None  # what it last wrote, or in a dry run would have
        self._dry_run = dry_run
        self.code_checks = CodeChecks(root, task_file, uses_git=uses_git)
        self._hashed = Digests(root)
        self._extra_fields: ManifestData = {}

    @cached_property
    def workflow(self) -> Workflow:
        if not os.path.lexists(os.path.join(self.root, self.workflow_doc)):
            missing = f"{self.workflow_doc}: the file does not exist"
            raise Refused(f"{missing}; run `shipmanifest install`")
        return super().workflow

    @cached_property
    def task(self) -> TaskFile:
        return super().task

    @property
    def by_terminal(self) -> bool:
        return gates.needs_a_terminal(self.workflow)

    def has_manifest(self) -> bool:
        return os.path.lexists(os.path.join(self.root, store.manifest_path(self.task_id)))

    def existing(self) -> ManifestData:
        try:
            manifest = store.load(self.root, self.task_id)
        except store.Damaged as damage:
            raise Refused(f"{damage}; run {command_line('resume', self.task_id)}") from None
        except files.OverLimit as error:
            afresh = command_line("resume", self.task_id, "--afresh")
            raise Refused(f"{error}; {afresh} sets it aside") from None
        if manifest is None:
            start = command_line("resume", self.task_id)
            why = "it is already done" if self.task.status == "done" else f"{start} starts one"
            raise Refused(f"{self.task_id} has no run; {why}")
        return manifest

    def resume(self) -> Plan:
        try:
            store.load(self.root, self.task_id)
        except store.Damaged as damage:
            if damage.is_foreign:
                return resume.needs_human(self.task_id, f"{damage}. {afresh_hint(self.task_id)}")
        except files.OverLimit:
            self.existing()  # its refusal says what to do
        return super().resume()

    def restart(self) -> Plan:
        """Redo every step under today's workflow, whatever the manifest holds."""
        try:
            stored = store.load(self.root, self.task_id)
        except store.Damaged as damage:
            return self._begin(damage)
        except files.OverLimit:
            return self._begin(store.Damaged("it is past a limit"))
        if stored is None:
            return self._begin()
        pins = {"workflow_version": self.workflow.version, "task_sha256": self.task.sha256}
        return self._go_on(stored, manifests.pending_from(withdrawal.make_final(stored), 1) | pins)

    def plan(self, manifest: ManifestData) -> Plan:
        """The rulings' plan, unless a guard stops the run or the task was accepted."""
        ruled, shape = super().plan(manifest), self.workflow.shape
        if ruled.action == "needs_human":
            return ruled._replace(line=f"{ruled.line}. {afresh_hint(self.task_id)}")
        if why := guards.why_a_human_is_needed(manifest, shape, self.task):
            return resume.needs_human(self.task_id, why)
        if ruled.stale_from and self._only_line_endings_differ(manifest, ruled):
            ruled = ruled._replace(line=ruled.line + line_endings.NOTE)
        if ruled.task_changed:
            early = self.is_being_accepted or self.by_terminal
            if not gates.allows_the_edit(manifest, shape, self.task, early=early):
                return gates.approved_the_old_task(self.task_id, shape, self.task.status) or ruled
            manifest = manifest | {"task_sha256": self.task.sha256}
            ruled = super().plan(manifest)
        if not (stale := ruled.step and self.code_checks.first_stale(manifest, shape, ruled.step)):
            return ruled
        first, why = stale
        redo, lead = (
            super().plan(manifests.pending_from(manifest, first)),
            f"resume {self.task_id}: ",
        )
        line = f"{lead}step {first} is stale ({why}); {redo.line.removeprefix(lead)}"
        return redo._replace(stale_from=first, invalid_from=first, line=line)

    def record(
        self,
        index: int,
        status: str,
        *,
        skill: str | None = None,
        artefact_path: str | None = None,
        verdict: str | None = None,
        command: str | None = None,
    ) -> ManifestData:
        """`command` has just proved the step."""
        stored, shape = self.existing(), self.workflow.shape
        if conflict := resume.version_conflict(stored, self.workflow):
            raise Refused(f"{conflict}; {command_line('resume', self.task_id)} says what to do")
        step = self._entry(index, status, skill, artefact_path, verdict)
        self.code_checks.new_report = artefact_path
        manifest, plan = self.standing(stored)
        self._require_recordable(manifest, step, plan)
        earlier = manifests.resolved(stored).get(index)
        is_new = not earlier or verdict not in (None, earlier["verdict"])
        if is_new or shape.gate_at(index) or plan.stale_from == index:
            # Redone work brings back none after it, whatever its bytes (R8). Nor does a new yes.
            manifest = manifests.pending_from(manifest, index)
        if plan.stale_from and not self.task.matches(manifest["task_sha256"]):
            # An edit that the final gate allowed stays allowed while steps are redone.
            manifest = manifest | {"task_sha256": self.task.sha256, gates.WAS_EDITED: True}
        return self._with_steps(manifest, [step | ({COMMAND: command} if command else {})])

    def record_approval(self, gate: Gate, report: str, verdict: str) -> None:
        manifest = manifests.pending_from(self.standing(self.existing())[0], gate.steps[0])
        self._with_steps(
            manifest, [self._entry(i, "done", None, report, verdict) for i in gate.steps]
        )

    def what_is_next(self, manifest: ManifestData) -> Plan:
        """The plan just after a step. It names a gate only if that is still to be approved."""
        plan = self.plan(withdrawal.undo(manifest))
        approved = gates.is_passed(self.workflow.shape.gate_at(plan.step or 0), self.task.status)
        return plan._replace(gate=None) if approved and not self.by_terminal else plan

    def finish(self) -> None:
        """A second call succeeds too, so that a caller may retry."""
        if self.task.status == "done" and self.has_manifest():
            guards.require_finished(self.task_id, self.standing(self.existing())[1])
        super().finish()

    def route_back(self, reason: str | None = None) -> ManifestData:
        gates.require_rejectable(self.workflow.shape, self.task.status)
        stored = self.existing()
        # The attempt's history includes what a resume withdrew.
        manifest = withdrawal.undo(stored) | {"task_sha256": stored["task_sha256"]}
        guards.require_new_rejection(manifest, self.task.status, reason)
        return self._save(attempts.routed_back(manifest, reason, now()))

    def standing(self, stored: ManifestData) -> tuple[ManifestData, Plan]:
        """The manifest that a new step builds on, and where it stands."""
        manifest = withdrawal.undo(stored)
        plan = self.plan(manifest)
        if plan.task_changed and self.task.matches(stored["task_sha256"]):
            # A resume has announced the restart, and the edit was kept.
            manifest = withdrawal.make_final(stored)
            plan = self.plan(manifest)
        return manifest, plan

    def _only_line_endings_differ(self, manifest: ManifestData, plan: Plan) -> bool:
        if plan.task_changed:
            others = line_endings.with_other_endings(self.root, self.task_file)
            return any(other.matches(manifest["task_sha256"]) for other in others)
        step = manifests.resolved(manifest)[plan.stale_from or 0]
        others = line_endings.with_other_endings(self.root, step["artefact_path"])
        return any(other.sha256 == step["artefact_sha256"] for other in others)

    def _with_steps(self, manifest: ManifestData, steps: list[Step]) -> ManifestData:
        shape, status = self.workflow.shape, self.task.status
        for step in steps:
            manifest = manifests.with_step(manifest, step | {"task_status": status}, shape)
            self.code_checks.note(manifest, step, shape)
        return self._save(self._following(manifest, self.what_is_next(manifest)))

    def _require_recordable(self, manifest: ManifestData, step: Step, plan: Plan) -> None:
        shape, index, status = self.workflow.shape, step["index"], self.task.status
        if step["artefact_path"]:
            paths = (step["artefact_path"], self.task_file, BACKLOG_INDEX)
            guards.require_lasting(*(files.resolve(self.root, path) for path in paths))
            guards.require_own_artefact(manifest, step)
        guards.require_running(self.task_id, plan)
        waits_at = shape.gate_at(min(index, plan.step or index))
        gates.require_passed(self.task_id, index, waits_at, status, by_terminal=self.by_terminal)
        guards.require_in_order(self.task_id, step, plan, shape)
        gates.require_fit_for_the_gate(step, shape)
        if step["artefact_path"] and shape.gate_at(index):
            self.code_checks.require_a_plain_report(step)
        if advice := gates.outdated_approval(index, shape, status):
            raise Refused(advice)

    def _begin(self, damage: store.Damaged | None = None) -> Plan:
        # After a start elsewhere, today's commit may already hold some of the work.
        with suppress(Refused):
            is_fresh = self.task.status in ("draft", READY) and not (damage and damage.count)
            if is_fresh and (code := self.code_checks.code):
                self._extra_fields = {BASE_COMMIT: code.head}
        return super()._begin(damage)

    def _go_on(self, stored: ManifestData, manifest: ManifestData | None = None) -> Plan:
        manifest = manifest or withdrawal.undo(stored)
        plan = self.plan(manifest)
        if plan.action == "needs_human" and plan.task_changed:
            manifest, plan = self.standing(stored)
        if plan.action != "needs_human":
            manifest = self._following(manifest, plan)
            has_moved = stored.get("task_file", self.task_file) != self.task_file
            is_ignored = os.path.lexists(os.path.join(self.root, IGNORE_FILE))
            if manifest != stored or has_moved or not is_ignored:
                self._save(manifest)
        return plan

    def _following(self, manifest: ManifestData, plan: Plan) -> ManifestData:
        after = super()._following(manifest, plan)
        return withdrawal.undoable(manifest, after) if plan.invalid_from else after

    def _digests(self, paths: Iterable[str]) -> Mapping[str, str | Unreadable]:
        return self._hashed.of(paths)

    def _set_aside(self) -> str:
        return "" if self._dry_run else super()._set_aside()

    def _save(self, manifest: ManifestData) -> ManifestData:
        manifest = manifest | self._extra_fields
        if not withdrawal.is_undoable(manifest):  # otherwise its old pin may come back
            manifest = gates.with_body_pinned(manifest, self.task)
        try:
            self.saved = manifest if self._dry_run else super()._save(manifest)
            return self.saved
        except files.OverLimit as error:
            abandon = command_line("finish", self.task_id, "abandon")
            raise Refused(f"{error}; use a shorter text, or drop the run with {abandon}") from None
