"""AC7: done deletes the manifest; a route-back keeps it."""

from pytest_shipmanifest.findings import Criterion, Finding, Findings, Target
from pytest_shipmanifest.profiles.ship.checks import on_disk
from pytest_shipmanifest.profiles.ship.documents.rule_checks import must_state
from pytest_shipmanifest.runs.messages import command_line

AC7 = Criterion("AC7", "done, route-back", "ac7", "ship_ac7")

must_state(
    AC7,
    "workflow-deletes-on-done",
    "The workflow says that the manifest is deleted when its task is done.",
    clause="1.6",
    model="When the task reaches `done`, the manifest MUST be deleted.",
    action=r"delet|remov|rm\b|unlink|discard|eras|drop|clean|purg|thr[oe]w|rid of|goes|shred|"
    r"not be kept|finish \S+ done",
    terms=("done|complet|finish|accept|shipped|last approval", "manifest|ship.json|shipmanifest"),
)
must_state(
    AC7,
    "workflow-keeps-on-route-back",
    "The workflow says that the manifest is kept on a route-back.",
    clause="1.6",
    model="On a route-back the manifest MUST be kept, with `routed_back_count` raised by one.",
    action="ke[ep]|retain|preserv|surviv|stay|remain|leave|sav|hang on|"
    r"(not|never) (be )?(delet|remov|thr)|finish \S+ route",
    terms=(
        r"rout\w*[ _-]+(\w+ ){0,3}back\b|sen[dt]\w* (\w+ ){0,3}back|reject|rework|return|"
        "says no",
    ),
)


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
