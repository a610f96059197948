"""Judges a GATE card by what it shows, since ADR 0024 leaves its wording open."""

import re
from collections.abc import Iterator, Sequence

from pytest_shipmanifest.harness.expectation import Mismatch
from pytest_shipmanifest.harness.player import CaseRunner
from pytest_shipmanifest.harness.protocol import Message
from pytest_shipmanifest.readers.schema import shown

_OP = "devflow.card"
_MOST_LINES = 5
_ACTIONS = (("approve", "approuver"), ("change", "modifier"), ("reject", "rejeter"))
_HEX_DIGITS = re.compile(r"[0-9a-f]{4,}")


class DevFlowCaseRunner(CaseRunner):
    MOVES = frozenset({"card_shows"})

    _last_card: tuple[Message, str] | None = None

    def ask(self, op: str, request: Message, file_size_limit: int | None = None) -> Message:
        reply = super().ask(op, request, file_size_limit)
        if op == _OP:
            self._last_card = request, reply.get("card", "")
        return reply

    def card_shows(self, words: Sequence[str] = (), counts: Sequence[int] = ()) -> None:
        """Hold the last card to the rules for every card, and to these words and counts."""
        if self._last_card is None:
            raise ValueError(f"`card_shows` must follow a `{_OP}` move")
        request, card = self._last_card
        for wanted in _missing_from(card, request["contract"]["digest"], words, counts):
            raise Mismatch(f"a card with {wanted}", shown(card, 400))
        if (again := self.ask(_OP, request).get("card")) != card:
            raise Mismatch("the same card when asked again", shown(again, 400))


def _missing_from(
    card: str, digest: str, words: Sequence[str], counts: Sequence[int]
) -> Iterator[str]:
    text = card.lower()
    if len(card.splitlines()) > _MOST_LINES:
        yield f"at most {_MOST_LINES} lines"
    if digest in text or not any(run in digest for run in _HEX_DIGITS.findall(text)):
        yield "a short form of the contract's digest"
    for spellings in (*_ACTIONS, *([word] for word in words)):
        if not any(re.search(rf"(?<!\w){re.escape(s.lower())}(?!\w)", text) for s in spellings):
            yield " or ".join(map(shown, spellings))
    numbers = set(map(int, re.findall(r"\d+", _HEX_DIGITS.sub(" ", text))))
    yield from (f"the count {count}" for count in counts if count not in numbers)
