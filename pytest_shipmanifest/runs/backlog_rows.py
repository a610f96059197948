"""The rows of BACKLOG.md, which have the form `- [status] <id>-<slug> - <title>`."""

import re
from collections.abc import Container
from typing import NamedTuple

from pytest_shipmanifest.readers import files, markdown
from pytest_shipmanifest.reference.contract import TASK_STATUSES

_ROW = re.compile(r"[*_`]*\[([\w -]{2,})\][*_`]*\s+[*_`\[]*([\w.-]{1,255})")
_CELL = re.compile(r"\|[ *_`\[]*([\w.-]{1,255})")
_STATUS_CELL = re.compile(rf"(\|[ *`]*)(?:{'|'.join(TASK_STATUSES)})(?=[ *`]*\|)")


class Row(NamedTuple):
    task_id: str
    status: str
    line: int


def read(text: str, task_ids: Container[str]) -> list[Row]:
    """A row for no known task is passed over. Raises `Unreadable`."""
    rows = []
    for item in (block for block in markdown.blocks(text) if block.kind == "item"):
        if row := _ROW.match(item.text):
            name = _id_in(row[2], task_ids)
            rows += [Row(name, row[1], item.line)] if name else []
    return rows


def with_status(data: bytes, task_id: str, status: str, task_ids: Container[str]) -> bytes:
    """The same bytes, but for the status in the task's row of a list or of a table."""
    lines = data.splitlines(keepends=True)
    for row in (row for row in read(files.decode(data), task_ids) if row.task_id == task_id):
        old, new = (f"[{each}]".encode() for each in (row.status, status))
        lines[row.line - 1] = lines[row.line - 1].replace(old, new, 1)
    for number, line in enumerate(line.decode() for line in lines):
        names = (_id_in(name, task_ids) for name in _CELL.findall(line))
        if next(filter(None, names), None) == task_id:  # a later cell may name a dependency
            lines[number] = _STATUS_CELL.sub(rf"\g<1>{status}", line, count=1).encode()
    return b"".join(lines)


def _id_in(name: str, task_ids: Container[str]) -> str:
    """The longest id that the name starts with."""
    while name and name not in task_ids:
        name = name.rpartition("-")[0]
    return name
