"""The moves of a ship case that ask the implementation, and judge what it does."""

import copy
import json
import os
import re
from collections.abc import Mapping, Sequence
from typing import Any, ClassVar, Literal

from pytest_shipmanifest.harness import expectation
from pytest_shipmanifest.harness.cases import Case
from pytest_shipmanifest.harness.expectation import Mismatch
from pytest_shipmanifest.harness.player import Responder
from pytest_shipmanifest.harness.protocol import Message, Protocol
from pytest_shipmanifest.harness.variables import DoesNotApply
from pytest_shipmanifest.profiles import dotted
from pytest_shipmanifest.profiles.ship.builders.factory import artefact_path
from pytest_shipmanifest.profiles.ship.builders.workflow import document_for, shape_of
from pytest_shipmanifest.profiles.ship.cases import atomicity, postconditions, validation
from pytest_shipmanifest.profiles.ship.cases.example import EXAMPLE
from pytest_shipmanifest.profiles.ship.cases.roles import require_fit, roles
from pytest_shipmanifest.profiles.ship.cases.scratch_repo import ScratchRepoRunner
from pytest_shipmanifest.profiles.ship.cases.snapshot import RepoSnapshot, require, valid_manifest
from pytest_shipmanifest.reference.shape import Shape

Writes = Literal["watched", "failing"]

_OWN_FILE: Any = object()
# The rulings that forbid trusting too much. Their titles do not fit a reply that is too cautious.
_AGAINST_TRUST = ("G1", "G2", "G3", "R2", "R8", "R9", "M5", "W2", "W3")
_SKILL = re.compile(r"<skill (\d+)>")


