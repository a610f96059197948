"""The ship cases catch every fault of the matrix, and blame no correct implementation."""

import pytest

from pytest_shipmanifest.profiles.ship.command_ops import served
from tests.matrix import ship
from tests.matrix.ship_correct import LEVELS_MET, Cautious, Dense, InOrder
from tests.matrix.ship_faults import RULINGS
from tests.support import failures, runner_for, variants

# `python -m tests.matrix` tries them all, which takes too long here.
A_SHOULD_FAULT_BY_RULING = {f.ruling: f for f in ship.FAULTS.values() if f.level == "should"}


@pytest.mark.parametrize("shape", ship.RUNNERS)
@pytest.mark.parametrize("ruling", RULINGS)
def test_no_fault_survives(ruling, shape):
    runner = ship.RUNNERS[shape]
    faults = [f for f in ship.FAULTS.values() if f.ruling == ruling and ship.applies(f, runner)]
    if shape != "default":  # `python -m tests.matrix` plays every variant there too
        faults = {fault.kind: fault for fault in faults}.values()

    caught = {fault.name: ship.catch(fault, runner) for fault in faults}

    assert caught
    assert [name for name, failure in caught.items() if not failure] == []
    # A fault that is itself broken would crash in any case, and so prove nothing.
    crashed = [name for name, (_, outcome) in caught.items() if outcome.kind == "crashed"]
    assert [name for name in crashed if "crashes" not in name] == []


def test_a_fault_is_said_not_to_apply_only_if_it_cannot_show():
    runner = ship.RUNNERS["short"]
    one_of_each_kind = {f.kind: f for f in ship.FAULTS.values() if not ship.applies(f, runner)}

    assert one_of_each_kind
    assert [f.name for f in one_of_each_kind.values() if ship.catch(f, runner)] == []


def test_the_case_that_catches_a_fault_does_not_depend_on_the_order():
    faults = [fault for fault in ship.FAULTS.values() if fault.ruling == "R3"]

    forwards = {fault.name: ship.catch(fault)[0].id for fault in faults}

    assert {fault.name: ship.catch(fault)[0].id for fault in reversed(faults)} == forwards


def test_every_ruling_that_has_a_case_has_a_fault():
    assert {case.ruling for case in variants()} == set(RULINGS)


@pytest.mark.parametrize("ruling", A_SHOULD_FAULT_BY_RULING)
def test_breaking_a_should_fails_no_must_case(ruling):
    assert ship.must_failure(A_SHOULD_FAULT_BY_RULING[ruling]) is None


@pytest.mark.parametrize("implementation", LEVELS_MET)
def test_a_correct_implementation_is_not_blamed(implementation):
    assert ship.blame(implementation) == {}


@pytest.mark.parametrize(
    ("implementation", "letters"),
    [(Cautious, "wcRwF"), (Dense, "wRRRFFF"), (InOrder, "wwwcwRwF"), (InOrder, "RwF")],
)
def test_nor_is_it_blamed_on_a_short_shape(implementation, letters):
    assert ship.blame(implementation, runner_for(letters)) == {}


@pytest.mark.parametrize("shape", ship.RUNNERS)
def test_a_careful_helper_that_cannot_save_is_not_blamed(shape):
    assert ship.blame(InOrder, ship.RUNNERS[shape], ("start", "record", "resume", "finish")) == {}


@pytest.mark.parametrize("letters", ["F", "wF", "RwF", "cwRcF", "wRRRFFF", "wwRwwcwwFF"])
def test_the_command_passes_every_case_on_any_shape(letters):
    failed = failures(served()[1], runner=runner_for(letters))

    assert {case.id: outcome.message for case, outcome in failed} == {}
