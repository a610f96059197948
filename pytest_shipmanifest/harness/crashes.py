"""The ways in which an implementation crashes, each with the advice that fits it."""

from typing import ClassVar

from pytest_shipmanifest.errors import Crashed


class Crash(Crashed):
    advice: ClassVar[str]


class Errored(Crash):
    """It raised an error, or answered `crashed`."""

    advice = "handle this input: give the answer, or refuse on purpose, in place of the error"


class BadReply(Crash):
    """Its reply breaks the protocol."""

    advice = "reply with one line of JSON that has the op's fields; print all else to stderr"


class Hung(Crash):
    """No answer came in time."""

    advice = "flush each reply at once and wait for no other input; if it is slow, raise `timeout`"


class Died(Crash):
    """Its process ended, or closed its output, before it answered."""

    advice = "keep running until the input ends: catch the error, and answer or refuse"
