"""The folder in which cases get their scratch repos. Those of failed cases outlast the run."""

import contextlib
import os
import shutil
import stat
import sys
import tempfile
import time
from pathlib import Path

from pytest_shipmanifest.errors import SetupError

_PREFIX = "shipmanifest-cases-"
_KEPT_SECONDS = 3600
_MEMORY = "/dev/shm"


class Scratch:
    def __init__(self, parent: str | None = None) -> None:
        """Without `parent` or $TMPDIR, memory is used where it can be: it is three times faster."""
        has_memory = sys.platform == "linux" and os.access(_MEMORY, os.W_OK)
        if has_memory and not parent and "TMPDIR" not in os.environ:
            parent = _MEMORY
        try:
            if parent:
                os.makedirs(parent, exist_ok=True)
            self.folder = os.path.realpath(tempfile.mkdtemp(prefix=_PREFIX, dir=parent))
        except OSError as error:
            why = "it is not a folder" if isinstance(error, FileExistsError) else error.strerror
            where = parent or "the temporary folder"
            advice = "name a folder that can be written with --basetemp"
            raise SetupError(f"cannot make scratch repos in {where}: {why}; {advice}") from None
        self._count = 0

    def next_folder(self) -> str:
        """A path that does not exist yet, and whose name does not reveal the case."""
        self._count += 1
        return os.path.join(self.folder, str(self._count))

    def discard_last(self) -> None:
        remove(os.path.join(self.folder, str(self._count)))

    def close(self) -> None:
        """Remove this run's folder if it is empty, and those of runs that are an hour old."""
        with contextlib.suppress(OSError):
            os.rmdir(self.folder)
        remove_old(os.path.dirname(self.folder), _PREFIX)


def remove_old(parent: str, prefix: str) -> None:
    """Remove what earlier runs left, once it is an hour old."""
    for old in Path(parent).glob(f"{prefix}*"):
        with contextlib.suppress(OSError):
            if old.stat().st_mtime < time.time() - _KEPT_SECONDS:
                _remove_carefully(str(old))


def remove(folder: str) -> None:
    """Delete a scratch repo, read-only files and all. No link is followed."""
    if os.name == "posix" and not os.path.islink(folder):
        with contextlib.suppress(OSError):
            return _remove_quickly(folder)
    return _remove_carefully(folder)


def _remove_quickly(folder: str) -> None:
    """A scratch repo is private, and so needs none of `rmtree`'s slow guards."""
    for item in list(os.scandir(folder)):
        if item.is_dir(follow_symlinks=False):
            _remove_quickly(item.path)
        else:
            os.unlink(item.path)
    os.rmdir(folder)


def _remove_carefully(folder: str) -> None:
    shutil.rmtree(folder, ignore_errors=True)
    with contextlib.suppress(OSError):
        _make_writable(folder)
        shutil.rmtree(folder)


def _make_writable(path: str) -> None:
    """POSIX deletes nothing from a read-only folder, and Windows no read-only file."""
    status = os.lstat(path)
    if stat.S_ISLNK(status.st_mode) or getattr(status, "st_reparse_tag", None):
        return
    if stat.S_ISDIR(status.st_mode):
        os.chmod(path, stat.S_IRWXU)
        for name in os.listdir(path):
            _make_writable(os.path.join(path, name))
    elif os.name == "nt":
        os.chmod(path, stat.S_IWRITE)
