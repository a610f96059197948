"""The target's files: those that a scratch repo gets, and whether an agent changed any."""

import contextlib
import json
import os
import re
from collections.abc import Iterator
from pathlib import Path

from pytest_shipmanifest.errors import NotRun, SetupError, Unreadable
from pytest_shipmanifest.findings import Target
from pytest_shipmanifest.git.branches import commit_of
from pytest_shipmanifest.git.checkout import repo_around
from pytest_shipmanifest.git.ignoring import ignored
from pytest_shipmanifest.git.process import git
from pytest_shipmanifest.profiles.ship import layout
from pytest_shipmanifest.profiles.ship.cyberos.detection import detect
from pytest_shipmanifest.profiles.ship.documents import tracking
from pytest_shipmanifest.readers import files
from pytest_shipmanifest.reference.contract import TASKS_FOLDER
from pytest_shipmanifest.report.baseline import DEFAULT_FILE
from pytest_shipmanifest.settings import PYPROJECT

Stamps = dict[str, object]  # by path, a file's size and modification time; by branch, its commit

_MOST_FILES = 5000
_BRANCH = "the branch "


def copied(target: Target) -> dict[str, bytes]:
    """By path, what every scratch repo holds of the target. Raises `SetupError`."""
    settings = target.settings
    documents = filter(None, layout.of(target).documents)
    helpers = (launch.label for launch in detect(target))
    try:
        tracked = tracking.in_work_tree(target).groups
    except NotRun as error:
        raise SetupError(f"agents cannot be judged: {error}") from None
    wanted = (*documents, settings.source, *helpers, *tracked, *_listed(target))
    naming_cases = [name for name in (settings.cases, settings.baseline or DEFAULT_FILE) if name]
    found: dict[str, bytes] = {}
    for path in sorted(set(filter(None, wanted)), key=lambda path: path.count("../")):
        try:
            data = files.read_bytes(target.root / path)
        except Unreadable as error:
            raise SetupError(f"an agent's scratch repos need {error.at(path)}") from None
        # A scratch repo has no folder above it. Clients join such instructions, the outer first.
        name = re.sub(r"^(\.\./)+", "", path)
        if re.fullmatch(r"[A-Z]+(\.\w+)?\.md", name):
            data = b"\n".join(filter(None, (re.sub(rb"@(\.\./)+", b"@", data), found.get(name))))
        else:
            data = found.get(name, data)
        if not any(Path(path).is_relative_to(other) for other in naming_cases):
            found[name] = data
        if len(found) > _MOST_FILES:
            raise SetupError(
                f"an agent's scratch repos would pass the limit of {_MOST_FILES} files"
            )
    if settings.source and settings.step_commands:  # they need code that a scratch repo lacks
        table = "tool.shipmanifest.documents" if settings.source == PYPROJECT else "documents"
        rows = (
            f"{role} = {json.dumps(p, ensure_ascii=False)}\n"
            for role, p in settings.documents.items()
        )
        found[settings.source] = f"[{table}]\n{''.join(rows)}".encode()
    return found


def _listed(target: Target) -> Iterator[str]:
    """The files under `agent_files`, except the backlog, which would change the cases."""
    settings = target.settings
    for entry in settings.agent_files:
        top = os.path.normpath(entry.replace("\\", "/"))
        if os.path.isabs(top) or Path(top).parts[:1] == ("..",) or not (target.root / top).exists():
            raise SetupError(f"{settings.source}: agent_files: the repo has no {entry}")
        for path in _walk(target.root, top):
            if not any(map(Path(path).is_relative_to, (".git", TASKS_FOLDER))):
                yield path


def stamps(target: Target, scratch: str) -> Stamps:
    """A stamp for every branch, and for every file outside the scratch repos."""
    others = Path(scratch).parent  # each of xdist's workers has a folder there
    found = _branches(target.root)
    for path in (*_walk(target.root, "."), *tracking.in_work_tree(target).groups):
        with contextlib.suppress(OSError):
            info = os.lstat(file := target.root / path)
            in_scratch = target.root in others.parents and others in file.parents
            if not in_scratch:
                found[path] = info.st_size, info.st_mtime_ns
    return found


def changes(target: Target, before: Stamps, after: Stamps, printed: str) -> list[str]:
    """The paths that differ. Ignored files, such as caches, count only if the workflow's own.

    A file that contains the text `printed` is this run's own log, and does not count.
    """
    changed = {path for path, _ in before.items() ^ after.items()}
    documents = layout.of(target).documents
    watched = {p for p in changed if p in documents or p.startswith((TASKS_FOLDER, _BRANCH, "../"))}
    others = changed - watched
    if others:
        others -= ignored(target.root, others)
    logs = {path for path in others & before.keys() if _holds(target.root / path, printed)}
    return sorted(watched | (others - logs))


def _branches(root: Path) -> Stamps:
    """Each branch's commit. Branches checked out in other worktrees may move, so are left out."""
    if repo_around(root) is None:
        return {}
    fields = "--format=%(HEAD)%00%(worktreepath)%00%(refname:short)%00%(objectname)"
    listing = os.fsdecode(git(root, "for-each-ref", fields, "refs/heads", "refs/stash"))
    found: Stamps = {f"{_BRANCH}that is checked out": commit_of(root, "HEAD")}
    for mark, worktree, name, commit in (line.split("\0") for line in listing.splitlines()):
        if mark == "*" or not worktree:
            found[_BRANCH + name] = mark, commit
    return found


def _holds(file: Path, text: str) -> bool:
    with contextlib.suppress(Unreadable):
        return text.encode() in files.read_bytes(file)
    return False


def _walk(root: Path, top: str) -> Iterator[str]:
    if (root / top).is_file():
        yield Path(top).as_posix()
    for folder, subfolders, names in os.walk(root / top):
        subfolders[:] = [name for name in subfolders if name not in (".git", "__pycache__")]
        inside = Path(folder).relative_to(root)
        yield from ((inside / name).as_posix() for name in names)
