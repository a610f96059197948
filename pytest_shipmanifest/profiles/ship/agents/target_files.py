"""The target's files: those that a scratch repo gets, and whether an agent changed any."""

import contextlib
import os
from collections.abc import Iterator
from pathlib import Path

from pytest_shipmanifest.errors import SetupError, Unreadable
from pytest_shipmanifest.findings import Target
from pytest_shipmanifest.git.ignoring import ignored
from pytest_shipmanifest.profiles.ship import layout
from pytest_shipmanifest.profiles.ship.cyberos.detection import detect
from pytest_shipmanifest.readers import files
from pytest_shipmanifest.reference.contract import TASKS_FOLDER
from pytest_shipmanifest.report.baseline import DEFAULT_FILE

Stamps = dict[str, tuple[int, int]]  # by path, a file's size and modification time

_MOST_FILES = 5000
_REFS = (".git/HEAD", ".git/packed-refs", ".git/refs/heads", ".git/refs/stash")


def copied(target: Target) -> dict[str, bytes]:
    """By path, what every scratch repo holds of the target. Raises `SetupError`."""
    documents = filter(None, layout.of(target).documents)
    helpers = (launch.label for launch in detect(target))
    found: dict[str, bytes] = {}
    for path in filter(None, (*documents, target.settings.source, *helpers, *_listed(target))):
        try:
            found[path] = files.read_bytes(target.root / path)
        except Unreadable as error:
            raise SetupError(f"an agent's scratch repos need {error.at(path)}") from None
        if len(found) > _MOST_FILES:
            raise SetupError(f"agent_files lists more than the limit of {_MOST_FILES} files")
    return found


def _listed(target: Target) -> Iterator[str]:
    """Never the backlog, which would change the cases, nor a file that names them."""
    settings = target.settings
    withheld = (".git", TASKS_FOLDER, settings.cases, settings.baseline or DEFAULT_FILE)
    for entry in settings.agent_files:
        top = os.path.normpath(entry.replace("\\", "/"))
        if os.path.isabs(top) or Path(top).parts[:1] == ("..",) or not (target.root / top).exists():
            raise SetupError(f"{settings.source}: agent_files: the repo has no {entry}")
        for path in _walk(target.root, top):
            if not any(other and Path(path).is_relative_to(other) for other in withheld):
                yield path


def stamps(target: Target, scratch: str) -> Stamps:
    """Of every file but those of the scratch repos."""
    others = Path(scratch).parent  # each of xdist's workers has a folder there
    found = {}
    for path in (path for top in (".", *_REFS) for path in _walk(target.root, top)):
        with contextlib.suppress(OSError):
            info = os.lstat(file := target.root / path)
            in_scratch = target.root in others.parents and others in file.parents
            if not in_scratch:
                found[path] = info.st_size, info.st_mtime_ns
    return found


def changes(target: Target, before: Stamps, after: Stamps, printed: str) -> list[str]:
    """The paths that differ. Ignored files, such as caches, count only if the workflow's own.

    A file that holds what this run has `printed` is its log, whether through `>` or `tee`.
    """
    changed = {path for path, _ in before.items() ^ after.items()}
    documents = layout.of(target).documents
    watched = {p for p in changed if p in documents or p.startswith((TASKS_FOLDER, ".git/"))}
    others = changed - watched
    if others:
        others -= ignored(target.root, others)
    logs = {path for path in others & before.keys() if _holds(target.root / path, printed)}
    return sorted(watched | (others - logs))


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
