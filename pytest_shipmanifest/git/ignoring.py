"""What git ignores and tracks, asked of git itself."""

import os
import tempfile
from collections.abc import Iterable
from pathlib import Path

from pytest_shipmanifest.errors import NotRun
from pytest_shipmanifest.git.process import GitFailed, git, names
from pytest_shipmanifest.readers.files import StrPath


def ignored(folder: StrPath, paths: Iterable[str]) -> set[str]:
    """Those of `paths` that the `.gitignore` files in and under `folder` hide.

    The paths need not exist, nor `folder` be a repo. Nothing that is one person's own counts:
    no global ignore file, and no `.git/info/exclude`.
    """
    stdin = b"".join(b"./" + os.fsencode(path) + b"\0" for path in paths)
    with tempfile.TemporaryDirectory(prefix="shipmanifest-git-") as blank:
        # The least that git takes for a repo. Running `git init` would double the time.
        Path(blank, "HEAD").write_bytes(b"ref: refs/heads/main\n")
        Path(blank, "objects").mkdir()
        Path(blank, "refs").mkdir()
        repo = (f"--git-dir={blank}", "--work-tree=.")
        question = ("check-ignore", "--no-index", "-z", "--stdin")
        answer = git(folder, *repo, *question, sealed=True, stdin=stdin, accept=(0, 1))
    return {name.removeprefix("./") for name in names(answer)}


def tracked(root: StrPath, *pathspecs: str) -> list[str]:
    """The tracked files that match. A refusal by git, as over ownership, is raised."""
    try:
        return names(git(root, "ls-files", "-z", "--", *pathspecs))
    except GitFailed as error:
        if "not a git repository (or any" in str(error):
            raise NotRun("the target is not in a git repository") from None
        raise
