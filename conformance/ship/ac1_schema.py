"""AC1: the manifest has a schema, and manifests keep to it."""

from pytest_shipmanifest.checks import manifests
from pytest_shipmanifest.checks.api import Criterion, Findings, Target

AC1 = Criterion("AC1", "schema", "ac1", "ship_ac1")


@AC1.check("manifests-on-disk-are-valid", ruling="M1", clause="1.1")
def manifests_on_disk_are_valid(target: Target) -> Findings:
    """Each manifest in the repo fits the schema."""
    return manifests.invalid(target)


@AC1.check("manifests-on-disk-are-coherent", ruling="M5", clause="1.1", level="should")
def manifests_on_disk_are_coherent(target: Target) -> Findings:
    """No manifest lists a step twice, names another task, or has a path without a digest."""
    return manifests.contradictory(target)
