"""What a change may not take from the checks: a document, or the lock."""

from collections.abc import Iterator

from pytest_shipmanifest.errors import Unreadable
from pytest_shipmanifest.findings import Finding, Findings, Notice, Target
from pytest_shipmanifest.git import worktree
from pytest_shipmanifest.profiles.ship.documents import confirming, earlier, loading, lock, wording
from pytest_shipmanifest.profiles.ship.documents.lock import LOCK_FILE
from pytest_shipmanifest.readers import files


def lost_documents(target: Target) -> Findings:
    compared, paths = earlier.comparison(target), loading.paths(target)
    for role, path in paths.items():
        before = compared.before.get(role)
        try:
            loading.read(target, role)
        except Unreadable as error:
            is_missing = isinstance(error, files.Missing)
            if is_missing and before and role != loading.POINTER:
                message = f"the {role} document was deleted since {target.required_base.revision}"
                fix = f"restore it; if it moved, name it as `documents.{role}` in the settings"
                yield Finding(message, path, fix=fix)
            elif not is_missing or (role in compared.changes and role != loading.POINTER):
                yield loading.unreadable(target, role, error)
            continue
        if before and before.path != path:
            yield Notice.of_change(f"the {role} document has another path", before.path, path)
        yield from _edits_left_behind(target, role)
    if "contract" in compared.before and "contract" not in paths:
        fix = "name it as `documents.contract` in the settings"
        yield Finding("the contract is no longer read", compared.before["contract"].path, fix=fix)


def lock_faults(target: Target) -> Findings:
    base = target.required_base
    old, new = lock.at(base), confirming.usable_lock(target)
    if old and not new:
        message = f"the lock was deleted or damaged since {base.revision}"
        yield Finding(message, LOCK_FILE, fix="restore it, and run `shipmanifest confirm`")
    elif new and base.has_no_history(LOCK_FILE):
        fix = "stop ignoring it, and commit it"
        yield Finding("git ignores the lock, so no reviewer sees it", LOCK_FILE, fix=fix)
    elif new and not old:
        yield Notice(f"{LOCK_FILE} is new since {base.revision}: it confirms the documents whole")
    elif old and new and old.digest != new.digest and not earlier.comparison(target).changes:
        yield Notice(f"{LOCK_FILE} confirms wording that {base.revision} had not confirmed")
    for reason in lock.reasons_in(new) - lock.reasons_in(old):
        yield Notice.of_change("the lock has a new reason", "", reason.text)
    for reason in lock.reasons_in(old) - lock.reasons_in(new):
        yield Notice.of_change("the lock drops a reason", reason.text, "")


def _edits_left_behind(target: Target, role: str) -> Iterator[Finding]:
    """Neither a bump nor a reason excuses these: nobody has confirmed that wording."""
    if not (old_file := earlier.left_behind(target, role)):
        return
    before = earlier.comparison(target).before[role]
    path = worktree.real_path(target.root, old_file)
    try:
        now = loading.Document(path, files.read_text(old_file)).sentences
    except Unreadable:
        now = []
    changes = wording.changes(before.wording, now, before.sentences)
    for change in changes[: confirming.MOST_FINDINGS]:
        message = f"this was edited, while the checks now read {loading.paths(target)[role]}"
        fix = f"keep one {role} document: delete the other"
        yield Finding(message, path, change.line, fix, details=change.sides)
