"""Runs the few JSON Schema keywords that the manifest, protocol and settings schemas use.

Importing a general validator takes longer than a whole `shipmanifest record`. A keyword that is
not implemented here is an error, and the tests hold this module to `jsonschema`'s answers.
"""

import json
import re
from collections.abc import Iterator
from datetime import datetime
from typing import Any, NamedTuple

from pytest_shipmanifest.errors import unknown

Schema = dict[str, Any]
FieldPath = tuple[str | int, ...]

_KEYWORDS = frozenset(
    {"$schema", "$ref", "$defs", "title", "description", "type", "enum", "minimum", "maximum"}
    | {"pattern", "format", "maxLength", "items", "minItems"}
    | {"required", "properties", "additionalProperties"}
)
_TYPES: dict[str, type | tuple[type, ...]] = {
    "object": dict,
    "array": list,
    "string": str,
    "boolean": bool,
    "number": (int, float),
    "integer": int,
    "null": type(None),
}


class Fault(NamedTuple):
    path: FieldPath
    problem: str

    @property
    def field(self) -> str:
        parts = (f"[{part}]" if isinstance(part, int) else f".{part}" for part in self.path)
        return "".join(parts).lstrip(".") or "the top level"

    def __str__(self) -> str:
        return f"{self.field}: {self.problem}"


def faults(value: object, schema: Schema, definition: str | None = None) -> list[Fault]:
    """Every way in which `value` breaks `schema`, or one of its `$defs`."""
    definitions = schema.get("$defs", {})
    found: list[Fault] = []
    _check(value, definitions[definition] if definition else schema, (), definitions, found)
    return found


def is_timestamp(text: str) -> bool:
    try:
        datetime.fromisoformat(text)
    except ValueError:
        return False
    return True


def shown(value: object, width: int = 80) -> str:
    text = json.dumps(value, ensure_ascii=False, default=str)
    return text if len(text) <= width else text[: width - 3] + "..."


def _check(value: Any, rule: Schema, path: FieldPath, defs: Schema, found: list[Fault]) -> None:
    if not _KEYWORDS.issuperset(rule):
        raise NotImplementedError(f"JSON Schema keywords: {sorted(rule.keys() - _KEYWORDS)}")
    if "$ref" in rule:
        _check(value, defs[rule["$ref"].removeprefix("#/$defs/")], path, defs, found)
    if wanted := _wanted(value, rule):
        found.append(Fault(path, f"must be {wanted}, not {shown(value)}"))
    elif isinstance(value, dict):
        for name in rule.get("required", ()):
            if name not in value:
                found.append(Fault((*path, name), "is missing"))
        for part, inner, inner_rule in _members(value, rule, path, found):
            _check(inner, inner_rule, (*path, part), defs, found)
    elif isinstance(value, list) and "items" in rule:
        for position, item in enumerate(value):
            _check(item, rule["items"], (*path, position), defs, found)


def _members(
    value: dict[str, Any], rule: Schema, path: FieldPath, found: list[Fault]
) -> Iterator[tuple[str, Any, Schema]]:
    known, others = rule.get("properties", {}), rule.get("additionalProperties")
    for name, inner in value.items():
        inner_rule = known.get(name, others)
        if inner_rule:
            yield name, inner, inner_rule
        elif inner_rule is False:
            found.append(Fault((*path, name), unknown("key", name, known)))


def _wanted(value: Any, rule: Schema) -> str | None:
    """What `value` should be, if it is not."""
    if "enum" in rule and not any(_same(value, choice) for choice in rule["enum"]):
        return " or ".join(map(shown, rule["enum"]))
    if types := rule.get("type"):
        names = (types,) if isinstance(types, str) else types
        for name in names:
            if _has_type(value, name):
                break
        else:
            return "of type " + " or ".join(names)
    if isinstance(value, str):
        too_long = len(value) > rule.get("maxLength", len(value))
        unmatched = "pattern" in rule and not re.search(rule["pattern"], value)
        impossible = rule.get("format") == "iso-date-time" and not is_timestamp(value)
        return rule["title"] if too_long or unmatched or impossible else None
    if isinstance(value, int | float):
        if value < rule.get("minimum", value):
            return f"at least {rule['minimum']}"
        if value > rule.get("maximum", value):
            return f"at most {rule['maximum']}"
    elif isinstance(value, list) and len(value) < rule.get("minItems", 0):
        return f"a list of {rule['minItems']} or more"
    return None


def _same(value: object, choice: object) -> bool:
    return value == choice and isinstance(value, bool) == isinstance(choice, bool)


def _has_type(value: object, name: str) -> bool:
    if isinstance(value, bool):
        return name == "boolean"
    if name == "integer" and isinstance(value, float):
        return value.is_integer()
    return isinstance(value, _TYPES[name])
