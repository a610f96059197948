"""Cases: scenarios and their expected answers, as data."""

import itertools
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import Path
from typing import Any

from pytest_shipmanifest.errors import SetupError, Unreadable, place
from pytest_shipmanifest.findings import Level
from pytest_shipmanifest.harness.variables import DoesNotApply, Variables, choices, filled, require
from pytest_shipmanifest.readers import files, packaged, schema, yamltext
from pytest_shipmanifest.writers import yamlwriter

Move = tuple[str, dict[str, Any]]


@dataclass(frozen=True)
class Case:
    id: str
    says: str
    clause: str = ""
    ruling: str = ""
    level: Level = "must"
    only_should: Sequence[str] = ()  # `for_each` labels whose variants are `should`
    given: dict[str, Any] = field(default_factory=dict)
    play: list[dict[str, Any]] = field(default_factory=list)
    for_each: dict[str, Any] = field(default_factory=dict)
    source: str = ""
    when: str = ""
    play_instead: list[dict[str, Any]] = field(default_factory=list)  # if an op is not offered
    variables: Variables = field(default_factory=dict, repr=False)  # the profile's
    lacks: str = ""  # of a variant that does not apply: what it needs

    @cached_property
    def moves(self) -> list[Move]:
        """Each move's verb and arguments. Sweeps are expanded only in a variant."""
        return [(verb, arguments or {}) for move in self.play for verb, arguments in move.items()]

    @cached_property
    def ids(self) -> list[str]:
        """The id of each variant."""
        return [variant_id for variant_id, _ in self._bindings()]

    @property
    def fallback(self) -> "Case | None":
        """This case with `play_instead` as its play."""
        return replace(self, play=self.play_instead, play_instead=[]) if self.play_instead else None

    def level_of(self, variant_id: str) -> Level:
        labels = f"-{variant_id.removeprefix(f'{self.id}/')}-"
        return "should" if any(f"-{label}-" in labels for label in self.only_should) else self.level

    def variants(self) -> Iterator["Case"]:
        """This case once for each combination of its `for_each` values, with no variable left."""
        strict = bool(self.for_each)  # elsewhere, `$word` may well be meant as text
        for variant_id, row in self._bindings():
            parts: dict[str, Any]
            try:
                values = {**self.variables, **filled(row, self.variables, strict=False)}
                if self.when:
                    require(self.when, values)
                parts = {
                    "given": filled(self.given, values, strict=strict),
                    "play": list(_expanded(self.play, values, strict)),
                    "play_instead": list(_expanded(self.play_instead, values, strict)),
                }
            except DoesNotApply as need:
                parts = {"given": {}, "play": [], "play_instead": [], "lacks": str(need)}
            parts["level"] = self.level_of(variant_id)
            yield replace(self, id=variant_id, for_each={}, when="", variables={}, **parts)

    def _bindings(self) -> Iterator[tuple[str, dict[str, Any]]]:
        try:
            columns = [choices(listed, self.variables) for listed in self.for_each.values()]
        except DoesNotApply as need:
            raise ValueError(f"`for_each` needs {need}; give each value a label") from None
        for row in itertools.product(*columns):
            label = "-".join(label for label, _ in row)
            values = dict(zip(self.for_each, (value for _, value in row), strict=True))
            yield f"{self.id}/{label}" if label else self.id, values


def packaged_cases(package: str, variables: Mapping[str, Any] = {}) -> list[Case]:
    folder = Path(packaged.FOLDER, "cases", package)
    return [
        Case(**entry, source=f"{package}/{path.name}", variables=variables)
        for path in sorted(folder.glob("*.yaml"))
        for entry in yamltext.load(files.read_text(path), typed=True)
    ]


def read_folder(root: Path, folder: str) -> Iterator[Case]:
    """Read a repo's own cases, and check them against the schema. Raises `SetupError`."""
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
    """A case as YAML that can be pasted into a case folder."""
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


def _expanded(play: Any, values: Variables, strict: bool) -> Iterator[dict[str, Any]]:
    if not isinstance(play, list) or not all(isinstance(move, dict) for move in play):
        raise ValueError("`play` takes a list of moves, such as [resume: {}]")
    for verb, arguments in (pair for move in play for pair in move.items()):
        if verb != "sweep":
            yield filled({verb: arguments}, values, strict=strict)
            continue
        if set(arguments or ()) != {"steps", "play"}:
            raise ValueError("`sweep` takes `steps` and `play`")
        for _, step in choices(arguments["steps"], values):
            inner = {**values, "step": filled(step, values, strict=False)}
            yield from _expanded(arguments["play"], inner, strict=True)
