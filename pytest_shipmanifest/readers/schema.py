"""Validating against a packaged JSON Schema, with errors in the words of the schema's titles."""

import json
from collections.abc import Iterator
from functools import cache
from typing import Any, NamedTuple

from pytest_shipmanifest.errors import unknown
from pytest_shipmanifest.readers import packaged

Schema = dict[str, Any]
FieldPath = tuple[str | int, ...]

MISSING = "is missing"


class Fault(NamedTuple):
    path: FieldPath
    problem: str

    @property
    def field(self) -> str:
        parts = (f"[{part}]" if isinstance(part, int) else f".{part}" for part in self.path)
        return "".join(parts).lstrip(".") or "the top level"

    def __str__(self) -> str:
        return f"{self.field}: {self.problem}"


def faults(value: object, name: str, definition: str | None = None) -> list[Fault]:
    """Each field of `value` that breaks a schema, or one of its `$defs`."""
    found: dict[FieldPath, Fault] = {}
    for error in _validator(name, definition).iter_errors(value):
        for fault in _explain(error):
            found.setdefault(fault.path, fault)
    return list(found.values())


def stable_name(data: Any, path: FieldPath, name_keys: tuple[str, ...]) -> str:
    """A dotted path with list items by name, so that a baseline survives their reordering."""
    names = []
    for part in path:
        name = part
        if isinstance(part, str):
            data = data.get(part) if isinstance(data, dict) else None
        elif isinstance(data := data[part], dict):
            name = next((data[key] for key in name_keys if data.get(key) not in (None, "")), part)
        elif isinstance(data, str):
            name = data or part
        names.append(str(name))
    return ".".join(names)


def must_be(wanted: str, value: object, path: FieldPath = ()) -> Fault:
    return Fault(path, f"must be {wanted}, not {shown(value)}")


def shown(value: object, width: int = 80) -> str:
    text = json.dumps(value, ensure_ascii=False, default=str)
    return text if len(text) <= width else text[: width - 3] + "..."


@cache
def _validator(name: str, definition: str | None) -> Any:
    import jsonschema  # here, because it is slow, and the command line needs only `Fault`

    schema = packaged.schema(name)
    if definition:
        schema = schema["$defs"][definition] | {"$defs": schema["$defs"]}
    return jsonschema.Draft202012Validator(schema)


def _explain(error: Any) -> Iterator[Fault]:
    path, value = tuple(error.absolute_path), error.instance
    keyword, rule = error.validator, error.validator_value
    if keyword == "required":
        yield from (Fault((*path, name), MISSING) for name in rule if name not in value)
    elif keyword == "additionalProperties":
        known = error.schema.get("properties", {})
        yield from (Fault((*path, k), unknown("key", k, known)) for k in value if k not in known)
    elif "title" in error.schema and path:
        yield must_be(error.schema["title"], value, path)
    else:
        yield must_be(_wanted(keyword, rule), value, path)


def _wanted(keyword: str, rule: Any) -> str:
    match keyword:
        case "enum":
            return " or ".join(map(shown, rule))
        case "type":
            return "of type " + (rule if isinstance(rule, str) else " or ".join(rule))
        case "minimum":
            return f"at least {rule}"
        case "maximum":
            return f"at most {rule}"
        case "minItems":
            return f"a list of {rule} or more"
    return f"of {keyword} {rule}"
