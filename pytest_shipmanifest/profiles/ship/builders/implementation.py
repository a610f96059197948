"""An implementation, with one typed method for each op."""

import os
from collections.abc import Mapping
from pathlib import Path
from typing import TYPE_CHECKING, Any, Literal, NamedTuple

import pytest

from pytest_shipmanifest.errors import Refused, unknown
from pytest_shipmanifest.harness.crashes import Errored
from pytest_shipmanifest.profiles.protocol import PROTOCOL
from pytest_shipmanifest.profiles.ship.builders.factory import Manifest
from pytest_shipmanifest.profiles.ship.builders.fields import GateName, StepStatus
from pytest_shipmanifest.profiles.ship.builders.repo import FakeRepo, FakeTask
from pytest_shipmanifest.readers.files import StrPath
from pytest_shipmanifest.reference.queue import Pick

if TYPE_CHECKING:
    from pytest_shipmanifest.harness.in_process import InProcessSubject
    from pytest_shipmanifest.harness.subject import Subject


class Validation(NamedTuple):
    valid: bool
    errors: list[str]


class Resume(NamedTuple):
    action: Literal["run", "needs_human", "complete"]
    step: int | None
    stale_from: int | None
    gate: GateName | None
    line: str | None


class Implementation:
    """Wherever a method takes a task, a manifest from the factory will do.

    A refusal raises `Refused`, and a crash, a hang or nonsense raises `Crashed`. An op that the
    implementation does not offer, or leaves to its caller, skips the test.
    """

    def __init__(self, subject: "Subject | InProcessSubject") -> None:
        self._subject = subject
        self.name = subject.name
        self.ops = subject.ops

    def validate(self, manifest: object) -> Validation:
        """Whether it takes any JSON value for a valid manifest."""
        reply = self.ask("validate", manifest=manifest)
        return Validation(reply["valid"], reply.get("errors") or [])

    def save(self, task: FakeTask | Manifest, manifest: Mapping[str, Any]) -> None:
        """Have it write `manifest` as the task's."""
        fields = _task(task).request_fields
        self.ask("save", root=fields["root"], task_id=fields["task_id"], manifest=manifest)

    def start(self, task: FakeTask | Manifest) -> None:
        """Have it create the task's manifest."""
        self.ask("start", **_task(task).request_fields)

    def record(
        self,
        task: FakeTask | Manifest,
        index: int,
        status: StepStatus = "done",
        *,
        artefact: StrPath | None = None,
        verdict: str | None = None,
    ) -> None:
        """Have it record a step, under the skill that the workflow gives that step."""
        repo = _task(task).repo
        if artefact is not None and os.path.isabs(artefact):
            artefact = os.path.relpath(artefact, repo.root)
        path = None if artefact is None else Path(artefact).as_posix()
        step = {"index": index, "skill": repo.skill(index), "status": status}
        self.ask(
            "record", **_task(task).request_fields, **step, artefact_path=path, verdict=verdict
        )

    def resume(self, task: FakeTask | Manifest) -> Resume:
        """Where it goes on."""
        reply = self.ask("resume", **_task(task).request_fields)
        return Resume._make(map(reply.get, Resume._fields))

    def select(self, repo: FakeRepo) -> Pick:
        """The task that it picks."""
        reply = self.ask("select", root=_root(repo))
        return Pick(reply.get("task_id"), reply.get("line"))

    def finish(self, task: FakeTask | Manifest, outcome: Literal["done", "route_back"]) -> None:
        """Have it end the run, or route it back."""
        self.ask("finish", **_task(task).request_fields, outcome=outcome)

    def install(self, repo: FakeRepo) -> None:
        """Have it scaffold the ignore file."""
        self.ask("install", root=_root(repo))

    def ask(self, op: str, **request: object) -> dict[str, Any]:
        """Send any op, such as a sibling profile's, and return the reply."""
        __tracebackhide__ = True
        if op not in PROTOCOL.ops:
            raise ValueError(unknown("op", op, PROTOCOL.ops))
        for fault in PROTOCOL.faults(f"{op}.request", request):
            raise ValueError(str(fault))
        if op not in self.ops:
            pytest.skip(f"{self.name} does not offer `{op}`")
        reply = self._subject.ask(op, request)
        if reply.get("crashed") is not None:
            raise Errored(f"{reply['crashed']}\n{self._subject.take_stderr()}".strip())
        if reply.get("unsupported") is not None:
            pytest.skip(f"{self.name} leaves this to its caller: {reply['unsupported']}")
        if reply.get("refused") is not None:
            raise Refused(reply["refused"])
        return reply


def _task(task: FakeTask | Manifest) -> FakeTask:
    if not isinstance(task, FakeTask | Manifest):
        raise TypeError(f"task must come from add_task or manifest_factory, not {task!r}")
    return task.task if isinstance(task, Manifest) else task


def _root(repo: FakeRepo) -> str:
    if not isinstance(repo, FakeRepo):
        raise TypeError(f"repo must be the fake_repo, not {repo!r}")
    return str(repo.root)
