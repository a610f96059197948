"""Signs in a valid manifest that a run did not keep to its workflow.

`shipmanifest status` and the repo checks both ask here. A pending entry claims nothing, so it is
never such a sign.
"""

import os
from collections.abc import Iterator
from typing import NamedTuple

from pytest_shipmanifest.reference import manifest as manifests
from pytest_shipmanifest.reference.contract import READY, STARTED
from pytest_shipmanifest.reference.manifest import ManifestData
from pytest_shipmanifest.reference.shape import Shape
from pytest_shipmanifest.runs import gates


class Evidence(NamedTuple):
    manifest: ManifestData
    shape: Shape
    status: str | None  # the task's
    root: str


Anomalies = Iterator[tuple[int, str]]  # each one's step, and a description


def past_a_gate(run: Evidence) -> Anomalies:
    if run.status not in ("draft", READY, *STARTED):
        return  # a task that was shelved no longer shows how far it came
    if (gate := gates.first_unpassed(run.shape, run.status)) is None:
        return
    for index, step in manifests.recorded(run.manifest).items():
        is_rejection = index in gate.steps and step["status"] == "failed"
        if index >= gate.steps[0] and not is_rejection:
            unproven = f"the status {run.status} has not passed the gate {gate.name}"
            yield index, f"step {index} is recorded, but {unproven}"
            return


def after_a_gap(run: Evidence) -> Anomalies:
    recorded = manifests.recorded(run.manifest)
    gap = next((index for index in run.shape.steps if index not in recorded), None)
    for index, step in recorded.items():
        # That a later step's condition does not hold can be known early.
        if gap and index > gap and step["status"] != "skipped-conditional":
            yield gap, f"step {index} is recorded, but step {gap} before it is not"
            return


def skipped_without_a_condition(run: Evidence) -> Anomalies:
    for index, step in manifests.recorded(run.manifest).items():
        required = index in run.shape.steps and not run.shape.may_skip(index)
        if step["status"] == "skipped-conditional" and required and not run.shape.gate_at(index):
            yield index, f"step {index} was skipped, but the chain gives it no condition"


def not_in_the_chain(run: Evidence) -> Anomalies:
    for index, step in manifests.recorded(run.manifest).items():
        if index not in run.shape.steps:
            yield index, f"step {index} is recorded, but the chain ends at step {run.shape.last}"
        elif run.shape.chain and step["skill"] != (listed := run.shape.skill(index)):
            yield index, f"step {index} names the skill {step['skill']}; the chain has {listed}"


def without_its_artefact(run: Evidence) -> Anomalies:
    for index, step in manifests.resolved(run.manifest).items():
        path = step["artefact_path"]
        if path is not None and not os.path.exists(os.path.join(run.root, path)):
            yield index, f"the artefact of step {index}, {path}, does not exist"


def find_all(run: Evidence) -> list[str]:
    kinds = (past_a_gate, after_a_gap, skipped_without_a_condition, not_in_the_chain)
    return [text for kind in (*kinds, without_its_artefact) for _, text in kind(run)]
