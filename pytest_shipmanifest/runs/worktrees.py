"""The runs in the repo's other worktrees, read from their manifests."""

import os
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext, suppress

from pytest_shipmanifest.errors import Refused
from pytest_shipmanifest.git import checkout
from pytest_shipmanifest.git.process import git
from pytest_shipmanifest.reference import store
from pytest_shipmanifest.reference.contract import TASKS_FOLDER
from pytest_shipmanifest.runs import attempts
from pytest_shipmanifest.runs.write_lock import locked


class Worktrees:
    """`others` has the project's root in each other worktree."""

    def __init__(self, root: str) -> None:
        self._root = os.path.realpath(root)
        self._all = list(_roots(self._root))
        self.others = [other for other in self._all if other != self._root]

    def working_on(self, task_id: str) -> str | None:
        return next((other for other in self.others if is_in_progress(other, task_id)), None)

    @contextmanager
    def claiming(self) -> Iterator[None]:
        """Held with the own write lock, so that two worktrees cannot start one task at once."""
        with locked(self._all[0]) if self.others and self._all[0] != self._root else nullcontext():
            yield


def is_in_progress(root: str, task_id: str) -> bool:
    try:
        manifest = store.load(root, task_id)
    except Refused:
        return True  # a resume there would start it again
    return manifest is not None and not attempts.awaits_the_next(manifest)


def _roots(root: str) -> Iterator[str]:
    top = checkout.repo_around(root)
    if top and ((top / ".git").is_file() or (top / ".git/worktrees").exists()):
        with suppress(Refused):
            for line in os.fsdecode(git(top, "worktree", "list", "--porcelain")).split("\n"):
                folder = os.path.join(line.removeprefix("worktree "), os.path.relpath(root, top))
                if line.startswith("worktree ") and os.path.isdir(f"{folder}/{TASKS_FOLDER}"):
                    yield os.path.realpath(folder)
