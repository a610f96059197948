"""Starts an implementation, sends it requests, and restarts it after a crash."""

import json
import time
from collections import Counter
from pathlib import Path
from typing import NamedTuple

from pytest_shipmanifest.errors import Crashed, SetupError, unknown
from pytest_shipmanifest.git.process import child_environment
from pytest_shipmanifest.harness.child import Child
from pytest_shipmanifest.harness.crashes import BadReply, Hung
from pytest_shipmanifest.harness.protocol import (
    DECLINES,
    VERSION,
    Message,
    Protocol,
    encode_request,
)
from pytest_shipmanifest.settings import Settings

_HANGS_BEFORE_AN_ANSWER = 3
_HANGS_IN_A_ROW = 30
_SHORTEST_TIMEOUT_SECONDS = 0.5
_NO_PROTOCOL = (
    ". A `command:` must speak the JSON-lines protocol on its standard input and output. An "
    "ordinary command-line tool needs a small wrapper, such as examples/wrapper in the repo of "
    "pytest-shipmanifest"
)


class Launch(NamedTuple):
    """How to start an implementation. `label` is what the user typed, or the file detected."""

    label: str
    command: tuple[str, ...]
    parallel_safe: bool = False  # whether two copies are known not to disturb each other
    hint: str = ""  # added to the advice for the rulings in `hinted`
    hinted: tuple[str, ...] = ()


class NotStarted(SetupError):
    pass


class GivenUp(Hung):
    """The request was never sent, because its op keeps hanging."""


class Subject:
    """The constructor only starts the process, so that it loads while we work. Call `greet`."""

    def __init__(
        self, launch: Launch, folder: Path, settings: Settings, protocol: Protocol
    ) -> None:
        self._protocol = protocol
        self.launch = launch
        self.name = launch.label
        self.ops: frozenset[str] = frozenset()
        self._folder = folder
        self._settings = settings
        self._children: dict[int | None, Child] = {}
        self._last: Child | None = None
        self._answered: set[str] = set()
        self._hangs: Counter[str] = Counter()  # in a row, for each op that has ever hung
        self._slowest = 0.0
        self._start_failure: NotStarted | None = None
        self._is_greeted = False
        self._spawn(None)

    def greet(self) -> None:
        """Read the reply to `hello`, on the first call only. Raises `NotStarted`."""
        if not self._is_greeted:
            self._is_greeted = True
            try:
                self._read_greeting()
            except NotStarted as error:
                self._start_failure = error
        if self._start_failure and not self._answered:
            raise self._start_failure

    def _read_greeting(self) -> None:
        hello = self._hello(self._children[None])
        self.name = " ".join(hello["name"].split()) or self.name
        self.ops = frozenset(hello["ops"]) - {"hello"}
        if self.ops and self.ops.isdisjoint(self._protocol.ops):
            raise self._not_started(unknown("op", min(self.ops), self._protocol.ops))

    def ask(self, op: str, request: Message, file_size_limit: int | None = None) -> Message:
        """The reply, which may decline. Raises `Crashed`, or `NotStarted` if a restart fails."""
        allowed = _HANGS_IN_A_ROW if op in self._answered else _HANGS_BEFORE_AN_ANSWER
        if self._hangs[op] >= allowed:
            raise GivenUp(f"not asked: it hung on `{op}` {allowed} times in a row")
        child = self._last = self._ready_child(file_size_limit)
        try:
            child.send(encode_request(op, request))
            reply = self._receive(child, op, self._timeout_for(op))
        except Hung:
            self._hangs[op] += 1
            raise
        if op in self._hangs:
            self._hangs[op] = 0
        self._answered.add(op)
        return reply

    def take_stderr(self) -> str:
        return self._last.take_stderr() if self._last else ""

    def stop(self) -> None:
        for child in self._children.values():
            child.stop()

    def _timeout_for(self, op: str) -> float:
        """The time-out, cut short where waiting it out again and again would take minutes."""
        timeout = self._settings.timeout
        ample = max(_SHORTEST_TIMEOUT_SECONDS, 10 * self._slowest)
        if op in self._hangs:
            return min(timeout, ample)
        stuck = sum(map(bool, self._hangs.values()))
        return min(timeout, max(timeout / 3**stuck, 2 * ample))

    def _ready_child(self, file_size_limit: int | None) -> Child:
        if self._start_failure:
            raise self._start_failure
        child = self._children.get(file_size_limit)
        if child and child.is_ready:
            return child
        if child:
            child.stop()
        try:
            self._hello(child := self._spawn(file_size_limit))
        except NotStarted as error:
            if file_size_limit is None:
                self._start_failure = error
            raise
        return child

    def _spawn(self, file_size_limit: int | None) -> Child:
        try:
            child = Child(self.launch.command, self._folder, child_environment(), file_size_limit)
        except (OSError, ValueError) as error:
            raise self._not_started(f"cannot run {self.launch.command[0]}: {error}") from None
        self._children[file_size_limit] = child
        child.send(encode_request("hello", {"protocol": VERSION}))
        return child

    def _hello(self, child: Child) -> Message:
        try:
            hello = self._receive(child, "hello", self._settings.startup_timeout)
            if "ops" not in hello or any(hello.get(kind) for kind in DECLINES):
                raise BadReply(f"it answered `hello` with {json.dumps(hello)}")
        except Crashed as error:
            child.stop()
            lines = [line.strip() for line in child.take_stderr().splitlines() if line.strip()]
            stderr_tail = " | ".join(([line for line in lines if "Error:" in line] or lines)[-3:])
            why = f"{error}: {stderr_tail}" if stderr_tail else str(error)
            hint = _NO_PROTOCOL if self.launch.label.startswith("command:") else ""
            raise self._not_started(why + hint) from None
        return hello

    def _receive(self, child: Child, op: str, timeout: float) -> Message:
        began = time.monotonic()
        try:
            reply = self._protocol.parse_reply(op, child.receive(timeout))
        except Crashed:
            child.stop()
            raise
        if op != "hello":
            self._slowest = max(self._slowest, time.monotonic() - began)
        return reply

    def _not_started(self, why: str) -> NotStarted:
        return NotStarted(f"the implementation {self.launch.label} does not start: {why}")
