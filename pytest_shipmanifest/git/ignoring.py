"""What git ignores, asked of git itself."""

import os
import tempfile
from collections.abc import Iterable
from pathlib import Path

from pytest_shipmanifest.git import checkout
from pytest_shipmanifest.git.process import git, init_blank, names
from pytest_shipmanifest.readers.files import is_repo

_RULES = ".gitignore"


def ignored(folder: Path, paths: Iterable[str]) -> set[str]:
    """Those of `paths` that the `.gitignore` files in and under `folder` hide.

    The paths need not exist, nor `folder` be a repo. A path that leads through a link or into a
    submodule is judged where it ends. Nothing that is one person's own counts: no global ignore
    file, and no `.git/info/exclude`. So git is asked in a blank repo, with copies of the rules.
    """
    with tempfile.TemporaryDirectory(prefix="shipmanifest-git-") as blank:
        copies = _RuleCopies(Path(os.path.realpath(folder)), Path(blank))
        questions = {path: copies.question(path) for path in paths}
        ask = ("check-ignore", "--no-index", "-z", "--stdin")
        stdin = b"".join(os.fsencode(question) + b"\0" for question in questions.values())
        hidden = set(names(git(blank, *ask, sealed=True, stdin=stdin, accept=(0, 1))))
    return {path for path, question in questions.items() if question in hidden}


class _RuleCopies:
    """A blank repo with a numbered folder for each tree of ignore files that is asked about."""

    def __init__(self, folder: Path, blank: Path) -> None:
        self._folder = folder
        self._blank = blank
        self._copy_of: dict[Path, str] = {}
        self._left_out: set[Path] = set()
        init_blank(blank)

    def question(self, path: str) -> str:
        """The path in the blank repo that stands for `path`, with every rule above it in place."""
        parent, name = os.path.split(os.path.join(self._folder, path))
        real = Path(os.path.realpath(parent))
        return f"{self._copy(real)}/{name}"

    def _copy(self, real: Path) -> str:
        if real not in self._copy_of:
            if self._is_top(real):
                self._left_out |= {real / p for p in checkout.left_out_paths(real, f"**/{_RULES}")}
                self._copy_of[real] = str(len(self._copy_of))
            else:
                self._copy_of[real] = f"{self._copy(real.parent)}/{real.name}"
            if rules := self._read(real / _RULES):
                copy = self._blank / self._copy_of[real] / _RULES
                copy.parent.mkdir(parents=True, exist_ok=True)
                copy.write_bytes(rules)
        return self._copy_of[real]

    def _is_top(self, real: Path) -> bool:
        """No rule from above reaches into a submodule, or along a link out of every repo."""
        if real == self._folder or is_repo(real):
            return True
        return not (real.is_relative_to(self._folder) or checkout.repo_around(real))

    def _read(self, path: Path) -> bytes | None:
        """As git does: never through a link, and from the index if it is not checked out."""
        if path.is_file() and not path.is_symlink():
            return path.read_bytes()
        return checkout.left_out(path) if path in self._left_out else None
