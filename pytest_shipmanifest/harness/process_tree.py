"""Starting a command so that neither it nor anything that it starts can outlive us."""

import contextlib
import os
import signal
import subprocess
import sys
import threading
from collections.abc import Callable, Iterable, Mapping, Sequence
from pathlib import Path
from typing import IO, Any

from pytest_shipmanifest.readers.files import StrPath
from pytest_shipmanifest.writers.shell import shell_line

_REAPER = (sys.executable, "-I", "-S", str(Path(__file__).with_name("reaper.py")))


class ProcessTree:
    """A process with its descendants: a process group on POSIX, and a Job Object on Windows."""

    def __init__(
        self,
        command: Sequence[str],
        folder: StrPath,
        environment: Mapping[str, str],
        *,
        follow_daemons: bool = False,
        **options: Any,
    ) -> None:
        """Raises `OSError` if the command cannot be run. `options` are those of `Popen`.

        With `follow_daemons`, Linux also kills what leaves the group. That costs a Python start.
        """
        program = _find_program(command[0], folder, environment)
        options |= {"cwd": folder, "env": environment, "bufsize": 0}
        self.process: subprocess.Popen[bytes]
        if sys.platform == "win32":
            from pytest_shipmanifest.harness import windows_job

            line = _windows_line([program, *command[1:]])
            self.process = subprocess.Popen(
                line, creationflags=windows_job.CREATE_SUSPENDED, **options
            )
            self._kill = windows_job.adopt_and_resume(self.process)
        elif follow_daemons and sys.platform == "linux":
            reaped = [*_REAPER, program, *command]
            self.process = subprocess.Popen(reaped, start_new_session=True, **options)
            self._kill = _group_killer(self.process.pid, signal.SIGTERM)
        else:
            self.process = subprocess.Popen(
                command, executable=program, start_new_session=True, **options
            )
            self._kill = _group_killer(self.process.pid, signal.SIGKILL)

    def kill(self) -> None:
        """Call it once, even if the first process has ended."""
        self._kill()
        self.process.wait()


def in_background(work: Callable[[IO[bytes]], None], stream: IO[bytes] | None) -> threading.Thread:
    """Serve one of a process's pipes, so that a full or silent pipe cannot block us."""
    thread = threading.Thread(target=work, args=(stream,), daemon=True)
    thread.start()
    return thread


def feed(chunks: Iterable[bytes], stream: IO[bytes]) -> None:
    """Write to a process's input, and then close it. The process need not read it."""
    with contextlib.suppress(OSError), stream:
        for data in chunks:
            while data:
                data = data[stream.write(data) :]


def _find_program(name: str, folder: StrPath, environment: Mapping[str, str]) -> str:
    """Search as a shell in `folder` would. Windows would search our folder, for an .exe only."""
    places = [""] if os.path.dirname(name) else os.get_exec_path(environment)
    endings = [""]
    if sys.platform == "win32":
        places = ["", *places]
        runnable = [".exe", ".com", ".cmd", ".bat"]
        endings = endings if Path(name).suffix.lower() in runnable else runnable
    for path in (Path(folder, place, name + end).absolute() for place in places for end in endings):
        if os.path.isfile(path) and os.access(path, os.X_OK):
            return str(path)
    where = "at that path" if os.path.dirname(name) else "on PATH"
    raise FileNotFoundError(f"there is no executable file {name!r} {where}")


def _windows_line(command: list[str]) -> str:
    if not command[0].lower().endswith((".cmd", ".bat")):
        return subprocess.list2cmdline(command)
    if set("%\r\n") & set("".join(command[1:])):
        raise OSError(f"{command[0]} is a batch file, which would garble a line break or a `%`")
    shell = os.environ.get("COMSPEC", "cmd.exe")
    return f'"{shell}" /d /s /c "{shell_line(command)}"'


if sys.platform != "win32":

    def _group_killer(group: int, how: signal.Signals) -> Callable[[], None]:
        # If we are killed, our end of this shell's pipe closes, and it kills the group for us.
        watchdog = subprocess.Popen(
            ["/bin/sh", "-c", f"read _; kill -s {how.name.removeprefix('SIG')} -- -{group}"],
            stdin=subprocess.PIPE,
            stdout=subprocess.DEVNULL,
            stderr=subprocess.DEVNULL,
            start_new_session=True,
        )

        def kill() -> None:
            with contextlib.suppress(OSError):
                os.killpg(group, how)
            watchdog.kill()
            watchdog.communicate()

        return kill
