"""The rows of BACKLOG.md, which have the form `- [status] <id>-<slug> - <title>`."""

import re
from collections.abc import Container
from typing import NamedTuple

from pytest_shipmanifest.readers import markdown

_ROW = re.compile(r"[*_`]*\[([\w -]{2,})\][*_`]*\s+[*_`\[]*([\w.-]{1,255})")


class Row(NamedTuple):
    task_id: str
    status: str
    line: int


def read(text: str, task_ids: Container[str]) -> list[Row]:
    """A row for no known task is passed over. Raises `Unreadable`."""
    rows = []
    for item in (block for block in markdown.blocks(text) if block.kind == "item"):
        if row := _ROW.match(item.text):
            name = row[2]
            while name and name not in task_ids:  # the longest id that the name starts with
                name = name.rpartition("-")[0]
            rows += [Row(name, row[1], item.line)] if name else []
    return rows
