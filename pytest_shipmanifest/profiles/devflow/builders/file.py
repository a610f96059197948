"""A profile or task state that a test can edit, one field at a time."""

import json
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from pytest_shipmanifest.profiles import dotted
from pytest_shipmanifest.profiles.devflow.builders.examples import seal
from pytest_shipmanifest.profiles.devflow.readers.document import parse
from pytest_shipmanifest.profiles.devflow.reference.receipts import Fields
from pytest_shipmanifest.readers import files
from pytest_shipmanifest.writers import yamlwriter

_RECEIPTS = ("approval", "planApproval")
_COMPUTED = (
    *("contentDigest", "contractDigest", "shape.contract.digest"),
    *(f"{receipt}.receiptDigest" for receipt in _RECEIPTS),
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
            text = yamlwriter.block(_plain(data))
        self.path.parent.mkdir(parents=True, exist_ok=True)
        self.path.write_bytes(text.encode())

    def set(self, field: str, value: object, *, reseal: bool = False) -> None:
        """Set or add one field.

        With `reseal=True`, the digests that cover the field are recomputed, so that only the value
        itself can fail a check. Otherwise the digests keep their old values.
        """
        data = self.read()
        dotted.edit(data, {field: _plain(value)})
        self._save(data, field, reseal)

    def remove(self, field: str, *, reseal: bool = False) -> None:
        """Remove one field or list item. `reseal` is as for `set`."""
        data = self.read()
        dotted.edit(data, {}, [field])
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


def _plain(value: object) -> Any:
    try:
        return json.loads(json.dumps(value, allow_nan=False))
    except (TypeError, ValueError) as error:
        raise ValueError(f"value must be JSON data: {error}") from None
