"""Cases: scenarios and their expected answers, as data."""

import itertools
import re
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import Path
from typing import Any

from pytest_shipmanifest.errors import SetupError, Unreadable, place, unknown
from pytest_shipmanifest.findings import Level
from pytest_shipmanifest.readers import files, packaged, schema, yamltext, yamlwriter

Move = tuple[str, dict[str, Any]]

_VARIABLE = re.compile(r"\$\{(\w+)(?:\.(\w+))?([-+]\d+)?\}|\$(\w+)(?:\.(\w+))?([-+]\d+)?")
_RANGE = re.compile(r"(\d{1,3})\.\.(\d{1,3})")


@dataclass(frozen=True)
class Case:
    id: str
    says: str
    clause: str = ""
    ruling: str = ""
    level: Level = "must"
    given: dict[str, Any] = field(default_factory=dict)
    play: list[dict[str, Any]] = field(default_factory=list)
    for_each: dict[str, Any] = field(default_factory=dict)
    source: str = ""

    @cached_property
    def moves(self) -> list[Move]:
        return list(_moves(self.play))

    @property
    def ids(self) -> list[str]:
        """The id of each variant."""
        return [variant_id for variant_id, _ in self._bindings()]

    def variants(self) -> Iterator["Case"]:
        """This case once for each combination of its `for_each` values."""
        if not self.for_each:
            yield self
            return
        for variant_id, values in self._bindings():
            given, play = _filled(self.given, values), _filled(self.play, values)
            yield replace(self, id=variant_id, given=given, play=play, for_each={})

    def _bindings(self) -> Iterator[tuple[str, dict[str, Any]]]:
        for row in itertools.product(*map(_choices, self.for_each.values())):
            label = "-".join(label for label, _ in row)
            values = dict(zip(self.for_each, (value for _, value in row), strict=True))
            yield f"{self.id}/{label}" if label else self.id, values


def packaged_cases(package: str) -> list[Case]:
    folder = Path(packaged.FOLDER, "cases", package)
    return [
        Case(**entry, source=f"{package}/{path.name}")
        for path in sorted(folder.glob("*.yaml"))
        for entry in yamltext.load(files.read_text(path), typed=True)
    ]


def read_folder(root: Path, folder: str) -> Iterator[Case]:
    """A repo's own cases, their form checked. Raises `SetupError`."""
    everything = (root / folder).rglob("*")
    found = sorted(path for path in everything if path.suffix.lower() in (".yaml", ".yml"))
    if not found:
        raise SetupError(f"the case folder {folder} holds no .yaml file")
    for path in found:
        name = f"{folder}/{path.relative_to(root / folder).as_posix()}"
        try:
            entries = yamltext.load(files.read_text(path), typed=True)
            yamltext.require_no_repeats(entries)
        except Unreadable as error:
            raise SetupError(error.at(name)) from None
        for entry in entries if isinstance(entries, list) else ():
            # `clause: 1.3` without quotes is what people type.
            if isinstance(entry, dict) and type(entry.get("clause")) in (int, float):
                entry["clause"] = str(entry["clause"])
        for fault in schema.faults(entries, "cases"):
            raise SetupError(f"{place(name, yamltext.line_of(entries, *fault.path))}: {fault}")
        for position, entry in enumerate(entries):
            yield Case(**entry, source=place(name, yamltext.line_of(entries, position)))


def as_yaml(case: Case) -> str:
    """A case as it would stand in a case folder."""
    header = {name: getattr(case, name) for name in ("id", "ruling", "clause", "level", "says")}
    lines = [
        f"{name}: {yamlwriter.line(value)}"
        for name, value in (header | {"given": case.given}).items()
    ]
    lines += [
        "play:",
        *(f"  - {verb}: {yamlwriter.line(arguments)}" for verb, arguments in case.moves),
    ]
    return "- " + "\n  ".join(lines)


def _moves(play: list[dict[str, Any]]) -> Iterator[Move]:
    for move in play:
        for verb, arguments in move.items():
            if verb != "sweep":
                yield verb, arguments or {}
                continue
            if set(arguments or ()) != {"steps", "play"}:
                raise ValueError("`sweep` takes `steps` and `play`")
            for _, step in _choices(arguments["steps"]):
                yield from _moves(_filled(arguments["play"], {"step": step}))


def _choices(values: Any) -> list[tuple[str, Any]]:
    if isinstance(values, dict):
        return list(values.items())
    if isinstance(values, str) and (span := _RANGE.fullmatch(values)):
        first, last = map(int, span.groups())
        values = [*range(first, last, 1 if first < last else -1), last]
    if not isinstance(values, list):
        raise ValueError(f"for_each takes a list, a mapping or a range like 1..31, not {values!r}")
    return [(str(value), value) for value in values]


def _filled(template: Any, values: dict[str, Any]) -> Any:
    if isinstance(template, dict) and "sweep" in template:
        return template  # its `$step` is its own
    if isinstance(template, dict):
        return {str(_filled(k, values)): _filled(v, values) for k, v in template.items()}
    if isinstance(template, list):
        return [_filled(item, values) for item in template]
    if not isinstance(template, str) or "$" not in template:
        return template
    if whole := _VARIABLE.fullmatch(template):
        return _value(whole, values)
    return _VARIABLE.sub(lambda found: str(_value(found, values)), template)


def _value(variable: re.Match[str], values: dict[str, Any]) -> Any:
    name, part, offset = variable.groups()[:3] if variable[1] else variable.groups()[3:]
    for key in filter(None, (name, part)):
        if not isinstance(values, dict) or key not in values:
            raise ValueError(unknown("variable", key, values if isinstance(values, dict) else ()))
        values = values[key]
    value: Any = values
    return value + int(offset) if offset else value
