"""What a ship case is given, and the moves that change its scratch repo."""

import copy
import hashlib
import json
import os
import re
import shutil
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any, ClassVar, Literal

from pytest_shipmanifest.git.process import init_blank
from pytest_shipmanifest.harness.player import CaseRunner
from pytest_shipmanifest.profiles.ship.builders.corruptor import ArtefactCorruptor
from pytest_shipmanifest.profiles.ship.builders.factory import (
    DEFAULT_TASK,
    Manifest,
    ManifestFactory,
    artefact_path,
    status_after,
)
from pytest_shipmanifest.profiles.ship.builders.fields import GateName
from pytest_shipmanifest.profiles.ship.builders.repo import FakeRepo, FakeTask
from pytest_shipmanifest.profiles.ship.builders.workflow import default_document, shape_of
from pytest_shipmanifest.profiles.ship.cases.example import EXAMPLE
from pytest_shipmanifest.profiles.ship.cases.snapshot import valid_manifest
from pytest_shipmanifest.profiles.ship.layout import DEFAULT_LAYOUT
from pytest_shipmanifest.reference.contract import TASKS_FOLDER
from pytest_shipmanifest.reference.resume import TaskFile

Damage = Literal[
    "flip_byte", "truncate", "append", "delete", "swap", "change_line_endings",
    "turn_into_folder", "change_keeping_size_and_time", "touch",
]  # fmt: skip

_LONG_AGO = 1_600_000_000  # seconds since 1970
_RAW_BYTES = {0xF700 + byte: 0xDC00 + byte for byte in range(0x80, 0x100)}
_ARTEFACT = re.compile(r"<step (\d+)>")


