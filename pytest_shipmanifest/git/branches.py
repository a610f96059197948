"""Naming commits and branches."""

import os
from contextlib import suppress
from pathlib import Path

from pytest_shipmanifest.git.process import GitFailed, GitMissing, git

_MAIN_BRANCHES = ("main", "master", "trunk")


def commit_of(root: Path, revision: str) -> str:
    """Empty if git knows no such commit."""
    lookup = ("--verify", "--quiet", "--end-of-options", f"{revision}^{{commit}}")
    return git(root, "rev-parse", *lookup, accept=(0, 1)).decode().strip()


def main_branches(root: Path, branch: str | None = None) -> list[str]:
    """The default branch, origin's copy first. Empty if `branch`, or else HEAD's, is that one."""
    wanted = [f"refs/remotes/origin/{name}" for name in ("HEAD", *_MAIN_BRANCHES)]
    wanted += [f"refs/heads/{name}" for name in _MAIN_BRANCHES]
    with suppress(GitFailed, GitMissing):
        current = branch or os.fsdecode(git(root, "branch", "--show-current")).strip()
        listing = git(root, "for-each-ref", "--format=%(refname) %(symref)", *wanted)
        found = [line.split()[-1] for line in os.fsdecode(listing).splitlines()]
        if current not in (name.rpartition("/")[2] for name in found):
            return sorted(dict.fromkeys(found), key=lambda name: "/remotes/" not in name)
    return []
