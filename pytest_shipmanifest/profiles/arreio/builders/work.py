"""A work folder and its run, for tests to build and then to damage."""

import os
import re
from collections.abc import Sequence
from pathlib import Path
from typing import Literal, Self

from pytest_shipmanifest.errors import unknown
from pytest_shipmanifest.profiles import dotted
from pytest_shipmanifest.profiles.arguments import require_choice, require_number, require_text
from pytest_shipmanifest.profiles.arreio.builders.example import Example, Fields
from pytest_shipmanifest.profiles.arreio.reference import contract
from pytest_shipmanifest.readers import files, frontmatter, yamltext
from pytest_shipmanifest.readers.files import StrPath
from pytest_shipmanifest.writers import yamlwriter


class ArreioWork:
    """One work folder under `root`. Several, with different ids, can share a root.

    Its files go by name: `T01` and so on, `index`, `input`, `manifest`, `plan` and `log`.
    A field goes by its path, such as `files.test` or `results.0.outcome`.
    """

    def __init__(self, root: StrPath, work_id: str = "2026-01-15-001") -> None:
        if not (isinstance(work_id, str) and re.fullmatch(contract.WORK_ID, work_id)):
            raise ValueError(f"work_id must have the form YYYY-MM-DD-NNN, not {work_id!r}")
        self.root = Path(os.path.abspath(root))
        self.work_id = work_id
        self._files: dict[str, str] = {}

    def build(
        self,
        tasks: int | Sequence[str] = 3,
        *,
        artifacts: Literal["yaml", "prose", "none"] = "yaml",
        mode: Literal["inline", "serial", "parallel"] = "serial",
    ) -> Self:
        """Write a healthy folder, in place of any that this object wrote before.

        `tasks` is a number of completed tasks, or the status of each. While any of them can
        still run, there is no log.
        """
        require_choice("artifacts", artifacts, ("yaml", "prose", "none"))
        require_choice("mode", mode, contract.EXECUTION_MODES)
        example = Example(self.work_id, _statuses(tasks), mode)
        for name in list(self._files):
            self.delete(name)
        folder = f"{contract.TASKS_FOLDER}/{self.work_id}"
        self._add("index", f"{folder}/index.md", {"plan-id": self.work_id}, example.index_body())
        for label, task in example.tasks.items():
            self._add(label, f"{folder}/{label}-part.md", task, example.task_body(label))
        if artifacts != "none":
            self._add_run(example, in_prose=artifacts == "prose")
        return self

    def task_id(self, label: str) -> str:
        """The full id of a task such as `T01`."""
        require_text("label", label)
        return f"{self.work_id}-{label}"

    def file(self, name: str) -> str:
        """A file's path from the root, as reports give it."""
        if name not in list(self._files):
            raise ValueError(unknown("name", name, self._files))
        return self._files[name]

    def path(self, name: str) -> Path:
        """A file's absolute path."""
        return self.root / self.file(name)

    def set(self, name: str, field: str, value: object) -> Self:
        """Give a field a value, and change nothing else to match."""
        fields, body = self._read(name)
        dotted.edit(fields, {field: value})
        return self._write(name, fields, body)

    def unset(self, name: str, field: str) -> Self:
        """Take out a field, or an item of a list."""
        fields, body = self._read(name)
        dotted.edit(fields, {}, [field])
        return self._write(name, fields, body)

    def replace(self, name: str, old: str, new: str) -> Self:
        """Replace the first occurrence of some text."""
        require_text("old", old)
        if not isinstance(new, str):
            raise ValueError(f"new must be text, not {new!r}")
        text = files.read_text(self.path(name))
        if old not in text:
            raise ValueError(f"old must be text that {self.file(name)} holds, not {old!r}")
        self.path(name).write_bytes(text.replace(old, new, 1).encode())
        return self

    def delete(self, name: str) -> Self:
        """Delete a file."""
        self.path(name).unlink(missing_ok=True)
        del self._files[name]
        return self

    def _add_run(self, example: Example, in_prose: bool) -> None:
        folder = contract.ARTIFACTS_FOLDER
        self._add("input", f"{folder}/{self.work_id}-input.md", example.work_input(), "# Input\n")
        run = {"manifest": ("triage", example.manifest), "plan": ("prepare", example.plan)}
        if all(task["status"] in contract.OUTCOMES for task in example.tasks.values()):
            run["log"] = ("execute", example.log)
        for name, (phase, content) in run.items():
            header, lists = content()
            text = f"# {phase.title()}\n"
            if in_prose and name == "log":
                text += f"\n{example.results_in_prose()}"
            path = f"{folder}/.{phase}/{self.work_id}-{phase}.md"
            self._add(name, path, header if in_prose else header | lists, text)

    def _add(self, name: str, path: str, fields: Fields, body: str) -> None:
        self._files[name] = path
        self.path(name).parent.mkdir(parents=True, exist_ok=True)
        self._write(name, fields, f"\n{body}")

    def _read(self, name: str) -> tuple[Fields, str]:
        header, _, body, _ = frontmatter.split(files.read_text(self.path(name)))
        return yamltext.load(header or "{}", typed=True), body

    def _write(self, name: str, fields: Fields, body: str) -> Self:
        self.path(name).write_bytes(f"---\n{yamlwriter.block(fields)}---\n{body}".encode())
        return self


def _statuses(tasks: int | Sequence[str]) -> list[str]:
    if isinstance(tasks, str) or not isinstance(tasks, Sequence) or not tasks:
        require_number("tasks", tasks, 1)
    statuses = [contract.COMPLETED] * tasks if isinstance(tasks, int) else list(tasks)
    for status in statuses:
        require_choice("status in tasks", status, contract.STATUSES)
    return statuses
