"""The code: every file that git does not ignore, except the tasks and the steps' reports.

A step notes the code as a snapshot. That is a digest and, so that a later change can be named, a
commit with the files that differed from it.
"""

import hashlib
import json
import os
import shutil
from collections.abc import Collection, Mapping
from contextlib import suppress
from functools import cached_property
from pathlib import Path
from typing import Any, NamedTuple

from pytest_shipmanifest.git import blobs, branches, checkout
from pytest_shipmanifest.git.process import GitFailed, git
from pytest_shipmanifest.readers import files
from pytest_shipmanifest.reference.contract import IGNORE_FILE, TASKS_FOLDER

Files = dict[str, str]  # by path from the project's root, git's blob id

_MOST_BYTES_OF_NAMES = 2**17  # so that a manifest stays far below its limit


class Base(NamedTuple):
    """Where a task's diff starts."""

    commit: str  # empty if the repo had none
    description: str
    files: Files


class Code:
    """It serves one command, and so lists the work tree once."""

    def __init__(self, root: str, top: str) -> None:
        self._root, self._top = root, top
        self._tasks = files.resolve(top, f"{root}/{TASKS_FOLDER}")
        self._commits: dict[str, Files] = {"": {}}
        self._digests: dict[frozenset[str], str] = {}

    @classmethod
    def of(cls, root: str) -> "Code | None":
        """None if there is no git, no repo, or only a repo that ignores the whole project."""
        root = os.path.realpath(root)
        top = str(checkout.repo_around(root) or "")
        if not (top and shutil.which("git")):
            return None
        is_ignored = top != root and git(top, "check-ignore", root, accept=(0, 1))
        return None if is_ignored else cls(root, top)

    @cached_property
    def head(self) -> str:
        return branches.commit_of(Path(self._root), "HEAD")

    @cached_property
    def untracked(self) -> Collection[str]:
        return self._from_root(dict.fromkeys(self._work_tree.untracked, ""))

    @cached_property
    def now(self) -> Files:
        return self._from_root(self._work_tree.ids)

    def digest(self, reports: Collection[str]) -> str:
        if (left_out := frozenset(self.now.keys() & reports)) not in self._digests:
            listing = sorted(f"{p}\0{blob}\0" for p, blob in self.now.items() if p not in left_out)
            self._digests[left_out] = hashlib.sha256(os.fsencode("".join(listing))).hexdigest()
        return self._digests[left_out]

    def snapshot(self, reports: Collection[str], *, with_names: bool) -> dict[str, Any]:
        snapshot: dict[str, Any] = {"sha256": self.digest(reports)}
        if with_names:
            paths = self.changed_from(self._at(self.head), ())
            changes = {path: self.now.get(path) for path in paths}
            if len(json.dumps(changes)) <= _MOST_BYTES_OF_NAMES:
                snapshot |= {"commit": self.head, "changes": changes}
        return snapshot

    def changed_since(self, snapshot: Any, reports: Collection[str]) -> list[str] | None:
        """The files that differ from a snapshot. None if some do, and they cannot be named."""
        digest = self.digest(reports)
        with suppress(GitFailed, LookupError, TypeError, ValueError):  # a manifest holds anything
            if snapshot["sha256"] == digest:
                return []
            return self.changed_from(self._at(snapshot["commit"]) | snapshot["changes"], reports)
        return None

    def changed_from(self, then: Mapping[str, str | None], reports: Collection[str]) -> list[str]:
        paths = {path for path, blob in then.items() ^ self.now.items() if blob}
        return sorted(paths.difference(reports))

    def base(self, began_at: object) -> Base | None:
        """The merge base with the default branch or, on that branch, where the run began."""
        with suppress(GitFailed):
            if mains := branches.main_branches(Path(self._root)):
                commit = git(self._root, "merge-base", "HEAD", *mains).decode().strip()
                name = mains[0].rpartition("/")[2]
                return Base(commit, f"the merge base with {name}", self._at(commit))
        with suppress(GitFailed):
            if isinstance(began_at, str):
                return Base(began_at, "the start of the run", self._at(began_at))
        return None

    def last_commit(self) -> Base:
        return Base(self.head, "the last commit", self._at(self.head))

    @cached_property
    def _work_tree(self) -> blobs.WorkTree:
        unread = [] if self._tasks.startswith("../") else [f":(exclude,literal){self._tasks}"]
        return blobs.in_work_tree(self._top, *unread)

    @cached_property
    def _task_folders(self) -> tuple[str, ...]:
        """This project's, and those of any other project in a monorepo."""
        marks = (path for path in self._work_tree.ids if path.endswith(IGNORE_FILE))
        return (f"{self._tasks}/", *(f"{mark.rsplit('/', 2)[0]}/" for mark in marks))

    def _at(self, commit: str) -> Files:
        if commit not in self._commits:
            self._commits[commit] = self._from_root(blobs.at_commit(self._top, commit))
        return self._commits[commit]

    def _from_root(self, found: Files) -> Files:
        tasks = self._task_folders
        found = {path: blob for path, blob in found.items() if not path.startswith(tasks)}
        if self._top == self._root:
            return found
        inside = f"{files.from_root(self._top, self._root)}/"
        up = "../" * inside.count("/")
        return {(up + path).removeprefix(up + inside): blob for path, blob in found.items()}
