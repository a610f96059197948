"""`--ship-explore`."""

import json
import textwrap
from pathlib import Path

import pytest

from pytest_shipmanifest.harness import player
from pytest_shipmanifest.harness.scratch import Scratch
from pytest_shipmanifest.profiles.ship.cases.runner import ShipCaseRunner
from pytest_shipmanifest.profiles.ship.explore.search import EXPLORATION
from pytest_shipmanifest.profiles.ship.ops import OPS
from pytest_shipmanifest.reference.store import manifest_path
from tests.support import InProcess, run_suite, runner_for, snapshot, write


def explore(ops, count, seed=0, runner=ShipCaseRunner):
    scratch, subject, played = Scratch(), InProcess(ops), []

    def trial(case):
        played.append((case.given, case.play))
        outcome = player.play(case, subject, runner, scratch.next_folder())
        scratch.discard_last()
        return outcome

    found = EXPLORATION.search(count, seed, subject.ops, trial, runner.variables)
    scratch.close()
    return found, played


def never_withdrawing(op):
    """The op, but any entry that it set to pending is put back."""

    def faulty(request):
        path = Path(request["root"], manifest_path(request["task_id"]))
        before = {step["index"]: step for step in json.loads(path.read_text())["steps"]}
        reply = OPS[op](request)
        after = json.loads(path.read_text())
        after["steps"] = [
            before[s["index"]] if s["status"] == "pending" else s for s in after["steps"]
        ]
        path.write_text(json.dumps(after))
        return reply

    return faulty


def test_the_reference_passes_every_rule_and_a_seed_repeats_its_scenarios():
    found, played = explore(OPS, 70)
    assert found == {rule.id: None for rule in EXPLORATION.rules}
    assert len(played) == 140
    assert explore(OPS, 7)[1] == explore(OPS, 7)[1] != explore(OPS, 7, seed=1)[1]


@pytest.mark.parametrize("letters", ["F", "cwRRwF", "wwFF"])
def test_the_scenarios_fit_the_shape(letters):
    ops = {op: function for op, function in OPS.items() if op != "select"}
    found, played = explore(ops, 42, runner=runner_for(letters))
    assert set(found.values()) == {None}
    assert max(given["done_through"] for given, _ in played) == len(letters)


@pytest.mark.parametrize("seed", [0, 1])
def test_faults_are_found_side_by_side_and_shrunk(seed):
    faulty = {op: never_withdrawing(op) for op in ("resume", "record", "finish")}
    found, _ = explore(faulty, 70, seed)
    redone, routed = found["ac3/explored/redone-step"], found["ac7/explored/route-back"]
    assert [verb for verb, _ in redone.moves] == ["corrupt", "resume", "record", "resume"]
    assert (redone.given["done_through"], routed.given["done_through"]) == (2, 1)
    assert found["ac4/explored/version"] is None


def test_a_failure_is_printed_as_a_case_that_fails_when_pasted(installed):
    helpers = "class H:\n    def select(self, root):\n        return {'task_id': None}\n"
    write(installed, {"h.py": helpers, "shipmanifest.toml": "implementations = ['python:h.py:H']"})
    before = snapshot(installed)
    ran = run_suite(installed, "--ship-explore=30", "-k", "explore")
    assert (ran.status, ran.failed_ids) == (1, {"ac5/explored/queue"})
    assert snapshot(installed) == before
    case = textwrap.dedent(ran.out[ran.out.index("- id: ") :].partition("\n\n")[0])
    assert case.count("id: TASK") == 2  # one task, and the expected pick
    write(installed, {"cases/found.yaml": case})
    with open(installed / "shipmanifest.toml", "a") as settings:
        settings.write("\ncases = 'cases'")
    assert run_suite(installed, "-k", "found").failed_ids == {"ac5/found/queue"}
