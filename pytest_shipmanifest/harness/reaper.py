"""A Linux script that runs a command, and kills all its descendants when it ends or on SIGTERM.

Coding agents start their shells in new sessions, out of reach of a signal to a process group.
Run as `python reaper.py PROGRAM NAME [ARGUMENT ...]`. It exits as a shell would report the command.
"""

import contextlib
import ctypes
import os
import signal
import subprocess
import sys
from collections.abc import Iterator

_PR_SET_CHILD_SUBREAPER = 36  # orphaned descendants become our children, and not init's
_CANNOT_RUN = 126


def _run(program: str, *command: str) -> int:
    ctypes.CDLL(None).prctl(_PR_SET_CHILD_SUBREAPER, 1, 0, 0, 0)
    signal.signal(signal.SIGTERM, lambda number, _: sys.exit(128 + number))
    try:
        child = subprocess.Popen(command, executable=program, start_new_session=True)
        while (ended := os.wait())[0] != child.pid:
            pass  # an orphan, which would otherwise seem to be alive
    except OSError as error:
        print(error, file=sys.stderr)
        return _CANNOT_RUN
    finally:
        signal.signal(signal.SIGTERM, signal.SIG_IGN)
        _kill_descendants()
    status = os.waitstatus_to_exitcode(ended[1])
    return status if status >= 0 else 128 - status


def _kill_descendants() -> None:
    """Each child's death hands its own children to us."""
    while killed := [child for child in _children() if _kill(child)]:
        for child in killed:
            os.waitpid(child, 0)


def _kill(process: int) -> bool:
    try:
        os.kill(process, signal.SIGKILL)
    except PermissionError:  # it became another user, as under sudo
        return False
    return True


def _children() -> Iterator[int]:
    for process in filter(str.isdigit, os.listdir("/proc")):
        with contextlib.suppress(OSError, IndexError), open(f"/proc/{process}/stat", "rb") as stat:
            parent = stat.read().rpartition(b")")[2].split()[1]
            if int(parent) == os.getpid():
                yield int(process)


if __name__ == "__main__":
    sys.exit(_run(*sys.argv[1:]))
