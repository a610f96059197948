"""Reads YAML as plain data, and records the line of each key and item.

PyYAML's own loaders read `2.10` as 2.1 and `010` as 8, raise on an impossible date, and set no
bound on nesting or aliases. So values are built here, from its parser's events.
"""

import re
from typing import Any

import yaml

from pytest_shipmanifest.errors import Unreadable
from pytest_shipmanifest.readers.files import MAX_DEPTH, TOO_DEEP

MAX_VALUES = 200_000  # counted with every alias written out

_CHARACTERS_PER_VALUE = 100  # so that a long text, too, counts each time that it is aliased
_Parser = getattr(yaml, "CBaseLoader", yaml.BaseLoader)
_NULLS = frozenset(("", "~", "null", "Null", "NULL"))
_BOOLEANS = {"true": True, "True": True, "TRUE": True}
_BOOLEANS |= {"false": False, "False": False, "FALSE": False}
_NUMBER = r"[-+]?(?:[0-9]{1,400}(\.[0-9]*)?|(\.[0-9]+))([eE][-+]?[0-9]+)?"


class Mapping(dict[str, Any]):
    """A YAML mapping. `repeats` has the line of each key given again with another value."""

    __slots__ = ("lines", "repeats")

    def __init__(self) -> None:
        self.lines: dict[str, int] = {}
        self.repeats: dict[str, int] = {}


class Sequence(list[Any]):
    __slots__ = ("lines",)

    def __init__(self) -> None:
        self.lines: dict[int, int] = {}


def load(text: str, *, typed: bool = False, first_line: int = 1) -> Any:
    """Parse one document, or raise `Unreadable`.

    Scalars are text or None. With `typed`, bare numbers and booleans are numbers and booleans.
    Keys and timestamps are always text.
    """
    try:
        return _Builder(text, typed, first_line).document()
    except yaml.MarkedYAMLError as error:
        raise _explain(error, text, first_line) from None
    except yaml.reader.ReaderError as error:
        line = text.encode().count(b"\n", 0, error.position) + first_line
        raise Unreadable("not valid YAML: it holds a control character", line) from None


def line_of(value: object, *path: str | int) -> int | None:
    """The line of the deepest part of `path` that `value` has."""
    line = None
    node: Any = value
    for part in path:
        if part not in getattr(node, "lines", ()):
            break
        line, node = node.lines[part], node[part]
    return line


def require_no_repeats(value: object) -> None:
    """Raise `Unreadable` if a mapping, at any depth, gives one key two values."""
    for key, line in getattr(value, "repeats", {}).items():
        raise Unreadable(f"`{key}` is given twice, with different values", line)
    if isinstance(value, dict | list):
        for inner in value.values() if isinstance(value, dict) else value:
            require_no_repeats(inner)


def _explain(error: yaml.MarkedYAMLError, text: str, first_line: int) -> Unreadable:
    problem = error.problem or "it cannot be parsed"
    # An unclosed quote or bracket is noticed late; the context is where it was opened.
    opened = re.search("flow|quoted|simple key", error.context or "")
    mark = error.context_mark if opened else error.problem_mark
    row = mark.line if mark else 0
    if problem.startswith("mapping values"):
        problem = "a value holds a bare colon; put the value in quotes"
    elif re.match(r" *\t", "".join(text.split("\n")[row : row + 1])):
        problem = "a tab indents this line; use spaces"
    return Unreadable(f"not valid YAML: {problem}", row + first_line)


class _Builder:
    def __init__(self, text: str, typed: bool, first_line: int) -> None:
        self.next_event: Any = _Parser(text).get_event
        self.typed = typed
        self.first_line = first_line
        self.anchors: dict[str, tuple[Any, int, int]] = {}
        self.values = 0
        self.deepest = 0

    def document(self) -> Any:
        self.next_event()
        if type(self.next_event()) is yaml.StreamEndEvent:
            return None
        value = self.node(self.next_event(), 0)
        self.next_event()
        if type(event := self.next_event()) is not yaml.StreamEndEvent:
            raise self.refusal("it holds more than one YAML document", event)
        return value

    def refusal(self, cause: str, event: Any) -> Unreadable:
        return Unreadable(cause, event.start_mark.line + self.first_line)

    def count(self, values: int, depth: int, event: Any) -> None:
        self.values += values
        self.deepest = max(self.deepest, depth)
        if depth > MAX_DEPTH:
            raise self.refusal(TOO_DEEP, event)
        if self.values > MAX_VALUES:
            cause = f"with its aliases written out it passes the limit of {MAX_VALUES:,} values"
            raise self.refusal(cause, event)

    def node(self, event: Any, depth: int) -> Any:
        kind = type(event)
        if kind is yaml.ScalarEvent:
            size = 1 + len(event.value) // _CHARACTERS_PER_VALUE
            self.values += size
            value = self.scalar(event.value) if event.implicit[0] else event.value
            if event.anchor:
                self.anchors[event.anchor] = value, size, 0
            return value
        if kind is yaml.AliasEvent:
            if event.anchor not in self.anchors:
                raise self.refusal(f"*{event.anchor} names no anchor; put it in quotes", event)
            value, size, height = self.anchors[event.anchor]
            self.count(size, depth + height, event)
            return value
        before, deepest, self.deepest = self.values, self.deepest, 0
        self.count(1, depth + 1, event)
        value = (self.mapping if kind is yaml.MappingStartEvent else self.sequence)(depth + 1)
        if event.anchor:
            self.anchors[event.anchor] = value, self.values - before, self.deepest - depth
        self.deepest = max(self.deepest, deepest)
        return value

    def scalar(self, text: str) -> Any:
        if text in _NULLS:
            return None
        if not self.typed:
            return text
        if number := re.fullmatch(_NUMBER, text):
            return float(text) if number.lastindex else int(text)
        return _BOOLEANS.get(text, text)

    def sequence(self, depth: int) -> Sequence:
        items = Sequence()
        while type(event := self.next_event()) is not yaml.SequenceEndEvent:
            items.lines[len(items)] = event.start_mark.line + self.first_line
            items.append(self.node(event, depth))
        return items

    def mapping(self, depth: int) -> Mapping:
        fields = Mapping()
        merged: list[Any] = []
        while type(event := self.next_event()) is not yaml.MappingEndEvent:
            if type(event) is yaml.ScalarEvent and not event.anchor:
                key = event.value
            else:
                key = self.node(event, depth)
                key = key if isinstance(key, str) else "?"
            line = event.start_mark.line + self.first_line
            value = self.node(self.next_event(), depth)
            if key == "<<":
                merged += value if isinstance(value, list) else [value]
                continue
            if key in fields and fields[key] != value:
                fields.repeats[key] = line
            fields[key], fields.lines[key] = value, line
        for source in merged:
            for key in source if isinstance(source, Mapping) else ():
                fields.setdefault(key, source[key])
                fields.lines.setdefault(key, source.lines[key])
        return fields
