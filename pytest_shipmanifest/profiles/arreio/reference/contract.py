"""The names and numbers that arreio's Work workflow fixes."""

TASKS_FOLDER = "docs/tasks"
ARTIFACTS_FOLDER = "docs/plans/.work"
INDEX = "index.md"

WORK_ID = r"[0-9]{4}-[0-9]{2}-[0-9]{2}-[0-9]{3}"
LABEL = r"T[0-9]{2,}[a-z]?"  # a task's id within its work folder

NOT_STARTED = "not-started"
IN_PROGRESS = "in-progress"
COMPLETED = "completed"
BLOCKED = "blocked"
SKIPPED = "skipped"
FOR_REVIEW = "for-review"  # newer than the spec: it has passed the gates, and is not ticked yet

RUNNABLE = (NOT_STARTED, IN_PROGRESS)
FINISHED = (COMPLETED, FOR_REVIEW)
CARRIED = (BLOCKED, SKIPPED)  # a new run carries these over as they are
OUTCOMES = (*FINISHED, *CARRIED)
STATUSES = (*RUNNABLE, *OUTCOMES)

PRIORITIES = ("P0", "P1", "P2")
EXECUTION_MODES = ("inline", "serial", "parallel")

# The phases of test-driven development, which arreio calls gates. No human approves them.
GATES = ("red", "green", "refactor")
APPLICABLE_GATES = (*GATES, "complete")
RETRY_LIMIT = 2

SNAPSHOT = "snapshot-and-continue"
WITHOUT_UPSTREAM = "proceeded-without-upstream"
WITH_UPSTREAM = "expanded-to-upstream"
