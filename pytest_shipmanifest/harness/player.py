"""Plays one case against one implementation."""

import contextlib
import os
import tempfile
import time
import typing
from difflib import get_close_matches
from typing import Any, ClassVar, Literal, NamedTuple

from pytest_shipmanifest.errors import Crashed, NotRun, SetupError, unknown
from pytest_shipmanifest.harness import expectation, validation
from pytest_shipmanifest.harness.cases import Case
from pytest_shipmanifest.harness.crashes import Errored
from pytest_shipmanifest.harness.expectation import Mismatch
from pytest_shipmanifest.harness.protocol import Message, Protocol
from pytest_shipmanifest.harness.scratch import remove
from pytest_shipmanifest.harness.subject import GivenUp, NotStarted
from pytest_shipmanifest.harness.variables import DoesNotApply, Variables

_ROOM_BYTES = 2**16  # more than an implementation needs for a manifest


class Responder(typing.Protocol):
    @property
    def ops(self) -> frozenset[str]: ...

    def ask(self, op: str, request: Message, file_size_limit: int | None = None) -> Message: ...

    def take_stderr(self) -> str: ...


class Outcome(NamedTuple):
    kind: Literal["passed", "failed", "crashed", "not-run"]
    message: str = ""
    details: tuple[tuple[str, str], ...] = ()
    moves_played: int = 0
    can_be_baselined: bool = True  # False where the fault is in the set-up, not in an answer
    required: bool = True  # False for a case that does not apply
    advice: str = ""  # how to fix a crash
    cause: str = ""  # as in `Mismatch`


class CaseRunner:
    """Plays one case in a scratch folder.

    A move that is named after an op sends its arguments, and compares the reply with `expect`.
    A profile whose cases need files subclasses this, with a method for each move in `MOVES`.
    """

    MOVES: ClassVar[frozenset[str]] = frozenset()
    OPS: ClassVar[frozenset[str]] = frozenset()  # ops that have a method too
    variables: ClassVar[Variables] = {}  # that any case may use

    def __init__(self, subject: Responder, root: str, ruling: str = "") -> None:
        self.subject = subject
        self.ruling = ruling  # of the case that is played
        self.root = root
        self.has_asked = False
        self.unjudged: set[str] = set()  # expected fields that a reply left to its caller

    def given(self) -> None:
        """Build the scratch repo. A subclass takes the fields of the case's `given` as keywords."""
        os.mkdir(self.root)

    def perform(self, verb: str, arguments: dict[str, Any]) -> None:
        if verb in self.MOVES or verb in self.OPS:
            getattr(self, verb)(**arguments)
        else:
            request = {name: value for name, value in arguments.items() if name != "expect"}
            reply = self.ask(verb, {"root": self.root} | request)
            self.judge(reply, arguments.get("expect"))

    def judge(self, reply: Message, expect: Any) -> None:
        self.unjudged.update(expectation.require(reply, expect))

    def ask(self, op: str, request: Message, file_size_limit: int | None = None) -> Message:
        """Return the reply, which may be a refusal. A crash or `unsupported` is raised."""
        self.has_asked = True
        reply = self.subject.ask(op, request, file_size_limit)
        if reply.get("crashed") is not None:
            raise Errored(f"`{op}` crashed: {reply['crashed']}")
        if reply.get("unsupported") is not None:
            raise NotRun(f"it leaves this to its caller: {reply['unsupported']}")
        return reply

    @classmethod
    def ops_needed(cls, case: Case) -> set[str]:
        return {verb for verb, _ in case.moves} - cls.MOVES

    @classmethod
    def require_fit(cls, case: Case) -> None:
        """Raise `DoesNotApply` if the target's workflow lacks what this variant needs."""
        if case.lacks:
            raise DoesNotApply(case.lacks)

    @classmethod
    def stand_in(cls) -> Responder | None:
        """A correct implementation, if the moves depend on the files that one leaves."""
        return None

    @classmethod
    def validate_case(cls, case: Case, protocol: Protocol) -> None:
        """Raise `ValueError` for any part of a variant that is wrong, or would be ignored."""
        if case.lacks:
            return
        validation.require_arguments("given", case.given, cls.given)
        for verb, arguments in case.moves:
            if verb in cls.MOVES | cls.OPS:
                validation.require_arguments(verb, arguments, getattr(cls, verb))
            elif verb in protocol.ops:
                fields = protocol.fields(f"{verb}.request")
                validation.require_known(verb, arguments, ["expect", *fields])
            else:
                raise ValueError(unknown("move", verb, [*cls.MOVES, *protocol.ops]))
            for option in expectation.alternatives(arguments.get("expect")):
                if option:
                    validation.require_possible(protocol, verb, option)
        if not cls.ops_needed(case):
            raise ValueError("it asks the implementation nothing")
        if fallback := case.fallback:
            if cls.ops_needed(fallback) >= cls.ops_needed(case):
                raise ValueError("`play_instead` needs every op that `play` does, so it never runs")
            cls.validate_case(fallback, protocol)


