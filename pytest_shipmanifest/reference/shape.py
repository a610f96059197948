"""A workflow's shape: how many steps it has, which may be skipped, and where a human approves."""

from collections.abc import Sequence
from functools import cached_property
from typing import NamedTuple

from pytest_shipmanifest.errors import Unreadable, unknown
from pytest_shipmanifest.reference.contract import FINAL_GATE, PROVEN_BY, REVIEW_GATE

MOST_STEPS = 31  # the schema's bound, and the length of the default shape
_DEFAULT_GATES = {19: REVIEW_GATE, 20: REVIEW_GATE, 30: FINAL_GATE, 31: FINAL_GATE}


class ChainStep(NamedTuple):
    """An entry of `skill_chain`, as the workflow document lists it."""

    index: int  # type: ignore[assignment]  # the contract's name, though tuples have it too
    skill: str
    condition: str | None = None
    gate: str | None = None
    line: int | None = None


class Gate(NamedTuple):
    name: str
    steps: range

    @property
    def proven_by(self) -> tuple[str, ...]:
        """The task statuses that show that a human approved."""
        return PROVEN_BY[self.name]


class BadChain(Unreadable):
    """The chain cannot be run as it is listed."""


class Shape:
    """With no `chain`, the default: every step may be skipped, and has no name of its own."""

    def __init__(self, chain: Sequence[ChainStep] | None = None, line: int | None = None) -> None:
        """Raises `BadChain`. `line` is that of `skill_chain`. A step 0 is never recorded."""
        self.chain = None if chain is None else _in_order(chain, line)
        self.last = MOST_STEPS if self.chain is None else len(self.chain)
        self.steps = range(1, self.last + 1)
        named = {step.index: step.gate for step in self.chain or () if step.gate}
        self._gate_names = _DEFAULT_GATES if self.last == MOST_STEPS and not named else named
        self._require_sound_gates(line)

    @cached_property
    def gates(self) -> tuple[Gate, ...]:
        """In order. The final one ends the chain."""
        spans = {name: self._steps_of(name) for name in self._gate_names.values()}
        return tuple(Gate(name, range(steps[0], steps[-1] + 1)) for name, steps in spans.items())

    def gate_at(self, step: int) -> Gate | None:
        return next((gate for gate in self.gates if step in gate.steps), None)

    def gate_name(self, step: int) -> str | None:
        return self._gate_names.get(step)

    def describe(self, step: int) -> str:
        return f"step {step}/{self.last} ({self.skill(step)})"

    def skill(self, step: int) -> str:
        return self.chain[step - 1].skill if self.chain and step in self.steps else f"step-{step}"

    def may_skip(self, step: int) -> bool:
        """Whether the chain gives a step a condition. That never excuses a gate."""
        return self.chain is None or self.chain[step - 1].condition is not None

    def _steps_of(self, gate: str) -> list[int]:
        return [step for step, name in self._gate_names.items() if name == gate]

    def _require_sound_gates(self, line: int | None) -> None:
        for step in self.chain or ():
            if step.gate and step.gate not in PROVEN_BY:
                raise BadChain(unknown("gate", step.gate, PROVEN_BY), step.line)
            gate = self._gate_names.get(step.index)
            if gate == REVIEW_GATE and step.condition:
                why = "so some tasks would pass with no human; remove the condition"
                raise BadChain(f"step {step.index} is a gate with a condition, {why}", step.line)
            earlier = [other for other in self._steps_of(gate or "") if other < step.index]
            if earlier and earlier[-1] != step.index - 1:
                where = f"steps {earlier[-1]} and {step.index}"
                cause = f"the gate {gate} is split between {where}; its steps must be in a row"
                raise BadChain(cause, step.line)
        if self._gate_names.get(self.last) != FINAL_GATE:
            fix = f"give step {self.last} `gate: {FINAL_GATE}`"
            raise BadChain(f"the chain does not end with the final gate; {fix}", line)


def _in_order(chain: Sequence[ChainStep], line: int | None) -> tuple[ChainStep, ...]:
    steps = sorted((step for step in chain if step.index), key=lambda step: step.index)
    for step in chain:
        if step.gate and not step.index:
            raise BadChain("step 0 is never recorded, so it cannot be a gate", step.line)
    if not steps:
        raise BadChain("the chain lists no step", line)
    for expected, step in enumerate(steps, start=1):
        if step.index < expected:
            raise BadChain(f"the chain repeats step {step.index}; list each step once", step.line)
        if step.index > expected:
            raise BadChain(f"the chain lacks step {expected}; number its steps in a row", step.line)
        if step.index > MOST_STEPS:
            limit = f"a manifest holds at most {MOST_STEPS} steps"
            raise BadChain(f"the chain goes on to step {steps[-1].index}; {limit}", step.line)
    return tuple(steps)
