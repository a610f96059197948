"""A scratch repo that follows ship-manifest@1."""

import json
import os
import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from datetime import date
from functools import cached_property
from pathlib import Path
from typing import Any

from pytest_shipmanifest.errors import unknown
from pytest_shipmanifest.git.process import git
from pytest_shipmanifest.profiles.arguments import require_choice, require_file_name, require_text
from pytest_shipmanifest.profiles.ship.builders.fields import StoredManifest
from pytest_shipmanifest.profiles.ship.builders.workflow import (
    Chain,
    document_for,
    parse,
    with_version,
)
from pytest_shipmanifest.profiles.ship.layout import DEFAULT_LAYOUT
from pytest_shipmanifest.readers import files, frontmatter
from pytest_shipmanifest.readers.files import StrPath
from pytest_shipmanifest.reference import store
from pytest_shipmanifest.reference.contract import (
    IGNORE_FILE,
    READY,
    TASK_STATUSES,
    TASKS_FOLDER,
)
from pytest_shipmanifest.reference.resume import TaskFile
from pytest_shipmanifest.reference.scaffold import with_patterns
from pytest_shipmanifest.reference.shape import Shape
from pytest_shipmanifest.reference.workflow import Workflow
from pytest_shipmanifest.writers import yamlwriter

_IGNORE_RULES = with_patterns(b"")


@dataclass(frozen=True)
class FakeTask:
    """A task with an `id` in a `repo`. `file` is relative to the repo's root."""

    repo: "FakeRepo"
    id: str
    file: str

    @property
    def path(self) -> Path:
        """The task file."""
        return self.repo.root / self.file

    @cached_property
    def manifest_path(self) -> Path:
        """Where the task's manifest is, or would be."""
        return self.repo.root / store.manifest_path(self.id)

    @property
    def request_fields(self) -> dict[str, str]:
        """The fields that name this task in a protocol request."""
        names = {"task_id": self.id, "task_file": self.file, "workflow_doc": self.repo.workflow_doc}
        return {"root": str(self.repo.root)} | names

    def read_manifest(self) -> StoredManifest | Any:
        """The manifest as it is on disk now, or None if there is none."""
        # `Any` stands for None, as in typeshed, so that a test need not rule that out first.
        try:
            return json.loads(self.manifest_path.read_bytes())
        except FileNotFoundError:
            return None


