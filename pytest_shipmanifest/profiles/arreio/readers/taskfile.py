"""A task file and a work folder's index, read from their text."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from pytest_shipmanifest.errors import Unreadable
from pytest_shipmanifest.findings import Finding
from pytest_shipmanifest.profiles.arreio.reference import shapes
from pytest_shipmanifest.profiles.arreio.reference.contract import LABEL, STATUSES, WORK_ID
from pytest_shipmanifest.readers import frontmatter, markdown, yamltext

_CHECKBOX = re.compile(r"\[([ xX]?)\]\s*(.*)", re.DOTALL)
_ACCEPTANCE = re.compile(r"[\W\d_]*acceptance\s+(criterion|criteria)[\W_]*(\(.*\))?", re.IGNORECASE)


class Checkbox(NamedTuple):
    ticked: bool
    text: str
    line: int


class Row(NamedTuple):
    label: str
    box: Checkbox


@dataclass(eq=False)
class Task:
    """A file that cannot be read has a `problem`, and is known by its name alone."""

    path: str
    fields: yamltext.Mapping = field(default_factory=yamltext.Mapping)
    criterion_lines: list[int] = field(default_factory=list)  # of `Acceptance Criterion` headings
    has_criterion_text: bool = False  # under such a heading
    checklist_line: int | None = None
    boxes: list[Checkbox] = field(default_factory=list)
    problem: Unreadable | None = None

    @property
    def work_id(self) -> str:
        return self.path.split("/")[-2]

    @property
    def label(self) -> str | None:
        """The short id, such as `T01`. It comes from the file name, or else from `id`."""
        in_id = re.search(rf"{LABEL}\Z", str(self.fields.get("id")))
        return shapes.label_of(self.path.rpartition("/")[2]) or (in_id[0] if in_id else None)

    @property
    def id(self) -> str:
        return f"{self.work_id}-{self.label}" if self.label else self.path

    @property
    def status(self) -> str | None:
        """The status, or None if it is not a known one."""
        status = self.fields.get("status")
        return status if status in STATUSES else None

    @property
    def dependencies(self) -> dict[str, int | None]:
        """The id of each dependency, mapped to its line."""
        return {
            str(name): yamltext.line_of(self.fields, "dependencies", position)
            for position, name in enumerate(listed(self.fields.get("dependencies")))
        }

    def files(self, role: str) -> list[Any]:
        """The entries of `files.create`, `files.modify` or `files.test`."""
        roles = self.fields.get("files")
        return listed(roles.get(role)) if isinstance(roles, dict) else []

    def finding(self, where: str, message: str, fix: str) -> Finding:
        """A finding at a field of the frontmatter, such as `files.test`."""
        line = yamltext.line_of(self.fields, *where.split(".")) or 1
        return Finding(message, self.path, line, fix, where)


def listed(value: object) -> list[Any]:
    """People write a list of one as the item itself."""
    items = value if isinstance(value, list) else [value]
    return [item for item in items if item is not None and str(item).strip()]


def parse_task(path: str, text: str) -> Task:
    """Raises `Unreadable`."""
    task = Task(path, frontmatter.fields(text))
    if not task.fields:
        raise Unreadable("it has no frontmatter, so it is not an arreio task", 1)
    yamltext.require_no_repeats(task.fields)
    boxes: dict[str, list[Checkbox]] = {"criterion": [], "criteria": []}
    for block in markdown.blocks(text):
        sections = [found[1].lower() for h in block.headings if (found := _ACCEPTANCE.fullmatch(h))]
        task.has_criterion_text |= sections[-1:] == ["criterion"] and block.kind != "heading"
        if sections and (box := _checkbox(block)):
            boxes[sections[-1]].append(box)
        elif block.kind == "heading" and _ACCEPTANCE.fullmatch(block.text):
            if sections[-1] == "criterion":
                task.criterion_lines.append(block.line)
            else:
                task.checklist_line = block.line
    task.boxes = max(boxes["criteria"], boxes["criterion"], key=len)
    return task


def parse_rows(work_id: str, text: str) -> Iterator[Row]:
    text = text.replace("\N{NO-BREAK SPACE}", " ")  # a pasted row looks like any other
    try:
        frontmatter.split(text)
    except Unreadable:  # an index needs no frontmatter, so a lone `---` is a horizontal rule
        text = text.replace("---", "***", 1)
    for box in filter(None, map(_checkbox, markdown.blocks(text))):
        named = re.match(rf"[*_`\[]*(?:({WORK_ID})-)?({LABEL})(?![a-zA-Z0-9])", box.text)
        if named and named[1] in (None, work_id):
            yield Row(named[2], box)


def _checkbox(block: markdown.Block) -> Checkbox | None:
    found = _CHECKBOX.match(block.text) if block.kind == "item" else None
    return Checkbox(found[1] in ("x", "X"), found[2], block.line) if found else None
