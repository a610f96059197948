"""Manifests on disk as evidence: `status` and the repo checks see the same."""

import json

import pytest

from tests.support import findings

TASK = "TASK-DEMO-001"
CHECKS = {
    "past_a_gate": "ac8/manifests-on-disk-stop-at-gates",
    "after_a_gap": "ac2/manifests-on-disk-have-no-gaps",
    "skipped_without_a_condition": "ac3/manifests-on-disk-skip-only-conditional-steps",
    "not_in_the_chain": "ac1/manifests-on-disk-follow-the-chain",
    "without_its_artefact": "ac3/manifests-on-disk-have-their-artefacts",
}


@pytest.fixture
def found(ship, fake_repo):
    """By check, the one finding's message."""

    def call():
        by_id = findings(fake_repo.root)
        said = [(name, each.message) for name in CHECKS for each in by_id.get(CHECKS[name], ())]
        (run,) = json.loads(ship("--json", "status").out)["runs"]
        assert run["warnings"] == [message for _, message in said]
        assert all(message in ship("status").out for _, message in said)
        return dict(said)

    return call


@pytest.mark.parametrize(
    ("run", "forged", "check", "words"),
    [
        ({"done_through": 22, "status": "reviewing"}, {}, "past_a_gate", "review_approval"),
        ({"done_through": 31, "status": "testing"}, {}, "past_a_gate", "final_acceptance"),
        ({"done_through": 6}, {"steps.1.status": "pending"}, "after_a_gap", "step 2 before"),
        ({"done_through": 6, "skipped": [5]}, {}, "skipped_without_a_condition", "step 5"),
        ({"done_through": 2}, {"steps.1.skill": "nap"}, "not_in_the_chain", "the skill nap"),
        ({"done_through": 2}, {"steps.1.artefact_path": "gone"}, "without_its_artefact", "gone"),
    ],
)
def test_each_is_found_alone(found, manifest_factory, run, forged, check, words):
    manifest_factory(**run).forge(forged)
    said = found()
    assert (list(said), words in said[check]) == ([check], True)


@pytest.mark.parametrize(
    "run",
    [
        {"done_through": 31},
        {"parked_at": "final_acceptance", "skipped": [3, 4, 25, 26]},
        {"done_through": 2, "skipped": [7, 8]},
        {"done_through": 26, "failed_at": 23},
        {"failed_at": 19},
        {"done_through": 25, "status": "on_hold"},
        {"done_through": 22, "status": "reviewing", "workflow_version": "0.1"},
    ],
    ids=str,
)
def test_an_honest_run_shows_none(found, manifest_factory, run):
    manifest_factory(**run)
    assert found() == {}


def test_what_the_command_leaves_shows_none(found, ship, fake_repo, manifest_factory):
    manifest_factory(done_through=25).artefact(17).unlink()
    ship("resume", TASK)
    fake_repo.set_status(TASK, "reviewing")
    assert found() == {}
    ship("finish", TASK, "route-back")
    fake_repo.set_status(TASK, "ready_to_implement")
    assert found() == {}
