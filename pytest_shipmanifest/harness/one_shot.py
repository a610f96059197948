"""Running a command once, to its end, as an installer or a coding agent is run."""

import contextlib
import subprocess
from collections.abc import Mapping, Sequence
from functools import partial
from typing import IO

from pytest_shipmanifest.harness.process_tree import ProcessTree, feed, in_background
from pytest_shipmanifest.readers.files import StrPath

MAX_OUTPUT_BYTES = 2 * 2**20

_CUT = b"\n[output left out]\n"


def run_to_end(
    command: Sequence[str],
    folder: StrPath,
    environment: Mapping[str, str],
    *,
    timeout: float,
    output: StrPath,
    stdin: bytes | None = None,
) -> int | None:
    """The exit status, or None if time ran out. Raises `OSError` if the command cannot be run.

    Every process that it started is killed. Its standard output and error both go to the file
    `output`. If they exceed `MAX_OUTPUT_BYTES`, the middle is left out.
    """
    with open(output, "wb", buffering=0) as log:
        tree = ProcessTree(
            command,
            folder,
            environment,
            follow_daemons=True,
            stdin=subprocess.DEVNULL if stdin is None else subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
        )
        copier = in_background(partial(_copy_both_ends, log), tree.process.stdout)
        try:
            if stdin is not None:
                in_background(partial(feed, [stdin]), tree.process.stdin)
            return tree.process.wait(timeout)
        except subprocess.TimeoutExpired:
            return None
        finally:
            tree.kill()
            copier.join(5)  # no longer, in case a process that we cannot reach holds the pipe


def _copy_both_ends(log: IO[bytes], stream: IO[bytes]) -> None:
    """The start is written as it comes, so that it can be watched."""
    half = (MAX_OUTPUT_BYTES - len(_CUT)) // 2
    end, was_cut = bytearray(), False
    with contextlib.suppress(OSError, ValueError), stream:  # the log may be full, or closed
        while chunk := stream.read(2**16):
            room = half - log.tell()
            log.write(chunk[:room])
            end += chunk[room:]
            was_cut |= len(end) > half
            del end[:-half]
        log.write(_CUT * was_cut + end)
