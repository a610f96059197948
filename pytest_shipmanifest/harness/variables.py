"""Variables in a case, such as `$step+1`: its own `for_each` values, and its profile's."""

import operator
import re
from collections.abc import Callable, Mapping
from typing import Any, NamedTuple

from pytest_shipmanifest.errors import unknown

Variables = Mapping[str, Any]

_REFERENCE = r"(\w+)(?:\.(\w+))?([-+]\d+)?"
_VARIABLE = re.compile(rf"\$\{{{_REFERENCE}\}}|\${_REFERENCE}")
_RANGE = re.compile(r"(-?\d{1,3})\.\.(-?\d{1,3})")
_COMPARISONS: dict[str, Callable[[Any, Any], bool]] = {
    "<": operator.lt,
    "in": lambda item, items: item in items,
}


class Unavailable(NamedTuple):
    """The value of a variable for which the target has nothing, such as `a review gate`."""

    what: str


class DoesNotApply(Exception):
    """The argument is what the case needs, and the target lacks."""


def filled(template: Any, values: Variables, *, strict: bool) -> Any:
    """Unless `strict`, a `$word` that is no variable is left as text."""
    if isinstance(template, str):
        if "$" not in template:
            return template
        if whole := _VARIABLE.fullmatch(template):
            return _value(whole, values, strict)
        return _VARIABLE.sub(lambda found: str(_value(found, values, strict)), template)
    if isinstance(template, dict):
        return {
            str(filled(key, values, strict=strict)): filled(value, values, strict=strict)
            for key, value in template.items()
        }
    if isinstance(template, list):
        return [filled(item, values, strict=strict) for item in template]
    return template


def choices(listed: Any, values: Variables) -> list[tuple[str, Any]]:
    """Each label and value of a list, a mapping or a range."""
    if isinstance(listed, str):
        listed = filled(listed, values, strict=True)
    if isinstance(listed, dict):
        return list(listed.items())
    if isinstance(listed, str) and (span := _RANGE.fullmatch(listed)):
        first, last = map(int, span.groups())
        listed = [*range(first, last, 1 if first < last else -1), last]
    if not isinstance(listed, list):
        raise ValueError(f"expected a list, a mapping or a range like 1..$last, not {listed!r}")
    return [(_label(value, values), value) for value in listed]


def require(comparison: str, values: Variables) -> None:
    """Raise `DoesNotApply` unless a comparison such as `2 < $last` or `$step in $work` holds."""
    match comparison.split():
        case [left, sign, right] if sign in _COMPARISONS:
            sides = [
                int(side) if side.isdecimal() else filled(side, values, strict=True)
                for side in (left, right)
            ]
            if not _COMPARISONS[sign](*sides):
                raise DoesNotApply(f"`{comparison}` to hold")
        case _:
            raise ValueError(f"`when` takes `A < B` or `A in B`, not {comparison!r}")


def _label(value: Any, values: Variables) -> str:
    """A variable is labelled by its name, so that the id is the same for every target."""
    variable = _VARIABLE.fullmatch(str(value))
    is_variable = variable and (variable[1] or variable[4]) in values
    return str(value).strip("${}") if is_variable else str(value)


def _value(variable: re.Match[str], values: Variables, strict: bool) -> Any:
    name, part, offset = variable.groups()[:3] if variable[1] else variable.groups()[3:]
    if not strict and name not in values:
        return variable[0]
    value: Any = values
    for key in filter(None, (name, part)):
        if not isinstance(value, Mapping) or key not in value:
            raise ValueError(unknown("variable", key, value if isinstance(value, Mapping) else ()))
        value = value[key]
        if isinstance(value, Unavailable):
            raise DoesNotApply(value.what)
    return value + int(offset) if offset else value
