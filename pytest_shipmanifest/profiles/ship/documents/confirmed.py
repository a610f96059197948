"""The lock that is in force in the target, and the one that its files would give."""

from contextlib import suppress
from functools import lru_cache

from pytest_shipmanifest.errors import NotRun, Unreadable
from pytest_shipmanifest.findings import Findings, Target
from pytest_shipmanifest.git import history
from pytest_shipmanifest.profiles.ship.documents import digests, lockfile, tracking
from pytest_shipmanifest.profiles.ship.documents.loading import Document
from pytest_shipmanifest.profiles.ship.documents.lockfile import Entry, Lock
from pytest_shipmanifest.profiles.ship.documents.tracking import LOCK_FILE, TrackedFiles


@lru_cache(maxsize=1)
def lock(target: Target) -> Lock | None:
    """Raises `Unreadable`.

    A version 1 lock vouches for the four documents as they were in the last commit that changed
    it. It has no entry for a document that git cannot supply.
    """
    found = lockfile.read(target.root)
    if not (found and found.is_version_1):
        return found
    commit = history.last_change(target.root, LOCK_FILE)
    if commit is None or lockfile.at(commit) != found:
        return found
    if target.base and lockfile.at(target.base):
        # Otherwise a change could vouch for its own edits just by touching or moving the lock.
        commit = history.last_change(target.root, LOCK_FILE, target.base.commit) or target.base
    then = tracking.at(commit)
    entries = {
        path: Entry("workflow", digest, found.version_1_reasons)
        for path in then.documents.values()
        if (digest := then.digest(path))
    }
    chain = chain_of(then) if then.documents["workflow"] in entries else None
    return found._replace(chain=chain, entries=entries)


def usable_lock(target: Target) -> Lock | None:
    """None for a damaged one too, which `documents/are-confirmed` reports."""
    with suppress(Unreadable):
        return lock(target)
    return None


def require(target: Target, document: Document) -> Findings:
    """A search cannot tell what prose means, so its check passes only once it is confirmed."""
    found, now = usable_lock(target), tracking.in_work_tree(target)
    if found is None or found.digest(document.path) != now.digest(document.path):
        yield NotRun("the wording is not confirmed: run `shipmanifest confirm`", required=True)


def version_of(tracked: TrackedFiles) -> str | None:
    version = tracked.workflow_fields.get("workflow_version")
    return version.strip() or None if isinstance(version, str) else None


def chain_of(tracked: TrackedFiles) -> str:
    """A digest of `skill_chain` and `approvals`, which may change only with a higher version."""
    fields = tracked.workflow_fields
    return digests.of_data([fields.get("skill_chain"), fields.get("approvals") or "status"])
