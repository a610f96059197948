"""Manifests whose digests are true, and manifests that are wrong on purpose."""

import hashlib
import json
import os
from collections.abc import Iterable, Mapping
from itertools import count
from math import ceil
from pathlib import Path
from typing import TYPE_CHECKING, Any, Literal, Self, Unpack, overload

from pytest_shipmanifest.errors import unknown
from pytest_shipmanifest.profiles import dotted
from pytest_shipmanifest.profiles.arguments import require_choice, require_file_name, require_number
from pytest_shipmanifest.profiles.ship.builders.fields import (
    GateName,
    HitlFields,
    ManifestFields,
    StepFields,
)
from pytest_shipmanifest.profiles.ship.builders.repo import FakeRepo, FakeTask
from pytest_shipmanifest.reference import manifest as manifests
from pytest_shipmanifest.reference import store
from pytest_shipmanifest.reference.contract import STATE_FOLDER
from pytest_shipmanifest.reference.shape import Gate, Shape

DEFAULT_TASK = "TASK-DEMO-001"
MOMENT = "2026-03-01T09:30:00+00:00"

_ABSENT: Any = object()
_TextField = Literal[
    "manifest_version", "task_id", "task_file", "task_sha256", "workflow_version", "started_at",
    "updated_at",
]  # fmt: skip


class Manifest(dict[str, Any]):
    """A manifest as it was written. `reload()` brings it up to date with the file."""

    task: FakeTask

    if TYPE_CHECKING:

        @overload
        def __getitem__(self, key: Literal["current_step", "routed_back_count"], /) -> int: ...
        @overload
        def __getitem__(self, key: Literal["steps"], /) -> list[StepFields]: ...
        @overload
        def __getitem__(self, key: Literal["hitl"], /) -> HitlFields: ...
        @overload
        def __getitem__(self, key: _TextField, /) -> str: ...
        @overload
        def __getitem__(self, key: str, /) -> Any: ...
        def __getitem__(self, key: str, /) -> Any: ...

    def reload(self) -> Self:
        """Read the file again, as after an implementation has written it. Returns this manifest."""
        fields = json.loads(self.path.read_bytes())
        self.clear()
        self.update(fields)
        return self

    @property
    def path(self) -> Path:
        """The manifest's file."""
        return self.task.manifest_path

    def step(self, index: int) -> StepFields:
        """A step's entry."""
        entries = {step["index"]: step for step in self["steps"]}
        if index not in entries:
            raise ValueError(f"index {index!r} is none of the recorded steps, {sorted(entries)}")
        return entries[index]

    def artefact(self, index: int) -> Path:
        """The file that a step recorded."""
        path = self.step(index)["artefact_path"]
        if path is None:
            raise ValueError(f"index {index} is a step that has no artefact")
        return self.task.repo.root / path

    def forge(self, changes: Mapping[str, object] = {}, *, drop: Iterable[str] = ()) -> None:
        """Edit the manifest as a hand would, valid or not, and write it.

        Fields are named by dotted paths, in which a list's items count from 0: `steps.4.status`.
        """
        dotted.edit(self, changes, drop)
        self.task.repo._write(store.manifest_path(self.task.id), json.dumps(self))


