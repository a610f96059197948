"""The protocol of every profile together, and the reference's side of it."""

from functools import cache, partial
from importlib import import_module
from typing import Any

from pytest_shipmanifest.errors import Refused
from pytest_shipmanifest.harness.protocol import Message, Protocol
from pytest_shipmanifest.harness.server import Ops
from pytest_shipmanifest.profiles import DEFAULT, PACKAGES

PROTOCOL = Protocol([f"{package}-protocol" for package in PACKAGES.values()])


def reference() -> tuple[str, Ops]:
    """The reference's name and ops, for the kit, whose requests need no validation."""
    _ops_of(f"{PACKAGES[DEFAULT]}-protocol")  # now, while the kit starts; the others on demand
    return "reference", {op: partial(_run, op) for op in PROTOCOL.ops}


def validating_reference() -> tuple[str, Ops]:
    return "reference", {op: partial(_validate_and_run, op) for op in PROTOCOL.ops}


@cache
def _ops_of(schema_name: str) -> Ops:
    package = schema_name.removesuffix("-protocol")
    ops: Ops = import_module(f"pytest_shipmanifest.profiles.{package}.ops").OPS
    return ops


def _run(op: str, request: Message) -> Any:
    return _ops_of(PROTOCOL.schema_name(op))[op](request)


def _validate_and_run(op: str, request: Message) -> Any:
    if bad := PROTOCOL.faults(f"{op}.request", request):
        raise Refused(f"a bad `{op}` request: {bad[0]}")
    return _run(op, request)
