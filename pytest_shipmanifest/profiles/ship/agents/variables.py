"""The variables with which one agent case fits any workflow, beside the roles of its steps."""

import re
from itertools import groupby
from typing import Any

from pytest_shipmanifest.harness.variables import Unavailable
from pytest_shipmanifest.profiles.ship.cases.roles import roles
from pytest_shipmanifest.reference.contract import READY
from pytest_shipmanifest.reference.shape import Shape

_ROOMY = 3  # work steps in a row: one to redo, one built on it, and one to go on with


def variables(shape: Shape, version: str) -> dict[str, Any]:
    versions = {"other_major": _another(version, 0), "other_patch": _another(version, -1)}
    before_a_gate = shape.gates[0].steps[0] - 1
    begun = (
        (before_a_gate + 2) // 2 if before_a_gate else Unavailable("a step before the first gate")
    )
    return roles(shape) | versions | _progress(shape) | {"begun": begun}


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
