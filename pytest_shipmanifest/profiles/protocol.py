"""The protocol of every profile together, and the reference's side of it."""

from functools import partial
from importlib import import_module
from typing import Any

from pytest_shipmanifest.errors import Refused
from pytest_shipmanifest.harness.protocol import Message, Protocol
from pytest_shipmanifest.harness.server import Ops
from pytest_shipmanifest.profiles import PACKAGES

PROTOCOL = Protocol([f"{package}-protocol" for package in PACKAGES.values()])


def reference() -> tuple[str, Ops]:
    """The reference's name and ops, for the kit, whose requests need no validation."""
    modules = (f"pytest_shipmanifest.profiles.{package}.ops" for package in PACKAGES.values())
    return "reference", {op: run for name in modules for op, run in import_module(name).OPS.items()}


def validating_reference() -> tuple[str, Ops]:
    name, ops = reference()
    return name, {op: partial(_validated, ops, op) for op in ops}


def _validated(ops: Ops, op: str, request: Message) -> Any:
    if bad := PROTOCOL.faults(f"{op}.request", request):
        raise Refused(f"a bad `{op}` request: {bad[0]}")
    return ops[op](request)