def play(case: Case, subject: Responder, runner_type: type[CaseRunner], root: str) -> Outcome:
    """`root` must not exist yet. It is kept only if the case fails there.

    Raises `SetupError` if the fault is in the case or the machine, not in the implementation.
    """
    missing = runner_type.ops_needed(case) - subject.ops
    if missing and (fallback := case.fallback) and runner_type.ops_needed(fallback) <= subject.ops:
        return play(fallback, subject, runner_type, root)
    try:
        runner_type.require_fit(case)
    except DoesNotApply as need:
        message = f"it does not apply to this workflow: it needs {need}"
        return Outcome("not-run", message, required=False)
    if missing:
        op = min(missing)
        near = get_close_matches(op, subject.ops, n=1, cutoff=0.8)
        hint = f" (it offers {near[0]!r})" if near else ""
        return Outcome("not-run", f"it does not offer the op: {op}{hint}")
    return _play_moves(case, subject, runner_type, root)


def _play_moves(
    case: Case, subject: Responder, runner_type: type[CaseRunner], root: str
) -> Outcome:
    subject.take_stderr()
    runner = runner_type(subject, root, case.ruling)
    played, verb = 0, "given"
    evidence: list[tuple[str, str]] = []
    try:
        runner.given(**case.given)
        for verb, arguments in case.moves:
            played += 1
            runner.perform(verb, arguments)
        outcome = Outcome("passed")
        if fields := ", ".join(f"`{name}`" for name in sorted(runner.unjudged)):
            message = f"it leaves this to its caller: {fields}; all else holds"
            outcome = Outcome("not-run", message)
    except NotRun as reason:
        outcome = Outcome("not-run", str(reason))
    except Mismatch as mismatch:
        outcome = Outcome("failed", f"`{verb}`: {mismatch}", cause=mismatch.cause)
        evidence = [("expected", mismatch.expected), ("got", mismatch.got)]
    except (GivenUp, NotStarted) as error:
        outcome = Outcome("crashed", str(error), can_be_baselined=False)
    except Crashed as error:
        outcome = Outcome("crashed", str(error), advice=getattr(error, "advice", Errored.advice))
        evidence = [("got", str(error))]
    except SetupError:
        remove(root)
        raise
    except Exception as error:
        if not (runner.has_asked and _is_playable(case, runner_type, f"{root}.again")):
            remove(root)
            _require_room(root)
            raise SetupError(f"{case.source}: {case.id} cannot be played: {error}") from None
        expected = "the repo's files left in place for the next move"
        outcome = Outcome("failed", f"`{verb}`: expected {expected}; {error}")
        evidence = [("expected", expected), ("got", str(error))]
    if outcome.kind in ("failed", "crashed"):
        _require_room(root)
    if not evidence:
        remove(root)
        return outcome
    time.sleep(0.003)  # what it wrote to standard error may still be on its way
    details = [
        ("given", expectation.describe(case.given)),
        ("played", _transcript(case, played)),
        *evidence,
        ("stderr", subject.take_stderr()),
        ("scratch", root if os.path.isdir(root) and os.listdir(root) else ""),
    ]
    return outcome._replace(details=tuple(d for d in details if d[1]), moves_played=played)


def _is_playable(case: Case, runner_type: type[CaseRunner], root: str) -> bool:
    """Whether every move can be made with a correct implementation in the subject's place."""
    stand_in = runner_type.stand_in()
    if stand_in is None:
        return False
    runner = runner_type(stand_in, root)
    try:
        runner.given(**case.given)
        for verb, arguments in case.moves:
            with contextlib.suppress(Mismatch):
                runner.perform(verb, arguments)
    except Exception:
        return False
    finally:
        remove(root)
    return True


def _require_room(root: str) -> None:
    """On a full disk every implementation fails, through no fault of its own."""
    folder = os.path.dirname(root)
    try:
        with tempfile.TemporaryFile(dir=folder) as probe:
            probe.write(bytes(_ROOM_BYTES))
    except OSError as error:
        remove(root)
        advice = "free some space, or name another folder with --basetemp"
        cause = f"cannot write scratch repos in {folder}: {error.strerror}"
        raise SetupError(f"{cause}; {advice}") from None


def _transcript(case: Case, played: int) -> str:
    said = []
    for verb, arguments in case.moves[:played]:
        sent = {key: value for key, value in arguments.items() if key not in ("expect", "leaves")}
        said.append(f"{verb}({expectation.describe(sent)})" if sent else verb)
    return "; ".join(said if len(said) <= 8 else [*said[:2], "...", *said[-5:]])
