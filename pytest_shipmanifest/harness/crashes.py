"""The ways in which an implementation crashes, each with the advice that fits it."""

from pytest_shipmanifest.errors import Crashed


class Errored(Crashed):
    """It raised an error, or answered `crashed`."""

    advice = "handle this input: give the answer, or refuse on purpose, in place of the error"


class BadReply(Crashed):
    """Its reply breaks the protocol."""

    advice = "reply with one line of JSON that has the op's fields; print other text to stderr"


class Hung(Crashed):
    """No answer came in time."""

    advice = "flush each reply at once and wait for no other input; if it is slow, raise `timeout`"


class Died(Crashed):
    """Its process ended, or closed its output, before it answered."""

    advice = "keep running until the input ends: catch the error, and answer or refuse"
