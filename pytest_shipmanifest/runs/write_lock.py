"""Lets one command at a time change a repo's runs.

The system frees the lock when its holder ends, however that happens.
"""

import contextlib
import os
import sys
import time
from collections.abc import Iterator

from pytest_shipmanifest.reference.contract import MANIFEST_SUFFIX, STATE_FOLDER, TASKS_FOLDER

# Windows can lock only a file. Git ignores this name, and nothing takes it for a run.
_FILE_ON_WINDOWS = f"{STATE_FOLDER}/.lock{MANIFEST_SUFFIX}"
_WINDOWS_ATTEMPTS = 6000  # a minute or more


@contextlib.contextmanager
def locked(root: str, task_id: str | None = None) -> Iterator[None]:
    """Hold this from reading a manifest to writing it.

    With the lock held, a temporary file of the task's can only be from a write that was killed.
    """
    with contextlib.ExitStack() as held:
        if os.path.isdir(folder := f"{root}/{TASKS_FOLDER}"):
            held.callback(os.close, _acquire(folder, f"{root}/{_FILE_ON_WINDOWS}"))
        with contextlib.suppress(OSError):
            for name in os.listdir(f"{root}/{STATE_FOLDER}") if task_id else ():
                if name.startswith(f"{task_id}{MANIFEST_SUFFIX}.tmp."):
                    os.unlink(f"{root}/{STATE_FOLDER}/{name}")
        yield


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
