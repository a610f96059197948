"""Variables that name steps by role, such as `$review`, so that one case fits many workflows."""

from collections.abc import Iterator, Sequence
from itertools import groupby
from typing import Any

from pytest_shipmanifest.harness import expectation
from pytest_shipmanifest.harness.cases import Case
from pytest_shipmanifest.harness.variables import DoesNotApply, Unavailable
from pytest_shipmanifest.reference.contract import REVIEW_GATE
from pytest_shipmanifest.reference.shape import MOST_STEPS, Gate, Shape


def roles(shape: Shape) -> dict[str, Any]:
    """docs/reference/cases.md explains each."""
    gates = [_gate(shape, gate) for gate in shape.gates]
    work = [step for step in shape.steps if not shape.gate_at(step)]
    conditional = [step for step in work if shape.may_skip(step)]
    unconditional = [step for step in work if not shape.may_skip(step)]
    skips = [list(row) for may, row in groupby(shape.steps, conditional.__contains__) if may]
    middle = (gates[0]["first"] + 1) // 2
    no_work = Unavailable("a step before the first gate") if gates[0]["first"] == 1 else None
    no_skips = Unavailable("a conditional step")
    return {
        "last": shape.last,
        "most_steps": MOST_STEPS,
        "up_to": {str(step): min(step, shape.last) for step in range(1, MOST_STEPS + 1)},
        "middle": no_work or middle,
        "early": no_work or (middle + 1) // 2,
        "first_gate": gates[0],
        "opening_gate": [] if 1 in work else [1],
        "review": gates[0] if gates[0]["name"] == REVIEW_GATE else Unavailable("a review gate"),
        "final": gates[-1],
        "work": work,
        "unconditional": _span(unconditional)
        or Unavailable("a step that is no gate and must be done"),
        "conditional": conditional,
        "any_skips": skips[0] if skips else [],
        "first_skips": _span(skips[0]) if skips else no_skips,
        "middle_skips": _span(skips[len(skips) // 2]) if skips else no_skips,
        "last_skips": _span(skips[-1]) if skips else no_skips,
    }


def _span(steps: Sequence[int]) -> dict[str, Any]:
    if not steps:
        return {}
    middle = steps[len(steps) // 2]
    return {"first": steps[0], "middle": middle, "last": steps[-1], "steps": list(steps)}


def _gate(shape: Shape, gate: Gate) -> dict[str, Any]:
    following = shape.gate_at(gate.steps[-1] + 1)
    return _span(gate.steps) | {
        "name": gate.name,
        "beyond": min(gate.steps[-1] + 2, shape.last),
        "next_gate": following and following.name,
    }


def require_fit(case: Case, shape: Shape) -> None:
    """Raise `DoesNotApply` if the case names a step or a gate that the shape lacks."""
    for step in named_steps(case):
        if step == REVIEW_GATE and shape.gates[0].name != REVIEW_GATE:
            raise DoesNotApply("a review gate")
        if isinstance(step, int) and step not in shape.steps:
            raise DoesNotApply(f"a step {step}" if step > 0 else "an earlier step than step 1")


def named_steps(case: Case) -> Iterator[Any]:
    """Every step number and gate name in a variant. It also yields None and other values."""
    for run in (case.given, *case.given.get("other_runs", ())):
        yield from (run.get("done_through") or None, run.get("parked_at"), run.get("failed_at"))
        yield from run.get("skipped", ())
        if isinstance(run.get("artefacts"), dict | list):
            yield from map(int, run["artefacts"])
    for _, arguments in case.moves:
        yield from (arguments.get(name) for name in ("step", "other", "index"))
        yield from map(int, arguments.get("conditions", ()))
        for option in expectation.alternatives(arguments.get("expect")):
            yield from (option[name] for name in ("step", "gate") if name in option)
