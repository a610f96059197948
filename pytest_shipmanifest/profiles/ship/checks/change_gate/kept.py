"""What a change may not take from the checks: a document, or the lock."""

from collections.abc import Iterator
from pathlib import Path

from pytest_shipmanifest.errors import Unreadable
from pytest_shipmanifest.findings import Finding, Findings, Notice, Target
from pytest_shipmanifest.git import worktree
from pytest_shipmanifest.git.history import Revision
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
            elif role == loading.POINTER and _is_deleted(target, path):
                yield Notice(f"{path} was deleted, so Claude Code no longer finds the skill")
            continue
        if before and before.path != path:
            yield Notice.of_change(f"the {role} document has another path", before.path, path)
        yield from _edits_left_behind(target, role)
    if "contract" in compared.before and "contract" not in paths:
        fix = "name it as `documents.contract` in the settings"
        yield Finding("the contract is no longer read", compared.before["contract"].path, fix=fix)
    if "workflow" in compared.new:
        yield from _edits_in_enclosing_projects(target)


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


def _is_deleted(target: Target, path: str) -> bool:
    return bool(target.required_base.locate(path)) and not worktree.exists(target.root / path)


def _edits_in_enclosing_projects(target: Target) -> Iterator[Finding]:
    """A new copy of a project, in one of its subfolders, does not stand in for it."""
    base = target.required_base
    for folder in filter(base.holds, target.root.resolve().parents):
        then = Revision(folder, base.commit)
        for before in filter(None, (earlier.document(then, role) for role in loading.ROLES)):
            if (file := folder / before.path).is_file():
                message = "this was edited, while the checks now read a new project below it"
                fix = "add that project in a change of its own"
                yield from _edits(target, before, file, message, fix)


def _edits_left_behind(target: Target, role: str) -> Iterator[Finding]:
    """Neither a bump nor a reason excuses these: nobody has confirmed that wording."""
    if not (old_file := earlier.left_behind(target, role)):
        return
    before = earlier.comparison(target).before[role]
    message = f"this was edited, while the checks now read {loading.paths(target)[role]}"
    yield from _edits(
        target, before, old_file, message, f"keep one {role} document: delete the other"
    )


def _edits(
    target: Target, before: loading.Document, file: Path, message: str, fix: str
) -> Iterator[Finding]:
    path = worktree.real_path(target.root, file)
    try:
        now = loading.Document(path, files.read_text(file)).sentences
    except Unreadable:
        now = []
    changes = wording.changes(before.wording, now, before.sentences)
    for change in changes[: confirming.MOST_FINDINGS]:
        yield Finding(message, path, change.line, fix, details=change.sides)
