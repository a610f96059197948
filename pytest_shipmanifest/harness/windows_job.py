"""A Windows Job Object, which kills a process and its descendants when we close it or die."""

import ctypes
import subprocess
import sys
from collections.abc import Callable
from ctypes import wintypes

assert sys.platform == "win32"

CREATE_SUSPENDED = 0x4

_EXTENDED_LIMIT_INFORMATION = 9
_KILL_ON_JOB_CLOSE = 0x2000


class _Limits(ctypes.Structure):
    """JOBOBJECT_EXTENDED_LIMIT_INFORMATION. Only the flags are set."""

    _fields_ = (
        ("time_limits", ctypes.c_int64 * 2),
        ("flags", wintypes.DWORD),
        ("working_set_sizes", ctypes.c_size_t * 2),
        ("process_limit", wintypes.DWORD),
        ("affinity", ctypes.c_size_t),
        ("scheduling", wintypes.DWORD * 2),
        ("io_counters", ctypes.c_uint64 * 6),
        ("memory_limits", ctypes.c_size_t * 4),
    )


def adopt_and_resume(process: subprocess.Popen[bytes]) -> Callable[[], None]:
    """Put a suspended process into a new job, before it can start another. Returns the killer."""
    kernel = ctypes.WinDLL("kernel32", use_last_error=True)
    kernel.CreateJobObjectW.restype = wintypes.HANDLE
    job = wintypes.HANDLE(kernel.CreateJobObjectW(None, None))
    handle = wintypes.HANDLE(process._handle)  # type: ignore[attr-defined]
    limits = _Limits(flags=_KILL_ON_JOB_CLOSE)
    sized = (ctypes.byref(limits), ctypes.sizeof(limits))
    if not (
        kernel.SetInformationJobObject(job, _EXTENDED_LIMIT_INFORMATION, *sized)
        and kernel.AssignProcessToJobObject(job, handle)
    ):
        error = ctypes.WinError(ctypes.get_last_error())
        process.kill()
        raise error
    ctypes.WinDLL("ntdll").NtResumeProcess(handle)

    def kill() -> None:
        kernel.TerminateJobObject(job, 1)
        kernel.CloseHandle(job)

    return kill
