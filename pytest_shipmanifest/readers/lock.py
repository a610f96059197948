"""A lock between processes. The system frees it when its holder ends, however that happens."""

import contextlib
import os
import sys
import time
from collections.abc import Iterator

_WINDOWS_ATTEMPTS = 6000  # a minute or more


@contextlib.contextmanager
def exclusive(folder: str, file_on_windows: str) -> Iterator[None]:
    """Lock an existing folder. Windows can lock only a file, which is gone once it is closed."""
    handle = _acquire(folder, file_on_windows)
    try:
        yield
    finally:
        os.close(handle)


if sys.platform == "win32":
    import msvcrt

    def _acquire(folder: str, file: str) -> int:
        os.makedirs(os.path.dirname(file), exist_ok=True)
        for _ in range(_WINDOWS_ATTEMPTS):
            with contextlib.suppress(OSError), contextlib.ExitStack() as on_failure:
                handle = os.open(file, os.O_CREAT | os.O_RDWR | os.O_TEMPORARY)
                on_failure.callback(os.close, handle)
                msvcrt.locking(handle, msvcrt.LK_NBLCK, 1)
                on_failure.pop_all()
                return handle
            time.sleep(0.01)
        raise TimeoutError(f"cannot lock {file}: another command holds it, or it is read-only")

else:
    import fcntl

    def _acquire(folder: str, file: str) -> int:
        with contextlib.ExitStack() as on_failure:
            handle = os.open(folder, os.O_RDONLY)
            on_failure.callback(os.close, handle)
            fcntl.flock(handle, fcntl.LOCK_EX)
            on_failure.pop_all()
        return handle
