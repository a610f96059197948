"""JSON from a file that may hold anything."""

import json
from typing import Any

from pytest_shipmanifest.errors import Unreadable
from pytest_shipmanifest.readers.files import MAX_DEPTH, TOO_DEEP, OverLimit


def load(text: str, *, unique_keys: bool = False) -> Any:
    """Raises `Unreadable`; with `unique_keys`, also for a key that is given two values."""
    try:
        value = json.loads(text, object_pairs_hook=_without_repeats if unique_keys else None)
    except json.JSONDecodeError as error:
        raise Unreadable(f"not valid JSON: {error.msg}", error.lineno) from None
    except ValueError:
        raise Unreadable("it holds a number with too many digits") from None
    except RecursionError:
        raise OverLimit(TOO_DEEP) from None
    level = [value]
    for _ in range(MAX_DEPTH):
        members = (x.values() if type(x) is dict else x for x in level if type(x) in (dict, list))
        level = [x for inner in members for x in inner if type(x) is dict or type(x) is list]
        if not level:
            return value
    raise OverLimit(TOO_DEEP)


def _without_repeats(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    fields = dict(pairs)
    for key, value in pairs if len(fields) < len(pairs) else ():
        if fields[key] != value:
            raise Unreadable(f"`{key}` is given twice, with different values")
    return fields
