"""How the tracked files differ from the lock, or from a commit."""

import difflib
from collections.abc import Iterator
from contextlib import suppress
from functools import lru_cache
from typing import NamedTuple

from pytest_shipmanifest.errors import Refused, Unreadable
from pytest_shipmanifest.findings import Target
from pytest_shipmanifest.git import history, listing
from pytest_shipmanifest.git.history import Revision
from pytest_shipmanifest.profiles.ship.documents import confirmed, lockfile, rules, tracking
from pytest_shipmanifest.profiles.ship.documents.lockfile import Lock
from pytest_shipmanifest.profiles.ship.documents.tracking import LOCK_FILE, Group
from pytest_shipmanifest.readers import files

_MOST_LINES = 20_000  # in the two versions together; a diff of more can take minutes


class Change(NamedTuple):
    """Digest and data are None for an absent file. `old_data` is also None if git lacks it."""

    path: str
    group: Group
    old_digest: str | None
    new_digest: str | None
    old_data: bytes | None
    new_data: bytes | None

    @property
    def kind(self) -> str:
        if self.new_digest is None:
            return "was deleted" if self.new_data is None else "is no longer tracked"
        return "was changed" if self.old_digest else "was added"

    @property
    def diff(self) -> str:
        """A unified diff without its header, or why there is none."""
        if self.old_digest and self.old_data is None:
            return "(git does not have the old text)"
        sides = [self.old_data or b"", self.new_data or b""]
        if any(b"\0" in data for data in sides):
            return "(it is not a text file)"
        old, new = (data.decode("utf-8-sig", "replace").replace("\r\n", "\n") for data in sides)
        if old.count("\n") + new.count("\n") > _MOST_LINES:
            return "(it is too long to compare here; use `git diff`)"
        before, after = (text.removesuffix("\n").split("\n") if text else [] for text in (old, new))
        lines = difflib.unified_diff(before, after, n=1, lineterm="")
        return "\n".join(list(lines)[2:])

    @property
    def line(self) -> int | None:
        """The first line that differs, if both versions are known."""
        if self.old_data is None or self.new_data is None:
            return None
        old = [text for text in self.old_data.splitlines() if text.strip()]
        new = [(n, text) for n, text in enumerate(self.new_data.splitlines(), 1) if text.strip()]
        differing = (n for (n, text), was in zip(new, [*old, b""], strict=False) if text != was)
        return next(differing, new[-1][0] if new else 1)


class Earlier(NamedTuple):
    """The workflow's version and chain at a commit, read from the document or else the lock."""

    version: str | None
    chain: str | None


def since_lock(target: Target, lock: Lock) -> list[Change]:
    """A version 1 lock is compared only where it has an entry."""
    now, found = tracking.in_work_tree(target), []
    groups = {} if lock.is_version_1 else now.groups
    for path, group in ({path: each.group for path, each in lock.entries.items()} | groups).items():
        old, new = lock.digest(path), now.digest(path) if path in now.groups else None
        if old != new:
            # The lock holds no text, so look for the confirmed version in git.
            commits = map(tracking.at, _likely_commits(target) if old else ())
            old_data = next((c.read(path) for c in commits if c.digest(path) == old), None)
            found.append(Change(path, group, old, new, old_data, now.read(path)))
    return found


@lru_cache(maxsize=4)
def since_commit(target: Target, revision: Revision) -> list[Change]:
    """A file counts if either side tracks it, so that a change cannot untrack its own edit."""
    now, then, found = tracking.in_work_tree(target), tracking.at(revision), []
    old_lock = lockfile.at(revision)
    # The base's settings also apply to the files that the change adds.
    groups = now.under(revision.settings).groups | now.groups
    for path in sorted(groups | then.groups):
        old_data, new_data = then.read(path), now.read(path)
        if old_data == new_data:
            continue
        old = then.digest(path)
        if old is None and not listing.is_kept_by_git(target.root, path):
            # Only the lock remembers a document that git ignores.
            old = old_lock.digest(path) if old_lock and old_lock.entries else now.digest(path)
        is_workflow = "workflow" in (groups.get(path), then.groups.get(path))
        if old != (new := now.digest(path)):
            group: Group = "workflow" if is_workflow else "instructions"
            found.append(Change(path, group, old, new, old_data, new_data))
    return found


def earlier_workflow(revision: Revision) -> Earlier | None:
    """None if the repo had no workflow yet."""
    then, old_lock = tracking.at(revision), lockfile.at(revision)
    if then.workflow_fields:
        return Earlier(confirmed.version_of(then), confirmed.chain_of(then))
    if old_lock:
        return Earlier(old_lock.version, old_lock.chain)
    return None if then.read(then.documents["workflow"]) is None else Earlier(None, None)


def touched_rules(target: Target, change: Change) -> Iterator[rules.Rule]:
    """The rules whose passage the change has altered."""
    documents = tracking.in_work_tree(target).documents
    for rule in rules.every_rule().values():
        if documents.get(rule.role) == change.path and change.old_data and change.new_data:
            with suppress(Unreadable):
                texts = (files.decode(data) for data in (change.old_data, change.new_data))
                old, new = (rules.find(target, rule, text) for text in texts)
                if (old and old.text) != (new and new.text):
                    yield rule


def described(target: Target, change: Change) -> tuple[tuple[str, str], ...]:
    """The labelled lines that show a change in a report."""
    touched = (("touches", f"{rule.id}: {rule.model}") for rule in touched_rules(target, change))
    return ("diff", change.diff), *touched


@lru_cache(maxsize=1)
def _likely_commits(target: Target) -> list[Revision]:
    found = [history.last_change(target.root, LOCK_FILE), target.base]
    with suppress(Refused):
        found.append(Revision(target.root, "HEAD"))
    return list(filter(None, found))
