"""`shipmanifest pre-commit`: `check`, of what is being committed or pushed."""

import contextlib
import os
import shutil
import tempfile
from argparse import ArgumentParser, Namespace
from collections.abc import Container
from pathlib import Path

from pytest_shipmanifest import settings
from pytest_shipmanifest.commands import check, output
from pytest_shipmanifest.git import branches
from pytest_shipmanifest.git.listing import is_kept_by_git
from pytest_shipmanifest.git.process import git, names
from pytest_shipmanifest.profiles.ship import layout
from pytest_shipmanifest.readers import files


def run(options: Namespace) -> int:
    parser = ArgumentParser(add_help=False, allow_abbrev=False)
    parser.add_argument("--ship-base")
    given, options.rest = parser.parse_known_args(options.rest)
    top = Path(os.fsdecode(git(".", "rev-parse", "--show-toplevel")[:-1]))
    if branches.commit_of(top, "HEAD"):  # a first commit has nothing to be compared with
        options.rest.append(f"--ship-base={given.ship_base or _base(top)}")
    # What is pushed need not be what is checked out.
    pushed = os.environ.get("PRE_COMMIT_TO_REF") or os.environ.get("PRE_COMMIT_LOCAL_BRANCH")
    untracked = _untracked(top)
    if not (pushed or untracked):
        return check.run(options)
    with tempfile.TemporaryDirectory(prefix="shipmanifest-commit-") as scratch:
        if pushed:
            _check_out(top, Path(scratch), branches.commit_of(top, pushed))
        else:
            output.note(f"judging the commit without untracked files, such as {min(untracked)}")
            _copy_tracked(top, Path(scratch), untracked)
        # Documents that an installer provides may be git-ignored, and are judged all the same.
        for path in filter(None, layout.find(top, settings.load(str(top))).documents):
            if (top / path).is_file() and not is_kept_by_git(top, path):
                _copy(top, Path(scratch), path)
        with contextlib.chdir(Path(scratch, os.path.relpath(".", top))):
            return check.run(options)


def _base(top: Path) -> str:
    """pre-commit names where a push or a `--from-ref` range starts."""
    branch = os.environ.get("PRE_COMMIT_REMOTE_BRANCH", "").removeprefix("refs/heads/")
    mains = branches.main_branches(top, branch) if branch else []
    # A pushed branch is compared as its pull request will be, so that one bump serves it whole.
    return mains[0] if mains else os.environ.get("PRE_COMMIT_FROM_REF") or "HEAD"


def _check_out(repo: Path, copy: Path, commit: str) -> None:
    """A worktree of `repo` at a commit. It has a HEAD and an index of its own, outside the repo."""
    shared = os.fsdecode(git(repo, "rev-parse", "--git-common-dir")[:-1])
    (copy / ".git").mkdir(parents=True)
    (copy / ".git/commondir").write_bytes(os.fsencode(repo / shared) + b"\n")
    (copy / ".git/HEAD").write_text(f"{commit}\n")
    git(
        copy,
        "--work-tree=.",
        "-c",
        "core.sparseCheckout=false",
        "read-tree",
        "--reset",
        "-u",
        "--no-recurse-submodules",
        commit,
    )
    for entry in names(git(copy, "ls-tree", "-r", "-z", commit)):
        facts, _, path = entry.partition("\t")
        if facts.split()[1] == "commit" and files.is_repo(repo / path):
            _check_out(repo / path, copy / path, facts.split()[2])


def _untracked(top: Path) -> set[str]:
    from git import Git  # it passes on GIT_INDEX_FILE, the index of this very commit

    listing = Git(top).ls_files("-z", "--others", "--exclude-standard", stdout_as_string=False)
    return set(names(listing))


def _copy_tracked(repo: Path, copy: Path, untracked: Container[str] = ()) -> None:
    """A second work tree of `repo`, which shares its history and changes nothing in it."""
    copy.mkdir(parents=True, exist_ok=True)
    (copy / ".git").write_bytes(b"gitdir: " + git(repo, "rev-parse", "--absolute-git-dir"))
    for path in names(git(repo, "ls-files", "-z")):
        if files.is_repo(repo / path) and not (repo / path).is_symlink():
            _copy_tracked(repo / path, copy / path)
        elif path not in untracked and os.path.lexists(repo / path):
            _copy(repo, copy, path)


def _copy(repo: Path, copy: Path, path: str) -> None:
    source, destination = repo / path, copy / path
    if os.path.lexists(destination) or not files.is_inside(copy, destination.parent):
        return
    destination.parent.mkdir(parents=True, exist_ok=True)
    if source.is_symlink():
        stays = files.is_inside(repo, source)
        destination.symlink_to(os.readlink(source) if stays else os.path.realpath(source))
    elif source.is_dir():  # a submodule that is not checked out
        destination.mkdir()
    elif source.stat().st_size > files.MAX_DOCUMENT_BYTES:  # no check would read it
        destination.touch()
    else:
        shutil.copy2(source, destination)
