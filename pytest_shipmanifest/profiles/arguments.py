"""Checks on the arguments of the public test helpers. Each error names the argument."""

from collections.abc import Collection

from pytest_shipmanifest.errors import unknown
from pytest_shipmanifest.reference.contract import objection_to_id


def require_number(name: str, value: object, lowest: int, highest: int | None = None) -> None:
    if type(value) is not int or value < lowest or (highest is not None and value > highest):
        span = f"of {lowest} or more" if highest is None else f"from {lowest} to {highest}"
        raise ValueError(f"{name} must be a whole number {span}, not {value!r}")


def require_choice(name: str, value: object, choices: Collection[object]) -> None:
    if value not in list(choices):
        raise ValueError(unknown(name, value, choices))


def require_text(name: str, value: object) -> None:
    if not isinstance(value, str) or not value:
        raise ValueError(f"{name} must be some text, not {value!r}")


def require_file_name(name: str, value: str) -> None:
    require_text(name, value)
    if objection_to_id(value):
        raise ValueError(f"{name} must be usable as a plain file name, not {value!r}")
