"""The shared profile is committed, and the files of one checkout are not."""

import os
from collections.abc import Iterable
from pathlib import Path, PurePosixPath

from pytest_shipmanifest.errors import NotRun
from pytest_shipmanifest.findings import Criterion, Finding, Findings, Target
from pytest_shipmanifest.git import checkout, ignoring
from pytest_shipmanifest.profiles.devflow.readers.locations import (
    LAYOUTS,
    LOCAL,
    PROFILES,
    example,
    find,
)
from pytest_shipmanifest.readers import files

GIT = Criterion("git", "ignore rules", "dev-flow/git")

_IGNORE_FILES = (".gitignore", ".codex/.gitignore", ".forgix/.gitignore")


@GIT.check("profile-is-shared", clause="ADR 0027")
def profile_is_shared(target: Target) -> Findings:
    """No ignore rule keeps the shared profile out of git."""
    # A profile passes if it has not been added yet, or was added with `git add --force`.
    paths = find(target.root, PROFILES)
    if not paths:
        raise NotRun("the repo has no shared profile")
    for path in sorted(set(paths) - _not_ignored(target.root, paths)):
        if not _is_tracked(target.root, path):
            fix = "ignore only the overlay and the state folders, and commit this file"
            yield Finding("git ignores the shared profile, so no clone has it", path, fix=fix)


@GIT.check("local-files-are-ignored", clause="ADR 0027")
def local_files_are_ignored(target: Target) -> Findings:
    """Git ignores each overlay, INIT state and task state on disk."""
    paths = find(target.root, LOCAL)
    if not paths:
        raise NotRun("the repo has no overlay, INIT state or task state")
    if not uses_git(target.root):
        raise NotRun("the folder is in no git repo, and has no .gitignore")
    for path in sorted(_not_ignored(target.root, paths)):
        fix = "add it, or its folder, to a .gitignore that is committed"
        yield Finding("git does not ignore this local file", path, fix=fix)


@GIT.check("no-local-file-is-tracked", clause="ADR 0027")
def no_local_file_is_tracked(target: Target) -> Findings:
    """Git tracks no overlay, INIT state or task state."""
    tracked = [path for pattern in LOCAL for path in checkout.tracked(target.root, pattern)]
    for path in sorted(tracked):
        if PurePosixPath(path).name not in (".gitignore", ".gitkeep"):
            fix = "untrack it with `git rm --cached`"
            yield Finding("git tracks this local file", path, fix=fix)


@GIT.check("future-files-are-ignored", clause="ADR 0027", level="should")
def future_files_are_ignored(target: Target) -> Findings:
    """The ignore rules also cover the kinds of local file that do not exist yet."""
    # A fresh clone has no local files, so git is asked about those not yet written.
    layouts = [layout for layout in LAYOUTS.values() if find(target.root, [layout.profile])]
    if not layouts:
        raise NotRun("without a shared profile, the names of the local files are unknown")
    ignore_files = find(target.root, _IGNORE_FILES)
    if not ignore_files:
        raise NotRun("the repo has no .gitignore")
    future = {example(p, "task-1"): p for p in layouts[-1].local if not find(target.root, [p])}
    for path in sorted(_not_ignored(target.root, future)):
        message, pattern = f"git would not ignore {path}", future[path]
        yield Finding(message, ignore_files[0], fix=f"ignore `{pattern}`", about=pattern)


def uses_git(root: Path) -> bool:
    """An export has no `.git`, but its ignore rules still say what a clone would hide."""
    top = _top_of_ignore_rules(root.resolve())
    return files.is_repo(top) or bool(find(root, _IGNORE_FILES))


def _not_ignored(root: Path, paths: Iterable[str]) -> set[str]:
    """Those of `paths` that `git add --all` would take, going by the .gitignore files alone."""
    top = _top_of_ignore_rules(root.resolve())
    # Git cannot see files behind a link that leads out of the repo.
    inside = [p for p in paths if files.is_inside(top, (root / p).absolute().parent)]
    asked = {path: os.path.relpath(root.resolve() / path, top) for path in inside}
    hidden = ignoring.ignored(top, asked.values())
    return {path for path, question in asked.items() if question not in hidden}


def _top_of_ignore_rules(root: Path) -> Path:
    """The git repo that `root` is part of. One that ignores all of `root` does not count."""
    top = checkout.repo_around(root) or root
    is_ignored = top != root and ignoring.ignored(top, [str(root.relative_to(top) / "any-file")])
    return root if is_ignored else top


def _is_tracked(root: Path, path: str) -> bool:
    try:
        return bool(checkout.tracked(root, path))
    except NotRun:
        return False
