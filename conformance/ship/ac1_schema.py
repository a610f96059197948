"""AC1: the manifest has a schema, and manifests keep to it."""

from pytest_shipmanifest.errors import Unreadable
from pytest_shipmanifest.findings import Criterion, Finding, Findings, Target
from pytest_shipmanifest.profiles.ship.checks import on_disk
from pytest_shipmanifest.profiles.ship.documents import (
    authority,
    contract_examples,
    contract_fields,
)
from pytest_shipmanifest.reference.manifest import contradictions, validate
from pytest_shipmanifest.runs import anomalies

AC1 = Criterion("AC1", "schema", "ac1", "ship_ac1")

_DELETE = "delete it, or let `shipmanifest resume` set it aside: it is only a cache"


@AC1.check("contract-defines-every-field", ruling="D1", clause="1.1")
def contract_defines_every_field(target: Target) -> Findings:
    """The contract document defines every field and every enum value."""
    return contract_fields.undefined(target)


@AC1.check("contract-examples-are-valid", ruling="D1", clause="1.1")
def contract_examples_are_valid(target: Target) -> Findings:
    """Each manifest that the contract document shows fits the schema."""
    return contract_examples.invalid(target)


@AC1.check("manifest-is-never-the-record-of-truth", ruling="D4", clause="11", level="should")
def manifest_is_never_the_record_of_truth(target: Target) -> Findings:
    """No document calls the manifest the record of truth."""
    return authority.misplaced(target)


@AC1.check("manifests-on-disk-are-valid", ruling="M1", clause="1.1")
def manifests_on_disk_are_valid(target: Target) -> Findings:
    """Each manifest in the repo fits the schema."""
    for task_id, found in on_disk.manifest_files(target).items():
        path = on_disk.manifest_path(task_id)
        if isinstance(found, Unreadable):
            yield Finding(found.cause, path, found.line, _DELETE, "unreadable")
        else:
            for fault in validate(found):
                yield Finding(str(fault), path, fix=_DELETE, about=fault.field)


@AC1.check("manifests-on-disk-are-coherent", ruling="M5", clause="1.1", level="should")
def manifests_on_disk_are_coherent(target: Target) -> Findings:
    """No manifest lists a step twice, names another task, or has a path without a digest."""
    for task_id, manifest in on_disk.manifests(target).items():
        for fault in contradictions(manifest, task_id):
            yield Finding(
                str(fault), on_disk.manifest_path(task_id), fix=_DELETE, about=fault.field
            )


@AC1.check("manifests-on-disk-follow-the-chain", ruling="M1", clause="1.1", level="should")
def manifests_on_disk_follow_the_chain(target: Target) -> Findings:
    """Each recorded step has the skill that the workflow's chain gives it."""
    fix = "do the step that the workflow's chain names, and record it again"
    return on_disk.run_findings(target, anomalies.not_in_the_chain, fix)
