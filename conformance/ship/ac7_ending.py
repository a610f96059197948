"""AC7: done deletes the manifest; a route-back keeps it."""

from pytest_shipmanifest.findings import Criterion, Finding, Findings, Target
from pytest_shipmanifest.profiles.ship.checks import on_disk
from pytest_shipmanifest.profiles.ship.documents.statements import stated
from pytest_shipmanifest.runs.messages import command_line

AC7 = Criterion("AC7", "done, route-back", "ac7", "ship_ac7")


@AC7.check("workflow-deletes-on-done", ruling="D2", clause="1.6")
def workflow_deletes_on_done(target: Target) -> Findings:
    """The workflow says that the manifest is deleted when its task is done."""
    return stated(target, "ac7/workflow-deletes-on-done")


@AC7.check("workflow-keeps-on-route-back", ruling="D2", clause="1.6")
def workflow_keeps_on_route_back(target: Target) -> Findings:
    """The workflow says that the manifest is kept on a route-back."""
    return stated(target, "ac7/workflow-keeps-on-route-back")


# Only a `should`: until its last step is recorded, a done task rightly still has its manifest.
@AC7.check("done-tasks-have-no-manifest", ruling="T1", clause="1.6", level="should")
def done_tasks_have_no_manifest(target: Target) -> Findings:
    """No task that is done still has a manifest."""
    manifests, statuses = on_disk.manifests(target), on_disk.statuses(target)
    for task_id in manifests:
        if statuses.get(task_id) == {"done"}:
            finish = command_line("finish", task_id, "done")
            fix = f"run {finish}; if steps are missing, end the run with `abandon` instead"
            message = f"{task_id} is done, and still has a manifest"
            yield Finding(message, on_disk.manifest_path(task_id), fix=fix)
