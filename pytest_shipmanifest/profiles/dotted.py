"""Fields named by dotted paths, such as `steps.0.status`. A wrong path raises `ValueError`."""

import re
from collections.abc import Iterable, Mapping
from typing import Any

from pytest_shipmanifest.errors import unknown


def get(data: Any, path: str) -> Any:
    holder, key = _locate(data, path)
    return holder[key]


def edit(data: Any, changes: Mapping[str, object], drop: Iterable[str] = ()) -> None:
    """Set fields, then remove others. A mapping may gain a key, and a list an item at its end."""
    for path, value in changes.items():
        holder, key = _locate(data, path, may_be_new=True)
        if isinstance(holder, list) and key == len(holder):
            holder.append(value)
        else:
            holder[key] = value
    for path in [drop] if isinstance(drop, str) else drop:
        holder, key = _locate(data, path)
        del holder[key]


def _locate(data: Any, path: str, *, may_be_new: bool = False) -> tuple[Any, str | int]:
    """The list or mapping that holds a path's last part, and that part as its key."""
    if not isinstance(path, str) or not path:
        raise ValueError(f"field must be some text, not {path!r}")
    *outer, last = path.split(".")
    for part in outer:
        data = data[_key(data, part, path, may_be_new=False)]
    return data, _key(data, last, path, may_be_new)


def _key(holder: object, part: str, path: str, may_be_new: bool) -> str | int:
    if isinstance(holder, dict) and (may_be_new or part in holder):
        return part
    problem = unknown("field", part, holder if isinstance(holder, dict) else ())
    if isinstance(holder, list) and re.fullmatch(r"-?[0-9]+", part):
        if -len(holder) <= int(part) < len(holder) + may_be_new:
            return int(part)
        problem += f": a list of {len(holder)} has no item {part}"
    raise ValueError(problem if part == path else f"in {path!r}: {problem}")
