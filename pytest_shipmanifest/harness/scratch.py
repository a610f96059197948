"""The folder in which cases get their scratch repos. Those of failed cases outlast the run."""

import contextlib
import os
import shutil
import tempfile
import time
from pathlib import Path

_PREFIX = "shipmanifest-cases-"
_KEPT_SECONDS = 3600
_MEMORY = "/dev/shm"


class Scratch:
    def __init__(self, parent: str | None = None) -> None:
        """Without `parent` or $TMPDIR, memory is used where it can be: it is three times faster."""
        if parent:
            os.makedirs(parent, exist_ok=True)
        elif "TMPDIR" not in os.environ and os.access(_MEMORY, os.W_OK):
            parent = _MEMORY
        self.folder = os.path.realpath(tempfile.mkdtemp(prefix=_PREFIX, dir=parent))
        self._count = 0

    def next_folder(self) -> str:
        """A path that does not exist yet, and whose name gives away nothing of the case."""
        self._count += 1
        return os.path.join(self.folder, str(self._count))

    def discard_last(self) -> None:
        remove(os.path.join(self.folder, str(self._count)))

    def close(self) -> None:
        """Remove this run's folder if it is empty, and what runs left over an hour ago."""
        with contextlib.suppress(OSError):
            os.rmdir(self.folder)
        for old in Path(self.folder).parent.glob(f"{_PREFIX}*"):
            with contextlib.suppress(OSError):
                if old.stat().st_mtime < time.time() - _KEPT_SECONDS:
                    shutil.rmtree(old)


def remove(folder: str) -> None:
    """Delete a scratch repo. It is private, and so needs none of `rmtree`'s slow guards."""
    with contextlib.suppress(OSError):
        for item in list(os.scandir(folder)):
            if item.is_dir(follow_symlinks=False):
                remove(item.path)
            else:
                os.unlink(item.path)
        os.rmdir(folder)
