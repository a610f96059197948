"""What users stored with a release opens, whole: manifests, baselines, settings, cases, locks."""

import json
import tomllib
from pathlib import Path

import pytest
import yaml

from pytest_shipmanifest import settings
from tests.ship.editing import append, edit
from tests.support import commit_all, findings, git, run_suite, write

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


LOCK, CONFIRMED = "shipmanifest.lock", "documents/are-confirmed"
DISCIPLINE = "docs/ship/EXECUTION-DISCIPLINE.md"


@pytest.fixture
def second(tmp_path):
    """A repo as 0.2.0 left it, with a version 1 lock, and an AGENTS.md that it never tracked."""
    stored = yaml.safe_load(Path(__file__).with_name("stored_by_0.2.0.yaml").read_text())
    write(tmp_path / "repo", {path: text.encode() for path, text in stored.items()})
    write(tmp_path / "repo", {"AGENTS.md": "Be brief.\n"})
    commit_all(tmp_path / "repo")
    return tmp_path / "repo"


def levels(root, base=None):
    """The level of each finding about the lock, by its path."""
    return {f.path: f.level or "must" for f in findings(root, base=base).get(CONFIRMED, ())}


def test_the_settings_cases_and_baseline_of_the_second_release_give_what_they_gave(second):
    found = settings.load(str(second))
    assert (found.agent_timeout, found.agent_files) == (300, ["AGENTS.md"])
    ran = run_suite(second, "-k", "our-")
    assert (ran.status, {row["id"]: row["outcome"] for row in ran.report["results"]}) == (
        0,
        {
            "ac3/our-wish/1": "known-failure",
            "ac3/our-wish/early": "known-failure",
            "ac8/our-review-comes-back": "passed",
        },
    )


def test_a_version_1_lock_still_guards_its_documents(second):
    assert set(findings(second, base="HEAD")) == {CONFIRMED}
    assert levels(second) == {LOCK: "should"}
    append(second / DISCIPLINE)
    assert levels(second) == {DISCIPLINE: "must", LOCK: "should"}
    commit_all(second)
    assert levels(second) == {DISCIPLINE: "must", LOCK: "should"}
    assert "change/wording-is-versioned" in findings(second, base="HEAD~")


@pytest.mark.parametrize("how", ["touched", "moved"])
def test_a_version_1_lock_does_not_vouch_for_the_change_that_touches_it(second, how):
    append(second / DISCIPLINE)
    root = second
    if how == "touched":
        append(second / LOCK, "\n")
    else:
        names = [path.name for path in second.iterdir() if path.name != ".git"]
        (root := second / "app").mkdir()
        git(second, "mv", *names, "app")
    commit_all(second)
    assert levels(root, base="HEAD~") == {DISCIPLINE: "must", LOCK: "should"}


@pytest.mark.parametrize("change", [append, Path.unlink])
def test_under_a_version_1_lock_the_gate_sees_the_other_files_change(second, change):
    change(second / "AGENTS.md")
    assert levels(second, base="HEAD") == {"AGENTS.md": "must", LOCK: "should"}


def test_the_first_confirm_keeps_the_old_reasons_and_needs_no_new_one(second, command):
    assert "AGENTS.md is now tracked" in command(second, "confirm").out

    lock = tomllib.loads((second / LOCK).read_text())
    assert lock["lock_version"] == 2
    assert lock["workflow"][DISCIPLINE]["reason"] == "a reminder; no step changes"
    assert list(lock["instructions"]) == ["AGENTS.md"]
    assert findings(second, base="HEAD") == {}


def test_the_first_confirm_does_not_excuse_an_edit(second, command):
    append(second / DISCIPLINE)
    assert command(second, "confirm").status == 2


def test_a_version_1_lock_vouches_for_nothing_without_its_history(second, command):
    append(second / DISCIPLINE)
    commit_all(second)
    shallow = second.with_name("shallow")
    git(second, "clone", "--depth=1", second.as_uri(), str(shallow))

    ran = run_suite(shallow, "--ship-impl=none")

    assert (ran.report["verdict"], "cannot vouch" in ran.out) == ("partial", True)
    assert levels(shallow, base="HEAD") == {LOCK: "must"}
    assert command(shallow, "confirm").status == 0
    assert "no step changes" in (shallow / LOCK).read_text()


def test_a_run_at_its_final_gate_can_still_be_accepted_with_a_date(second, command):
    assert command(second, "resume", "API-1", "--dry-run").status == 4
    spec = second / "docs/tasks/api/API-1-tokens/spec.md"
    edit(spec, "status: testing", "status: done")
    edit(spec, "shipped: null", "shipped: 2026-03-02")

    assert command(second, "record", "API-1", 8, "done").status == 0
    assert command(second, "finish", "API-1", "done").status == 0
