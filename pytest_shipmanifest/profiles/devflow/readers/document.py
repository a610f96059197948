"""One profile or task state, and findings that point into it."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

from pytest_shipmanifest.errors import Unreadable
from pytest_shipmanifest.findings import Finding
from pytest_shipmanifest.readers import files, jsontext, schema, yamltext
from pytest_shipmanifest.readers.schema import Fault, FieldPath

_ITEM_NAMES = ("key", "id", "sourceRef", "sequence")


@dataclass(frozen=True, eq=False)
class Document:
    path: str
    text: str = ""
    data: Any = None
    schema_faults: list[Fault] = field(default_factory=list)
    unreadable: Unreadable | None = None

    @classmethod
    def of(cls, path: str, content: bytes, schema_name: str) -> "Document":
        try:
            text = files.decode(content)
            data = parse(path, text)
        except Unreadable as error:
            return cls(path, unreadable=error)
        return cls(path, text, data, schema.faults(data, schema_name))

    def has_valid(self, *names: str) -> bool:
        """Whether it is a mapping whose fields of these names fit the schema."""
        broken = (fault for fault in self.schema_faults if fault.path[0] in names)
        return isinstance(self.data, dict) and not any(broken)

    def schema_findings(self, fix: str) -> Iterator[Finding]:
        if error := self.unreadable:
            yield Finding(error.cause, self.path, error.line, fix, about="unreadable")
        yield from self.findings(self.schema_faults, fix)

    def findings(
        self, faults: Iterable[Fault], fix: str, under: FieldPath = ()
    ) -> Iterator[Finding]:
        for path, problem in faults:
            fault = Fault((*under, *path), problem)
            about = schema.stable_name(self.data, fault.path, _ITEM_NAMES)
            yield Finding(str(fault), self.path, self.line(fault.path), fix, about)

    def line(self, path: FieldPath) -> int | None:
        return yamltext.line_of(self._with_lines, *path)

    @cached_property
    def _with_lines(self) -> object:
        if not self.path.endswith(".json"):
            return self.data
        # The JSON parser keeps no lines. Nearly all JSON is YAML, and this runs only for a finding.
        try:
            return yamltext.load(self.text)
        except Unreadable:
            return None


def parse(path: str, text: str) -> Any:
    """Raises `Unreadable`, also for a key with two values: a digest would cover only one."""
    if path.endswith(".json"):
        return jsontext.load(text, unique_keys=True)
    data = yamltext.load(text, typed=True)
    yamltext.require_no_repeats(data)
    return data
