"""Implementations are judged on the target's own shape."""

import shutil
from pathlib import Path

import pytest

from pytest_shipmanifest import FakeRepo
from pytest_shipmanifest.profiles.ship.builders.workflow import default_document, shape_of
from pytest_shipmanifest.profiles.ship.cases.runner import ShipCaseRunner
from pytest_shipmanifest.profiles.ship.ops import OPS
from pytest_shipmanifest.reference.shape import Shape
from tests.matrix import ship
from tests.support import (
    PROJECT,
    chain,
    outcomes,
    require_tool,
    run,
    run_suite,
    runner_for,
    variants,
    write,
)

TWELVE = "wwcwwwRRwcwF"

# The reference, but that it reads the packaged workflow in place of the repo's.
WIRED = """
    from pytest_shipmanifest.profiles.ship.builders.workflow import default_document
    from pytest_shipmanifest.profiles.ship.ops import OPS

    class Wired:
        name = "wired"

        def resume(self, **request):
            with open(request["root"] + "/wired.md", "wb") as file:
                file.write(default_document())
            return OPS["resume"](request | {"workflow_doc": "wired.md"})
"""
OWN_CASES = """
    - id: ac3/ours
      says: Numbers work where the shape has them.
      for_each: {step: [5, 20, $last]}
      given: {done_through: $step-1}
      play: [resume: {expect: {step: $step}}]
"""


@pytest.mark.parametrize(
    ("letters", "most_not_applying"),
    [
        ("F", 135),
        ("wwwcwRwF", 1),
        ("wwwwwwwF", 39),
        (TWELVE, 1),
        ("cRFF", 25),
        ("w" * 9 + "Rc" + "w" * 19 + "F", 1),
    ],
)
def test_the_reference_passes_every_case_that_applies(letters, most_not_applying):
    runner = runner_for(letters)
    played = {case.id: outcome for case, outcome in outcomes(OPS, runner=runner)}

    assert list(played) == [case.id for case in variants()]
    others = {name: outcome for name, outcome in played.items() if outcome.kind != "passed"}
    assert {(each.kind, each.required) for each in others.values()} == {("not-run", False)}
    assert all("does not apply" in each.message for each in others.values())
    assert len(others) <= most_not_applying


@pytest.mark.parametrize("criterion", [f"ac{number}" for number in range(1, 9)])
def test_every_criterion_can_fail_on_one_step(criterion):
    faults = (f for f in ship.FAULTS.values() if (f.criteria, f.level) == ((criterion,), "must"))
    assert any(ship.catch(fault, runner_for("F")) for fault in faults)


def test_every_id_of_the_first_release_is_still_a_case():
    ids = Path(__file__).with_name("case_ids_0.1.0.txt").read_text().split()
    assert set(ids) <= {case.id for case in variants()}


def test_the_default_shape_is_played_on_the_packaged_document():
    renamed = default_document().replace(b"skill: ", b"skill: our-")
    assert ShipCaseRunner.for_shape(shape_of(renamed)) is ShipCaseRunner
    assert ShipCaseRunner.for_shape(Shape()) is ShipCaseRunner


def test_a_helper_that_is_wired_to_the_default_shape_fails_on_twelve_steps(tmp_path):
    FakeRepo(tmp_path, shape=chain(TWELVE))
    settings = "cases = 'cases'\nimplementations = ['reference', 'python:wired.py:Wired']"
    write(tmp_path, {"wired.py": WIRED, "cases/a.yaml": OWN_CASES, "shipmanifest.toml": settings})

    ran = run_suite(tmp_path, "-k", "ac8 or ours")

    assert ran.results(subject="reference", outcome="failed") == []
    assert ran.results(subject="wired", outcome="failed", id="ac8/gate-asks-every-time/31")
    own = [row for row in ran.results(subject="reference") if row["id"].startswith("ac3/ours")]
    assert [row["outcome"] for row in own] == ["passed", "not-run", "passed"]


def test_cases_that_do_not_apply_leave_the_verdict_conformant(tmp_path, command):
    assert command(tmp_path, "install", "--short").status == 0

    ran = run_suite(tmp_path, "--ship-impl=reference", "--ship-strict")

    (left_out,) = ran.results(subject="reference", outcome="not-run")
    assert "does not apply" in left_out["message"]
    assert (ran.status, ran.report["verdict"]) == (0, "conformant"), ran.out


def test_the_javascript_example_reads_the_shape(tmp_path):
    require_tool("node")
    require_tool("npm")
    example = shutil.copytree(PROJECT / "examples/javascript", tmp_path / "javascript")
    assert run(["npm", "install", "--no-audit", "--no-fund"], example).status == 0
    repo = FakeRepo(tmp_path / "repo", shape=chain(TWELVE))

    ran = run_suite(repo.root, f"--ship-impl=command:node {example / 'serve.mjs'}")

    kinds = [row["outcome"] for row in ran.results(subject="javascript")]
    assert (set(kinds), kinds.count("not-run")) == ({"passed", "not-run"}, 1), ran.out
