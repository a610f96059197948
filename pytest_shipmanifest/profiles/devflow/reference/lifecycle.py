"""The statuses of a task, and the moves between them, in TaskState V5."""

from pytest_shipmanifest.errors import Refused, Unsupported, unknown

VERSION = 5

_REWORK = ("planning", "intaking")
NEXT_STATUSES = {
    "new": ("intaking",),
    "intaking": ("discovering",),
    "discovering": ("awaiting_profile_choice", "awaiting_intake_decision", "intaking"),
    "awaiting_profile_choice": ("discovering", *_REWORK),
    "planning": ("discovering", "awaiting_intake_decision", "awaiting_approval", "intaking"),
    "awaiting_intake_decision": ("discovering", "planning"),
    "awaiting_approval": ("executing", "discovering", *_REWORK),
    "executing": ("reviewing", "verifying", *_REWORK),
    "reviewing": ("resolving_assure", "verifying", *_REWORK),
    "resolving_assure": ("reviewing", "verifying", *_REWORK),
    "verifying": ("resolving_assure", "reviewing", "finished", *_REWORK),
}
STOPPED = ("blocked", "cancelled", "failed")
STATUSES = (*NEXT_STATUSES, "finished", *STOPPED)
ASSURE = ("reviewing", "resolving_assure", "verifying")
# Version 6 adds `awaiting_shape_decision`, and replaces ASSURE and `finished` with `assuring`.
BUILD_OR_LATER = ("executing", *ASSURE, "finished", "assuring")
KNOWN_IN_ANY_VERSION = (*STATUSES, "awaiting_shape_decision", "assuring")


def require_version(version: int) -> None:
    if version < VERSION:
        raise Refused(f"TaskState V{version} is incompatible with V{VERSION}, and is not migrated")
    if version > VERSION:
        raise Unsupported(f"the lifecycle of TaskState V{version} differs from that of V{VERSION}")


def next_statuses(status: str, resume_to: str | None = None) -> tuple[str, ...]:
    if status not in STATUSES:
        raise Refused(unknown("status", status, STATUSES))
    if status != "blocked":
        return (*NEXT_STATUSES[status], *STOPPED) if status in NEXT_STATUSES else ()
    if resume_to not in NEXT_STATUSES:
        raise Refused(f"a blocked task resumes to a live status, not to {resume_to!r}")
    return (resume_to, *STOPPED)


def announcement(source: str, destination: str) -> str | None:
    """The line that marks entering or leaving BUILD."""
    if (source, destination) == ("awaiting_approval", "executing"):
        return "[DEV FLOW · GATE → BUILD]"
    if source == "executing" and destination in ASSURE:
        return "[DEV FLOW · BUILD → ASSURE]"
    return None
