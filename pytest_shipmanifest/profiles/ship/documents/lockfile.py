"""`shipmanifest.lock`: the version of each tracked file that someone has confirmed."""

import json
import re
import tomllib
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path
from typing import Any, NamedTuple, get_args

from pytest_shipmanifest.errors import Unreadable
from pytest_shipmanifest.git import worktree
from pytest_shipmanifest.git.history import Revision
from pytest_shipmanifest.profiles.ship.documents.tracking import LOCK_FILE, Group
from pytest_shipmanifest.readers import files
from pytest_shipmanifest.writers.atomic import write_atomic

DELETED = "deleted"  # in place of a digest, so that a deletion can have a reason

_FORMAT = 2
_HEADING = "# The confirmed files that tell agents what to do. `shipmanifest confirm` writes this."


class Entry(NamedTuple):
    group: Group
    digest: str
    reason: str = ""  # why this version of the file needed no higher workflow_version


class Lock(NamedTuple):
    version: str | None
    chain: str | None  # a digest of `skill_chain` and `approvals`
    entries: Mapping[str, Entry]  # by path
    is_version_1: bool = False
    version_1_reasons: str = ""

    def digest(self, path: str) -> str | None:
        """None for a file that it has no entry for, or has as deleted."""
        entry = self.entries.get(path)
        return entry.digest if entry and entry.digest != DELETED else None


def read(root: Path) -> Lock | None:
    """None if the repo has none. Raises `Unreadable`."""
    try:
        return _parse(worktree.read_bytes(root / LOCK_FILE))
    except files.Missing:
        return None


def at(revision: Revision) -> Lock | None:
    """A broken one counts as none, because the change may be its repair."""
    with suppress(Unreadable):
        return None if (data := revision.read(LOCK_FILE)) is None else _parse(data)
    return None


def write(root: Path, lock: Lock) -> None:
    """Unchanged lines stand between any two entries, so git can merge edits to both."""
    lines = [_HEADING, f"lock_version = {_FORMAT}"]
    lines += [f"workflow_version = {_quoted(lock.version)}", f"chain = {_quoted(lock.chain)}", ""]
    for group in get_args(Group):
        for path, entry in sorted(lock.entries.items()):
            if entry.group == group:
                lines += [f"[{group}.{_quoted(path)}]", f'digest = "{entry.digest}"']
                lines += [f"reason = {_quoted(entry.reason)}", ""] if entry.reason else [""]
    write_atomic(root, LOCK_FILE, "\n".join([*lines, "# End of the lock.", ""]).encode())


def _quoted(text: str | None) -> str:
    return json.dumps(text or "", ensure_ascii=False).replace("\x7f", r"\u007f")


def _parse(data: bytes) -> Lock:
    text = files.decode(data)
    if conflict := re.search(r"(?m)^<{7}", text):
        cure = f"take one side with `git checkout --theirs {LOCK_FILE}`, then confirm again"
        line = text.count("\n", 0, conflict.start()) + 1
        raise Unreadable(f"the lock has a merge conflict; {cure}", line)
    try:
        return _from_table(tomllib.loads(text))
    except (ValueError, RecursionError, KeyError, TypeError, AttributeError):
        cure = "restore it from git, then run `shipmanifest confirm`"
        raise Unreadable(f"the lock is damaged; {cure}") from None


def _from_table(table: dict[str, Any]) -> Lock:
    if table["lock_version"] > _FORMAT:
        raise Unreadable("a newer pytest-shipmanifest wrote this lock; upgrade to read it")
    version = table["workflow_version"].strip() or None
    if table["lock_version"] == 1:
        reasons = dict.fromkeys(each["reason"].strip() for each in table.get("same_version", ()))
        return Lock(version, None, {}, is_version_1=True, version_1_reasons="; ".join(reasons))
    entries = {
        path: Entry(group, fields["digest"].strip(), fields.get("reason", "").strip())
        for group in get_args(Group)
        for path, fields in table.get(group, {}).items()
    }
    return Lock(version, table["chain"].strip(), entries)
