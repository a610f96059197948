"""The documents as they stand, against the wording that the lock has."""

from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import replace
from functools import lru_cache
from pathlib import Path

from pytest_shipmanifest import settings
from pytest_shipmanifest.errors import NotRun, Refused, Unreadable
from pytest_shipmanifest.findings import Finding, Findings, Target
from pytest_shipmanifest.git import branches, history
from pytest_shipmanifest.profiles.ship.documents import earlier, loading, lock, versions, wording
from pytest_shipmanifest.profiles.ship.documents.lock import LOCK_FILE, Lock
from pytest_shipmanifest.readers.files import Missing, StrPath

MOST_FINDINGS = 20  # in one document; a rewrite is one fault, not hundreds

_CONFIRM = "read the documents, run `shipmanifest confirm`, and commit shipmanifest.lock"


def confirm_installed(root: StrPath) -> str:
    """Confirm the documents that `install` has just written, and return the lock's path."""
    lock.write(Path(root), as_it_stands(Target(Path(root), settings.load(str(root)))))
    return LOCK_FILE


def as_it_stands(target: Target) -> Lock:
    documents = loading.read_all(target)
    return Lock(
        loading.version_of(target), {role: each.wording for role, each in documents.items()}
    )


@lru_cache(maxsize=1)
def confirmed(target: Target) -> Lock | None:
    """Raises `Unreadable`."""
    return lock.read(target.root)


def usable_lock(target: Target) -> Lock | None:
    """None for a damaged one too, which `unconfirmed` reports."""
    with suppress(Unreadable):
        return confirmed(target)
    return None


def how_to_version(version: str | None) -> str:
    return (
        f"write `workflow_version: {versions.following(version)}` and run `shipmanifest confirm`; "
        "or, if no run in flight is affected, run `shipmanifest confirm --same-version REASON`"
    )


def changes_since(target: Target, old: Lock) -> Iterator[tuple[str, list[wording.Change]]]:
    """Each changed document's path and changes. The lock has no words, so git supplies the old."""
    now = as_it_stands(target)
    roles = [r for r in loading.ROLES if old.wording(r).digest != now.wording(r).digest]
    then = history.last_change(target.root, LOCK_FILE) if roles else None
    for role in roles:
        before = then and earlier.document(then, role)
        after = loading.read_all(target).get(role)
        sides = (after.sentences if after else (), before.sentences if before else ())
        yield loading.paths(target).get(role, LOCK_FILE), wording.changes(old.wording(role), *sides)


def is_raised_on_this_branch(target: Target) -> bool:
    """Whether the version is above the default branch's. One bump serves a whole pull request."""
    with suppress(Refused):
        tips = [history.Revision(target.root, name) for name in branches.main_branches(target.root)]
        found = (earlier.version(tip) for tip in tips)
        return bool(tips) and all(versions.is_higher(loading.version_of(target), v) for v in found)
    return False


def on_the_default_branch(target: Target, new: Lock) -> Lock | None:
    """That branch's lock, if it confirms this very wording and version."""
    with suppress(Refused):
        for name in branches.main_branches(target.root):
            theirs = lock.at(history.Revision(target.root, name))
            if theirs and (theirs.version, theirs.digest) == (new.version, new.digest):
                return theirs
    return None


def judged(target: Target, role: str, judge: Callable[[loading.Document], Findings]) -> Findings:
    """What `judge` is sure is wrong. For the rest, only confirmed wording is a pass."""
    if found := list(loading.judged(target, role, judge)):
        return found
    old = usable_lock(target)
    if old and old.wording(role).digest == loading.read(target, role).wording.digest:
        return []
    return [NotRun("the wording is not confirmed: run `shipmanifest confirm`", required=True)]


def unconfirmed(target: Target) -> Iterator[Finding]:
    """No baseline may hold these: it would excuse every later edit."""
    try:
        old = confirmed(target)
    except Unreadable as error:
        yield Finding(error.cause, LOCK_FILE, error.line, can_be_baselined=False)
        return
    if broken := list(unreadable(target, old)):
        yield from broken
        return
    if old is None:
        yield from _without_a_lock(target)
        return
    fix = _CONFIRM
    if old.version == loading.version_of(target):
        fix = f"{how_to_version(old.version)}. Then commit {LOCK_FILE} with the documents"
    found = [
        Finding(
            "this is not the confirmed wording",
            path,
            change.line,
            fix,
            details=change.sides,
            can_be_baselined=False,
        )
        for path, changes in changes_since(target, old)
        for change in changes[:MOST_FINDINGS]
    ]
    if not found and old.version != loading.version_of(target):
        message = f"the lock has workflow_version {old.version}, and the workflow has another"
        found = [Finding(message, LOCK_FILE, fix=_CONFIRM, can_be_baselined=False)]
    yield from found


def _without_a_lock(target: Target) -> Iterator[Finding]:
    if not loading.read_all(target):
        raise NotRun("there is no document to confirm")
    changed = target.base and earlier.comparison(target).changes
    message = "nobody has confirmed the wording of the documents"
    yield Finding(
        message + (", and it is not what the base has" if changed else ""),
        loading.paths(target)["workflow"],
        fix=_CONFIRM,
        can_be_baselined=False,
        level="must" if changed else "should",
    )


def unreadable(target: Target, old: Lock | None) -> Iterator[Finding]:
    """Documents whose wording cannot be known: broken ones, and confirmed ones that are gone."""
    for role in loading.paths(target):
        try:
            loading.read(target, role)
        except Unreadable as error:
            was_confirmed = old and role in old.documents and role != loading.POINTER
            if was_confirmed or not isinstance(error, Missing):
                yield replace(loading.unreadable(target, role, error), can_be_baselined=False)
