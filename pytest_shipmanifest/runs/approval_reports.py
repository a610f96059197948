"""The report that `shipmanifest approve` writes, and that the change gate reads."""

import re
from collections.abc import Iterable, Mapping
from contextlib import suppress
from typing import NamedTuple

from pytest_shipmanifest.errors import Unreadable, printable
from pytest_shipmanifest.readers import files, frontmatter
from pytest_shipmanifest.reference.contract import STATE_FOLDER
from pytest_shipmanifest.writers import yamlwriter

_DELETED = "deleted"
_FILE_LINE = re.compile(rf"(?m)^(?:    )?([0-9a-f]{{40,64}}|{_DELETED})  (.+)$")
_FORCED = "The task was finished outside the workflow, and was accepted with `--force`."


class Approval(NamedTuple):
    task: str
    gate: str
    approved_by: str
    approved_at: str
    forced: bool
    files: Mapping[str, str | None]  # each changed file's blob id, unless it was deleted


def folder(task_id: str) -> str:
    return f"{STATE_FOLDER}/{task_id}"


def path(approval: Approval, attempt: int) -> str:
    """The time is in the name, so that no approval overwrites another."""
    moment = re.sub(r"[-:]|\+00:00", "", approval.approved_at)
    return f"{folder(approval.task)}/attempt-{attempt}/{approval.gate}-{moment}.md"


def text(approval: Approval, summary: Iterable[str]) -> str:
    """Users' text is in indented blocks, where Markdown gives it no meaning."""
    fields = {name: value for name, value in approval._asdict().items() if name != "files"}
    lines = ["---", *(f"{name}: {yamlwriter.line(value)}" for name, value in fields.items()), "---"]
    lines += ["", _FORCED] * approval.forced
    lines += ["", "`shipmanifest approve` showed this summary, and the answer was yes.", ""]
    lines += (f"    {printable(line)}" for line in summary)
    if approval.files:
        lines += ["", "These are the changed files, each with the id of its git blob.", ""]
        lines += (f"    {blob or _DELETED}  {printable(n)}" for n, blob in approval.files.items())
    return "\n".join(lines) + "\n"


def parse(data: bytes) -> Approval | None:
    """None if the file is not such a report."""
    with suppress(Unreadable):
        report = files.decode(data)
        fields = frontmatter.fields(report)
        task, gate, by, at = (frontmatter.text_field(fields, name) for name in Approval._fields[:4])
        listed = {n: None if blob == _DELETED else blob for blob, n in _FILE_LINE.findall(report)}
        if task and gate and by and at:
            return Approval(task, gate, by, at, fields.get("forced") == "true", listed)
    return None
