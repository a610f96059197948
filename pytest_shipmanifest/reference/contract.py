"""The facts that ship-manifest@1 fixes."""

MANIFEST_VERSION = "ship-manifest@1"
STEP_STATUSES = ("pending", "done", "failed", "skipped-conditional")
RESOLVED = ("done", "skipped-conditional")

TASKS_FOLDER = "docs/tasks"
STATE_FOLDER = "docs/tasks/.workflow"
IGNORE_FILE = "docs/tasks/.workflow/.gitignore"
BACKLOG_INDEX = "docs/tasks/BACKLOG.md"
MANIFEST_SUFFIX = ".ship.json"

READY = "ready_to_implement"
STARTED = ("implementing", "ready_to_review", "reviewing", "ready_to_test", "testing", "done")
SHELVED = ("on_hold", "closed", "cannot_reproduce", "duplicate")
TASK_STATUSES = ("draft", READY, *STARTED, *SHELVED)

REVIEW_GATE = "review_approval"
FINAL_GATE = "final_acceptance"
# For each gate, the task statuses that show that a human approved.
PROVEN_BY = {REVIEW_GATE: ("ready_to_test", "testing", "done"), FINAL_GATE: ("done",)}


def objection_to_id(task_id: str) -> str | None:
    """An id names its manifest's file, so it must not lead out of the folder or hide in it."""
    if not task_id.isprintable() or task_id[:1] in ("", ".") or "/" in task_id or "\\" in task_id:
        return f"{task_id!r} cannot be a task id: it must be usable as a plain file name"
    return None