class FakeRepo:
    """A scratch repo at `root`, whose workflow document is at the relative path `workflow_doc`.

    Unless `empty`, it starts with the ignore file and that document: the text `workflow`, or one
    with the `shape` (see `set_shape`), or else the one that `shipmanifest install` writes.
    """

    def __init__(
        self,
        root: StrPath,
        *,
        empty: bool = False,
        shape: Shape | Chain | None = None,
        workflow: str | bytes | None = None,
        workflow_doc: str = DEFAULT_LAYOUT.workflow,
    ) -> None:
        if empty + (shape is not None) + (workflow is not None) > 1:
            raise ValueError("give at most one of empty, shape and workflow")
        self.root = Path(os.path.abspath(root))
        self.workflow_doc = workflow_doc
        self._tasks: dict[str, FakeTask] = {}
        if os.path.isabs(workflow_doc) or ".." in re.split(r"[/\\]", workflow_doc):
            raise ValueError(f"workflow_doc must be a path in the fake repo, not {workflow_doc!r}")
        os.makedirs(self.root, exist_ok=True)
        if not empty:
            self._write(workflow_doc, document_for(shape) if workflow is None else workflow)
            self._write(IGNORE_FILE, _IGNORE_RULES)

    def write(self, path: StrPath, content: str | bytes) -> Path:
        """Write any file in the repo, with its folders, and return its absolute path."""
        inside = self.path(path)
        self._write(inside, content)
        return inside

    def path(self, path: StrPath) -> Path:
        """The absolute form of a path. Raises `ValueError` if it leads out of the repo."""
        if not files.is_inside(self.root, path):
            raise ValueError(f"path must be inside the fake repo, not {os.fspath(path)!r}")
        return self.root / path

    def add_task(
        self,
        id: str,
        *,
        status: str = READY,
        priority: str | None = "MUST",
        created: str | date | None = "2026-01-15",
        depends_on: str | Iterable[str] = (),
        body: str = "What to build.\n",
        module: str = "demo",
        slug: str = "sample",
        fields: Mapping[str, object] | None = None,
        text: str | bytes | None = None,
    ) -> FakeTask:
        """Write `docs/tasks/<module>/<id>-<slug>/spec.md`.

        A None leaves its field out, `fields` adds or replaces any, and `text` is the whole file.
        """
        for name, part in (("id", id), ("module", module), ("slug", slug)):
            require_file_name(name, part)
        require_choice("status", status, TASK_STATUSES)
        if not isinstance(depends_on, Iterable):
            raise ValueError(f"depends_on must be an id or a list of ids, not {depends_on!r}")
        if text is None:
            header: dict[str, object] = {"id": id, "title": "A sample task", "status": status}
            header |= {"priority": priority, "created": created}
            header["depends_on"] = [depends_on] if isinstance(depends_on, str) else list(depends_on)
            header |= fields or {}
            given = {k: v for k, v in header.items() if v is not None}
            lines = (f"{k}: {yamlwriter.line(v, typed=False)}\n" for k, v in given.items())
            text = f"---\n{''.join(lines)}---\n\n{body}"
        task = self._tasks[id] = FakeTask(self, id, f"{TASKS_FOLDER}/{module}/{id}-{slug}/spec.md")
        self._write(task.file, text)
        return task

    def add_backlog(self, tasks: Iterable[Mapping[str, Any]]) -> list[FakeTask]:
        """Add a task for each mapping of `add_task`'s arguments."""
        return [self.add_task(**arguments) for arguments in tasks]

    def task(self, task_id: str) -> FakeTask:
        """A task that was added."""
        if task_id not in self._tasks:
            raise ValueError(unknown("task_id", task_id, self._tasks))
        return self._tasks[task_id]

    def has_task(self, task_id: str) -> bool:
        """Whether a task with this id was added."""
        return task_id in self._tasks

    def set_status(self, task_id: str, status: str) -> None:
        """Change the `status` value, and no other byte."""
        require_choice("status", status, TASK_STATUSES)
        path = self.task(task_id).file
        task = TaskFile.of(self._read(path))
        if task.status is None:
            raise ValueError(f"task_id {task_id!r} has no status that can be read")
        self._write(path, task.with_status(status))

    def set_body(self, task_id: str, body: str) -> None:
        """Replace the text after the frontmatter."""
        require_text("body", body)
        path = self.task(task_id).path
        data = path.read_bytes()
        kept = frontmatter.split(files.decode(data)).body_line - 1
        path.write_bytes(b"".join(data.splitlines(keepends=True)[:kept]) + b"\n" + body.encode())

    @property
    def workflow_version(self) -> str:
        """The version in the workflow document."""
        return self._workflow().version or ""

    @property
    def shape(self) -> Shape:
        """The workflow document's steps, conditions and gates."""
        return self._workflow().shape

    def set_shape(self, shape: Shape | Chain) -> None:
        """Replace the workflow document by one of the same version with this chain.

        Each step is a skill's name, or a mapping with `skill` and perhaps `condition` or `gate`.
        """
        version = yamlwriter.line(self.workflow_version, typed=False)
        self._write(self.workflow_doc, with_version(document_for(shape), version))

    def skill(self, step: int) -> str:
        """The skill of a step in the workflow document's chain."""
        return self.shape.skill(step)

    def bump_workflow_version(self, to: str | None = None) -> str:
        """Write the version `to`, or else add one to the last number. Returns the new version."""
        if to is None:
            to = re.sub(r"\d+(?=\D*$)", lambda last: str(int(last[0]) + 1), self.workflow_version)
        require_text("to", to)
        self._write(self.workflow_doc, with_version(self._read(self.workflow_doc), to))
        return to

    def git(self, *arguments: str) -> str:
        """Run git in the repo, sealed off from your configuration, and return its output."""
        if type(os).__module__.startswith("pyfakefs"):
            raise RuntimeError(
                "git is a real program and cannot see pyfakefs's files; "
                "drop the `fs` fixture from a test that calls git"
            )
        if not files.is_repo(self.root):
            git(self.root, "init", "--quiet", sealed=True)
        return os.fsdecode(git(self.root, *arguments, sealed=True)).removesuffix("\n")

    def commit(self, message: str = "Work in progress") -> str:
        """Commit all that git does not ignore, and return the commit's id."""
        self.git("add", "--all")
        self.git("commit", "--quiet", "--allow-empty", "--message", message)
        return self.git("rev-parse", "HEAD")

    def tracked(self) -> list[str]:
        """The files in git's index."""
        return self._listed()

    def untracked(self) -> list[str]:
        """The files that `git status` would offer to add, one by one."""
        return self._listed("--others", "--exclude-standard")

    def ignored(self) -> list[str]:
        """The untracked files that git ignores."""
        return self._listed("--others", "--ignored", "--exclude-standard")

    def _listed(self, *options: str) -> list[str]:
        return sorted(filter(None, self.git("ls-files", "-z", *options).split("\0")))

    def _workflow(self) -> Workflow:
        return parse(self._read(self.workflow_doc))

    # The suite reads and writes thousands of files, so these skip the path checks of `write`.

    def _read(self, path: str) -> bytes:
        with open(os.path.join(self.root, path), "rb", buffering=0) as file:
            return file.read()

    def _write(self, path: StrPath, content: str | bytes) -> None:
        full = os.path.join(self.root, path)
        if not os.path.isdir(folder := os.path.dirname(full)):
            os.makedirs(folder)
        with open(full, "wb") as file:
            file.write(content.encode() if isinstance(content, str) else content)
