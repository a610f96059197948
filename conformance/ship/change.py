"""The change gate: what a run in flight relies on changes only with `workflow_version`."""

from collections.abc import Iterator
from contextlib import suppress

from pytest_shipmanifest.errors import NotRun, place
from pytest_shipmanifest.findings import CHANGE, Criterion, Finding, Findings, Notice, Target
from pytest_shipmanifest.git import listing
from pytest_shipmanifest.profiles import change_gate
from pytest_shipmanifest.profiles.ship.checks import acceptance, on_disk
from pytest_shipmanifest.profiles.ship.documents import (
    changes,
    confirmed,
    confirming,
    lockfile,
    tracking,
    versions,
)
from pytest_shipmanifest.profiles.ship.documents.changes import Change
from pytest_shipmanifest.profiles.ship.documents.tracking import LOCK_FILE
from pytest_shipmanifest.reference.contract import STARTED
from pytest_shipmanifest.runs.messages import command_line

GATE = Criterion(CHANGE, "gate", "change")

_MOST_NAMED = 10


@GATE.check("version-only-rises", clause="1.3")
def version_only_rises(target: Target) -> Findings:
    """`workflow_version` does not fall, nor rise to one that the base branch already uses."""
    base, now = target.required_base, tracking.in_work_tree(target)
    path, new = now.documents["workflow"], confirmed.version_of(now)
    earlier = changes.earlier_workflow(base)
    if earlier is None or now.read(path) is None or (old := earlier.version) == new:
        return
    line = getattr(now.workflow_fields, "lines", {}).get("workflow_version", 1)
    if new is None or (old and versions.is_higher(old, new)):
        fix = f"write `workflow_version: {versions.following(old)}`"
        yield Finding(f"workflow_version fell from {old} to {new or 'nothing'}", path, line, fix)
        return
    taken = (changes.earlier_workflow(base.tip) or earlier).version
    if taken != old and not versions.is_higher(new, taken):
        differing = (c for c in changes.since_commit(target, base.tip) if c.group == "workflow")
        if any(differing):
            fix = (
                f"merge {base.revision}, and write `workflow_version: {versions.following(taken)}`"
            )
            message = f"{base.revision} is already at workflow_version {taken}, with other wording"
            yield Finding(message, path, line, fix)
    yield Notice(f"workflow_version goes from {old or 'none'} to {new}; {_halted_by(target, new)}")


def _halted_by(target: Target, version: str) -> str:
    """Which tasks a new version stops. A CI checkout has no manifests, so statuses count too."""
    pinned = {}
    with suppress(NotRun):
        pinned = {name: run["workflow_version"] for name, run in on_disk.manifests(target).items()}
    tasks = (entry.task for entry in on_disk.all_tasks(target))
    halted = {t.id: t.status for t in tasks if t.status in STARTED and t.status != "done"}
    halted |= {task_id: f"begun under {pin}" for task_id, pin in pinned.items()}
    listed = [f"{name} ({halted[name]})" for name in sorted(halted) if pinned.get(name) != version]
    if not listed:
        return "no task is in flight"
    return f"these tasks in flight will need a human: {', '.join(listed)}"


@GATE.check("wording-is-versioned", clause="1.3")
def wording_is_versioned(target: Target) -> Findings:
    """A changed workflow has a higher version, or the same steps and a reason in the lock."""
    base, now = target.required_base, tracking.in_work_tree(target)
    earlier, found = changes.earlier_workflow(base), changes.since_commit(target, base)
    if target.settings.waivers:
        yield Notice("[waivers] has no effect: give `shipmanifest confirm` a --same-version REASON")
    yield from _shown(target, found, is_adoption=earlier is None)
    version = confirmed.version_of(now)
    # If the base's frontmatter cannot be read, no version counts as higher than the base's.
    if earlier is None or (any(earlier) and versions.is_higher(version, earlier.version)):
        return
    # Against HEAD, as in a hook, the rise may be in an earlier commit of the same pull request.
    is_hook = base.revision == "HEAD"
    if is_hook and confirming.is_raised_on_this_branch(target):
        return
    unraised = f"workflow_version is not above {earlier.version or 'what the base has'}"
    is_renamed = versions.is_another_name(version, earlier.version)
    if (
        now.workflow_fields
        and earlier.chain not in (None, confirmed.chain_of(now))
        and not is_renamed
    ):
        message, path = f"{confirming.CHAIN_CHANGED}, and {unraised}", now.documents["workflow"]
        yield Finding(message, path, fix=confirming.how_to_raise(earlier.version))
        return
    for change in found:
        is_undone = is_hook and confirming.merged_entry(target, change)
        if change.group == "workflow" and not (_reason_for(target, change) or is_undone):
            fix = confirming.how_to_version(earlier.version)
            yield Finding(f"this file {change.kind}, and {unraised}", change.path, change.line, fix)


