"""A profile or task state that a test can edit, one field at a time."""

import json
import re
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import yaml

from pytest_shipmanifest.documents import files
from pytest_shipmanifest.errors import unknown
from pytest_shipmanifest.profiles.devflow.examples import seal
from pytest_shipmanifest.profiles.devflow.parsing import parse
from pytest_shipmanifest.profiles.devflow.receipts import Fields
from pytest_shipmanifest.testing.arguments import require_text

_RECEIPTS = ("approval", "planApproval")
_COMPUTED = (
    *("contentDigest", "contractDigest", "shape.contract.digest"),
    *(f"{receipt}.receiptDigest" for receipt in _RECEIPTS),
)


class _Dumper(yaml.SafeDumper):
    """Quotes text such as `1e3` and `089`, which are numbers in YAML 1.2 and not in 1.1."""


_Dumper.add_implicit_resolver(
    "tag:yaml.org,2002:float", re.compile(r"[-+]?[0-9.]+([eE][-+]?[0-9]+)?$"), list("-+.0123456789")
)


@dataclass(frozen=True)
class DevFlowFile:
    """A file of a `DevFlowProject`. `file` is relative to the project's root.

    A `field` is a dotted path, such as `content.decisions.0.value`.
    """

    path: Path
    file: str
    _bind: Callable[[Fields], None]

    def read(self) -> Fields:
        """The data as it is on disk now."""
        data: Fields = _plain(parse(self.file, files.read_text(self.path)))
        return data

    def write(self, data: Fields) -> None:
        """Replace the whole file. No digest is recomputed."""
        if self.file.endswith(".json"):
            text = json.dumps(_plain(data), indent=2, ensure_ascii=False) + "\n"
        else:
            text = yaml.dump(_plain(data), Dumper=_Dumper, sort_keys=False, allow_unicode=True)
        self.path.parent.mkdir(parents=True, exist_ok=True)
        self.path.write_bytes(text.encode())

    def set(self, field: str, value: object, *, reseal: bool = False) -> None:
        """Set or add one field.

        With `reseal`, the digests that cover it are recomputed, so that the value itself is all
        that can be wrong. Without, they are left as a careless edit leaves them.
        """
        data = self.read()
        parent, key = _locate(data, field, may_be_new=True)
        parent[key] = _plain(value)
        self._save(data, field, reseal)

    def remove(self, field: str, *, reseal: bool = False) -> None:
        """Remove one field or list item. `reseal` is as for `set`."""
        data = self.read()
        parent, key = _locate(data, field, may_be_new=False)
        del parent[key]
        self._save(data, field, reseal)

    def _save(self, data: Fields, field: str, reseal: bool) -> None:
        if reseal and field in _COMPUTED:
            raise ValueError(f"reseal would undo the edit to {field!r}; leave it out")
        top = field.partition(".")[0]
        if reseal and top not in _RECEIPTS:
            self._bind(data)
        elif reseal and isinstance(data.get(top), dict):
            seal(data[top])
        self.write(data)


def _locate(data: Fields, field: str, may_be_new: bool) -> tuple[Any, str | int]:
    require_text("field", field)
    *parents, last = field.split(".")
    node: Any = data
    for part in parents:
        node = node[_key(node, part, field)]
    return node, last if may_be_new and isinstance(node, dict) else _key(node, last, field)


def _key(node: object, part: str, field: str) -> str | int:
    if isinstance(node, dict) and part in node:
        return part
    if isinstance(node, list) and re.fullmatch(r"-?\d+", part):
        if -len(node) <= int(part) < len(node):
            return int(part)
        raise ValueError(f"field {field!r}: a list of {len(node)} has no item {part}")
    known = node if isinstance(node, dict) else ()
    raise ValueError(f"field {field!r}: {unknown('key', part, known)}")


def _plain(value: object) -> Any:
    try:
        return json.loads(json.dumps(value, allow_nan=False))
    except (TypeError, ValueError) as error:
        raise ValueError(f"value must be JSON data: {error}") from None
