"""AC7: done deletes the manifest; a route-back keeps it."""

from pytest_shipmanifest.checks import manifests
from pytest_shipmanifest.checks.api import Criterion, Findings, Target

AC7 = Criterion("AC7", "done, route-back", "ac7", "ship_ac7")


# Only a `should`: between steps 30 and 31 a done task rightly still has its manifest.
@AC7.check("done-tasks-have-no-manifest", ruling="T1", clause="1.6", level="should")
def done_tasks_have_no_manifest(target: Target) -> Findings:
    """No task that is done still has a manifest."""
    return manifests.of_finished_tasks(target)
