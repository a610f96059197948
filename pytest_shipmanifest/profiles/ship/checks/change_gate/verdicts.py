"""The change gate's rule: changed wording needs a higher version, or a stated reason."""

from pytest_shipmanifest.errors import place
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
)


def unversioned_wording(target: Target) -> Findings:
    base, compared = target.required_base, earlier.comparison(target)
    documents, paths = loading.read_all(target), loading.paths(target)
    is_excused = _is_raised(target, base) or _has_reason(target, base)
    fix = confirming.how_to_version(compared.version)
    if target.settings.waivers:
        yield Notice("[waivers] has no effect: give `shipmanifest confirm` a --same-version REASON")
    for role, changes in compared.changes.items():
        if role not in documents and role != loading.POINTER:
            continue  # `lost_documents` reports it
        path = paths[role]
        if role in compared.new:
            yield Notice(f"{path} is new since {base.revision}")
            if "workflow" in compared.new or base.has_no_history(path):
                continue  # no run relies on an earlier one, or none can be known
        yield from (Notice(f"{place(path, each.line)} is reworded", each.sides) for each in changes)
        for change in () if is_excused else changes[: confirming.MOST_FINDINGS]:
            message = f"the wording changed, and workflow_version is not above {compared.version}"
            yield Finding(message, path, change.line, fix, details=change.sides)
    for role in () if is_excused else compared.before:
        if old_file := earlier.left_behind(target, role):
            message = f"the {role} document is now {paths[role]}, but agents may still read this"
            path = worktree.real_path(target.root, old_file)
            yield Finding(message, path, fix=f"delete it; or {fix}")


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
    if taken != old and not versions.is_higher(new, taken) and _differs_from_tip(target, base):
        fix = f"merge {base.revision}, and write `workflow_version: {versions.following(taken)}`"
        message = f"{base.revision} is already at workflow_version {taken}, with other wording"
        yield Finding(message, workflow.path, line, fix)
    halted = in_flight.halted_by(target, new)
    yield Notice(f"workflow_version goes from {old or 'none'} to {new}; {halted}")


def _is_raised(target: Target, base: Base) -> bool:
    compared = earlier.comparison(target)
    if "workflow" in compared.new or versions.is_higher(
        loading.version_of(target), compared.version
    ):
        return True
    # Against HEAD, as in a hook, the bump may be in an earlier commit of the same pull request.
    return base.revision == "HEAD" and confirming.is_raised_on_this_branch(target)


def _has_reason(target: Target, base: Base) -> bool:
    """One that is for this very wording, and that no merged change has used."""
    spent = lock.reasons_in(lock.at(base))
    if _differs_from_tip(target, base):
        spent |= lock.reasons_in(lock.at(base.tip))
    unspent = lock.reasons_in(confirming.usable_lock(target)) - spent
    digest = confirming.as_it_stands(target).digest
    return any(reason.text and reason.digest == digest for reason in unspent)


def _differs_from_tip(target: Target, base: Base) -> bool:
    now, at_tip = confirming.as_it_stands(target), lock.at(base.tip) or lock.Lock(None, {})
    for role in loading.ROLES:
        theirs = earlier.document(base.tip, role)
        if (theirs.wording if theirs else at_tip.wording(role)).digest != now.wording(role).digest:
            return True
    return False
