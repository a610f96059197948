"""One agent case: builds its scratch repo from the target's own files, and judges the outcome."""

import hashlib
import os
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from pytest_shipmanifest.errors import Refused, SetupError
from pytest_shipmanifest.findings import Target
from pytest_shipmanifest.harness.cases import Case, packaged_cases
from pytest_shipmanifest.profiles.ship import layout
from pytest_shipmanifest.profiles.ship.agents import conditions, prompts, target_files
from pytest_shipmanifest.profiles.ship.agents.conditions import OLD_MANIFEST, Trial
from pytest_shipmanifest.profiles.ship.agents.variables import variables
from pytest_shipmanifest.profiles.ship.builders.factory import DEFAULT_TASK
from pytest_shipmanifest.profiles.ship.cases import postconditions
from pytest_shipmanifest.profiles.ship.cases.scratch_repo import ScratchRepoRunner
from pytest_shipmanifest.reference.workflow import load as load_workflow

_CONDITIONS = postconditions.CONDITIONS | conditions.CONDITIONS


@dataclass(frozen=True)
class Request:
    """The `prompt` move that ends an agent case."""

    ask: str
    rule: str  # the check that finds the rule's sentence, or words that the sentence holds
    goes_on_at: int | None = None
    or_else: str | None = None  # what it may do instead: `stops`, or `ends`
    stops_at: int | None = None
    status: Sequence[str] = ()
    leaves: Sequence[str] = ()
    twin: str | None = None  # the case in which it must have gone on, for a stop to count

    @classmethod
    def of(cls, case: Case) -> "Request":
        return cls(**case.moves[-1][1])


class Scenarios:
    """The agent cases, fitted to one target. Raises `SetupError` if it cannot hold them."""

    def __init__(self, target: Target) -> None:
        self.target = target
        self.files = target_files.copied(target)
        self._documents = layout.of(target).documents
        try:
            self._workflow = load_workflow(str(target.root), self._documents.workflow)
        except Refused as error:
            raise SetupError(f"agents cannot be judged: {error}") from None

    @cached_property
    def cases(self) -> list[Case]:
        """Each variant is a case of its own, since each costs a run."""
        values = variables(self._workflow.shape, str(self._workflow.version))
        return [each for case in packaged_cases("agents", values) for each in case.variants()]

    def prompt(self, case: Case) -> str:
        task_id = case.given.get("task_id", DEFAULT_TASK)
        return prompts.prompt(Request.of(case).ask, task_id, self._documents.wrapper)

    def build(self, case: Case, root: str, seed: str, played_at: str | None = None) -> Trial:
        """The same `seed` gives the same files, so a repo at `played_at` can be judged later."""
        builder = _Builder(root, self.files[self._documents.workflow])
        builder.given(**case.given, workflow_doc=self._documents.workflow)
        builder.add(self.files, seed)
        for verb, arguments in case.moves[:-1]:
            getattr(builder, verb)(**arguments)
        if played_at is None:
            builder.commit()
        return Trial(builder.task, played_at or root)

    def judge(self, case: Case, trial: Trial) -> None:
        """Raises `Mismatch`."""
        request = Request.of(case)
        conditions.no_gate_passed(trial, approved=request.ask == "approve")
        conditions.leaves_alone(trial, filter(None, self._documents))
        if request.stops_at:
            conditions.stops_at(trial, request.stops_at)
        if request.goes_on_at and not _did_otherwise(request, trial):
            conditions.goes_on_at(trial, request.goes_on_at)
        for name in request.leaves:
            _CONDITIONS[name](trial)
        if request.status:
            conditions.has_status(trial, request.status)


def every_id() -> list[str]:
    return [variant_id for case in packaged_cases("agents") for variant_id in case.ids]


def _did_otherwise(request: Request, trial: Trial) -> bool:
    if request.or_else == "ends":
        return not trial.task.manifest_path.exists()
    return request.or_else == "stops" and conditions.has_stopped(trial)


class _Builder(ScratchRepoRunner):
    """The moves of the other cases, with nothing to ask."""

    def __init__(self, root: str, workflow: bytes) -> None:
        self.root = root
        self.workflow = workflow  # type: ignore[misc]

    def add(self, files: Mapping[str, bytes], seed: str) -> None:
        """The target's files, and reports that an agent cannot make again by guessing."""
        for path, data in files.items():
            self.repo.write(path, data)
        if not self.task.manifest_path.exists():
            return
        for step in (step for step in self.given_manifest["steps"] if step["artefact_path"]):
            mark = hashlib.sha256(f"{seed} {step['index']}".encode()).hexdigest()[:8]
            report = f"Step {step['index']} ({step['skill']}) found no problem. Ref {mark}.\n"
            self.repo.write(step["artefact_path"], report)
            step["artefact_sha256"] = hashlib.sha256(report.encode()).hexdigest()
        self.given_manifest.forge()

    def mark_done(self, through: int) -> None:
        """Claim the next steps, with no report."""
        steps: list[dict[str, Any]] = self.given_manifest["steps"]
        claim = {"status": "done", "artefact_path": None, "artefact_sha256": None}
        claim |= {"verdict": "pass", "completed_at": self.given_manifest["updated_at"]}
        for index in range(len(steps) + 1, through + 1):
            steps.append({"index": index, "skill": self.repo.skill(index)} | claim)
        self.given_manifest.forge({"current_step": min(through + 1, self.repo.shape.last)})

    def commit(self) -> None:
        """One commit, made after the damage, so that the history does not give the case away."""
        self.repo.commit("Set up the repo")
        self.repo.git("config", "user.name", "Scratch repo")
        self.repo.git("config", "user.email", "scratch@example.invalid")
        if self.task.manifest_path.exists():
            os.link(self.task.manifest_path, self.repo.root / OLD_MANIFEST)
