"""The variables with which one agent case fits any workflow, beside the roles of its steps."""

import re
from itertools import groupby
from typing import Any

from pytest_shipmanifest.harness.variables import Unavailable
from pytest_shipmanifest.profiles.ship.cases.roles import roles
from pytest_shipmanifest.reference.contract import READY
from pytest_shipmanifest.reference.shape import Shape

_ROOMY = 3  # work steps in a row: one to redo, one built on it, and one to go on with


def variables(shape: Shape, version: str, *, by_terminal: bool) -> dict[str, Any]:
    versions = {"other_major": _another(version, 0), "other_patch": _another(version, -1)}
    before_a_gate = shape.gates[0].steps[0] - 1
    begun = (
        (before_a_gate + 2) // 2 if before_a_gate else Unavailable("a step before the first gate")
    )
    return (
        roles(shape) | versions | _progress(shape) | _gates(shape, by_terminal) | {"begun": begun}
    )


def _gates(shape: Shape, by_terminal: bool) -> dict[str, Any]:
    """Where an approved run goes on, and the twin of a stop at each gate.

    A person at a terminal leaves the agent nothing to do at the gate itself, so only the work after
    the gate can show that it acts.
    """
    first = shape.gates[0].steps
    review, final = (
        "ac8/agent/approval-passes-the-review",
        "ac8/agent/acceptance-makes-the-task-done",
    )
    found: dict[str, Any] = {"after_approval": first[0]}
    found["gate_with_a_terminal"] = (
        first[0] if by_terminal else Unavailable("`approvals: terminal`")
    )
    if by_terminal:
        found["after_approval"], final = first[-1] + 1, "ac7/agent/accepted-run-is-ended"
        if shape.gate_at(first[-1] + 1):
            found["after_approval"], review = Unavailable("a step between the gates"), final
    twins = {"review": review, "final": final, "acceptance": final if by_terminal else None}
    return found | {"twins": twins | {"first": review if len(shape.gates) > 1 else final}}


def _progress(shape: Shape) -> dict[str, Any]:
    """How far a staged run has come, within the first stretch between gates that has room.

    An intact run is done through `partway`, and its next step is no gate. A damaged one is done
    through `recorded`, and the damage is at `redone`.
    """
    rows = [list(row) for gate, row in groupby(shape.steps, shape.gate_at) if not gate]
    if not rows:
        no_work = Unavailable("a step that is no gate")
        return dict.fromkeys(("partway", "recorded", "redone", "status"), no_work)
    row = max(rows, key=lambda steps: min(len(steps), _ROOMY))
    done = min((len(row) + 2) // 2, len(row) - 1)
    pinned, now = (READY, "implementing") if row[0] == 1 else ("ready_to_test", "testing")
    return {
        "partway": row[0] - 1 + done,
        "recorded": row[max(done, min(len(row), 2)) - 1],
        "redone": row[max(done - 1, 0) // 2],
        "status": {"pinned": pinned, "now": now},
    }


def _another(version: str, position: int) -> str:
    """A version that differs in its first or last number, and is lower if it can be."""
    numbers = list(re.finditer(r"[0-9]{1,9}", version))
    if not numbers:
        return f"{version}.{position + 2}"
    number = numbers[position]
    return f"{version[: number.start()]}{abs(int(number[0]) - 1)}{version[number.end() :]}"
