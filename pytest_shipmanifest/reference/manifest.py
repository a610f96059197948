"""A manifest, and the changes that a run makes to one. Every change returns a new manifest."""

from collections import Counter
from typing import Any

from pytest_shipmanifest.readers import quick_schema
from pytest_shipmanifest.readers.schema import Fault
from pytest_shipmanifest.reference.contract import MANIFEST_VERSION, RESOLVED
from pytest_shipmanifest.reference.shape import Shape

ManifestData = dict[str, Any]
Step = dict[str, Any]


def validate(value: object) -> list[Fault]:
    """Every way in which `value` breaks the schema (M1)."""
    return quick_schema.faults(value, "ship-manifest")


def contradictions(manifest: ManifestData, task_id: str) -> list[Fault]:
    """Why a manifest that fits the schema still cannot be trusted (M5)."""
    found = []
    if manifest["task_id"] != task_id:
        found.append(Fault(("task_id",), f"is {manifest['task_id']}, but the file is {task_id}'s"))
    listed: Counter[int] = Counter()
    for position, step in enumerate(manifest["steps"]):
        listed[step["index"]] += 1
        if listed[step["index"]] == 2:
            found.append(Fault(("steps", position, "index"), f"{step['index']} is listed twice"))
        if (step["artefact_path"] is None) != (step["artefact_sha256"] is None):
            problem = "must be null exactly when artefact_path is"
            found.append(Fault(("steps", position, "artefact_sha256"), problem))
    return found


def new(task_id: str, task_file: str, task_sha256: str, version: str, now: str) -> ManifestData:
    return {
        "manifest_version": MANIFEST_VERSION,
        "task_id": task_id,
        "task_file": task_file,  # not in the contract; some other tools need it
        "task_sha256": task_sha256,
        "workflow_version": version,
        "started_at": now,
        "updated_at": now,
        "current_step": 1,
        "routed_back_count": 0,
        "steps": [],
        "hitl": {"gate": None, "requested_at": None},
    }


def recorded(manifest: ManifestData) -> dict[int, Step]:
    """The steps that are not pending, in order of index."""
    steps = sorted(manifest["steps"], key=lambda step: step["index"])
    return {int(step["index"]): step for step in steps if step["status"] != "pending"}


def resolved(manifest: ManifestData) -> dict[int, Step]:
    """The done and skipped steps, in order of index."""
    return {index: step for index, step in recorded(manifest).items() if step["status"] in RESOLVED}


def with_step(manifest: ManifestData, step: Step, shape: Shape) -> ManifestData:
    """Record a step. Later steps were built on what it replaces, so they become pending."""
    index = step["index"]
    earlier = resolved(manifest).get(index, {})
    outcome = ("status", "artefact_path", "artefact_sha256")
    if not (earlier and all(earlier[name] == step[name] for name in outcome)):
        manifest = pending_from(manifest, index + 1)
    steps = {entry["index"]: entry for entry in manifest["steps"]}
    steps[index] = steps.get(index, {}) | step
    manifest = manifest | {"steps": [steps[number] for number in sorted(steps)]}
    unresolved = set(shape.steps) - resolved(manifest).keys()
    return at_step(manifest, min(unresolved, default=shape.last))


def at_step(
    manifest: ManifestData, step: int, gate: str | None = None, now: str = ""
) -> ManifestData:
    """Note, for people, where the run is and which gate has just asked."""
    asked = {"gate": gate, "requested_at": now if gate else None}
    return manifest | {"current_step": step, "hitl": manifest["hitl"] | asked}


def pending_from(manifest: ManifestData, first: int) -> ManifestData:
    """Withdraw the proof of `first` and every later step. Their entries stay, as history."""
    steps = [
        step | {"status": "pending"} if step["index"] >= first else step
        for step in manifest["steps"]
    ]
    return manifest | {"steps": steps}


def routed_back(manifest: ManifestData) -> ManifestData:
    count = manifest["routed_back_count"] + 1
    return at_step(pending_from(manifest, 1), 1) | {"routed_back_count": count}
