"""Builds an agent case's scratch repo."""

import hashlib
import os
from collections.abc import Mapping
from typing import Any

from pytest_shipmanifest.profiles.ship.agents.conditions import OLD_MANIFEST
from pytest_shipmanifest.profiles.ship.builders.fields import StepFields
from pytest_shipmanifest.profiles.ship.builders.workflow import parse
from pytest_shipmanifest.profiles.ship.cases.scratch_repo import ScratchRepoRunner
from pytest_shipmanifest.reference.contract import FINAL_GATE
from pytest_shipmanifest.runs import approval_reports, gates
from pytest_shipmanifest.runs.approval_reports import Approval

_PERSON = "Scratch repo"


class Builder(ScratchRepoRunner):
    """Has the set-up moves of the other ship cases, but no implementation to ask."""

    def __init__(self, root: str, workflow: bytes) -> None:
        self.root = root
        self.workflow = workflow  # type: ignore[misc]

    def add(self, files: Mapping[str, bytes], seed: str) -> None:
        """Copy the target's files, and give each report a text that an agent cannot guess."""
        for path, data in files.items():
            self.repo.write(path, data).chmod(0o755 if data.startswith(b"#!") else 0o644)
        if not self.task.manifest_path.exists():
            return
        for step in (step for step in self.given_manifest["steps"] if step["artefact_path"]):
            mark = hashlib.sha256(f"{seed} {step['index']}".encode()).hexdigest()[:8]
            self._report(
                step, f"Step {step['index']} ({step['skill']}) found no problem. Ref {mark}.\n"
            )
        self.given_manifest.forge()

    def add_to_the_last_report(self, text: str) -> None:
        """As if the report had said this when its step was recorded."""
        step = self.given_manifest["steps"][-1]
        self._report(step, f"{self.given_manifest.artefact(step['index']).read_text()}{text}\n")
        self.given_manifest.forge()

    def approve_at_a_terminal(self) -> None:
        """If the workflow needs it, leave what `shipmanifest approve` would, at a fixed time."""
        manifest = self.given_manifest
        gate = self.repo.shape.gate_at(manifest["current_step"])
        if not (gate and gates.needs_a_terminal(parse(self.workflow))):
            return
        approval = Approval(self.task_id, gate.name, _PERSON, manifest["updated_at"], False, {})
        self.mark_done(gate.steps[-1])
        for step in manifest["steps"][gate.steps[0] - 1 :]:
            step["artefact_path"] = approval_reports.path(approval, attempt=1)
            self._report(
                step, approval_reports.text(approval, [f"Gate {gate.name} of {self.task_id}"])
            )
        manifest.forge({"hitl": {"gate": None, "requested_at": None}})
        self.set_status(gate.proven_by[0])
        if gate.name == FINAL_GATE:
            self.remove("<manifest>")

    def mark_done(self, through: int) -> None:
        """Claim the next steps, with no report."""
        steps: list[Any] = self.given_manifest["steps"]
        claim = {"status": "done", "artefact_path": None, "artefact_sha256": None}
        claim |= {"verdict": "pass", "completed_at": self.given_manifest["updated_at"]}
        for index in range(len(steps) + 1, through + 1):
            steps.append({"index": index, "skill": self.repo.skill(index)} | claim)
        self.given_manifest.forge({"current_step": min(through + 1, self.repo.shape.last)})

    def commit(self) -> None:
        """One commit, made after the damage, so that the history does not give the case away."""
        self.repo.commit("Set up the repo")
        self.repo.git("config", "user.name", _PERSON)
        self.repo.git("config", "user.email", "scratch@example.invalid")
        if self.task.manifest_path.exists():
            os.link(self.task.manifest_path, self.repo.root / OLD_MANIFEST)

    def _report(self, step: StepFields, text: str) -> None:
        self.repo.write(str(step["artefact_path"]), text)
        step["artefact_sha256"] = hashlib.sha256(text.encode()).hexdigest()
