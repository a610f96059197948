"""Answers go to standard output, diagnostics to standard error.

A stream that is closed or full raises nothing: by then a command may have changed the repo, and
its exit status has to say so.
"""

import contextlib
import json
import os
import sys
from typing import TextIO

from pytest_shipmanifest.errors import safe_line

GO_ON, NOTHING_ELIGIBLE, REFUSED, NEEDS_HUMAN, AT_GATE = range(5)
INTERRUPTED = 130


def answer(as_json: bool, data: object, *lines: str) -> bool:
    """Returns whether the answer was delivered."""
    delivered = _write(sys.stdout, *([json.dumps(data)] if as_json else lines))
    if not delivered:
        note("shipmanifest: standard output is closed or full, so the answer was not printed")
    return delivered


def note(text: str) -> None:
    _write(sys.stderr, text)


def remark(as_json: bool, *lines: str) -> None:
    """Lines for the operator, which must stay out of an answer in JSON."""
    _write(sys.stderr if as_json else sys.stdout, *lines)


def refuse(why: str, *, as_json: bool) -> int:
    note(f"shipmanifest: {why}")
    answer(as_json, {"refused": why})
    return REFUSED


def _write(stream: TextIO | None, *lines: str) -> bool:
    if stream is None:
        return not lines
    text = "".join(safe_line(line) + "\n" for line in lines)
    encoding = stream.encoding or "utf-8"
    try:
        stream.write(text.encode(encoding, "backslashreplace").decode(encoding))
        stream.flush()
    except (OSError, ValueError):
        # Python flushes once more as it exits, and a failure there would replace the exit status.
        with contextlib.suppress(OSError, ValueError), open(os.devnull, "wb") as nowhere:
            os.dup2(nowhere.fileno(), stream.fileno())
        return False
    return True
