"""The change gate's verdicts: what changed needs a higher version, or a waiver."""

from collections.abc import Iterator
from typing import Literal, get_args

from pytest_shipmanifest.errors import Unreadable
from pytest_shipmanifest.findings import Finding, Findings, Notice, Target
from pytest_shipmanifest.profiles.ship import layout
from pytest_shipmanifest.profiles.ship.checks import manifests
from pytest_shipmanifest.profiles.ship.checks.change_gate import comparison, versions
from pytest_shipmanifest.profiles.ship.checks.change_gate.changes import Change
from pytest_shipmanifest.profiles.ship.checks.change_gate.comparison import Pair, Part
from pytest_shipmanifest.profiles.ship.documents import loading
from pytest_shipmanifest.reference import backlog, workflow
from pytest_shipmanifest.reference.contract import TASK_STATUSES

Move = Literal["none", "up", "down", "unordered"]

_UNDER_WAY = TASK_STATUSES[TASK_STATUSES.index("implementing") : TASK_STATUSES.index("done")]
_NOUNS: dict[Part, str] = {
    "chain": "a step of the chain",
    "resume": "a sentence of Resume semantics",
    "obligations": "an obligation",
    "fields": "a field of the contract",
}


def unversioned(target: Target, part: Part) -> Findings:
    found = comparison.differences(target, part)
    if not isinstance(found, dict):
        # One notice of a new workflow is enough, and `version_faults` gives it.
        if part == "fields" or not isinstance(found, Notice):
            yield found
        return
    # A workflow that is new, or that version_faults cannot compare, has no version to rise from.
    if (
        not found
        or _halts_runs(target)
        or not isinstance(comparison.pair(target, "workflow"), Pair)
    ):
        return
    old, _ = _versions(target)
    for fingerprint, change in found.items():
        message = f"{_NOUNS[part]} was {change.verb}, and workflow_version is not above {old}"
        cure = f"write `workflow_version: {versions.following(old)}`"
        yield _unless_waived(target, part, fingerprint, change, message, cure)


def version_faults(target: Target) -> Findings:
    """And the notices that belong to no one part."""
    found = comparison.differences(target, "version")
    yield from _unused_waivers(target)
    if not isinstance(found, dict):
        yield found
        return
    old, new = _versions(target)
    path, move = layout.of(target).documents.workflow, _move(old, new)
    cure = f"write `workflow_version: {versions.following(old)}`"
    for fingerprint, change in found.items():
        line = change.after.line if change.after else 1
        if move == "down":
            message = f"workflow_version fell from {old} to {new or 'nothing'}"
            yield Finding(message, path, line, cure, "lower", _sides(change))
        elif move == "unordered":
            message = f"workflow_version went from {old} to {new}, which cannot be seen as higher"
            yield _unless_waived(target, "version", fingerprint, change, message, cure)
    if _halts_runs(target):
        yield Notice(f"workflow_version goes from {old or 'none'} to {new}; {_halted(target, new)}")
    elif move == "none" and versions.rank(new) is None:
        yield Notice(f"workflow_version {new} is no version number, so no bump can be recognised")


def _versions(target: Target) -> tuple[str | None, str | None]:
    """Then and now. A document that cannot be read has none."""

    def version(document: loading.Document) -> str | None:
        try:
            return workflow.parse(document.text).version
        except Unreadable:
            return None

    both = comparison.pair(target, "workflow")
    return (version(both.before), version(both.after)) if isinstance(both, Pair) else (None, None)


def _move(old: str | None, new: str | None) -> Move:
    if old == new:
        return "none"
    if new is None:
        return "down"
    before, after = versions.rank(old), versions.rank(new)
    if before is None or after is None or before == after:
        return "unordered"
    return "up" if after > before else "down"


def _halts_runs(target: Target) -> bool:
    """Whether the version went up, or moved in a way that the team has vouched for."""
    move, found = _move(*_versions(target)), comparison.differences(target, "version")
    vouched = isinstance(found, dict) and found.keys() <= target.settings.waivers.keys()
    return move == "up" or (move == "unordered" and vouched)


def _unless_waived(
    target: Target, part: Part, fingerprint: str, change: Change, message: str, cure: str
) -> Finding | Notice:
    path = getattr(layout.of(target).documents, comparison.role_of(part))
    if reason := target.settings.waivers.get(fingerprint):
        return Notice(f"waiver {fingerprint} applied ({reason}): {path}: {message}")
    shown = change.after or change.before
    fix = f"{cure}; or paste the waiver under [waivers] in the settings, with a reason"
    details = (*_sides(change), ("waiver", f'"{fingerprint}" = ""'))
    return Finding(message, path, shown.line if shown else 1, fix, fingerprint, details)


def _sides(change: Change) -> tuple[tuple[str, str], ...]:
    before, after = (side.text if side else "(nothing)" for side in change)
    return ("before", before), ("after", after)


def _unused_waivers(target: Target) -> Iterator[Notice]:
    parts = ("version",) if _halts_runs(target) else get_args(Part)
    found = (comparison.differences(target, part) for part in parts)
    in_use = {fingerprint for each in found if isinstance(each, dict) for fingerprint in each}
    for fingerprint, reason in target.settings.waivers.items():
        if fingerprint not in in_use:
            yield Notice(f"waiver {fingerprint} is unused, and can be deleted ({reason})")


def _halted(target: Target, version: str | None) -> str:
    """A CI checkout has no manifests, so a task's status counts too."""
    pinned = {
        task_id: manifest["workflow_version"]
        for task_id, manifest in manifests.in_flight(target).items()
    }
    tasks = (entry.task for entry in backlog.read_all(str(target.root)))
    halted = {task.id: task.status for task in tasks if task.status in _UNDER_WAY}
    halted |= {task_id: f"begun under {pin}" for task_id, pin in pinned.items()}
    listed = [f"{name} ({halted[name]})" for name in sorted(halted) if pinned.get(name) != version]
    if not listed:
        return "no task is in flight"
    return f"these tasks in flight will need a human: {', '.join(listed)}"
