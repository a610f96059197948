"""The check that someone has confirmed every file that gives agents instructions."""

from collections.abc import Iterator
from dataclasses import replace

from pytest_shipmanifest.errors import NotRun, Unreadable
from pytest_shipmanifest.findings import Criterion, Finding, Findings, Target
from pytest_shipmanifest.profiles.ship.documents import changes, confirmed, confirming, tracking
from pytest_shipmanifest.profiles.ship.documents.changes import Change
from pytest_shipmanifest.profiles.ship.documents.lockfile import Lock
from pytest_shipmanifest.profiles.ship.documents.tracking import LOCK_FILE

DOCUMENTS = Criterion("documents", "confirmed", "documents")

_CONFIRM = f"read the change, run `shipmanifest confirm`, and commit {LOCK_FILE}"


@DOCUMENTS.check("are-confirmed", ruling="D5", clause="1.7")
def are_confirmed(target: Target) -> Findings:
    """The agent's instructions are the same as when `shipmanifest.lock` confirmed them."""
    try:
        lock = confirmed.lock(target)
    except Unreadable as error:
        found = [Finding(error.cause, LOCK_FILE, error.line)]
    else:
        found = list(confirming.unreadable_files(target)) or list(_unconfirmed(target, lock))
    # A baseline that held one of these would excuse every later edit.
    return [replace(finding, can_be_baselined=False) for finding in found]


def _unconfirmed(target: Target, lock: Lock | None) -> Iterator[Finding]:
    now = tracking.in_work_tree(target)
    if lock is None and all(now.read(path) is None for path in now.documents.values()):
        raise NotRun("there is no document to confirm")
    since_base = (
        {c.path: c for c in changes.since_commit(target, target.base)} if target.base else {}
    )
    since_lock = {c.path: c for c in changes.since_lock(target, lock)} if lock else {}
    for path, change in sorted((since_base | since_lock).items()):
        is_unknown = lock is None or (lock.is_version_1 and path not in lock.entries)
        if is_unknown or (lock and lock.digest(path) != change.new_digest) or path in since_lock:
            # The change gate's notes already show what differs from the base.
            details = () if path in since_base else changes.described(target, change)
            message = f"this file {change.kind}, and nobody has confirmed that"
            yield Finding(message, path, change.line, _fix(target, lock, change), details=details)
    if lock is None:
        message = "nobody has confirmed the documents"
        fix = f"read them, run `shipmanifest confirm`, and commit {LOCK_FILE}"
        yield Finding(message, now.documents["workflow"], fix=fix, level="should")
    elif lock.is_version_1:
        yield _version_1(target, lock)
    elif not since_lock and lock[:2] != (confirmed.version_of(now), confirmed.chain_of(now)):
        yield Finding("its version or chain is not the workflow's", LOCK_FILE, fix=_CONFIRM)


def _fix(target: Target, lock: Lock | None, change: Change) -> str:
    now = tracking.in_work_tree(target)
    if change.new_digest and change.path not in now.groups:
        return "this change edits the file and stops tracking it; do those in separate changes"
    is_due = lock and lock.entries and lock.version == confirmed.version_of(now)
    if lock and is_due and change.group == "workflow":
        return f"{confirming.how_to_version(lock.version)}. Then commit {LOCK_FILE} with the change"
    return _CONFIRM


def _version_1(target: Target, lock: Lock) -> Finding:
    fix = "run `shipmanifest confirm` once, and commit the new lock"
    now = tracking.in_work_tree(target)
    if unknown := [p for p in now.documents.values() if now.read(p) and p not in lock.entries]:
        message = f"this version 1 lock cannot vouch for {unknown[0]}: git lacks the confirmed text"
        return Finding(message, LOCK_FILE, fix=fix, level="must" if target.base else "should")
    message = "this version 1 lock covers only the four documents"
    return Finding(message, LOCK_FILE, fix=fix, level="should")
