"""An implementation as the kit sees it: started, asked, restarted and given up on."""

import json
import shlex
import sys
import time
from collections import Counter
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from pytest_shipmanifest.errors import Crashed, SetupError, unknown
from pytest_shipmanifest.harness import protocol
from pytest_shipmanifest.harness.child import Child, Hung
from pytest_shipmanifest.harness.protocol import Message
from pytest_shipmanifest.settings import Settings
from pytest_shipmanifest.vcs import child_environment

_SPEC_FORMS = "reference, none, python:FILE_OR_MODULE:NAME or command:COMMAND LINE"
_HANGS_BEFORE_AN_ANSWER = 3
_HANGS_IN_A_ROW = 30
_LEAST_PATIENCE_SECONDS = 0.5


class Launch(NamedTuple):
    """How to start an implementation. `label` is what the user typed, or the file detected."""

    label: str
    command: tuple[str, ...]
    twice_at_once: bool = False  # whether two copies are known not to disturb each other


class NotStarted(SetupError):
    pass


class GivenUp(Crashed):
    """The request was never sent."""


def hosted(label: str, entry: str, *arguments: str, twice_at_once: bool = False) -> Launch:
    # Without -P, the target's folders would shadow our modules.
    host = (sys.executable, "-P", "-m", "pytest_shipmanifest.harness.host")
    return Launch(label, (*host, f"pytest_shipmanifest.{entry}", *arguments), twice_at_once)


def launches(specs: Sequence[str]) -> list[Launch]:
    if "none" in specs and set(specs) != {"none"}:
        raise SetupError("the implementation `none` cannot be named beside others")
    return [_launch(spec) for spec in dict.fromkeys(specs) if spec != "none"]


def words(command_line: str) -> list[str]:
    try:
        return shlex.split(command_line, posix=sys.platform != "win32")
    except ValueError as error:
        raise SetupError(f"cannot read the command {command_line!r}: {error}") from None


def _launch(spec: str) -> Launch:
    kind, _, rest = spec.partition(":")
    source, _, attribute = rest.rpartition(":")
    if spec == "reference":
        return hosted(spec, "harness.server:reference", twice_at_once=True)
    if kind == "python" and source and attribute:
        return hosted(spec, "harness.host:python_object", source, attribute)
    if kind == "command" and rest.strip():
        return Launch(spec, tuple(words(rest)))
    raise SetupError(f"cannot read the implementation {spec!r}; write {_SPEC_FORMS}")


class Subject:
    """Construction only starts the process, so that it warms up while we do; then `greet`."""

    def __init__(self, launch: Launch, folder: Path, settings: Settings) -> None:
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
        self._restart_failure: NotStarted | None = None
        self._spawn(None)

    def greet(self) -> None:
        """The one smoke check. Raises `NotStarted`."""
        hello = self._hello(self._children[None])
        self.name = " ".join(hello["name"].split()) or self.name
        self.ops = frozenset(hello["ops"]) - {"hello"}
        if self.ops and self.ops.isdisjoint(protocol.ops()):
            raise self._not_started(unknown("op", min(self.ops), protocol.ops()))

    def ask(self, op: str, request: Message, file_size_limit: int | None = None) -> Message:
        """The reply, which may decline. Raises `Crashed`, or `NotStarted` if a restart fails."""
        allowed = _HANGS_IN_A_ROW if op in self._answered else _HANGS_BEFORE_AN_ANSWER
        if self._hangs[op] >= allowed:
            raise GivenUp(f"not asked: it hung on `{op}` {allowed} times in a row")
        child = self._last = self._ready_child(file_size_limit)
        try:
            child.send(_encode(op, request))
            reply = self._receive(child, op, self._patience(op))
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

    def _patience(self, op: str) -> float:
        """The time-out, cut short where waiting it out again and again would take minutes."""
        timeout = self._settings.timeout
        ample = max(_LEAST_PATIENCE_SECONDS, 10 * self._slowest)
        if op in self._hangs:
            return min(timeout, ample)
        stuck = sum(map(bool, self._hangs.values()))
        return min(timeout, max(timeout / 3**stuck, 2 * ample))

    def _ready_child(self, file_size_limit: int | None) -> Child:
        if self._restart_failure:
            raise self._restart_failure
        child = self._children.get(file_size_limit)
        if child and child.in_step:
            return child
        if child:
            child.stop()
        try:
            self._hello(child := self._spawn(file_size_limit))
        except NotStarted as error:
            if file_size_limit is None:
                self._restart_failure = error
            raise
        return child

    def _spawn(self, file_size_limit: int | None) -> Child:
        try:
            child = Child(self.launch.command, self._folder, child_environment(), file_size_limit)
        except (OSError, ValueError) as error:
            raise self._not_started(f"cannot run {self.launch.command[0]}: {error}") from None
        self._children[file_size_limit] = child
        child.send(_encode("hello", {"protocol": protocol.VERSION}))
        return child

    def _hello(self, child: Child) -> Message:
        try:
            hello = self._receive(child, "hello", self._settings.startup_timeout)
            if "ops" not in hello or any(hello.get(kind) for kind in protocol.DECLINES):
                raise Crashed(f"it answered `hello` with {json.dumps(hello)}")
        except Crashed as error:
            child.stop()
            lines = [line.strip() for line in child.take_stderr().splitlines() if line.strip()]
            last_words = " | ".join(([line for line in lines if "Error:" in line] or lines)[-3:])
            raise self._not_started(f"{error}{last_words and ': '}{last_words}") from None
        return hello

    def _receive(self, child: Child, op: str, timeout: float) -> Message:
        began = time.monotonic()
        try:
            reply = protocol.parse_reply(op, child.receive(timeout))
        except Crashed:
            child.stop()
            raise
        if op != "hello":
            self._slowest = max(self._slowest, time.monotonic() - began)
        return reply

    def _not_started(self, why: str) -> NotStarted:
        return NotStarted(f"the implementation {self.launch.label} does not start: {why}")


def _encode(op: str, request: Message) -> bytes:
    return json.dumps({"op": op, **request}).encode() + b"\n"
