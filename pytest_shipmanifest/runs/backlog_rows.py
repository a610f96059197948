"""The rows of BACKLOG.md, which have the form `- [status] <id>-<slug> - <title>`."""

import re
from collections.abc import Container, Iterator
from typing import NamedTuple

from pytest_shipmanifest.readers import files, markdown
from pytest_shipmanifest.reference.contract import TASK_STATUSES

_ROW = re.compile(r"[*_`]*\[([\w -]{2,})\][*_`]*\s+[*_`\[]*([\w.-]{1,255})")
_NAME = re.compile(r"[*_`\[]*([\w.-]{1,255})")
_STATUS_CELL = re.compile(rf"((?:^|\|)[ *`]*)(?:{'|'.join(TASK_STATUSES)})(?=[ *`]*(?:\||\s*$))")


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


def with_status(
    data: bytes, task_id: str, task_file: str, status: str, task_ids: Container[str]
) -> bytes:
    """The same bytes, but for the status in the task's row of a list or of a table."""
    names = {
        line: name for line, name in _names(files.decode(data)) if _id_in(name, task_ids) == task_id
    }
    # `T-1-b` may be T-1 with a slug, or a task that has no file yet.
    exact = [line for line in names if names[line] in (task_id, *task_file.split("/"))]
    lines = data.splitlines(keepends=True)
    for number in exact or (names if len(names) == 1 else ()):
        line = lines[number - 1].decode()
        edited, count = _STATUS_CELL.subn(rf"\g<1>{status}", line, count=1)
        if not count and (row := _ROW.search(line)) and row[2] == names[number]:
            edited = line[: row.start(1)] + status + line[row.end(1) :]
        lines[number - 1] = edited.encode()
    return b"".join(lines)


def _names(text: str) -> Iterator[tuple[int, str]]:
    """Each row's line, and the name that should be a task's. A table has it under Id or Task."""
    column, last_row = 0, -1
    for block in markdown.blocks(text):
        cells = block.text.split(" | ")
        if block.kind == "item" and (row := _ROW.match(block.text)):
            yield block.line, row[2]
        elif block.kind == "row" and block.line > last_row + 1:  # a header, above a line of dashes
            headings = [re.sub(r"\W", "", cell).lower() for cell in cells]
            column = next((headings.index(h) for h in ("id", "taskid", "task") if h in headings), 0)
            last_row = block.line + 1
        elif block.kind == "row":
            last_row = block.line
            if name := _NAME.match("".join(cells[column : column + 1])):
                yield block.line, name[1]


def _id_in(name: str, task_ids: Container[str]) -> str:
    """The longest id that the name starts with."""
    while name and name not in task_ids:
        name = name.rpartition("-")[0]
    return name
