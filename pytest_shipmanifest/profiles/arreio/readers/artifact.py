"""One phase artifact: its YAML fields, wherever in the file they are."""

from dataclasses import dataclass, field
from datetime import datetime
from functools import cached_property
from typing import Any, Literal, NamedTuple

from pytest_shipmanifest.errors import NotRun, Unreadable
from pytest_shipmanifest.findings import Finding
from pytest_shipmanifest.profiles.arreio.readers.work import Work
from pytest_shipmanifest.readers import markdown, packaged, schema, timestamps, yamltext


class Kind(NamedTuple):
    title: str
    phase: str
    main_list: str  # its list of tasks, which agents often write as prose

    @property
    def id_field(self) -> str:
        return f"{self.phase}-id"

    @property
    def schema_name(self) -> str:
        return "arreio-" + self.title.lower().replace(" ", "-")

    @property
    def required_sections(self) -> set[str]:
        return set(self.part("body")["required"])

    def part(self, name: Literal["header", "body"]) -> schema.Schema:
        part: schema.Schema = packaged.schema(self.schema_name)["$defs"][name]
        return part


INPUT = Kind("Work Input", "input", "")
MANIFEST = Kind("Work Manifest", "triage", "tasks")
PLAN = Kind("Execution Plan", "prepare", "execution-list")
LOG = Kind("Execution Log", "execute", "results")


@dataclass(eq=False)
class Artifact:
    kind: Kind
    path: str
    work: Work
    fields: yamltext.Mapping = field(default_factory=yamltext.Mapping)
    blocks: list[markdown.Block] = field(default_factory=list)
    in_prose: set[str] = field(default_factory=set)  # required sections that need not be YAML
    problem: Unreadable | None = None
    upstream: "Artifact | None" = None  # a log's plan, or a plan's manifest
    quoted_in: "Artifact | None" = None  # the manifest that holds a Work Input

    def get(self, *path: str) -> Any:
        """A value of any type, or None."""
        value: Any = self.fields
        for name in path:
            value = value.get(name) if isinstance(value, dict) else None
        return value

    def text(self, name: str) -> str | None:
        value = self.fields.get(name)
        return value if isinstance(value, str) else None

    def is_valid(self, name: str) -> bool:
        """Whether a field is there, in the form that the schema gives it."""
        return name in self._valid_fields

    def section(self, name: str) -> Any:
        """A valid field. Raises `NotRun` for any other."""
        if self.is_valid(name):
            return self.fields[name]
        state = "not in the template's form" if name in self.fields else "not given as YAML"
        raise NotRun(f"the {self.kind.title}'s `{name}` is {state}")

    def source(self) -> "Artifact":
        """The artifact that this one was made from. Raises `NotRun` if there is none."""
        if self.upstream is None:
            raise NotRun(f"the artifact before this {self.kind.title} is missing or unreadable")
        return self.upstream

    def finding(self, where: schema.FieldPath, message: str, fix: str, about: str = "") -> Finding:
        line = yamltext.line_of(self.fields, *where) or min(self.fields.lines.values(), default=1)
        about = about or schema.stable_name(self.fields, where, ("id", "task-id"))
        return Finding(message, self.path, line, fix, about)

    def is_newer_than(self, other: "Artifact") -> bool:
        ours, theirs = instant_of(self.get("timestamp")), instant_of(other.get("timestamp"))
        return bool(ours and theirs and ours > theirs)

    @cached_property
    def header_faults(self) -> list[schema.Fault]:
        return schema.faults(self.fields, self.kind.schema_name, "header")

    @cached_property
    def body_faults(self) -> list[schema.Fault]:
        return schema.faults(self.fields, self.kind.schema_name, "body")

    @cached_property
    def _valid_fields(self) -> set[str]:
        known = self.kind.part("header")["properties"] | self.kind.part("body")["properties"]
        faulty = {fault.path[0] for fault in self.header_faults + self.body_faults}
        return {name for name in self.fields if name in known and name not in faulty}


def instant_of(value: object) -> datetime | None:
    """A timestamp that can be compared with any other. One without a zone is taken as UTC."""
    return timestamps.instant(value) if isinstance(value, str) else None
