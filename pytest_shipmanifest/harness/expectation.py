"""Compares a reply with what a case expects."""

from collections.abc import Sequence
from typing import Any

from pytest_shipmanifest.readers.schema import shown

# What may stand in place of an expected value, with the type of its operand.
MATCHERS = {"one_of": Sequence[Any], "mentions": str, "any_order": Sequence[Any]}


class Mismatch(Exception):
    """`cause` is a key of the profile's table of rulings, if the case's own would mislead."""

    def __init__(self, expected: str, got: str, cause: str = "") -> None:
        super().__init__(f"expected {expected}; got {got}")
        self.expected = expected
        self.got = got
        self.cause = cause


def alternatives(expect: Any) -> list[dict[str, Any]]:
    """An expectation is a mapping of fields, or a list of such of which one must hold."""
    options = expect if isinstance(expect, list) else [{} if expect is None else expect]
    if not options or not all(isinstance(option, dict) for option in options):
        raise ValueError("`expect` takes a mapping of fields, or a list of such mappings")
    return options


def require(reply: dict[str, Any], expect: Any) -> list[str]:
    """Raise `Mismatch`, or return the expected fields that the reply leaves to its caller.

    A refusal meets only an alternative that has `refused: true`.
    """
    options = alternatives(expect)
    refusal = reply.get("refused")
    unsupported = reply.get("unsupported_fields") or ()
    unjudged = []
    for option in options:
        if option.get("refused", False) != (refusal is not None):
            continue
        judged = option.keys() - {"refused", *unsupported}
        if all(meets(reply.get(name), option[name]) for name in judged):
            unjudged.append([name for name in option if name in unsupported])
    if unjudged:
        return min(unjudged, key=len)
    asked = dict.fromkeys(name for option in options for name in option if name != "refused")
    got = describe({name: reply.get(name) for name in asked}) if asked else "no refusal"
    expected = ", or ".join(describe(option) or "no refusal" for option in options)
    raise Mismatch(expected, got if refusal is None else f"a refusal: {refusal}")


def is_matcher(want: Any) -> bool:
    return isinstance(want, dict) and not want.keys().isdisjoint(MATCHERS)


def meets(value: Any, want: Any) -> bool:
    """Equality, in which `true` is not 1; or each of the `MATCHERS` that `want` has."""
    if is_matcher(want) and len(want) > 1:
        return all(meets(value, {name: operand}) for name, operand in want.items())
    match want:
        case {"one_of": choices}:
            return any(meets(value, choice) for choice in choices)
        case {"mentions": word}:
            texts = value if isinstance(value, list) else [value]
            return any(isinstance(text, str) and word in text for text in texts)
        case {"any_order": items}:
            return isinstance(value, list) and meets(sorted(value, key=str), sorted(items, key=str))
        case dict():
            same_keys = isinstance(value, dict) and value.keys() == want.keys()
            return same_keys and all(meets(value[key], want[key]) for key in want)
        case list():
            same_length = isinstance(value, list) and len(value) == len(want)
            return same_length and all(map(meets, value, want))
    return bool(value == want) and isinstance(value, bool) == isinstance(want, bool)


def describe(fields: dict[str, Any]) -> str:
    return ", ".join(_described(name, value) for name, value in fields.items())


def _described(name: str, value: Any) -> str:
    if is_matcher(value) and len(value) > 1:
        return " and ".join(_described(name, {key: operand}) for key, operand in value.items())
    match value:
        case True if name == "refused":
            return "a refusal"
        case {"one_of": choices}:
            return f"{name}=" + "|".join(map(shown, choices))
        case {"mentions": word}:
            return f"{name} naming {word}"
        case {"any_order": items}:
            return f"{name}={shown(items, 200)} in any order"
    return f"{name}={shown(value, 200)}"
