"""The rows of BACKLOG.md, which have the form `- [status] <id>-<slug> - <title>`."""

import re
from collections.abc import Container, Iterator
from typing import NamedTuple

from pytest_shipmanifest.readers import files, markdown
from pytest_shipmanifest.reference.contract import TASK_STATUSES

_ROW = re.compile(r"[*_`]*\[([\w -]{2,})\][*_`]*\s+[*_`\[]*([\w.-]{1,255})")
_NAME = re.compile(r"[*_`\[]*([\w.-]{1,255})")
_STATUS_CELL = re.compile(rf"(?:^|\|)[ *`]*({'|'.join(TASK_STATUSES)})(?=[ *`]*(?:\||\s*$))")
_ID_COLUMN = re.compile(r"(?i)\bid\b")
_OF_OTHER_TASKS = re.compile(r"(?i)dep|need|block|requir|parent|after|relat|note")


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
    data: bytes, task_id: str, task_file: str, change: tuple[str | None, str], ids: Container[str]
) -> bytes:
    """The same bytes, but for the status in the task's rows, in a list or in a table."""
    (old, new), lines = change, data.splitlines(keepends=True)
    rows = []
    for number, name in _names(files.decode(data), ids):
        line = lines[number - 1].decode()
        if _id_in(name, ids) == task_id and (
            found := _STATUS_CELL.search(line) or _ROW.search(line)
        ):
            rows.append((number, name, found))
    exact = [row for row in rows if row[1] in (task_id, *task_file.split("/"))]
    for number, _, found in exact or rows:
        # `T-1-b` may be T-1 with a slug, or another task that has no file yet.
        if exact or found[1] == old:
            line = found.string
            lines[number - 1] = (line[: found.start(1)] + new + line[found.end(1) :]).encode()
    return b"".join(lines)


def _names(text: str, ids: Container[str]) -> Iterator[tuple[int, str]]:
    """Each row's line, and the name of its task. In a table, an ID column is tried first."""
    headings, last_row = [""], -1
    for block in markdown.blocks(text):
        if block.kind == "item" and (row := _ROW.match(block.text)):
            yield block.line, row[2]
        elif block.kind == "row" and block.line > last_row + 1:  # a header, above a line of dashes
            headings, last_row = block.text.split(" | "), block.line + 1
        elif block.kind == "row":
            last_row = block.line
            pairs = list(zip(headings, block.text.split(" | "), strict=False))
            pairs.sort(key=lambda pair: not _ID_COLUMN.search(pair[0]))
            cells = [cell for heading, cell in pairs if not _OF_OTHER_TASKS.search(heading)]
            names = (name[1] for name in map(_NAME.match, cells) if name)
            yield from [(block.line, name) for name in names if _id_in(name, ids)][:1]


def _id_in(name: str, task_ids: Container[str]) -> str:
    """The longest id that the name starts with."""
    while name and name not in task_ids:
        name = name.rpartition("-")[0]
    return name
