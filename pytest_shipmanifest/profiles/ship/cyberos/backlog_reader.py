"""The adapter for `next_eligible`, with which CyberOS's supervisor picks a task.

It is given the rows that the same file reads from frontmatter, as it is wherever BACKLOG.md holds
no table. It prints no queue line.
"""

import re
from pathlib import Path

from pytest_shipmanifest.errors import Unsupported
from pytest_shipmanifest.harness.protocol import Message
from pytest_shipmanifest.harness.server import Ops
from pytest_shipmanifest.profiles.host import import_file
from pytest_shipmanifest.reference import backlog
from pytest_shipmanifest.reference.contract import READY, TASKS_FOLDER

_DEPENDENCY = re.compile(r"TASK-[A-Z]+-[0-9]+")


def adapt(path: str) -> tuple[str, Ops]:
    reader = import_file(path)

    def select(request: Message) -> Message:
        if not (hasattr(reader, "parse_specs") and hasattr(reader, "next_eligible")):
            raise Unsupported("reading task files, for which it has no `parse_specs`")
        if not all(map(_has_cyberos_names, backlog.read_all(request["root"]))):
            raise Unsupported("ids that are not in CyberOS's form, such as TASK-WEB-001")
        rows = reader.parse_specs(Path(request["root"], TASKS_FOLDER))
        row = reader.next_eligible(rows, current_status=READY)
        return {"task_id": row.task_id if row else None, "unsupported_fields": ["line"]}

    return path, {"select": select}


def _has_cyberos_names(entry: backlog.Entry) -> bool:
    """CyberOS skips tasks with other ids on purpose, so that is not a fault of its queue."""
    task = entry.task
    return task.id.startswith("TASK-") and all(map(_DEPENDENCY.fullmatch, task.depends_on))
