"""What git tracks, wherever links and submodules lead, and whether or not it is checked out."""

import os
import re
from pathlib import Path

from pytest_shipmanifest.errors import NotRun
from pytest_shipmanifest.git.process import GitFailed, git, names
from pytest_shipmanifest.readers.files import StrPath

_WILDCARD = re.compile(r"[*?[]")
_SUBMODULE_MODE = "160000 "


def is_repo(folder: Path) -> bool:
    """Whether it is the top of a repo, a submodule or a linked work tree."""
    return os.path.isfile(folder / ".git") or os.path.isfile(folder / ".git/HEAD")


def repo_around(folder: StrPath) -> Path | None:
    """The top of the innermost repo or submodule that holds a folder, which need not exist."""
    real = Path(os.path.realpath(folder))
    return next((top for top in (real, *real.parents) if is_repo(top)), None)


def tracked(root: Path, pattern: str) -> list[str]:
    """The tracked files that match a glob. A refusal by git, as over ownership, is raised."""
    folder = _WILDCARD.split(pattern)[0].rpartition("/")[0]
    if repo_around(root) is None and repo_around(root / folder) is None:
        raise NotRun("the target is not in a git repository")
    require_checked_out(root / folder)
    top = repo_around(root / folder)
    if top is None:
        return []  # a link leads out of every repo
    inside, rest = _prefix(top, root / folder), pattern.removeprefix(folder).lstrip("/")
    found = names(git(top, "ls-files", "-z", "--", f":(glob){_escaped(inside)}{rest}"))
    return [Path(folder, name.removeprefix(inside)).as_posix() for name in found]


def require_checked_out(folder: Path) -> None:
    """Raise `NotRun` if the folder lies in a submodule that is empty here."""
    real = Path(os.path.realpath(folder))
    nearest = next(each for each in (real, *real.parents) if os.path.isdir(each))
    top = repo_around(nearest)
    if top and not os.listdir(nearest):
        name = _relative(top, nearest)
        listed = names(git(top, "--literal-pathspecs", "ls-files", "-z", "--stage", "--", name))
        if any(each.startswith(_SUBMODULE_MODE) and each.endswith(f"\t{name}") for each in listed):
            advice = "run `git submodule update --init`"
            raise NotRun(f"the submodule {name} is not checked out; {advice}", required=True)


def left_out_files(folder: Path, file_name: str) -> set[Path]:
    """The files of this name, under a real folder, that a sparse checkout keeps off the disk."""
    top = repo_around(folder)
    if top is None or ((top / ".git").is_dir() and not (top / ".git/index").exists()):
        return set()  # nothing is tracked
    pattern = f":(glob){_escaped(_prefix(top, folder))}**/{_escaped(file_name)}"
    listed = names(git(top, "ls-files", "-z", "-t", "--", pattern))
    return {top / entry[2:] for entry in listed if entry.startswith("S ")}


def left_out(path: Path) -> bytes | None:
    """The content of a tracked file that a sparse checkout keeps off the disk; else None."""
    real = Path(os.path.realpath(path))
    top = repo_around(real.parent)
    if top is None or real.exists() or real not in left_out_files(real.parent, real.name):
        return None
    name = _relative(top, real)
    try:
        # A partial clone would fetch the file, and so change the repo.
        return git(top, "-c", "protocol.allow=never", "cat-file", "blob", f":0:{name}")
    except GitFailed:
        why = f"{name} is outside the sparse checkout, and was never fetched"
        advice = "add its folder with `git sparse-checkout add`"
        raise NotRun(f"{why}; {advice}", required=True) from None


def _escaped(name: str) -> str:
    return _WILDCARD.sub(r"[\g<0>]", name)


def _prefix(top: Path, folder: Path) -> str:
    """How the paths of a folder's files begin."""
    return f"{_relative(top, folder)}/".removeprefix("./")


def _relative(top: Path, path: Path) -> str:
    return Path(os.path.realpath(path)).relative_to(top).as_posix()
