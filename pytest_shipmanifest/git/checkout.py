"""What git tracks, wherever links and submodules lead, and whether or not it is checked out."""

import os
import re
from contextlib import suppress
from pathlib import Path

from pytest_shipmanifest.errors import NotRun
from pytest_shipmanifest.git.process import GitFailed, GitMissing, git, names
from pytest_shipmanifest.readers.files import StrPath, is_repo

_WILDCARD = re.compile(r"[*?[]")
_SUBMODULE_MODE = "160000 "


def repo_around(folder: StrPath) -> Path | None:
    """The top of the innermost repo or submodule that holds a folder, which need not exist."""
    real = Path(os.path.realpath(folder))
    return next((top for top in (real, *real.parents) if is_repo(top)), None)


def tracked(root: Path, pattern: str) -> list[str]:
    """The tracked files that match a glob. A refusal by git, as over ownership, is raised."""
    folder = root / _fixed_folder(pattern)
    if repo_around(root) is None and repo_around(folder) is None:
        raise NotRun("the target is not in a git repository")
    require_checked_out(folder)
    return list(_in_index(root, pattern))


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


def left_out_paths(root: Path, pattern: str) -> list[str]:
    """The tracked files that match a glob, and that a sparse checkout keeps off the disk."""
    top = repo_around(root / _fixed_folder(pattern))
    # Most repos are seen not to be sparse without git. A `.git` file leads somewhere else.
    if top and ((top / ".git").is_file() or (top / ".git/info/sparse-checkout").exists()):
        with suppress(GitMissing):
            return [path for path, is_left_out in _in_index(root, pattern).items() if is_left_out]
    return []


def left_out(path: Path) -> bytes | None:
    """The content of a tracked file that a sparse checkout keeps off the disk; else None."""
    real = Path(os.path.realpath(path))
    top = repo_around(real.parent)
    if top is None or real.exists() or not left_out_paths(real.parent, _escaped(real.name)):
        return None
    name = _relative(top, real)
    try:
        # A partial clone would fetch the file, and so change the repo.
        return git(top, "-c", "protocol.allow=never", "cat-file", "blob", f":0:{name}")
    except GitFailed:
        why = f"{name} is outside the sparse checkout, and was never fetched"
        advice = "add its folder with `git sparse-checkout add`"
        raise NotRun(f"{why}; {advice}", required=True) from None


def _in_index(root: Path, pattern: str) -> dict[str, bool]:
    """Each match, from `root`, with whether the checkout leaves it out."""
    folder = _fixed_folder(pattern)
    top = repo_around(root / folder)
    if top is None:
        return {}  # a link leads out of every repo
    inside = f"{_relative(top, root / folder)}/".removeprefix("./")
    pathspec = f":(glob){_escaped(inside)}{pattern.removeprefix(folder).lstrip('/')}"
    entries = (entry.split(" ", 1) for entry in names(git(top, "ls-files", "-zt", "--", pathspec)))
    return {Path(folder, name.removeprefix(inside)).as_posix(): tag == "S" for tag, name in entries}


def _fixed_folder(pattern: str) -> str:
    """The folders that a glob names before its first wildcard."""
    return _WILDCARD.split(pattern)[0].rpartition("/")[0]


def _escaped(name: str) -> str:
    return _WILDCARD.sub(r"[\g<0>]", name)


def _relative(top: Path, path: Path) -> str:
    return Path(os.path.realpath(path)).relative_to(top).as_posix()
