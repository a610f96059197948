"""Reading a manifest that a run can rely on, and setting one aside."""

import contextlib
import os
from typing import Any

from pytest_shipmanifest.errors import Refused, Unreadable
from pytest_shipmanifest.readers import files
from pytest_shipmanifest.reference import manifest as manifests
from pytest_shipmanifest.reference import store
from pytest_shipmanifest.reference.contract import (
    MANIFEST_VERSION,
    command_line,
)
from pytest_shipmanifest.reference.manifest import Manifest


class Damaged(Refused):
    """A manifest that is there, and cannot be trusted (R2)."""

    def __init__(self, why: str, content: object = None) -> None:
        super().__init__(why)
        self.content: dict[str, Any] = content if isinstance(content, dict) else {}

    @property
    def foreign(self) -> bool:
        """Whether it belongs to another version of the contract, and so is not ours to move."""
        return bool(self.content.get("manifest_version", MANIFEST_VERSION) != MANIFEST_VERSION)

    @property
    def count(self) -> int:
        count = self.content.get("routed_back_count")
        return count if type(count) is int and count > 0 else 0


class Oversized(Refused):
    """A manifest that is past a limit, and so was not read."""


def load(root: str, task_id: str) -> Manifest | None:
    """A task's manifest, if it has one. Raises `Damaged`, or `Refused` if it cannot be read."""
    path = store.manifest_path(task_id)
    try:
        content: Manifest = store.read(os.path.join(root, path))
    except files.Missing:
        return None
    except store.Unparsable as error:
        raise Damaged(error.at(path)) from None
    except files.OverLimit as error:
        afresh = command_line("resume", task_id, "--afresh")
        raise Oversized(f"{error.at(path)}; {afresh} sets it aside") from None
    except Unreadable as error:
        raise Refused(error.at(path)) from None
    _require_own(task_id, content)
    if faults := manifests.validate(content) or manifests.contradictions(content, task_id):
        raise Damaged(f"{path}: {faults[0]}", content)
    return content


def abandon(root: str, task_id: str) -> str:
    """Set a run aside, whatever its state, and return where its manifest now is."""
    with contextlib.suppress(Damaged, Oversized):
        if load(root, task_id) is None:
            raise Refused(f"{task_id} has no run to abandon")
    return store.set_aside(root, task_id)


def _require_own(task_id: str, content: object) -> None:
    owner = content.get("task_id") if isinstance(content, dict) else None
    if isinstance(owner, str) and owner != task_id and owner.casefold() == task_id.casefold():
        raise Refused(
            f"{store.manifest_path(task_id)} holds the run of {owner}: ids that differ only in "
            "case share one file on Windows and macOS, so rename one of the tasks"
        )
