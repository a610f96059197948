"""The documents as they were at an earlier commit, however they have moved since."""

from contextlib import suppress
from functools import lru_cache
from pathlib import Path
from textwrap import indent
from typing import NamedTuple

from pytest_shipmanifest.errors import Unreadable
from pytest_shipmanifest.findings import Target
from pytest_shipmanifest.git.history import Base, Revision
from pytest_shipmanifest.profiles.ship import layout
from pytest_shipmanifest.profiles.ship.documents import loading, lock, wording
from pytest_shipmanifest.profiles.ship.documents.loading import POINTER, Document
from pytest_shipmanifest.readers import files

UNREADABLE = "unreadable"  # in place of a version: none can be seen as higher

_LEAST_LIKENESS = 0.5


class Comparison(NamedTuple):
    """The documents at the merge base beside those of the work tree. The keys are roles."""

    before: dict[str, Document]
    changes: dict[str, list[wording.Change]]  # only of those that have some
    new: list[str]  # the roles that had neither a document nor a place in the lock
    version: str | None  # at the merge base


@lru_cache(maxsize=1)
def comparison(target: Target) -> Comparison:
    base, now = target.required_base, loading.read_all(target)
    old_lock = lock.at(base)
    before, changes, new = {}, {}, []
    for role in loading.ROLES:
        after = now.get(role)
        if found := document(base, role) or (after and role != POINTER and _moved(base, after)):
            before[role], old = found, found.wording
        elif old_lock and role in old_lock.documents:  # all that is left of an ignored document
            old = old_lock.wording(role)
        else:
            old = wording.NO_WORDING
            new += [role] if after else []
        sides = (after.sentences if after else (), found.sentences if found else ())
        if differences := wording.changes(old, *sides):
            changes[role] = differences
    return Comparison(before, changes, new, _version(before.get("workflow"), base))


def document(revision: Revision, role: str) -> Document | None:
    """The one that was in force."""
    chosen = layout.choose(revision.settings, lambda path: revision.locate(path) is not None)
    path = loading.paths_in(chosen.documents).get(role)
    found = _read(revision, path) if path else None
    if found and role == POINTER and loading.only_points_to(found, document(revision, "wrapper")):
        return None
    return found


def version(revision: Revision) -> str | None:
    return _version(document(revision, "workflow"), revision)


def left_behind(target: Target, role: str) -> Path | None:
    """The file that was the document at the base, if it is still there and is no longer read."""
    before, after = comparison(target).before.get(role), loading.read_all(target).get(role)
    if not (target.base and before and after and role != POINTER):
        return None
    old_files = (target.root / before.path, target.base.locate(before.path))
    in_use = {(target.root / path).resolve() for path in loading.paths(target).values()}
    return next((f for f in old_files if f and f.is_file() and f.resolve() not in in_use), None)


def _version(workflow: Document | None, revision: Revision) -> str | None:
    if workflow is None:
        old_lock = lock.at(revision)
        return old_lock.version if old_lock else None
    with suppress(Unreadable):
        return workflow.version
    return UNREADABLE


def _read(revision: Revision, path: str) -> Document | None:
    """Leniently, because history can no longer be fixed."""
    if (data := revision.read(path)) is None:
        return None
    text = files.decode(data.decode(errors="replace").encode())
    try:
        return Document(path, text)
    except Unreadable:
        return Document(path, f"---\nworkflow_version: {UNREADABLE}\n---\n{indent(text, ' ' * 4)}")


def _moved(base: Base, after: Document) -> Document | None:
    """Where the base's settings did not name it: the same path, or the likest file that is gone."""
    if found := _read(base, after.path):
        return found
    words = set(after.text.encode().split())
    gone = base.read_many(path for path in base.vanished() if path.lower().endswith(".md"))
    likeness = {
        path: len(words.intersection(data.split())) / (len(words.union(data.split())) or 1)
        for path, data in gone.items()
    }
    likest = max(likeness, key=likeness.__getitem__, default=None)
    return _read(base, likest) if likest and likeness[likest] >= _LEAST_LIKENESS else None