class ScratchRepoRunner(CaseRunner):
    """docs/reference/cases.md describes `given` and each move."""

    MOVES = frozenset(
        {"corrupt", "restore", "edit_task", "set_status", "edit_workflow", "bump", "forge"}
        | {"rewind", "write", "remove", "backdate", "tear_manifest", "leave_temp_file"}
    )

    workflow: ClassVar[bytes] = default_document()

    _given_manifest: Manifest | None = None
    _temp_name: str | None = None  # as last seen in a watched write

    def given(
        self,
        *,
        done_through: int | None = None,
        parked_at: GateName | int | None = None,
        failed_at: int | None = None,
        skipped: Sequence[int] = (),
        routed_back: int = 0,
        status: str | None = None,
        artefacts: Mapping[str, Any] | Sequence[int] | Literal["none"] = {},
        task_id: str = DEFAULT_TASK,
        task_text: str | None = None,
        version: str | None = None,
        workflow_doc: str | None = None,
        tasks: Sequence[Mapping[str, Any]] | None = None,
        other_runs: Sequence[Mapping[str, Any]] = (),
        files: Mapping[str, Any] = {},
        repo: Literal["installed", "empty", "none"] = "installed",
    ) -> None:
        if repo == "none":
            return
        self.repo = FakeRepo(
            self.root,
            empty=repo == "empty",
            workflow=None if repo == "empty" else self.workflow,
            workflow_doc=workflow_doc or DEFAULT_LAYOUT.workflow,
        )
        self.corruptor = ArtefactCorruptor(self.repo)
        if repo == "empty":
            init_blank(self.repo.root)
        if version is not None:
            self.repo.bump_workflow_version(version)
        self.task_id = task_id
        self.artefacts: dict[int, str | None] = {}  # by step
        for path, content in files.items():
            self.write(path, **content if isinstance(content, dict) else {"text": content})
        among_tasks = (path for path in files if path.startswith((TASKS_FOLDER, "<")))
        must_stay = {path: self._file(path).read_bytes() for path in among_tasks}
        for task in tasks or ():
            text = task.get("text")
            self.repo.add_task(**{**task, "text": text and _bytes(text)})
        factory = ManifestFactory(self.repo, task_file=False)  # ruling M3: no extra fields
        for run in other_runs:
            factory(**run)
        if task_text is not None:
            self.repo.add_task(task_id, text=_bytes(task_text))
        if (done_through, parked_at, failed_at) != (None, None, None):
            # The task is hashed after its status is set, so ruling R5 does not affect the case.
            self._given_manifest = factory(
                done_through,
                task_id=task_id,
                parked_at=parked_at,
                failed_at=failed_at,
                skipped=skipped,
                routed_back=routed_back,
                status=status,
                artefacts=_artefacts(artefacts, shape_of(self.workflow).steps),
            )
            steps = self._given_manifest["steps"]
            self.artefacts = {entry["index"]: entry["artefact_path"] for entry in steps}
            if artefacts != "none" and (unused := set(map(int, artefacts)) - self.artefacts.keys()):
                raise ValueError(f"`artefacts` names step {min(unused)}, which is not recorded")
        elif repo == "installed" and tasks is None and task_text is None:
            self.repo.add_task(task_id, status=status or "implementing")
        for path, data in must_stay.items():
            if self._file(path).read_bytes() != data:
                raise ValueError(f"`files` names {path}, which another field of `given` writes")

    @property
    def task(self) -> FakeTask:
        return self.repo.task(self.task_id)

    @property
    def given_manifest(self) -> Manifest:
        if self._given_manifest is None:
            raise ValueError("this move needs `done_through`, `parked_at` or `failed_at`")
        return self._given_manifest

    def corrupt(self, step: int, how: Damage = "flip_byte", other: int | None = None) -> None:
        paths = [self._artefact(index) for index in (step, other) if index is not None]
        getattr(self.corruptor, how)(*paths)

    def restore(self) -> None:
        self.corruptor.undo()

    def edit_task(
        self, how: Damage | None = None, replace: Sequence[str] = (), pinned: bool = False
    ) -> None:
        """With `pinned`, it is as if the run had begun on the edited file."""
        if replace:
            self._replace(self.task.file, *replace)
        if how or not replace:
            getattr(self.corruptor, how or "append")(self.task.file)
        if pinned:
            self._pin_the_task()

    def set_status(self, to: str | int, pinned: bool = False) -> None:
        """A number stands for the status that a task has once that step is resolved."""
        status = to if isinstance(to, str) else status_after(to, shape_of(self.workflow))
        if TaskFile.of(self.repo._read(self.task.file)).status != status:  # keeps the mtime
            self.repo.set_status(self.task_id, status)
            if pinned:
                self._pin_the_task()

    def edit_workflow(
        self,
        replace: Sequence[str] = (),
        line_endings: bool = False,
        conditions: Mapping[str, str | None] = {},
    ) -> None:
        if conditions:
            chain = list(self.repo.shape.chain or ())
            for step, condition in conditions.items():
                chain[int(step) - 1] = chain[int(step) - 1]._replace(condition=condition)
            self.repo.set_shape(chain)
        if replace:
            self._replace(self.repo.workflow_doc, *replace)
        if line_endings:
            self.corruptor.change_line_endings(self.repo.workflow_doc)

    def bump(self, to: str | None = None) -> None:
        self.repo.bump_workflow_version(to)

    def forge(
        self,
        set: Mapping[str, Any] = {},
        drop: Sequence[str] | str = (),
        order: Literal["reversed", "text"] | None = None,
    ) -> None:
        """Edit the manifest on disk. The order `text` is 1, 10, 2."""
        manifest = self._on_disk()
        if order == "text":
            manifest["steps"].sort(key=lambda step: str(step["index"]))
        elif order == "reversed":
            manifest["steps"].sort(key=lambda step: -step["index"])
        manifest.forge(copy.deepcopy(set), drop=drop)

    def rewind(self, to: int) -> None:
        """Put back the manifest that was given, less the steps from `to` on."""
        steps = [step for step in self.given_manifest["steps"] if step["index"] < to]
        current = min(to, shape_of(self.workflow).last)
        copy.copy(self.given_manifest).forge({"steps": steps, "current_step": current})

    def write(self, path: str, text: str, repeat: int = 1, append: bool = False) -> None:
        kept = self._file(path).read_bytes() if append else b""
        self.repo.write(self._path(path), kept + _bytes(text) * repeat)

    def remove(self, path: str) -> None:
        target = self._file(path)
        shutil.rmtree(target) if target.is_dir() else target.unlink()

    def backdate(self, paths: Sequence[str]) -> None:
        """Give files one old time, as a cache may distrust a time that is too recent."""
        for path in paths:
            os.utime(self._file(path), (_LONG_AGO, _LONG_AGO))

    def tear_manifest(self, size: int | None = None) -> None:
        if size is not None and size < 0:
            size += self.task.manifest_path.stat().st_size
        self.corruptor.tear_manifest(self._on_disk(), size)

    def leave_temp_file(self, done_through: int, suffix: str, torn: bool = False) -> None:
        """A leftover that claims more steps. The suffix `observed` reuses the subject's name."""
        claimed = self._on_disk()
        model = EXAMPLE["steps"][0] | {"artefact_path": None, "artefact_sha256": None}
        claimed["steps"] = [model | {"index": index + 1} for index in range(done_through)]
        claimed["current_step"] = min(done_through + 1, shape_of(self.workflow).last)
        claimed["updated_at"] = "2099-01-01T00:00:00Z"
        claimed["routed_back_count"] += 5
        content = json.dumps(claimed, indent=8).encode()[: -40 if torn else None]
        if suffix == "observed" and self._temp_name:
            name = _of_another_process(self._temp_name, self.task_id)
            leftover = self.repo.write(self.task.manifest_path.parent / name, content)
        else:
            suffix = ".tmp.4f2a9c" if suffix == "observed" else suffix
            leftover = self.corruptor.leave_temp_file(claimed, content, suffix)
        self.corruptor.touch(leftover)

    def _pin_the_task(self) -> None:
        self.forge({"task_sha256": hashlib.sha256(self.task.path.read_bytes()).hexdigest()})

    def _on_disk(self) -> Manifest:
        manifest = Manifest(valid_manifest(self.task))
        manifest.task = self.task
        return manifest

    def _file(self, path: str) -> Path:
        return self.repo.path(self._path(path))

    def _artefact(self, step: int) -> str:
        """The file that was last given or recorded for a step, whatever the manifest now says."""
        return self.artefacts.get(step) or artefact_path(self.task_id, step)

    def _path(self, path: str) -> str:
        """Cases write `<manifest>`, `<task>`, `<workflow>` and `<step N>` for those files."""
        if step := _ARTEFACT.fullmatch(path):
            return self._artefact(int(step[1]))
        if path == "<manifest>":
            return str(self.task.manifest_path)
        if path == "<task>":
            return self.task.file
        return self.repo.workflow_doc if path == "<workflow>" else path

    def _replace(self, path: str, old: str, new: str) -> None:
        data = (self.repo.root / path).read_bytes()
        if _bytes(old) not in data:
            raise ValueError(f"{path} does not hold {old!r}")
        self.repo._write(path, data.replace(_bytes(old), _bytes(new), 1))


def _of_another_process(temp_name: str, task_id: str) -> str:
    """The name that a killed writer would have left: the same, with another process id."""
    parts = temp_name.split(task_id)
    return task_id.join(re.sub(r"\d{2,}", lambda n: str(int(n[0]) + 1), part) for part in parts)


def _artefacts(given: Mapping[str, Any] | Sequence[int] | str, steps: range) -> dict[int, Any]:
    """Convert a case's `artefacts` for the factory. A list names the only steps with a file."""
    if isinstance(given, Mapping):
        return {int(step): path for step, path in given.items()}
    return dict.fromkeys(step for step in steps if isinstance(given, str) or step not in given)


def _bytes(text: str) -> bytes:
    """Cases are text. They write a byte that is not UTF-8 as U+F700 plus its value."""
    return text.translate(_RAW_BYTES).encode(errors="surrogateescape")