def _shown(target: Target, found: list[Change], *, is_adoption: bool) -> Iterator[Notice]:
    """A notice for each change. Files with the same change, such as symlinks, share one."""
    if is_adoption and (added := [change for change in found if change.old_digest is None]):
        yield Notice(f"this change adopts the workflow, and adds {len(added)} tracked files")
        found = [change for change in found if change not in added]
    alike: dict[object, list[Change]] = {}
    for change in found:
        alike.setdefault((change.old_digest, change.new_digest), []).append(change)
    for first, *others in alike.values():
        message = f"{place(first.path, first.line)} {first.kind}"
        message += "".join(f", and so was {other.path}" for other in others)
        reason = [("reason", text)] if (text := _reason_for(target, first)) else []
        yield Notice(message, (*changes.described(target, first), *reason))


def _reason_for(target: Target, change: Change) -> str:
    """The reason that the lock gives for this very version of the file."""
    lock = confirmed.usable_lock(target)
    if lock and change.path in lock.entries and lock.digest(change.path) == change.new_digest:
        return lock.entries[change.path].reason
    return ""


@GATE.check("documents-are-kept", clause="1.7")
def documents_are_kept(target: Target) -> Findings:
    """None of the four documents is deleted, or left unread."""
    base = target.required_base
    now, then = tracking.in_work_tree(target), tracking.at(base)
    for role, old_path in then.documents.items():
        if then.read(old_path) is None:
            continue
        path, fix = now.documents.get(role), f"name it as `documents.{role}` in the settings"
        if path is None:
            yield Finding(f"the {role} document is no longer read", old_path, fix=fix)
        elif now.read(path) is None:
            message = f"the {role} document was deleted since {base.revision}"
            yield Finding(message, path, fix=f"restore it; if it moved, {fix}")
        elif path != old_path:
            yield Notice(f"the {role} document is now {path}, and was {old_path}")


@GATE.check("lock-is-kept", clause="1.3")
def lock_is_kept(target: Target) -> Findings:
    """`shipmanifest.lock` is neither deleted, ignored nor taken back to an older format."""
    base = target.required_base
    old, new = lockfile.at(base), confirmed.usable_lock(target)
    if old and (new is None or new.is_version_1 > old.is_version_1):
        message = f"the lock was deleted, damaged or made older since {base.revision}"
        yield Finding(message, LOCK_FILE, fix="restore it, and run `shipmanifest confirm`")
    elif new and not listing.is_kept_by_git(target.root, LOCK_FILE):
        fix = "stop ignoring it, and commit it"
        yield Finding("git ignores the lock, so no reviewer sees it", LOCK_FILE, fix=fix)
    elif new and not new.is_version_1:
        shown = {change.path for change in changes.since_commit(target, base)}
        before = old or new._replace(entries={})
        paths = sorted({*before.entries, *new.entries} - shown)
        if dropped := [path for path in paths if before.digest(path) and not new.digest(path)]:
            yield Notice(f"the lock no longer tracks {', '.join(dropped)}")
        if late := [path for path in paths if new.digest(path) not in (None, before.digest(path))]:
            named = ", ".join(late[:_MOST_NAMED]) + ", and more" * (len(late) > _MOST_NAMED)
            yield Notice(f"the lock confirms what {base.revision} had not confirmed: {named}")


@GATE.check("done-was-accepted", clause="1.8", level="should")
def done_was_accepted(target: Target) -> Findings:
    """Under `approvals: terminal`, a task that becomes `done` has a report from `approve`."""
    base = target.required_base
    sides = (tracking.at(base), tracking.in_work_tree(target))
    if all(side.workflow_fields.get("approvals") != "terminal" for side in sides):
        return
    for entry in acceptance.newly_done(target):
        task_id = entry.task.id
        if (approval := acceptance.added_report(target, task_id)) is None:
            message = f"{task_id} was set to done, and this change adds no report of its acceptance"
            force = command_line("approve", task_id, "--force")
            fix = "commit the report that `approve` wrote, which git must not ignore; "
            fix += f"if there is none, a person runs {force}"
            yield Finding(message, entry.path, entry.lines["status"], fix, task_id)
            continue
        message = f"{task_id} was accepted by {approval.approved_by} at {approval.approved_at}"
        message += ", outside the workflow" * approval.forced
        changed = acceptance.changed_since(target, approval)
        yield Notice(
            message + "; these files have changed since" * bool(changed),
            tuple(("file", path) for path in changed),
        )


change_gate.add_shared_checks(GATE, "ship", clause="1.3")
