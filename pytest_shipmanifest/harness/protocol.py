"""The messages of the implementation protocol, and their schemas."""

import json
from collections.abc import Sequence
from functools import cached_property, lru_cache
from typing import Any

from pytest_shipmanifest.harness.crashes import BadReply
from pytest_shipmanifest.readers import packaged, schema
from pytest_shipmanifest.readers.schema import Fault

Message = dict[str, Any]

VERSION = 1
DECLINES = ("refused", "crashed", "unsupported")

_SHARED_SCHEMA = "protocol"


class Protocol:
    """The ops of some packaged schemas, whose `$defs` hold `<op>.request` and `<op>.reply`."""

    def __init__(self, schema_names: Sequence[str]) -> None:
        self._schema_names = (_SHARED_SCHEMA, *schema_names)

    @cached_property
    def ops(self) -> tuple[str, ...]:
        """Every op that an implementation may offer."""
        requests = (name for name in self._schema_of if name.endswith(".request"))
        return tuple(name.removesuffix(".request") for name in requests if name != "hello.request")

    def schema_name(self, op: str) -> str:
        return self._schema_of[f"{op}.request"]

    def fields(self, message: str) -> list[str]:
        """The fields of a message such as `resume.reply`."""
        definitions = packaged.schema(self._schema_of[message])["$defs"]
        rule = definitions[message]
        shared = definitions.get(rule.get("$ref", "").removeprefix("#/$defs/"), {})
        return [*shared.get("properties", ()), *rule.get("properties", ())]

    def faults(self, message: str, value: object) -> list[Fault]:
        return schema.faults(value, self._schema_of[message], message)

    def parse_reply(self, op: str, line: bytes) -> Message:
        """Raises `BadReply` if `line` is no reply to `op`."""
        reply = parse(line)
        if reply is None:
            text = schema.shown(line[:200].decode(errors="replace").strip())
            raise BadReply(f"it answered `{op}` with {text}, which is not a JSON object")
        declined = any(reply.get(kind) is not None for kind in DECLINES)
        messages = ["declined"] if declined else [f"{op}.reply"]
        messages += ["answered"] * ("unsupported_fields" in reply)
        if bad := [fault for each in messages for fault in _faults_of_line(self, each, line)]:
            raise BadReply(f"its reply to `{op}` breaks the protocol: {bad[0]}")
        return reply

    @cached_property
    def _schema_of(self) -> dict[str, str]:
        return {key: name for name in self._schema_names for key in packaged.schema(name)["$defs"]}


def encode_request(op: str, request: Message) -> bytes:
    return json.dumps({"op": op, **request}).encode() + b"\n"


def parse(line: bytes) -> Message | None:
    try:
        message = json.loads(line)
    except (ValueError, RecursionError):
        return None
    return message if isinstance(message, dict) else None


@lru_cache(maxsize=256)  # most replies repeat an earlier one
def _faults_of_line(protocol: Protocol, message: str, line: bytes) -> list[Fault]:
    return protocol.faults(message, parse(line))
