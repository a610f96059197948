"""Writing the lock: what `shipmanifest confirm` decides."""

from collections.abc import Iterator
from contextlib import suppress
from functools import lru_cache

from pytest_shipmanifest.errors import NotRun, Refused, Unreadable, place, printable
from pytest_shipmanifest.findings import Finding, Target
from pytest_shipmanifest.git import branches
from pytest_shipmanifest.git.history import Base
from pytest_shipmanifest.profiles.api import profile_named
from pytest_shipmanifest.profiles.ship.documents import (
    changes,
    confirmed,
    loading,
    lockfile,
    tracking,
    versions,
)
from pytest_shipmanifest.profiles.ship.documents.changes import Change
from pytest_shipmanifest.profiles.ship.documents.lockfile import DELETED, Entry, Lock
from pytest_shipmanifest.report.baseline import DEFAULT_FILE, Baseline, Key
from pytest_shipmanifest.report.results import REPO

CHAIN_CHANGED = "the chain or `approvals` changed, which no reason excuses"

_DOCUMENT_RULINGS = ("D1", "D2", "D3")


def as_it_stands(target: Target) -> Lock:
    """The lock that confirms every tracked file, with no reason."""
    now = tracking.in_work_tree(target)
    entries = {path: Entry(group, str(now.digest(path))) for path, group in now.groups.items()}
    return Lock(confirmed.version_of(now), confirmed.chain_of(now), entries)


def next_lock(target: Target, old: Lock | None, reason: str) -> Lock:
    """Raises `Refused` if a change needs a higher version, or a reason that was not given."""
    new = as_it_stands(target)
    is_raised = old is None or versions.is_higher(new.version, old.version)
    entries = dict(new.entries)
    if old and old.is_version_1:  # it did not say which document each reason was for
        unvouched = {*tracking.in_work_tree(target).documents.values()} - old.entries.keys()
        for path in unvouched & entries.keys():
            entries[path] = entries[path]._replace(reason=old.version_1_reasons)
    for path, entry in old.entries.items() if old else ():
        if path in entries and entry.digest == entries[path].digest:
            entries[path] = entries[path]._replace(reason=entry.reason)
        elif path not in entries and entry.digest == DELETED and not is_raised:
            entries[path] = entry
    found = changes.since_lock(target, old) if old else []
    # A file that still exists but is no longer tracked needs no new version.
    changed = [c for c in found if c.group == "workflow" and (c.new_digest or c.new_data is None)]
    if old and not (is_raised or is_raised_on_this_branch(target)):
        if _changes_the_chain(target, old, new):
            raise Refused(f"{CHAIN_CHANGED}: {how_to_raise(old.version)}")
        for change in list(changed):
            if (merged := merged_entry(target, change)) is not None:
                entries |= {change.path: merged} if change.new_digest else {}
                changed.remove(change)
        if changed and not reason:
            problem = f"{changed[0].path} {changed[0].kind}"
            problem += f", and workflow_version is not above {old.version}"
            raise Refused(f"{problem}: {how_to_version(old.version)}")
    for change in [*changed, *_unexplained_on_this_branch(target, entries)] if reason else ():
        entries[change.path] = Entry("workflow", change.new_digest or DELETED, reason)
    return new._replace(entries=entries)


def how_to_raise(version: str | None) -> str:
    return f"write `workflow_version: {versions.following(version)}` and run `shipmanifest confirm`"


def how_to_version(version: str | None) -> str:
    otherwise = "if no run in flight is affected, run `shipmanifest confirm --same-version REASON`"
    return f"{how_to_raise(version)}; or, {otherwise}"


def is_raised_on_this_branch(target: Target) -> bool:
    """Whether the version is above the default branch's. One rise serves a whole pull request."""
    version = confirmed.version_of(tracking.in_work_tree(target))
    earlier = [changes.earlier_workflow(base.tip) for base in _default_branches(target)]
    return bool(earlier) and all(not e or versions.is_higher(version, e.version) for e in earlier)


def merged_entry(target: Target, change: Change) -> Entry | None:
    """If the change only brings back what the default branch has confirmed, that entry."""
    for lock in filter(None, (lockfile.at(base.tip) for base in _default_branches(target))):
        if lock.entries and lock.digest(change.path) == change.new_digest:
            return lock.entries.get(change.path, Entry("workflow", DELETED))
    return None


def unreadable_files(target: Target) -> Iterator[Finding]:
    """Tracked files that cannot be confirmed, and confirmed documents that are gone."""
    now, lock = tracking.in_work_tree(target), confirmed.usable_lock(target)
    for role, path in now.documents.items():
        try:
            loading.read(target, role)
        except Unreadable as error:
            if path in now.faults or now.read(path) is not None or (lock and lock.digest(path)):
                yield loading.unreadable(target, role, error)
    fix = "fix the file, or list it under `untrack` in the settings"
    for path in (path for path in now.groups if path not in now.documents.values()):
        if error_in_file := now.faults.get(path):
            message = f"this tracked file cannot be read: {error_in_file.cause}"
            yield Finding(message, path, error_in_file.line, fix)
        elif path.encode(errors="ignore").decode() != path:
            yield Finding("the name of this tracked file is not UTF-8", path, fix=fix)


def require_sound_documents(target: Target) -> None:
    """Known failures are let through, or a repo that has one could confirm nothing."""
    path = target.root / (target.settings.baseline or DEFAULT_FILE)
    known = Baseline(path, may_be_missing=True).keys
    faults = list(unreadable_files(target))
    for check_id, finding in _broken_rules(target):
        is_known = Key(REPO, check_id, printable(finding.identity)) in known
        if not (is_known and finding.can_be_baselined):
            faults.append(finding)
    lines = dict.fromkeys(f"{place(str(f.path), f.line)}: {f.message}; {f.fix}" for f in faults)
    if lines:
        raise Refused("nothing is confirmed. " + " Also, ".join(lines))


def _broken_rules(target: Target) -> Iterator[tuple[str, Finding]]:
    for check in (check for each in profile_named("ship").criteria for check in each.checks):
        if check.ruling in _DOCUMENT_RULINGS and check.level == "must":
            with suppress(NotRun):
                yield from ((check.id, f) for f in check.judge(target) if isinstance(f, Finding))


def _changes_the_chain(target: Target, old: Lock, new: Lock) -> bool:
    merged = (changes.earlier_workflow(base.tip) for base in _default_branches(target))
    if old.chain in (None, new.chain) or versions.is_another_name(new.version, old.version):
        return False
    return changes.Earlier(new.version, new.chain) not in merged


def _unexplained_on_this_branch(target: Target, entries: dict[str, Entry]) -> list[Change]:
    """Changes that are confirmed, yet for which the change gate would still want a reason."""
    found = (c for base in _default_branches(target) for c in changes.since_commit(target, base))
    unexplained = (c for c in found if not (c.path in entries and entries[c.path].reason))
    return [
        c for c in unexplained if c.group == "workflow" and (c.path in entries or not c.new_digest)
    ]


@lru_cache(maxsize=1)
def _default_branches(target: Target) -> list[Base]:
    """The default branch or, on that branch, its last commit. Empty without git."""
    with suppress(Refused):
        return [Base(target.root, name) for name in branches.main_branches(target.root) or ["HEAD"]]
    return []
