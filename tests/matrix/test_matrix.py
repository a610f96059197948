"""The ship cases catch every fault of the matrix, and blame no correct implementation."""

import pytest

from tests.matrix import ship
from tests.matrix.ship_correct import LEVELS_MET
from tests.matrix.ship_faults import RULINGS
from tests.support import failures, variants

# `python -m tests.matrix` tries them all, which takes too long here.
A_SHOULD_FAULT_BY_RULING = {f.ruling: f for f in ship.FAULTS.values() if f.level == "should"}


@pytest.mark.parametrize("ruling", RULINGS)
def test_no_fault_survives(ruling):
    caught = {name: ship.catch(f) for name, f in ship.FAULTS.items() if f.ruling == ruling}

    assert caught
    assert [name for name, failure in caught.items() if not failure] == []
    # A fault that is itself broken would crash in any case, and so prove nothing.
    crashed = [name for name, (_, outcome) in caught.items() if outcome.kind == "crashed"]
    assert [name for name in crashed if "crashes" not in name] == []


def test_every_ruling_that_has_a_case_has_a_fault():
    assert {case.ruling for case in variants()} == set(RULINGS)


@pytest.mark.parametrize("ruling", A_SHOULD_FAULT_BY_RULING)
def test_breaking_a_should_fails_no_must_case(ruling):
    assert ship.must_failure(A_SHOULD_FAULT_BY_RULING[ruling]) is None


@pytest.mark.parametrize("implementation", LEVELS_MET)
def test_a_correct_implementation_is_not_blamed(implementation):
    cases = [case for case in variants() if case.level in LEVELS_MET[implementation]]

    blamed = failures(implementation.ops(), cases=cases)

    assert {case.id: outcome.message for case, outcome in blamed} == {}
