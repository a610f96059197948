"""The types of a manifest's fields, for the tests that use the fixtures."""

from typing import Literal, TypedDict

GateName = Literal["review_approval", "final_acceptance"]
StepStatus = Literal["pending", "done", "failed", "skipped-conditional"]


class StepFields(TypedDict):
    index: int
    skill: str
    status: StepStatus
    artefact_path: str | None
    artefact_sha256: str | None
    verdict: str | None
    completed_at: str | None


class HitlFields(TypedDict):
    gate: GateName | None
    requested_at: str | None


class ManifestFields(TypedDict, total=False):
    """A valid manifest has all of these but `task_file`."""

    manifest_version: str
    task_file: str
    task_sha256: str
    workflow_version: str
    started_at: str
    updated_at: str
    current_step: int
    routed_back_count: int
    steps: list[StepFields]
    hitl: HitlFields


class StoredManifest(ManifestFields):
    task_id: str
