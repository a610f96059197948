"""The messages of the implementation protocol, and their schemas."""

import json
from functools import cache
from typing import Any

from pytest_shipmanifest.documents import packaged, schema
from pytest_shipmanifest.errors import Crashed, Refused
from pytest_shipmanifest.profiles import PACKAGES

Message = dict[str, Any]

VERSION = 1
DECLINES = ("refused", "crashed", "unsupported")


@cache
def schemas() -> schema.Schema:
    """One schema whose `$defs` hold `<op>.request` and `<op>.reply` for every op."""
    names = ("protocol", *(f"{package}-protocol" for package in PACKAGES.values()))
    return {"$defs": {k: v for name in names for k, v in packaged.schema(name)["$defs"].items()}}


@cache
def ops() -> tuple[str, ...]:
    """Every op that an implementation may offer."""
    requests = (name for name in schemas()["$defs"] if name.endswith(".request"))
    return tuple(name.removesuffix(".request") for name in requests if name != "hello.request")


def fields(op: str, side: str) -> list[str]:
    """The fields of an op's `request` or `reply`."""
    rule = schemas()["$defs"][f"{op}.{side}"]
    shared = schemas()["$defs"].get(rule.get("$ref", "").removeprefix("#/$defs/"), {})
    return [*shared.get("properties", ()), *rule.get("properties", ())]


def parse_request(line: bytes) -> Message:
    request = _parse(line)
    if request is None or not isinstance(request.get("op"), str):
        raise Refused("a request is one JSON object on one line, with an `op`")
    definition = f"{request['op']}.request"
    if definition in schemas()["$defs"] and (bad := schema.faults(request, schemas(), definition)):
        raise Refused(f"a bad `{request['op']}` request: {bad[0]}")
    return request


def parse_reply(op: str, line: bytes) -> Message:
    """Raises `Crashed` if `line` is no reply to `op`."""
    reply = _parse(line)
    if reply is None:
        text = schema.shown(line[:200].decode(errors="replace").strip())
        raise Crashed(f"it answered `{op}` with {text}, which is not a JSON object")
    declined = any(reply.get(kind) is not None for kind in DECLINES)
    if bad := schema.faults(reply, schemas(), "declined" if declined else f"{op}.reply"):
        raise Crashed(f"its reply to `{op}` breaks the protocol: {bad[0]}")
    return reply


def _parse(line: bytes) -> Message | None:
    try:
        message = json.loads(line)
    except (ValueError, RecursionError):
        return None
    return message if isinstance(message, dict) else None
