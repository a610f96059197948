"""The blob id that git gives each file, in the work tree or at a commit.

A file has the same id before and after it is committed, whatever git does to its line endings.
Paths are from the top of the repo, and lead into submodules. Nothing is written inside `.git`.
"""

import os
import tempfile
from contextlib import suppress
from typing import NamedTuple

from pytest_shipmanifest.git.process import GitFailed, git, names
from pytest_shipmanifest.readers.files import is_repo

_SUBMODULE_MODE = "160000"


class WorkTree(NamedTuple):
    ids: dict[str, str]
    untracked: set[str]


def in_work_tree(top: str, *pathspecs: str) -> WorkTree:
    """Every file that git does not ignore. `top` is a real path."""
    options = ("-z", "-v", "--stage", "--modified", "--others", "--exclude-standard")
    found, unsure = WorkTree({}, set()), {}
    for entry in names(git(top, "ls-files", *options, "--", *pathspecs)):
        if entry[0] == "?":
            found.untracked.add(entry[2:].removesuffix("/"))
            continue
        facts, _, path = entry.partition("\t")  # the facts are a tag, the mode, the id and a stage
        found.ids[path] = facts[9:-2]
        if not facts.startswith(("H 100", "H 120")):  # any but an unchanged file or link
            unsure[path] = facts
    to_hash = {}
    for path in found.untracked | unsure.keys():
        full, facts = os.path.normpath(f"{top}/{path}"), unsure.get(path, "")
        is_folder = os.path.isdir(full) and not os.path.islink(full)
        if is_folder and is_repo(full):
            found.ids.pop(path, None)
            inner = WorkTree({}, set()) if _is_a_linked_worktree(full) else in_work_tree(full)
            found.ids.update((f"{path}/{name}", blob) for name, blob in inner.ids.items())
            found.untracked.update(f"{path}/{name}" for name in inner.untracked)
        elif not is_folder and _is_there(full):
            to_hash[path] = facts
        elif not (facts[:1] in ("S", "s") or (is_folder and facts[2:8] == _SUBMODULE_MODE)):
            found.ids.pop(path, None)  # deleted, rather than just not checked out
    found.ids.update(_hashed(top, to_hash) if to_hash else {})
    return found


def at_commit(top: str, commit: str) -> dict[str, str]:
    """Raises `GitFailed` if git does not have the commit."""
    found = {}
    for entry in names(git(top, "ls-tree", "-r", "-z", "--end-of-options", commit)):
        facts, _, path = entry.partition("\t")
        found[path] = blob = facts.rpartition(" ")[2]
        if facts.startswith(_SUBMODULE_MODE) and is_repo(f"{top}/{path}"):
            with suppress(GitFailed):
                inner = at_commit(f"{top}/{path}", blob)
                found |= {f"{path}/{name}": each for name, each in inner.items()}
                del found[path]
    return found


def _hashed(top: str, staged: dict[str, str]) -> dict[str, str]:
    """As `git add` would hash them, which depends on the line endings of what is staged."""
    entries = (f"{facts[2:-2]}\t{path}\0" for path, facts in staged.items() if facts)
    listed = "".join(f"{path}\0" for path in staged)
    with tempfile.TemporaryDirectory(prefix="shipmanifest-index-") as scratch:
        update = ("-c", "core.splitIndex=false", "-c", f"core.hooksPath={scratch}", "update-index")
        index = f"{scratch}/index"
        git(top, *update, "-z", "--index-info", stdin=os.fsencode("".join(entries)), index=index)
        add = ("--info-only", "--add", "--remove", "--replace", "-z", "--stdin")
        git(top, *update, *add, stdin=os.fsencode(listed), index=index)
        hashed = names(git(top, "ls-files", "-z", "--stage", index=index))
    return {entry.partition("\t")[2]: entry.split(" ", 2)[1] for entry in hashed}


def _is_there(path: str) -> bool:
    """To git, a file is gone if a link has taken the place of its folder."""
    return os.path.lexists(path) and os.path.realpath(folder := os.path.dirname(path)) == folder


def _is_a_linked_worktree(folder: str) -> bool:
    """Another checkout may lie inside this one, and what is done there changes nothing here."""
    own, shared = git(folder, "rev-parse", "--git-dir", "--git-common-dir").splitlines()[:2]
    return own != shared
