"""Every fault of the ship profile, and how one is put to the cases."""

from functools import cache

from pytest_shipmanifest.profiles.ship.cases.runner import ShipCaseRunner
from tests.matrix import (  # noqa: F401 - importing them declares their faults
    ship_ac1_manifest,
    ship_ac2_atomicity,
    ship_ac2_writes,
    ship_ac3_resume,
    ship_ac4_version,
    ship_ac5_queue,
    ship_ac6_ignoring,
    ship_ac7_ending,
    ship_ac8_gates,
)
from tests.matrix.ship_faults import FAULTS
from tests.support import failures, variants

__all__ = ["FAULTS", "catch", "must_failure"]


def catch(fault):
    """The first case of the fault's level and criteria that it fails, with the outcome."""
    cases = _fitting_cases(fault.ruling, fault.level, fault.criteria, fault.offered)
    return next(failures(fault.implementation.ops(fault.offered), cases=cases), None)


def must_failure(fault):
    """The first `must` case that the fault fails when every op is offered, with the outcome."""
    cases = [
        c
        for c in variants()
        if c.level == "must" and ShipCaseRunner.ops_needed(c) & set(fault.offered)
    ]
    return next(failures(fault.implementation.ops(), cases=cases), None)


@cache
def _fitting_cases(ruling, level, criteria, offered):
    fitting = (
        case
        for case in variants()
        if case.level == level
        and case.id.startswith(criteria)
        and ShipCaseRunner.ops_needed(case) <= set(offered)
    )
    return sorted(fitting, key=lambda case: case.ruling != ruling)
