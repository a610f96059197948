"""The cases: the reference passes them, each planted bug fails one, and a lawful rival none."""

import re

import pytest

from pytest_shipmanifest.harness.cases import packaged_cases
from pytest_shipmanifest.profiles.api import profile_named
from pytest_shipmanifest.profiles.devflow.ops import OPS
from pytest_shipmanifest.profiles.devflow.reference.digest import canonical, digest
from pytest_shipmanifest.profiles.protocol import PROTOCOL
from tests.matrix.devflow import FAULTS
from tests.support import PROJECT, failures, variants

CASES = variants("dev-flow")


def failed(ops, cases=None):
    return [f"{case.id}: {outcome.message}" for case, outcome in failures(ops, "dev-flow", cases)]


def test_the_reference_passes_every_case():
    assert failed(OPS) == []


def test_cases_are_well_formed_and_use_every_op():
    profile = profile_named("dev-flow")
    prefixes = tuple(f"{criterion.prefix}/" for criterion in profile.criteria)
    for case in CASES:
        profile.runner().validate_case(case, PROTOCOL)
        assert case.id.startswith(prefixes)
    assert len({case.id for case in CASES}) == len(CASES)
    assert {verb for case in CASES for verb, _ in case.moves} >= set(OPS)
    assert {op for op in PROTOCOL.ops if op.startswith("devflow.")} == set(OPS)


@pytest.mark.parametrize("name", FAULTS)
def test_no_bug_survives(name):
    prefix, ops = FAULTS[name]
    changed = {op for op in OPS if ops[op] is not OPS[op]}
    cases = [c for c in CASES if c.id.startswith(f"{prefix}/") and c.moves[0][0] in changed]
    outcomes = [outcome.kind for _, outcome in failures(ops, "dev-flow", cases)]
    assert outcomes
    # A wrapper that is itself broken would be caught by any case, and so prove nothing.
    assert ("crashed" in outcomes) == name.startswith("crashes")


def test_a_card_in_other_words_passes():
    def card(request):
        contract = request["contract"]
        counts = "/".join(str(len(contract[n])) for n in ("tasks", "criteria", "validations"))
        return {
            "card": f"{' '.join(contract['objective'].split())[:40]}\n"
            f"{counts} · {contract['risk'].upper()} ({len(contract['controls'])})\n"
            f"…{contract['digest'][-8:]}\napprouver | modifier: … | rejeter\n"
        }

    assert failed(OPS | {"devflow.card": card}) == []


@pytest.mark.parametrize(
    ("value", "text"),
    [
        (1.5e-7, "1.5e-7"),
        (0.00001, "0.00001"),
        (-1.25e30, "-1.25e+30"),
        (1e16, "10000000000000000"),
        (2**53 + 1, "9007199254740992"),
        (10**400, "null"),
        (float("inf"), "null"),
        ("\x1f\x7f\u2028", '"\\u001f\x7f\u2028"'),
    ],
    ids=range(8),
)
def test_values_are_spelt_as_javascript_spells_them(value, text):
    assert canonical(value) == text


def test_lone_surrogates_have_digests_of_their_own():
    assert len({digest("\ud800"), digest("\ud801"), digest("\\ud800")}) == 3


def test_the_manual_names_every_check_case_and_op():
    page = (PROJECT / "docs/reference/dev-flow.md").read_text()
    rules = [
        check for criterion in profile_named("dev-flow").criteria for check in criterion.checks
    ]
    ids = {rule.id for rule in [*rules, *packaged_cases("devflow")]}
    named = re.findall(r"`((?:[a-z-]+/)+[a-z-]+)`", page)
    assert {name if "dev-flow/" in name else f"dev-flow/{name}" for name in named} == ids
    assert all(f"| `{op.removeprefix('devflow.')}` |" in page for op in OPS)
