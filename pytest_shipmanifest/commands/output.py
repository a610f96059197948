"""Answers go to standard output, diagnostics to standard error."""

import json
import sys
from typing import TextIO

from pytest_shipmanifest.errors import printable

GO_ON, NOTHING_ELIGIBLE, REFUSED, NEEDS_HUMAN, AT_GATE = range(5)


def answer(as_json: bool, data: object, *lines: str) -> None:
    for line in [json.dumps(data)] if as_json else lines:
        _write(sys.stdout, line)


def note(text: str) -> None:
    _write(sys.stderr, text)


def remark(as_json: bool, text: str) -> None:
    """A line for the operator, which must stay out of an answer in JSON."""
    _write(sys.stderr if as_json else sys.stdout, text)


def refuse(why: str, *, as_json: bool) -> int:
    note(f"shipmanifest: {why}")
    answer(as_json, {"refused": why})
    return REFUSED


def _write(stream: TextIO, line: str) -> None:
    encoding = stream.encoding or "utf-8"
    stream.write(printable(line).encode(encoding, "backslashreplace").decode(encoding) + "\n")
