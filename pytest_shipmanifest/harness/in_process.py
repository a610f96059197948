"""An implementation in Python that is served from our own process, where it can see pyfakefs."""

from pytest_shipmanifest.harness import server
from pytest_shipmanifest.harness.protocol import Message, Protocol, encode_request


class InProcessSubject:
    """Requests and replies still pass through JSON, so it behaves as it would in a child."""

    def __init__(self, name: str, ops: server.Ops, protocol: Protocol) -> None:
        self.name = name
        self.ops = frozenset(ops)
        self._functions = ops
        self._protocol = protocol

    def ask(self, op: str, request: Message) -> Message:
        line = server.answer(encode_request(op, request), self.name, self._functions)
        return self._protocol.parse_reply(op, line.encode())

    def take_stderr(self) -> str:
        return ""  # pytest has captured it
