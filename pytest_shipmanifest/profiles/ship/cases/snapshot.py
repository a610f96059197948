"""A scratch repo's files before and after an op, and how their fields are compared."""

import contextlib
import json
import os
from collections.abc import Mapping
from functools import cached_property, lru_cache
from typing import Any

from pytest_shipmanifest.errors import Unreadable
from pytest_shipmanifest.harness import expectation
from pytest_shipmanifest.harness.expectation import Mismatch
from pytest_shipmanifest.harness.protocol import Message
from pytest_shipmanifest.profiles.ship.builders.repo import FakeRepo, FakeTask
from pytest_shipmanifest.readers.files import read_bytes
from pytest_shipmanifest.reference import store
from pytest_shipmanifest.reference.manifest import ManifestData, contradictions, validate


class RepoSnapshot:
    """The manifest, or with `every_file` the whole repo, as it was before an op."""

    def __init__(
        self, repo: FakeRepo, task: FakeTask | None, request: Message, *, every_file: bool
    ) -> None:
        self.repo = repo
        self.request = request
        self.was_refused = False  # True if the op was refused and the case allows that
        self.temp_name: str | None = None
        self._task = task
        self.bytes_before = manifest_bytes(task) if task else None
        self.files_before = self.files() if every_file else {}

    @property
    def task(self) -> FakeTask:
        if self._task is None:
            raise ValueError("this `leaves` condition needs a task")
        return self._task

    @property
    def before(self) -> ManifestData:
        manifest: ManifestData = json.loads(self.bytes_before or b"")
        return manifest

    @cached_property
    def after(self) -> ManifestData:
        return valid_manifest(self.task)

    def require_unchanged(self, *fields: str) -> None:
        before = self.before
        require("in the manifest, still", self.after, {name: before[name] for name in fields})

    def read(self, path: str) -> bytes | None:
        """A file as it is now, or None if it cannot be read."""
        with contextlib.suppress(Unreadable):
            return read_bytes(self.repo.root / path)
        return None

    def files(self) -> dict[str, bytes]:
        found = {}
        for folder, subfolders, names in os.walk(self.repo.root):
            subfolders[:] = [name for name in subfolders if name != ".git"]
            inside = os.path.relpath(folder, self.repo.root).replace(os.sep, "/")
            for name in names:
                with contextlib.suppress(Unreadable):
                    found[f"{inside}/{name}".removeprefix("./")] = read_bytes(f"{folder}/{name}")
        return found


def manifest_bytes(task: FakeTask) -> bytes | None:
    try:
        return read_bytes(task.manifest_path)
    except Unreadable:
        return None


def valid_manifest(task: FakeTask) -> ManifestData:
    """The manifest on disk. Raises `Mismatch` if there is none that could be trusted."""
    data = manifest_bytes(task)
    if problem := _problem_with(data, task.id):
        cause = "" if data is None else "writes-an-invalid-manifest"
        raise Mismatch(f"a valid manifest at {store.manifest_path(task.id)}", problem, cause)
    manifest: ManifestData = json.loads(data or b"")
    return manifest


@lru_cache(maxsize=64)  # the variants of a case start from the same manifest
def _problem_with(data: bytes | None, task_id: str) -> str | None:
    if data is None:
        return "no such file"
    try:
        manifest = json.loads(data)
    except (ValueError, RecursionError):
        return f"{len(data)} bytes that are not JSON"
    faults = validate(manifest) or contradictions(manifest, task_id)
    return f"an invalid one: {faults[0]}" if faults else None


def require(what: str, actual: Mapping[str, Any], wanted: Mapping[str, Any]) -> None:
    wrong = [name for name in wanted if not expectation.meets(actual.get(name), wanted[name])]
    if wrong:
        expected = expectation.describe({name: wanted[name] for name in wrong})
        got = expectation.describe({name: actual.get(name) for name in wrong})
        raise Mismatch(f"{what} {expected}", got)