class ShipCaseRunner(ScratchRepoRunner):
    MOVES = ScratchRepoRunner.MOVES | {"manifest"}
    OPS = frozenset(
        ("validate", "save", "start", "record", "resume", "select", "finish", "install")
    )

    shape: ClassVar[Shape] = shape_of(ScratchRepoRunner.workflow)
    variables = roles(shape)

    _artefacts_written = 0

    @classmethod
    def for_shape(cls, shape: Shape) -> type["ShipCaseRunner"]:
        """The runner whose scratch repos have this shape."""
        if shape.chain is None or roles(shape) == cls.variables:
            return cls
        fields = {"shape": shape, "workflow": document_for(shape), "variables": roles(shape)}
        return type(cls.__name__, (cls,), fields)

    @classmethod
    def require_fit(cls, case: Case) -> None:
        super().require_fit(case)
        if cls.shape is not ShipCaseRunner.shape:  # the default holds every step that may be named
            require_fit(case, cls.shape)
            if not cls.ops_needed(case):
                raise DoesNotApply("a step to sweep")

    def manifest(self, has: Mapping[str, Any]) -> None:
        """Judge fields of the manifest on disk, named by dotted paths."""
        manifest = valid_manifest(self.task)
        for path, value in has.items():
            try:
                actual = dotted.get(manifest, path)
            except ValueError:
                raise Mismatch(f"{path} in the manifest", "no such field") from None
            require("in the manifest,", {path: actual}, {path: value})

    def validate(
        self,
        set: Mapping[str, Any] = {},
        drop: Sequence[str] | str = (),
        value: Any = EXAMPLE,
        expect: Any = None,
    ) -> None:
        manifest = json.loads(json.dumps(value))
        dotted.edit(manifest, copy.deepcopy(set), drop)
        self.judge(self.ask("validate", {"manifest": manifest}), expect)

    def save(
        self, set: Mapping[str, Any] = {}, leaves: Sequence[str] = (), writes: Writes | None = None
    ) -> None:
        manifest = copy.deepcopy(dict(self.given_manifest))
        dotted.edit(manifest, copy.deepcopy(set))
        request = {"root": self.root, "task_id": self.task_id, "manifest": manifest}
        self._op("save", request, None, leaves, writes)

    def start(self, leaves: Sequence[str] = (), writes: Writes | None = None) -> None:
        self._op("start", self.task.request_fields, None, leaves, writes)

    def record(
        self,
        index: int,
        status: Literal["pending", "done", "failed", "skipped-conditional"] = "done",
        artefact: str | None = _OWN_FILE,
        verdict: str | None = None,
        expect: Any = None,
        leaves: Sequence[str] = (),
        writes: Writes | None = None,
    ) -> None:
        """Unless `artefact` names a file or is null, a done step writes its own anew."""
        if artefact is _OWN_FILE:
            artefact = self._write_artefact(index) if status == "done" else None
        if artefact:
            artefact = self.artefacts[index] = self._path(artefact)
        request: Message = {"index": index, "skill": self.shape.skill(index), "status": status}
        request |= {"artefact_path": artefact, "verdict": verdict}
        self._op("record", self.task.request_fields | request, expect, leaves, writes)

    def resume(
        self, expect: Any = None, leaves: Sequence[str] = (), writes: Writes | None = None
    ) -> None:
        """An expectation that names a `step` means the action `run`."""
        options = expectation.alternatives(expect)
        runs = [{"action": "run"} | option if "step" in option else option for option in options]
        runs = [{name: self._with_skills(want) for name, want in run.items()} for run in runs]
        wanted = None if expect is None else runs
        self._op("resume", self.task.request_fields, wanted, leaves, writes)

    def select(self, expect: Any = None, leaves: Sequence[str] = ()) -> None:
        self._op("select", {"root": self.root}, expect, leaves, None)

    def finish(
        self,
        outcome: Literal["done", "route_back"],
        expect: Any = None,
        leaves: Sequence[str] = (),
        writes: Writes | None = None,
    ) -> None:
        self._op("finish", self.task.request_fields | {"outcome": outcome}, expect, leaves, writes)

    def install(self, leaves: Sequence[str] = ()) -> None:
        self._op("install", {"root": self.root}, None, leaves, None)

    def judge(self, reply: Message, expect: Any) -> None:
        try:
            super().judge(reply, expect)
        except Mismatch as mismatch:
            mismatch.cause = self._cause_if_too_cautious(reply, expectation.alternatives(expect))
            raise

    def _cause_if_too_cautious(self, reply: Message, options: list[Message]) -> str:
        """The cause to report if the reply errs on the safe side, or else an empty string."""
        step, asked = reply.get("step") or 0, [option.get("gate") for option in options]
        wanted = [option["step"] for option in options if "step" in option]
        steps = [n for each in wanted for n in self.shape.steps if expectation.meets(n, each)]
        if reply.get("gate") not in (None, *asked) and step <= max(steps, default=0):
            return "asks-too-often"
        is_careful = step < min(steps, default=0) or reply.get("refused") is not None
        return "is-too-careful" if is_careful and self.ruling in _AGAINST_TRUST else ""

    @classmethod
    def validate_case(cls, case: Case, protocol: Protocol) -> None:
        super().validate_case(case, protocol)
        validation.validate(case)

    @classmethod
    def stand_in(cls) -> Responder:
        from pytest_shipmanifest.profiles.ship.cases.stand_in import StandIn

        return StandIn()

    def _write_artefact(self, index: int) -> str:
        path = artefact_path(self.task_id, index)
        if os.path.isdir(f"{self.root}/{path}"):
            self.remove(path)
        self._artefacts_written += 1
        self.repo._write(path, f"Step {index}, take {self._artefacts_written}.\n")
        return path

    def _with_skills(self, want: Any) -> Any:
        """Cases write `<skill N>` for the skill of that step."""
        if not isinstance(want, str):
            return want
        return _SKILL.sub(lambda found: self.repo.skill(int(found[1])), want)

    def _op(
        self, op: str, request: Message, expect: Any, leaves: Sequence[str], writes: Writes | None
    ) -> None:
        task = self.task if self.repo.has_task(self.task_id) else None
        every_file = not postconditions.NEED_EVERY_FILE.isdisjoint(leaves)
        snapshot = RepoSnapshot(self.repo, task if leaves else None, request, every_file=every_file)
        if writes == "failing":
            reply = atomicity.fail_partway(self, self.task, op, request)
        elif writes:
            reply, self._temp_name = atomicity.watch(self, self.task, op, request)
            snapshot.temp_name = self._temp_name
        else:
            reply = self.ask(op, request)
        if writes != "failing" or expect is not None:  # a write that fails may well be refused
            self.judge(reply, expect)
        snapshot.was_refused = expect is not None and reply.get("refused") is not None
        for name in leaves:
            postconditions.judge(name, snapshot)
