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
WAITS_AT = {REVIEW_GATE: "reviewing", FINAL_GATE: "testing"}


def objection_to_id(task_id: str) -> str | None:
    """An id names its manifest's file, so it must not lead out of the folder or hide in it."""
    if not task_id.isprintable() or task_id[:1] in ("", ".") or "/" in task_id or "\\" in task_id:
        return f"{task_id!r} cannot be a task id: it must be usable as a plain file name"
    return None


def command_line(command: str, task_id: str, *words: str) -> str:
    """A `shipmanifest` command to show in a message, safe to paste whatever the id."""
    from pytest_shipmanifest.readers.command_line import shell_line

    arguments = [task_id, *words]
    if task_id.startswith("-"):  # it would be taken for an option
        split = next((n for n, word in enumerate(words) if word.startswith("--")), len(words))
        arguments = [*words[split:], "--", task_id, *words[:split]]
    return f"`{shell_line(['shipmanifest', command, *arguments])}`"
