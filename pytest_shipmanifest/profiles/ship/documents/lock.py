"""`shipmanifest.lock`: the wording that someone has confirmed."""

import json
import re
import tomllib
from collections import Counter
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

from pytest_shipmanifest.errors import Unreadable
from pytest_shipmanifest.git import worktree
from pytest_shipmanifest.git.history import Revision
from pytest_shipmanifest.profiles.ship.documents.wording import NO_WORDING, Wording, digest_of
from pytest_shipmanifest.readers import files
from pytest_shipmanifest.writers.atomic import write_atomic

LOCK_FILE = "shipmanifest.lock"

_FORMAT = 1
_HEADING = "# The confirmed wording of the workflow's documents. `shipmanifest confirm` writes it."
_RESTORE = "restore it from git, then run `shipmanifest confirm`"


class Reason(NamedTuple):
    """Why the documents could come to one wording with no higher version."""

    text: str
    digest: str


class Lock(NamedTuple):
    version: str | None
    documents: Mapping[str, Wording]  # by role
    reasons: Sequence[Reason] = ()  # all since the version last rose, so that none is used twice

    @property
    def digest(self) -> str:
        """Of all the documents together."""
        return digest_of(f"{role} {each.digest}" for role, each in sorted(self.documents.items()))

    def wording(self, role: str) -> Wording:
        return self.documents.get(role, NO_WORDING)


def read(root: Path) -> Lock | None:
    """None if the repo has none. Raises `Unreadable`."""
    try:
        return _parse(worktree.read_bytes(root / LOCK_FILE))
    except files.Missing:
        return None


def at(revision: Revision) -> Lock | None:
    """A broken one counts as none: the change may be its repair."""
    data = revision.read(LOCK_FILE)
    try:
        return None if data is None else _parse(data)
    except Unreadable:
        return None


def reasons_in(lock: Lock | None) -> Counter[Reason]:
    return Counter(lock.reasons if lock else ())


def write(root: Path, lock: Lock) -> None:
    lines = [_HEADING, f"lock_version = {_FORMAT}", f"workflow_version = {_quoted(lock.version)}"]
    for text, digest in lock.reasons:
        lines += ["", "[[same_version]]", f"reason = {_quoted(text)}", f'digest = "{digest}"']
    for role, (digest, sentences) in lock.documents.items():
        lines += ["", f"[documents.{role}]", f'digest = "{digest}"']
        lines += ['sentences = """', *sentences, '"""']
    write_atomic(root, LOCK_FILE, "\n".join([*lines, ""]).encode())


def _quoted(text: str | None) -> str:
    return json.dumps(text or "", ensure_ascii=False).replace("\x7f", r"\u007f")


def _parse(data: bytes) -> Lock:
    text = files.decode(data)
    if conflict := re.search(r"(?m)^<{7}", text):
        cure = f"take one side with `git checkout --theirs {LOCK_FILE}`, then confirm again"
        line = text.count("\n", 0, conflict.start()) + 1
        raise Unreadable(f"the lock has a merge conflict; {cure}", line)
    try:
        table = tomllib.loads(text)
        if table["lock_version"] > _FORMAT:
            raise Unreadable("a newer pytest-shipmanifest wrote this lock; upgrade to read it")
        reasons = [Reason(e["reason"].strip(), e["digest"]) for e in table.get("same_version", ())]
        documents = {
            role: Wording(each["digest"].strip(), each["sentences"].split())
            for role, each in table["documents"].items()
        }
        return Lock(table["workflow_version"].strip() or None, documents, reasons)
    except (ValueError, RecursionError, KeyError, TypeError, AttributeError):
        raise Unreadable(f"the lock is damaged; {_RESTORE}") from None
