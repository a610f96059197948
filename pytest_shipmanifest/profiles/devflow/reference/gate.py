"""The one question that GATE asks, and what each answer does (ADR 0024)."""

from typing import Any, NamedTuple

from pytest_shipmanifest.errors import Refused

ACTIONS = "approve / approuver, change: / modifier: <instruction>, reject / rejeter, view / voir"

_SHORT_DIGEST = 12


class AnswerEffect(NamedTuple):
    status: str
    decision: str | None = None  # what enters the history
    instruction: str | None = None


_WAIT = AnswerEffect("awaiting_approval")
_WORDS = {
    **dict.fromkeys(("approve", "approuver"), AnswerEffect("executing", "approved")),
    **dict.fromkeys(("reject", "rejeter"), AnswerEffect("cancelled", "rejected")),
    **dict.fromkeys(("view", "voir"), _WAIT),
}


def card(contract: dict[str, Any]) -> str:
    counts = (f"{name}: {len(contract[name])}" for name in ("tasks", "criteria", "validations"))
    lines = (
        f"objective: {contract['objective']}",
        ", ".join(counts),
        f"risk: {contract['risk']}, controls: {len(contract['controls'])}",
        f"contract: {contract['digest'][:_SHORT_DIGEST]}",
        ACTIONS,
    )
    # A line break in the objective must not make a sixth line.
    return "\n".join(" ".join(line.split()) for line in lines)


def decide(answer: str | None, *, interactive: bool) -> AnswerEffect:
    """It takes no settings, because no setting may approve in place of the user."""
    if not interactive:
        return _WAIT
    text = (answer or "").strip()
    if effect := _WORDS.get(text.lower()):
        return effect
    verb, _, instruction = text.partition(":")
    if verb.lower() in ("change", "modifier") and instruction:
        return AnswerEffect("planning", "change_requested", instruction.strip())
    raise Refused(f"{text!r} is not a GATE answer; the answers are {ACTIONS}")
