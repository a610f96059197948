"""Finds misspelt names and wrong types in a case, which could make it always pass or fail."""

import inspect
from collections.abc import Callable, Mapping, Sequence
from types import UnionType
from typing import Any, Literal, Union, get_args, get_origin

from pytest_shipmanifest.errors import unknown
from pytest_shipmanifest.harness import expectation
from pytest_shipmanifest.harness.protocol import Protocol
from pytest_shipmanifest.readers.schema import shown

_TYPE_NAMES = {bool: "true or false", int: "a whole number", str: "text", type(None): "null"}


def require_known(what: str, arguments: object, known: list[str]) -> None:
    if not isinstance(arguments, dict):
        raise ValueError(f"`{what}` takes a mapping, not {arguments!r}")
    if strays := arguments.keys() - known:
        raise ValueError(f"`{what}`: {unknown('key', min(strays), known)}")


def require_arguments(what: str, arguments: Any, method: Callable[..., object]) -> None:
    """Check the arguments against the names and types of a method's parameters."""
    _, *parameters = inspect.signature(method).parameters.values()
    named = {each.name: each for each in parameters if each.kind is not each.VAR_KEYWORD}
    require_known(what, arguments, list(named))
    for name, parameter in named.items():
        if name not in arguments:
            if parameter.default is parameter.empty:
                raise ValueError(f"`{what}` needs `{name}`")
        elif wanted := _type_error(arguments[name], parameter.annotation):
            raise ValueError(f"`{what}`: `{name}`: {wanted}")


def require_possible(protocol: Protocol, op: str, expect: dict[str, Any]) -> None:
    """Reject an expectation that no valid reply could meet."""
    require_known("expect", expect, ["refused", *protocol.fields(f"{op}.reply")])
    if problem := _type_error(expect.get("refused", False), bool):
        raise ValueError(f"`expect`: `refused`: {problem}")
    for name, want in expect.items():
        require_sound_matchers(want)
        is_matcher = expectation.is_matcher(want)
        for value in want.get("one_of", ()) if is_matcher else [want]:
            if name != "refused" and value is not None and not expectation.is_matcher(value):
                for fault in protocol.faults(f"{op}.reply", {name: value}):
                    if fault.path == (name,):
                        raise ValueError(f"`expect`: {fault}")


def require_sound_matchers(want: Any) -> None:
    if expectation.is_matcher(want):
        require_known("expect", want, list(expectation.MATCHERS))
        for name, operand in want.items():
            if problem := _type_error(operand, expectation.MATCHERS[name]):
                raise ValueError(f"`{name}`: {problem}")
    if isinstance(want, dict | list):
        for inner in want.values() if isinstance(want, dict) else want:
            require_sound_matchers(inner)


def _type_error(value: Any, annotation: Any) -> str | None:
    """Why a value from a case file is not of this type."""
    kind, inner = get_origin(annotation) or annotation, get_args(annotation)
    if kind in (Union, UnionType):
        problems = [_type_error(value, each) for each in inner]
        return problems[0] if all(problems) else None
    if kind is Literal:
        return None if value in inner else unknown("value", value, inner)
    if kind is Sequence:
        if not isinstance(value, list):
            return f"must be a list, not {shown(value)}"
        return next(filter(None, (_type_error(item, inner[0]) for item in value)), None)
    if kind is Mapping:
        return None if isinstance(value, dict) else f"must be a mapping, not {shown(value)}"
    if kind in _TYPE_NAMES and type(value) is not kind:
        return f"must be {_TYPE_NAMES[kind]}, not {shown(value)}"
    return None
