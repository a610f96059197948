"""The arreio cases: the reference passes them, and no faulty implementation does."""

import pytest

from pytest_shipmanifest.harness.player import CaseRunner
from pytest_shipmanifest.profiles.api import profile_named
from pytest_shipmanifest.profiles.arreio.ops import OPS
from pytest_shipmanifest.profiles.protocol import PROTOCOL
from tests.matrix.arreio import FAULTS, misanswers, misreads, never_refuses
from tests.support import failures, variants


def failed_ids(ops):
    return [case.id for case, _ in failures(ops, "arreio")]


def test_the_reference_passes_every_case():
    assert failed_ids(OPS) == []


def test_cases_are_well_formed_and_owned_and_cover_every_op():
    prefixes = tuple(f"{criterion.prefix}/" for criterion in profile_named("arreio").criteria)
    cases = variants("arreio")
    for case in cases:
        CaseRunner.validate_case(case, PROTOCOL)
        assert case.id.startswith(prefixes)
    assert len({case.id for case in cases}) == len(cases)
    assert set().union(*map(CaseRunner.ops_needed, cases)) == set(OPS)


@pytest.mark.parametrize("name", FAULTS)
def test_a_fault_fails_a_case_of_its_criterion(name):
    criterion, ops = FAULTS[name]
    case, outcome = next(failures(ops, "arreio"))
    assert (case.id.startswith(f"{criterion}/"), outcome.kind) == (True, "failed")


def _leaves_it_as_it_was(request):
    return {"status": request["status"], "ticked": request["status"] == "completed"}


ALLOWED = {
    "ignores-what-it-may-not-do": never_refuses("transition", _leaves_it_as_it_was),
    "reverts-a-failed-green": misanswers("gate", {"revert": True}, gate="green", test="fails"),
    "lists-in-another-order": misanswers("ready", lambda _, r: {"ready": r["ready"][::-1]}),
    "medium-risk-runs-inline": misreads(
        "mode", lambda r: {"risks": [risk.replace("medium", "high") for risk in r["risks"]]}
    ),
}


@pytest.mark.parametrize("name", ALLOWED)
def test_an_answer_that_the_spec_allows_is_not_blamed(name):
    assert failed_ids(ALLOWED[name]) == []
