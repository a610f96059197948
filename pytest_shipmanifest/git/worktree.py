"""Reading the target's files, those that a sparse checkout leaves out included."""

import os
from contextlib import suppress
from pathlib import Path

from pytest_shipmanifest.git import checkout
from pytest_shipmanifest.git.process import GitMissing
from pytest_shipmanifest.readers import files


def read_bytes(path: Path) -> bytes:
    """Raises `Unreadable`, or `NotRun` if git has the file and this checkout cannot get at it."""
    try:
        return files.read_bytes(path)
    except files.Missing:
        with suppress(GitMissing):
            if (data := checkout.left_out(path)) is not None:
                return data
            checkout.require_checked_out(path.parent)
        raise


def exists(path: Path) -> bool:
    with suppress(GitMissing):
        return os.path.exists(path) or checkout.left_out(path) is not None
    return False


def real_path(root: Path, path: Path) -> str:
    """From `root`, with links followed: the name that git knows the contents by."""
    with suppress(ValueError):  # on Windows, it may be on another drive
        path = Path(os.path.relpath(os.path.realpath(path), os.path.realpath(root)))
    return path.as_posix()
