"""The ignore file that keeps manifests out of git."""

import os

from pytest_shipmanifest.errors import Refused, Unreadable
from pytest_shipmanifest.readers import files
from pytest_shipmanifest.reference.contract import IGNORE_FILE
from pytest_shipmanifest.writers.atomic import write_atomic

IGNORE_PATTERNS = (b"*.ship.json", b"*.ship.json.tmp.*")


def with_patterns(existing: bytes) -> bytes:
    """An ignore file's content, with the patterns added unless they are already in force."""
    in_force: set[bytes] = set()
    for line in existing.removeprefix(b"\xef\xbb\xbf").split(b"\n"):
        if line.startswith(b"!"):
            in_force.clear()  # it may undo what stands above it
        in_force.add(line.removesuffix(b"\r").rstrip(b" "))
    newline = b"\r\n" if b"\r\n" in existing else b"\n"
    added = b"".join(pattern + newline for pattern in IGNORE_PATTERNS if pattern not in in_force)
    unfinished = added and existing and not existing.endswith(b"\n")
    return existing + (newline if unfinished else b"") + added


def content_or_empty(root: str, path: str) -> bytes:
    try:
        return files.read_bytes(os.path.join(root, path))
    except files.Missing:
        return b""
    except Unreadable as error:
        raise Refused(error.at(path)) from None


def ignore_file(root: str) -> bool:
    """Make git ignore manifests and their temporary files. True if that took a change."""
    existing = content_or_empty(root, IGNORE_FILE)
    if b"\0" in existing:
        raise Refused(f"{IGNORE_FILE}: git cannot read UTF-16; save the file as UTF-8")
    wanted = with_patterns(existing)
    if wanted != existing:
        write_atomic(root, IGNORE_FILE, wanted)
    return wanted != existing
