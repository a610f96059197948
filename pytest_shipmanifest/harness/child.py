"""A child process that reads and writes lines. It cannot outlive us or fill our memory."""

import contextlib
import queue
import subprocess
import time
from collections.abc import Mapping, Sequence
from functools import partial
from typing import IO

from pytest_shipmanifest.harness.crashes import BadReply, Died, Hung
from pytest_shipmanifest.harness.process_tree import ProcessTree, feed, in_background
from pytest_shipmanifest.readers.files import StrPath

MAX_REPLY_BYTES = 2**20
KEPT_STDERR_BYTES = 2000

_CHUNK_BYTES = 2**16


class Child:
    def __init__(
        self,
        command: Sequence[str],
        folder: StrPath,
        environment: Mapping[str, str],
        file_size_limit: int | None = None,
    ) -> None:
        """Raises `OSError` if the command cannot be run."""
        limit_size = None
        if file_size_limit is not None:
            import resource  # Windows has none

            limits = (file_size_limit, file_size_limit)
            limit_size = partial(resource.setrlimit, resource.RLIMIT_FSIZE, limits)
        self._tree = ProcessTree(
            command,
            folder,
            environment,
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.PIPE,
            preexec_fn=limit_size,
        )
        self._process = self._tree.process
        self._output: queue.Queue[bytes] = queue.Queue(maxsize=4)
        self._input: queue.SimpleQueue[bytes] = queue.SimpleQueue()
        self._stopped = False
        self._stderr = b""
        self._stderr_reader = in_background(self._read_stderr, self._process.stderr)
        in_background(self._read_stdout, self._process.stdout)
        in_background(partial(feed, iter(self._input.get, b"")), self._process.stdin)

    @property
    def is_ready(self) -> bool:
        """False once it has ended, or has written something that nobody asked for."""
        return not self._stopped and self._output.empty() and self._process.poll() is None

    def send(self, line: bytes) -> None:
        self._input.put(line)

    def receive(self, timeout: float) -> bytes:
        """The next line. Raises `Crashed`."""
        deadline = time.monotonic() + timeout
        data = b""
        while b"\n" not in data:
            chunk = self._next_chunk(deadline)
            if chunk is None:
                raise Hung(f"it gave no answer within {timeout:.3g} s")
            if not chunk:
                raise Died(f"it {self._ending()} without answering")
            data += chunk
            if len(data) > MAX_REPLY_BYTES:
                raise BadReply(f"it wrote more than {MAX_REPLY_BYTES // 2**20} MiB for one reply")
        line, _, rest = data.partition(b"\n")
        if rest.strip() and line.startswith(b"{"):
            raise BadReply("it answered one request with more than one line")
        return line

    def take_stderr(self) -> str:
        """The end of what it has written to standard error since the last call."""
        if self._stopped:
            self._stderr_reader.join(0.2)
        text, self._stderr = self._stderr, b""
        return text.decode(errors="replace").strip()

    def stop(self) -> None:
        """Kill the child and every process that it started."""
        if self._stopped:
            return
        self._stopped = True
        self._tree.kill()
        self._input.put(b"")
        with contextlib.suppress(queue.Empty):
            self._output.get_nowait()  # frees a reader that a flood has blocked

    def _next_chunk(self, deadline: float) -> bytes | None:
        """Empty once the child has ended, even if a grandchild holds its output open."""
        while (left := deadline - time.monotonic()) > 0:
            ended = self._process.poll() is not None
            with contextlib.suppress(queue.Empty):
                return self._output.get(timeout=min(left, 0.1))
            if ended:
                return b""
        return None

    def _ending(self) -> str:
        try:
            status = self._process.wait(1)
        except subprocess.TimeoutExpired:
            return "closed its output"
        return f"was killed by signal {-status}" if status < 0 else f"exited with status {status}"

    def _read_stdout(self, stream: IO[bytes]) -> None:
        with stream:
            while not self._stopped:
                self._output.put(chunk := stream.read(_CHUNK_BYTES))
                if not chunk:
                    return

    def _read_stderr(self, stream: IO[bytes]) -> None:
        with stream:
            while chunk := stream.read(_CHUNK_BYTES):
                self._stderr = (self._stderr + chunk)[-KEPT_STDERR_BYTES:]