class ManifestFactory:
    """Writes runs into a `FakeRepo`. Unless told not to, it adds the extra field `task_file`."""

    def __init__(self, repo: FakeRepo, *, task_file: bool = True) -> None:
        self.repo = repo
        self._with_task_file = task_file

    def __call__(
        self,
        done_through: int | None = None,
        *,
        task_id: str | None = None,
        parked_at: GateName | int | None = None,
        failed_at: int | None = None,
        skipped: Iterable[int] = (),
        routed_back: int = 0,
        status: str | None = None,
        artefacts: Mapping[int, str | None] = {},
        overwrite: bool = False,
        **fields: Unpack[ManifestFields],
    ) -> Manifest:
        """Write a task, an artefact for each done step and a valid manifest.

        `parked_at` is a gate's name or step; the run stops there, having asked. `failed_at`
        fails a step. Either implies `done_through`. `status` is the task's, and defaults to the
        one that the workflow gives it by then. `artefacts` names a step's file, or gives it none.
        Any other keyword replaces that field of the manifest.

        With no `task_id`, each call takes the next of TASK-DEMO-001, TASK-DEMO-002 and so on. A
        manifest that is already there is replaced only with `overwrite`.
        """
        workflow = self.repo._workflow()
        shape = workflow.shape
        skipped = _steps("skipped", skipped, shape)
        _require_artefact_paths(artefacts, shape)
        require_number("routed_back", routed_back, 0)
        done_through, gate = _progress(done_through, parked_at, failed_at, shape)
        statuses = dict.fromkeys(range(1, done_through + 1), "done")
        statuses |= dict.fromkeys(skipped, "skipped-conditional")
        if failed_at:
            statuses[failed_at] = "failed"
        unresolved = (i for i in shape.steps if statuses.get(i, "failed") == "failed")
        current = next(unresolved, shape.last + 1)
        status = status or status_after(current - 1, shape)

        if task_id is None:
            task_id = DEFAULT_TASK if overwrite else self._unused_id()
        require_file_name("task_id", task_id)
        if not overwrite and self._has_manifest(task_id):
            choices = "name another task_id, or pass overwrite=True"
            raise ValueError(f"task_id {task_id!r} already has a manifest; {choices}")
        if not self.repo.has_task(task_id):
            self.repo.add_task(task_id, status=status)
        else:
            self.repo.set_status(task_id, status)
        task = self.repo.task(task_id)
        digest = hashlib.sha256(self.repo._read(task.file)).hexdigest()
        version = str(workflow.version)
        manifest = Manifest(manifests.new(task.id, task.file, digest, version, MOMENT))
        manifest.task = task
        if not self._with_task_file:
            del manifest["task_file"]
        if strays := fields.keys() - manifest.keys():
            raise ValueError(unknown("argument", min(strays), [*manifest, *_ARGUMENTS]))
        manifest |= {"current_step": min(current, shape.last), "routed_back_count": routed_back}
        manifest["steps"] = [
            self._entry(task, index, shape.skill(index), statuses[index], artefacts)
            for index in sorted(statuses)
        ]
        if gate:
            manifest["hitl"] = {"gate": gate.name, "requested_at": MOMENT}
        manifest |= fields
        if fields and (faults := manifests.validate(manifest)):
            raise ValueError(f"{faults[0]}; `invalid` makes a manifest that is wrong on purpose")
        manifest.forge()
        return manifest

    def invalid(self, field: str, value: object = _ABSENT, **arguments: Any) -> Manifest:
        """Write a manifest whose `field`, a dotted path, holds `value` or else is missing.

        The other arguments are the factory's. Raises `ValueError` if the result is valid.
        """
        if arguments.keys() <= {"overwrite"}:
            arguments["done_through"] = min(10, self.repo.shape.last)
        manifest = self(**arguments)
        if value is _ABSENT:
            manifest.forge(drop=[field])
        else:
            manifest.forge({field: value})
        if not manifests.validate(manifest):
            raise ValueError(f"field {field!r}: the manifest is still valid after that change")
        return manifest

    def _unused_id(self) -> str:
        """Reuses a task that the test added itself only if it has the default id."""
        if not self._has_manifest(DEFAULT_TASK):
            return DEFAULT_TASK
        others = (f"TASK-DEMO-{number:03}" for number in count(2))
        return next(each for each in others if not self.repo.has_task(each))

    def _has_manifest(self, task_id: str) -> bool:
        return os.path.lexists(f"{self.repo.root}/{store.manifest_path(task_id)}")

    def _entry(
        self, task: FakeTask, index: int, skill: str, status: str, named: Mapping[int, str | None]
    ) -> dict[str, Any]:
        path = named.get(index, artefact_path(task.id, index) if status == "done" else None)
        content = f"# {skill}\n\nStep {index} of {task.id}.\n".encode()
        if path and index in named:
            file = self.repo.path(path)
            content = (file if file.exists() else self.repo.write(path, content)).read_bytes()
        elif path:
            self.repo._write(path, content)
        return {
            "index": index,
            "skill": skill,
            "status": status,
            "artefact_path": path,
            "artefact_sha256": path and hashlib.sha256(content).hexdigest(),
            "verdict": {"done": "pass", "failed": "fail"}.get(status),
            "completed_at": MOMENT,
        }


_ARGUMENTS = ("done_through", *(ManifestFactory.__call__.__kwdefaults__ or ()))


def artefact_path(task_id: str, index: int) -> str:
    return f"{STATE_FOLDER}/{task_id}.step-{index:02}.md"


def status_after(step: int, shape: Shape) -> str:
    """The status that a task has once this step is resolved. Step 0 is before the first."""
    *reviews, final = (gate.steps for gate in shape.gates)
    if step >= final[0]:
        return "done"
    if not reviews:
        return "testing" if step == final[0] - 1 else "implementing"
    work = reviews[0][0] - 1
    phases = {
        "testing": reviews[0][-1] + 1,
        "ready_to_test": reviews[0][0],
        # The same shares of the work before the review as in the default chain.
        "reviewing": ceil(work * 15 / 18),
        "ready_to_review": ceil(work * 13 / 18),
    }
    return next((status for status, first in phases.items() if step >= first), "implementing")


def _steps(name: str, steps: Iterable[int], shape: Shape) -> list[int]:
    if not isinstance(steps, Iterable):
        raise ValueError(f"{name} must hold step numbers, as in [3, 4], not {steps!r}")
    listed = list(steps)
    for step in listed:
        require_number(f"each step in {name}", step, 1, shape.last)
    return listed


def _require_artefact_paths(artefacts: object, shape: Shape) -> None:
    if not isinstance(artefacts, Mapping):
        raise ValueError(f"artefacts must map steps to paths, not {artefacts!r}")
    _steps("artefacts", artefacts, shape)
    for path in artefacts.values():
        if path is not None and (not isinstance(path, str) or os.path.isabs(path)):
            raise ValueError(f"artefacts takes paths as text, from the repo's root, not {path!r}")


def _progress(
    done_through: int | None, parked_at: str | int | None, failed_at: int | None, shape: Shape
) -> tuple[int, Gate | None]:
    """How many steps are done, and the gate at which the run waits."""
    gate_step = None
    if failed_at is not None:
        require_number("failed_at", failed_at, 1, shape.last)
    if parked_at is not None:
        places: dict[str | int, int] = {gate.name: gate.steps[0] for gate in shape.gates}
        places |= {step: step for gate in shape.gates for step in gate.steps}
        require_choice("parked_at", parked_at, places)
        gate_step = places[parked_at]
        if done_through not in (None, gate_step - 1) or failed_at:
            raise ValueError("parked_at says where the run stops; drop done_through and failed_at")
    if done_through is None:
        done_through = (gate_step or failed_at or 1) - 1
    require_number("done_through", done_through, 0, shape.last)
    return done_through, shape.gate_at(gate_step or 0)
