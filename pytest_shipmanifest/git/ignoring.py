"""What git ignores, asked of git itself."""

import os
import tempfile
from collections.abc import Iterable
from pathlib import Path

from pytest_shipmanifest.git import checkout
from pytest_shipmanifest.git.process import git, names

_RULES = ".gitignore"

tracked = checkout.tracked


def ignored(folder: Path, paths: Iterable[str]) -> set[str]:
    """Those of `paths` that the `.gitignore` files in and under `folder` hide.

    The paths need not exist, nor `folder` be a repo. A path that leads through a link or into a
    submodule is judged where it ends. Nothing that is one person's own counts: no global ignore
    file, and no `.git/info/exclude`. So git is asked in a blank repo, with copies of the rules.
    """
    folder = Path(os.path.realpath(folder))
    with tempfile.TemporaryDirectory(prefix="shipmanifest-git-") as blank:
        _init(Path(blank, ".git"))
        tops: list[Path] = []  # the rules of each are copied into a folder named by its position
        copies: dict[Path, Path] = {}
        questions: dict[str, str] = {}
        for path in paths:
            real = Path(os.path.realpath((folder / path).parent), Path(path).name)
            top = _top_of_rules(real, folder)
            tops += [top] * (top not in tops)
            inner, prefix = real.relative_to(top), str(tops.index(top))
            questions[path] = f"{prefix}/{inner.as_posix()}"
            copies |= {Path(blank, prefix, up, _RULES): top / up / _RULES for up in inner.parents}
        for copy, original in copies.items():
            if rules := _rules(original):
                copy.parent.mkdir(parents=True, exist_ok=True)
                copy.write_bytes(rules)
        ask = ("check-ignore", "--no-index", "-z", "--stdin")
        stdin = b"".join(os.fsencode(question) + b"\0" for question in questions.values())
        hidden = set(names(git(blank, *ask, sealed=True, stdin=stdin, accept=(0, 1))))
    return {path for path, question in questions.items() if question in hidden}


def _init(git_dir: Path) -> None:
    """The least that git takes for a repo. Running `git init` would double the time."""
    (git_dir / "objects").mkdir(parents=True)
    (git_dir / "refs").mkdir()
    (git_dir / "HEAD").write_bytes(b"ref: refs/heads/main\n")


def _top_of_rules(path: Path, folder: Path) -> Path:
    """The outermost folder whose rules count for `path`. No repo's reach into its submodules."""
    tops = (up for up in path.parents if up == folder or checkout.is_repo(up))
    return next(tops, path.parent)


def _rules(path: Path) -> bytes | None:
    """As git reads them: never through a link, and from the index if they are not checked out."""
    if path.is_file() and not path.is_symlink():
        return path.read_bytes()
    return checkout.left_out(path)
