"""The files that git does not ignore, as someone who works in the target sees them.

Paths are from the target. A link to a folder is listed as that folder's files. A submodule is
listed in the same way if `enters` says so, and otherwise as its own path with a final slash.
"""

import os
import posixpath
import re
from collections.abc import Callable, Iterable, Iterator
from functools import cache
from pathlib import Path

from pytest_shipmanifest.git import checkout
from pytest_shipmanifest.git.process import git, names
from pytest_shipmanifest.readers.files import is_repo

Enters = Callable[[str], bool]

_IN_THE_INDEX = re.compile(r"(\d{6}) \w+ \d\t(.*)", re.DOTALL)


def seen_from(folder: str, paths: Iterable[str]) -> Iterator[tuple[str, str]]:
    """Each path from the top of a repo, with its name from `folder`."""
    prefix = f"{folder}/".removeprefix("./")
    way_to = cache(lambda parent: posixpath.relpath(parent or ".", folder))
    for path in paths:
        if path.startswith(prefix):
            yield path, path.removeprefix(prefix)
        else:
            parent, _, name = path.rpartition("/")
            yield path, f"{way_to(parent)}/{name}"


def in_work_tree(root: Path, enters: Enters) -> Iterator[str]:
    root = root.resolve()
    top = checkout.repo_around(root) or root

    def expand(name: str, is_plain: bool, above: tuple[Path, ...]) -> Iterator[str]:
        if is_plain or not os.path.isdir(root / name):
            yield name
        elif not ((root / name).is_symlink() or enters(name)):
            yield f"{name}/"
        elif (real := (root / name).resolve()).is_relative_to(top) and real not in above:
            checkout.require_checked_out(real)
            for inner, is_inner_plain in _entries(real).items():
                yield from expand(f"{name}/{inner}", is_inner_plain, (*above, real))

    entries = _entries(top)
    for path, name in seen_from(root.relative_to(top).as_posix(), entries):
        yield from [name] if entries[path] else expand(name, False, (*(top / path).parents,))


def is_kept_by_git(root: Path, path: str) -> bool:
    """False if git ignores the file, or if a link leads from it out of the repo."""
    real, top = Path(os.path.realpath(root / path)), checkout.repo_around(root)
    if not real.is_relative_to(top or root.resolve()):
        return False
    folder = next(each for each in real.parents if each.is_dir())  # it may be a submodule's
    question = ("check-ignore", "--", f"./{real.relative_to(folder)}")
    return not (top and git(folder, *question, accept=(0, 1)))


def _entries(folder: Path) -> dict[str, bool]:
    """Each path, and whether it is a plain file rather than a link or a submodule."""
    if checkout.repo_around(folder) is None:
        return dict(_walk(folder))
    found = {}
    listed = git(folder, "ls-files", "-z", "--stage", "--others", "--exclude-standard")
    for entry in names(listed):
        if staged := _IN_THE_INDEX.fullmatch(entry):
            found[staged[2]] = staged[1].startswith("100")
        elif not entry.endswith("/"):  # that is another repo, such as a worktree
            found[entry] = not os.path.islink(folder / entry)
    return found


def _walk(folder: Path) -> Iterator[tuple[str, bool]]:
    for parent, subfolders, file_names in os.walk(folder):
        subfolders[:] = [name for name in subfolders if not is_repo(Path(parent, name))]
        links = [name for name in subfolders if os.path.islink(os.path.join(parent, name))]
        inside = Path(parent).relative_to(folder)
        yield from (((inside / name).as_posix(), name not in links) for name in file_names + links)
