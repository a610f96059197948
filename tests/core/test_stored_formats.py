"""What users stored with 0.1.0 opens, whole: manifests, a baseline, settings and cases."""

import json
from pathlib import Path

import pytest
import yaml

from pytest_shipmanifest import settings
from tests.support import commit_all, run_suite, write

STORED = yaml.safe_load(Path(__file__).with_name("stored_by_0.1.0.yaml").read_text())


@pytest.fixture
def repo(tmp_path):
    write(tmp_path, {path: text.encode() for path, text in STORED.items()})
    return tmp_path


def test_a_manifest_resumes_and_keeps_every_field(repo, command):
    path = "docs/tasks/.workflow/API-1.ship.json"
    resumed = command(repo, "resume", "API-1")
    assert (resumed.status, "continuing at step 4/31" in resumed.out) == (0, True)
    assert command(repo, "record", "API-1", 4, "skipped-conditional").status == 0
    before, after = json.loads(STORED[path]), json.loads((repo / path).read_text())
    assert after["steps"][:3] == before["steps"]
    changed = {name for name in before if after[name] != before[name]}
    assert changed <= {"steps", "current_step", "updated_at"}


def test_a_manifest_that_was_routed_back_keeps_its_count(repo, command):
    resumed = command(repo, "resume", "API-2")
    assert resumed.status == 0
    assert "step 1/31 (repo-context-map-author). routed_back_count=1" in resumed.out


def test_the_settings_keep_every_value(repo):
    found = settings.load(str(repo))
    assert (found.timeout, found.startup_timeout, found.installer_timeout) == (30, 40, 60)
    assert (found.baseline, found.cases, found.profiles) == ("known.txt", "cases", ["ship"])
    assert (len(found.sentences), list(found.waivers)) == (2, ["3f1c9a7b20de"])


def test_after_one_confirm_the_cases_and_the_baseline_give_what_they_gave(repo, command):
    commit_all(repo)
    assert command(repo, "confirm").status == 0
    ran = run_suite(
        repo, "--ship-strict", "-k", "our- or repo or ship_ac6 or workflow or confirmed"
    )
    assert (ran.status, ran.failed_ids) == (0, set()), ran.out
    outcomes = {row["id"]: row["outcome"] for row in ran.report["results"]}
    assert {name: outcome for name, outcome in outcomes.items() if "/our-" in name} == {
        "ac3/our-redone-step/2": "passed",
        "ac3/our-redone-step/5": "passed",
        "ac8/our-gates": "passed",
        "ac3/our-wish": "known-failure",
    }
    assert outcomes["ac6/temporary-files-are-ignored"] == "known-failure"
    assert outcomes["documents/are-confirmed"] == "passed"
    assert (repo / "known.txt").read_text() == STORED["known.txt"]
