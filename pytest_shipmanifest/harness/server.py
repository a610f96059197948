"""The implementation's side of the protocol, for implementations written in Python."""

import json
import os
import sys
import traceback
from collections.abc import Callable, Mapping
from typing import Any

from pytest_shipmanifest.errors import Crashed, Refused, Unsupported
from pytest_shipmanifest.harness import protocol
from pytest_shipmanifest.harness.protocol import Message

Ops = Mapping[str, Callable[[Message], Any]]


def serve(load: Callable[[], tuple[str, Ops]]) -> None:
    """Answer requests until standard input ends. `load` gives the name and the ops."""
    # The protocol gets private copies of both streams: the code that is served may print or read.
    with open(os.dup(0), "rb") as requests, open(os.dup(1), "wb") as replies:
        with open(os.devnull, "rb") as nothing:
            os.dup2(nothing.fileno(), 0)
        os.dup2(2, 1)
        sys.stdout = sys.stderr
        name, ops = load()
        for line in requests:
            if line.strip():
                replies.write(answer(line, name, ops).encode() + b"\n")
                replies.flush()


def answer(line: bytes, name: str, ops: Ops) -> str:
    try:
        request = protocol.parse(line)
        if request is None or not isinstance(request.get("op"), str):
            raise Refused("a request is one JSON object on one line, with an `op`")
        op = request.pop("op")
        if op == "hello":
            if request.get("protocol") != protocol.VERSION:
                raise Refused(f"a bad `hello` request: protocol: must be {protocol.VERSION}")
            return json.dumps({"protocol": protocol.VERSION, "name": name, "ops": list(ops)})
        if op not in ops:
            raise Unsupported(f"there is no op {op!r}")
        reply = ops[op](request)
        return json.dumps({} if reply is None else reply)
    except Refused as error:
        return json.dumps({"refused": str(error)})
    except Unsupported as error:
        return json.dumps({"unsupported": str(error)})
    except Crashed as error:
        return json.dumps({"crashed": str(error)})
    except (Exception, SystemExit) as error:
        return json.dumps({"crashed": _describe(error)})


def _describe(error: BaseException) -> str:
    """The error and where it was raised. A whole traceback would be mostly our frames."""
    *_, (frame, line) = traceback.walk_tb(error.__traceback__)
    is_in_host = frame.f_globals.get("__name__") == "__main__"
    where = "" if is_in_host else f" ({os.path.basename(frame.f_code.co_filename)}:{line})"
    return f"{type(error).__name__}: {error}".removesuffix(": ") + where
