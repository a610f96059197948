"""A dev-flow file's text as plain data. Profiles are YAML; the newest task states are JSON."""

import json
from typing import Any

from pytest_shipmanifest.documents import yamltext
from pytest_shipmanifest.errors import Unreadable


def parse(path: str, text: str) -> Any:
    """Raises `Unreadable`, also for a key with two values: a digest would cover only one."""
    if path.endswith(".json"):
        return _json(text)
    data = yamltext.load(text, typed=True)
    yamltext.require_no_repeats(data)
    return data


def _json(text: str) -> Any:
    too_deep = Unreadable(f"it is nested deeper than the limit of {yamltext.MAX_DEPTH}")
    try:
        data = json.loads(text, object_pairs_hook=_without_repeats)
    except json.JSONDecodeError as error:
        raise Unreadable(f"not valid JSON: {error.msg}", error.lineno) from None
    except ValueError:
        raise Unreadable("it holds a number with too many digits") from None
    except RecursionError:
        raise too_deep from None
    level = [data]
    for _ in range(yamltext.MAX_DEPTH + 1):
        level = [inner for value in level for inner in _members(value)]
    if level:
        raise too_deep
    return data


def _without_repeats(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    fields = dict(pairs)
    for key, value in pairs if len(fields) < len(pairs) else ():
        if fields[key] != value:
            raise Unreadable(f"`{key}` is given twice, with different values")
    return fields


def _members(value: object) -> list[Any]:
    if isinstance(value, dict):
        return list(value.values())
    return value if isinstance(value, list) else []
