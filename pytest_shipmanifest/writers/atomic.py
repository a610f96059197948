"""Changing a file so that a crash cannot leave it half written."""

import contextlib
import os
import sys
import time
from collections.abc import Callable, Iterator

from pytest_shipmanifest.errors import Refused
from pytest_shipmanifest.readers import files

# Windows does not replace or delete a file that an editor, indexer or virus scanner has open.
_PAUSES = (0.01, 0.02, 0.05, 0.1, 0.2, 0.5, 1, 1) if sys.platform == "win32" else ()


def write_atomic(root: files.StrPath, path: str, data: bytes) -> None:
    """After a crash at any point, the file is whole: the old one or the new one."""
    final = os.path.join(root, path)
    temporary = f"{final}.tmp.{os.urandom(6).hex()}"
    with changing(root, path):
        if not os.path.isdir(os.path.dirname(final)):
            os.makedirs(os.path.dirname(final), exist_ok=True)
        try:
            with open(temporary, "xb") as file:
                file.write(data)
                file.flush()
                os.fsync(file.fileno())
            retry_while_open(os.replace, temporary, final)
        except BaseException:
            with contextlib.suppress(OSError):
                os.unlink(temporary)
            raise
    _sync_folder(os.path.dirname(final))


def retry_while_open(change: Callable[..., None], *paths: str) -> None:
    for pause in _PAUSES:
        with contextlib.suppress(PermissionError):
            return change(*paths)
        time.sleep(pause)
    return change(*paths)


@contextlib.contextmanager
def changing(root: files.StrPath, path: str) -> Iterator[None]:
    """Raise `Refused` if `path` is outside the repo, or if changing it raises `OSError`."""
    if not files.is_inside(root, os.path.dirname(path)):
        raise Refused(f"cannot write {path}: its folder leads out of the repo")
    try:
        yield
    except OSError as error:
        raise Refused(f"cannot write {path}: {files.describe(error)}") from None


def _sync_folder(folder: str) -> None:
    # The rename has happened by now, and not every system can sync a folder.
    with contextlib.suppress(OSError):
        handle = os.open(folder, os.O_RDONLY)
        try:
            os.fsync(handle)
        finally:
            os.close(handle)
