"""The reference in our own process, to tell a fault in a case from one in an implementation."""

from pytest_shipmanifest.harness.in_process import InProcessSubject
from pytest_shipmanifest.harness.protocol import Message
from pytest_shipmanifest.profiles.protocol import PROTOCOL
from pytest_shipmanifest.profiles.ship.ops import OPS


class StandIn(InProcessSubject):
    def __init__(self) -> None:
        super().__init__("reference", OPS, PROTOCOL)

    def ask(self, op: str, request: Message, file_size_limit: int | None = None) -> Message:
        return {"refused": "the write failed"} if file_size_limit else super().ask(op, request)
