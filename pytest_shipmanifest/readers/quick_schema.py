"""A small validator for the manifest and settings schemas, which the command line uses.

Importing `jsonschema` takes longer than a whole `shipmanifest record`. A schema is compiled to
functions, which run three times as fast as walking it. A keyword that is not implemented here is
an error, and the tests check that the results agree with `jsonschema`.
"""

import re
from collections.abc import Callable
from functools import cache, reduce
from math import inf
from typing import Any, Literal

from pytest_shipmanifest.errors import unknown
from pytest_shipmanifest.readers import packaged
from pytest_shipmanifest.readers.schema import MISSING, Fault, Schema, must_be, shown

SchemaName = Literal["ship-manifest", "settings"]

_TYPES: dict[str, tuple[type, ...]] = {
    "object": (dict,),
    "array": (list,),
    "string": (str,),
    "boolean": (bool,),
    "number": (int, float),
    "integer": (int,),
    "null": (type(None),),
}


# Empty, or None, for a value that passes.
_Test = Callable[[Any], list[Fault] | None]


def faults(value: object, name: SchemaName) -> list[Fault]:
    """Every way in which `value` breaks a packaged schema."""
    return _validator(name)(value) or []


@cache
def _validator(name: SchemaName) -> _Test:
    schema = packaged.schema(name)
    return _compile(schema, schema.get("$defs", {}))


def _compile(rule: Schema, definitions: Schema) -> _Test:
    if not _KEYWORDS.issuperset(rule):
        raise NotImplementedError(f"JSON Schema keywords: {sorted(rule.keys() - _KEYWORDS)}")
    tests = [build(rule, definitions) for keywords, build in _BUILDERS if keywords & rule.keys()]
    return reduce(_first_failure, tests) if tests else lambda value: None


def _first_failure(first: _Test, second: _Test) -> _Test:
    return lambda value: first(value) or second(value)


def _under(part: str | int, found: list[Fault]) -> list[Fault]:
    return [Fault((part, *fault.path), fault.problem) for fault in found]


def _type(rule: Schema, definitions: Schema) -> _Test:
    names = [rule["type"]] if isinstance(rule["type"], str) else rule["type"]
    classes = tuple(cls for name in names for cls in _TYPES[name])

    def test(value: Any) -> list[Fault] | None:
        if isinstance(value, classes) and (type(value) is not bool or bool in classes):
            return None
        if int in classes and type(value) is float and value.is_integer():
            return None
        return [must_be("of type " + " or ".join(names), value)]

    return test


def _enum(rule: Schema, definitions: Schema) -> _Test:
    choices = rule["enum"]

    def test(value: Any) -> list[Fault] | None:
        # In Python, true equals 1.
        if value in choices and (type(value) is bool) == (
            type(choices[choices.index(value)]) is bool
        ):
            return None
        return [must_be(" or ".join(map(shown, choices)), value)]

    return test


def _reference(rule: Schema, definitions: Schema) -> _Test:
    return _compile(definitions[rule["$ref"].removeprefix("#/$defs/")], definitions)


def _text(rule: Schema, definitions: Schema) -> _Test:
    search, longest = re.compile(rule.get("pattern", "")).search, rule.get("maxLength", inf)

    def test(value: Any) -> list[Fault] | None:
        if not isinstance(value, str) or (len(value) <= longest and search(value)):
            return None
        return [must_be(rule["title"], value)]

    return test


def _bounds(rule: Schema, definitions: Schema) -> _Test:
    least, most = rule.get("minimum", -inf), rule.get("maximum", inf)

    def test(value: Any) -> list[Fault] | None:
        if type(value) not in (int, float) or least <= value <= most:
            return None
        return [must_be(f"at most {most}" if value > most else f"at least {least}", value)]

    return test


def _items(rule: Schema, definitions: Schema) -> _Test:
    test_item, fewest = _compile(rule.get("items", {}), definitions), rule.get("minItems", 0)

    def test(value: Any) -> list[Fault] | None:
        if not isinstance(value, list):
            return None
        found = [must_be(f"a list of {fewest} or more", value)] if len(value) < fewest else []
        for position, item in enumerate(value):
            if inner := test_item(item):
                found += _under(position, inner)
        return found

    return test


def _members(rule: Schema, definitions: Schema) -> _Test:
    known = {k: _compile(inner, definitions) for k, inner in rule.get("properties", {}).items()}
    required, others = rule.get("required", ()), rule.get("additionalProperties", {})
    test_other = None if others is False else _compile(others, definitions)

    def test(value: Any) -> list[Fault] | None:
        if not isinstance(value, dict):
            return None
        found = [Fault((name,), MISSING) for name in required if name not in value]
        for name, member in value.items():
            test_member = known.get(name, test_other)
            if test_member is None:
                found.append(Fault((name,), unknown("key", name, known)))
            elif inner := test_member(member):
                found += _under(name, inner)
        return found

    return test


_BUILDERS = (
    ({"type"}, _type),
    ({"enum"}, _enum),
    ({"$ref"}, _reference),
    ({"pattern", "maxLength"}, _text),
    ({"minimum", "maximum"}, _bounds),
    ({"items", "minItems"}, _items),
    ({"required", "properties", "additionalProperties"}, _members),
)
_KEYWORDS = {"$schema", "$defs", "title", "description"}.union(*(k for k, _ in _BUILDERS))
