"""git may convert line endings at a checkout or a stash, which changes a file's digest."""

import os
from collections.abc import Iterator
from contextlib import suppress

from pytest_shipmanifest.errors import Unreadable
from pytest_shipmanifest.readers import files
from pytest_shipmanifest.reference.contract import TASKS_FOLDER
from pytest_shipmanifest.reference.resume import TaskFile
from pytest_shipmanifest.reference.scaffold import content_or_empty
from pytest_shipmanifest.writers.atomic import write_atomic

ATTRIBUTES_FILE = f"{TASKS_FOLDER}/.gitattributes"
NOTE = (
    ". Only the line endings differ, so converting them back restores the proof; "
    "`shipmanifest install` stops git from changing them under docs/tasks"
)

_RULE = b"* -text"


def protect(root: str) -> bool:
    """Stop git from converting the tasks and reports. True if that took a change."""
    existing = content_or_empty(root, ATTRIBUTES_FILE)
    if is_missing := existing.strip().splitlines()[-1:] != [_RULE]:  # the last rule wins
        why = b"# A run hashes these files, so git must not convert their line endings."
        write_atomic(root, ATTRIBUTES_FILE, b"\n".join([*existing.splitlines(), why, _RULE, b""]))
    return is_missing


def with_other_endings(root: str, path: str) -> Iterator[TaskFile]:
    with suppress(Unreadable):
        plain = files.read_bytes(os.path.join(root, path)).replace(b"\r\n", b"\n")
        yield from map(TaskFile.of, (plain, plain.replace(b"\n", b"\r\n")))
