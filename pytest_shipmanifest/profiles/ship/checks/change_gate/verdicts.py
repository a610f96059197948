"""The change gate's rule: changed wording needs a higher version, or a stated reason."""

from collections import Counter
from collections.abc import Iterator
from contextlib import suppress

from pytest_shipmanifest.errors import Unreadable, place
from pytest_shipmanifest.findings import Finding, Findings, Notice, Target
from pytest_shipmanifest.git import worktree
from pytest_shipmanifest.git.history import Base
from pytest_shipmanifest.profiles.ship.checks.change_gate import in_flight
from pytest_shipmanifest.profiles.ship.documents import (
    confirming,
    earlier,
    loading,
    lock,
    versions,
    wording,
)
from pytest_shipmanifest.profiles.ship.documents.lock import LOCK_FILE, Reason
from pytest_shipmanifest.readers import files


def unversioned_wording(target: Target) -> Findings:
    base = target.required_base
    compared, paths = earlier.comparison(target), loading.paths(target)
    documents = loading.read_all(target)
    is_excused = "workflow" in compared.new or _is_raised(target, base) or _has_reason(target, base)
    if target.settings.waivers:
        yield Notice("[waivers] has no effect: give `shipmanifest confirm` a --same-version REASON")
    for role, changes in compared.changes.items():
        path = paths.get(role, LOCK_FILE)
        if role not in documents and role in paths and role != loading.POINTER:
            continue  # `lost_documents` reports it
        is_adopted = role in compared.new and base.has_no_history(path)
        if role in compared.new:
            yield Notice(f"{path} is new since {base.revision}")
        if not (is_adopted or (role in compared.new and "workflow" in compared.new)):
            yield from (Notice(f"{place(path, c.line)} is reworded", c.sides) for c in changes)
        for change in () if is_excused or is_adopted else changes[: confirming.MOST_FINDINGS]:
            message = f"the wording changed, and workflow_version is not above {compared.version}"
            yield Finding(message, path, change.line, _cure(target), details=change.sides)
    for role in compared.before:
        if not is_excused and (old_file := earlier.left_behind(target, role)):
            message = f"the {role} document is now {paths[role]}, but agents may still read this"
            path = worktree.real_path(target.root, old_file)
            yield Finding(message, path, fix=f"delete it; or {_cure(target)}")


def lost_documents(target: Target) -> Findings:
    base = target.required_base
    compared, paths = earlier.comparison(target), loading.paths(target)
    for role in paths:
        before = compared.before.get(role)
        try:
            after = loading.read(target, role)
        except Unreadable as error:
            if not isinstance(error, files.Missing):
                yield loading.unreadable(target, role, error)
            elif role != loading.POINTER and role in compared.changes:
                fix = f"restore it; if it moved, name it as `documents.{role}` in the settings"
                message = f"the {role} document was deleted since {base.revision}"
                deleted = Finding(message, paths[role], fix=fix)
                yield deleted if before else loading.unreadable(target, role, error)
            continue
        if before and before.path != after.path:
            sides = (("before", before.path), ("after", after.path))
            yield Notice(f"the {role} document is read from another path", sides)
        yield from _edits_left_behind(target, role)
    if "contract" in compared.before and "contract" not in paths:
        fix = "name it as `documents.contract` in the settings"
        yield Finding("the contract is no longer read", compared.before["contract"].path, fix=fix)


def lock_faults(target: Target) -> Findings:
    base = target.required_base
    old, new = lock.at(base), _lock(target)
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
    then, now = _reasons(old), _reasons(new)
    for reason in now - then:
        yield Notice("the lock has a new reason", wording.Change(1, "", reason.text).sides)
    for reason in then - now:
        yield Notice("the lock drops a reason", wording.Change(1, reason.text, "").sides)


def version_faults(target: Target) -> Findings:
    base = target.required_base
    compared, workflow = earlier.comparison(target), loading.read_all(target).get("workflow")
    old, new = compared.version, loading.version_of(target)
    if workflow is None or "workflow" in compared.new or old == new:
        return
    line = workflow.version_line if new else 1
    if new is None or (old and versions.is_higher(old, new)):
        fix = f"write `workflow_version: {versions.following(old)}`"
        message = f"workflow_version fell from {old} to {new or 'nothing'}"
        yield Finding(message, workflow.path, line, fix)
        return
    taken = earlier.version(base.tip)
    if (
        taken != old
        and (taken == new or not versions.is_higher(new, taken))
        and _differs(target, base)
    ):
        fix = f"merge {base.revision}, and write `workflow_version: {versions.following(taken)}`"
        message = f"{base.revision} is already at workflow_version {taken}, with other wording"
        yield Finding(message, workflow.path, line, fix)
    halted = in_flight.halted_by(target, new)
    yield Notice(f"workflow_version goes from {old or 'none'} to {new}; {halted}")


def _is_raised(target: Target, base: Base) -> bool:
    if versions.is_higher(loading.version_of(target), earlier.comparison(target).version):
        return True
    # Against HEAD, as in a hook, the bump may be in an earlier commit of the same pull request.
    return base.revision == "HEAD" and confirming.is_raised_on_this_branch(target)


def _has_reason(target: Target, base: Base) -> bool:
    """One that is for this very wording, and that no merged change has used."""
    unspent = _reasons(_lock(target)) - _reasons(lock.at(base))
    digest = confirming.as_it_stands(target).digest
    return any(reason.text and reason.digest == digest for reason in unspent)


def _differs(target: Target, base: Base) -> bool:
    """Whether the wording is other than at the tip of the base branch."""
    now, at_tip = confirming.as_it_stands(target), lock.at(base.tip) or lock.Lock(None, {})
    for role in loading.ROLES:
        theirs = earlier.document(base.tip, role)
        if (theirs.wording if theirs else at_tip.wording(role)).digest != now.wording(role).digest:
            return True
    return False


def _edits_left_behind(target: Target, role: str) -> Iterator[Finding]:
    """Neither a bump nor a reason excuses these: nobody has confirmed that wording."""
    if not (old_file := earlier.left_behind(target, role)):
        return
    before, path = (
        earlier.comparison(target).before[role],
        worktree.real_path(target.root, old_file),
    )
    try:
        now = loading.Document(path, files.read_text(old_file)).sentences
    except Unreadable:
        now = []
    for change in wording.changes(before.wording, now, before.sentences)[
        : confirming.MOST_FINDINGS
    ]:
        message = f"this was edited, while the checks now read {loading.paths(target)[role]}"
        fix = f"keep one {role} document: delete the other"
        yield Finding(message, path, change.line, fix, details=change.sides)


def _cure(target: Target) -> str:
    following = versions.following(earlier.comparison(target).version)
    return (
        f"write `workflow_version: {following}` and run `shipmanifest confirm`; or, if no run in "
        "flight is affected, run `shipmanifest confirm --same-version REASON`"
    )


def _lock(target: Target) -> lock.Lock | None:
    with suppress(Unreadable):
        return confirming.confirmed(target)
    return None


def _reasons(found: lock.Lock | None) -> Counter[Reason]:
    return Counter(found.reasons if found else ())
