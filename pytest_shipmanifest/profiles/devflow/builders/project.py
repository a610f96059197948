"""A scratch repo that follows dev-flow, for downstream tests."""

import hashlib
import os
from collections.abc import Iterable, Mapping
from pathlib import Path

from pytest_shipmanifest.errors import unknown
from pytest_shipmanifest.profiles.arguments import require_choice, require_file_name, require_number
from pytest_shipmanifest.profiles.devflow.builders import examples
from pytest_shipmanifest.profiles.devflow.builders.file import DevFlowFile
from pytest_shipmanifest.profiles.devflow.readers.locations import LAYOUTS, example
from pytest_shipmanifest.profiles.devflow.reference import lifecycle
from pytest_shipmanifest.profiles.devflow.reference.decisions import SCHEME
from pytest_shipmanifest.profiles.devflow.reference.receipts import Fields
from pytest_shipmanifest.readers import files
from pytest_shipmanifest.readers.files import StrPath

__all__ = ["DevFlowFile", "DevFlowProject"]

_DECISIONS = {"stack": [], "layout": ["stack"], "naming": ["layout"], "testing": ["stack"]}


class DevFlowProject:
    """It starts with a `.gitignore` that hides the local files.

    `layout` picks the file names: `dev-flow`, or the later `forgix-in-codex` or `forgix`.
    """

    def __init__(self, root: StrPath, *, layout: str = "dev-flow") -> None:
        require_choice("layout", layout, LAYOUTS)
        self.root = Path(os.path.abspath(root))
        self._layout = LAYOUTS[layout]
        self._sources: dict[str, Path] = {}
        self._ignore(self._layout.local)

    def write(self, path: StrPath, content: str | bytes) -> Path:
        """Write any file in the project, with its folders, and return its absolute path."""
        if not files.is_inside(self.root, path):
            raise ValueError(f"path must be inside the project, not {os.fspath(path)!r}")
        full = self.root / path
        full.parent.mkdir(parents=True, exist_ok=True)
        full.write_bytes(content.encode() if isinstance(content, str) else content)
        return full

    def add_profile(
        self, decisions: Mapping[str, Iterable[str]] | None = None, *, revision: int = 1
    ) -> DevFlowFile:
        """Write an approved shared profile, and `sources/<key>.md` for each decision.

        `decisions` maps each key to the keys that it depends on. By default `layout` and `testing`
        depend on `stack`, and `naming` on `layout`.
        """
        require_number("revision", revision, 1)
        graph = _DECISIONS if decisions is None else decisions
        if not isinstance(graph, Mapping):
            raise ValueError(f"decisions must map each key to its dependencies, not {graph!r}")
        entries = [self._decision(key, needs) for key, needs in graph.items()]
        path = self._layout.profile
        file = DevFlowFile(self.root / path, path, examples.bind_profile)
        file.write(examples.profile(entries, revision))
        return file

    def add_task(
        self, task_id: str = "task-1", *, status: str = "executing", stopped_at: str = "executing"
    ) -> DevFlowFile:
        """Write a V5 task state with a legal history, and an approval if it has passed GATE.

        `stopped_at` is the status that a blocked, cancelled or failed task had last.
        """
        require_file_name("task_id", task_id)
        require_choice("status", status, lifecycle.STATUSES)
        require_choice("stopped_at", stopped_at, lifecycle.NEXT_STATUSES)
        path = example(self._layout.task_state, task_id)
        file = DevFlowFile(self.root / path, path, examples.bind_task)
        file.write(examples.task(task_id, status, stopped_at))
        return file

    def add_overlay(self) -> Path:
        """Write a local overlay, and return its absolute path."""
        return self.write(self._layout.overlay, "services:\n  demo: /home/dev/demo\n")

    def add_init_state(self) -> Path:
        """Write the state of an unfinished INIT interview, and return its absolute path."""
        return self.write(example(self._layout.init_state, "state"), '{"status": "interviewing"}\n')

    def change_source(self, key: str) -> Path:
        """Edit the source of a decision, which makes it and its dependents stale."""
        if key not in self._sources:
            raise ValueError(unknown("key", key, self._sources))
        return self.write(self._sources[key], self._sources[key].read_bytes() + b"Changed.\n")

    def _decision(self, key: str, needs: Iterable[str]) -> Fields:
        require_file_name("a key of decisions", key)
        if isinstance(needs, str) or not isinstance(needs, Iterable):
            raise ValueError(f"decisions[{key!r}] must be a list of keys, not {needs!r}")
        source, text = f"sources/{key}.md", f"How this project settles {key}.\n".encode()
        self._sources[key] = self.write(source, text)
        fingerprint = SCHEME + hashlib.sha256(text).hexdigest()
        return {
            "key": key,
            "value": f"Follow {source}.",
            "dependsOn": list(needs),
            "sourceFingerprints": [{"sourceRef": source, "value": fingerprint}],
        }

    def _ignore(self, patterns: Iterable[str]) -> None:
        path = self.root / ".gitignore"
        lines = path.read_bytes().splitlines() if path.exists() else []
        lines += [line for line in map(str.encode, patterns) if line not in lines]
        self.write(path, b"".join(line + b"\n" for line in lines))
