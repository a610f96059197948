"""A resume withdraws stale proof (R4, R8), and notes how to undo that.

The cause may be a stash or another branch. The note holds only until anyone records a step or
routes the run back, and what it brings back is verified like any other proof.
"""

import hashlib
import json

from pytest_shipmanifest.reference import manifest as manifests
from pytest_shipmanifest.reference.manifest import ManifestData

_NOTE = "withdrawn"


def undoable(manifest: ManifestData, after: ManifestData) -> ManifestData:
    """`after`, in which some steps are withdrawn, with a note of how to get `manifest` back."""
    statuses = [step["status"] for step in manifest["steps"]]
    note = {"task_sha256": manifest["task_sha256"], "statuses": statuses, "left": _digest(after)}
    return after | {_NOTE: note} if manifests.recorded(manifest) else after


def is_undoable(manifest: ManifestData) -> bool:
    return _NOTE in manifest


def undo(manifest: ManifestData) -> ManifestData:
    """The manifest as it was before the withdrawal, if nothing has happened to it since."""
    note, before = manifest.get(_NOTE), make_final(manifest)
    if not isinstance(note, dict) or note.get("left") != _digest(manifest):
        return before
    try:
        pairs = zip(manifest["steps"], note["statuses"], strict=True)
        steps = [step | {"status": status} for step, status in pairs]
        restored = before | {"steps": steps, "task_sha256": note["task_sha256"]}
    except (KeyError, TypeError, ValueError):
        return before
    return before if manifests.validate(restored) else restored


def make_final(manifest: ManifestData) -> ManifestData:
    return {name: value for name, value in manifest.items() if name != _NOTE}


def _digest(manifest: ManifestData) -> str:
    names = ("steps", "routed_back_count", "task_sha256", "workflow_version")
    text = json.dumps([manifest[name] for name in names], sort_keys=True)
    return hashlib.sha256(text.encode()).hexdigest()
