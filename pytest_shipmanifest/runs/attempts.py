"""The history of a task's attempts. Each route-back ends one."""

from pytest_shipmanifest.reference import manifest as manifests
from pytest_shipmanifest.reference.manifest import ManifestData
from pytest_shipmanifest.runs import code_checks


def routed_back(manifest: ManifestData, reason: str | None, now: str) -> ManifestData:
    """The ended attempt's steps move to `attempts`, where the next one cannot overwrite them."""
    after = manifests.routed_back(manifest)
    attempt = {"attempt": after["routed_back_count"], "ended_at": now, "reason": reason}
    steps = list(map(code_checks.without_code, manifests.recorded(manifest).values()))
    return after | {"attempts": [*_attempts(manifest), attempt | {"steps": steps}]}


def awaits_the_next(manifest: ManifestData) -> bool:
    """Whether the task was routed back, and no step has been recorded since."""
    return bool(manifest["routed_back_count"]) and not manifests.recorded(manifest)


def last_reason(manifest: ManifestData) -> object:
    """Why the attempt before this one ended, if that was noted."""
    for attempt in _attempts(manifest):
        if isinstance(attempt, dict) and attempt.get("attempt") == manifest["routed_back_count"]:
            return attempt.get("reason")
    return None


def _attempts(manifest: ManifestData) -> list[object]:
    attempts = manifest.get("attempts", [])  # not in the contract, so it may hold anything
    return attempts if isinstance(attempts, list) else [attempts]
