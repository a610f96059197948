"""The lock, and `shipmanifest confirm`."""

import json
import re
from itertools import combinations

import pytest

from pytest_shipmanifest.errors import NotRun
from pytest_shipmanifest.profiles.ship.layout import DEFAULT_LAYOUT, POINTER
from tests.benchmarks.documents import RULE
from tests.ship.editing import append, edit
from tests.support import commit_all, findings, git, judge, run_suite, snapshot, write

WORKFLOW, CONTRACT, DISCIPLINE, WRAPPER = DEFAULT_LAYOUT
CONFIRMED, LOCK = "documents/are-confirmed", "shipmanifest.lock"
DELETES = "ac7/workflow-deletes-on-done"
ATOMIC = "ac2/workflow-writes-atomically"
BUMP = ("workflow_version: 1.0.0", "workflow_version: 1.1.0")


def test_without_a_lock_no_rule_passes(installed):
    (installed / LOCK).unlink()
    ran = run_suite(
        installed, "--ship-impl=none", "-k", "workflow- or discipline- or wrapper- or are-"
    )
    [finding] = ran.results(outcome="failed")
    assert (ran.status, finding["id"], finding["level"]) == (0, CONFIRMED, "should")
    assert {row["id"] for row in ran.results(outcome="not-run")} >= set(RULE)
    assert judge(installed)[DELETES][0].required


def test_the_first_confirmation_shows_each_rule_beside_its_sentence(installed, command):
    written = (installed / LOCK).read_bytes()
    (installed / LOCK).unlink()
    line = edit(installed / WORKFLOW, "When the task reaches", "When the task reaches")
    ran = command(installed, "confirm")
    assert (ran.status, (installed / LOCK).read_bytes()) == (0, written)
    assert all(check_id in ran.out for check_id in RULE)
    assert f"{WORKFLOW}:{line}\n  check   {DELETES}\n" in ran.out


def test_a_reason_must_say_something(installed, command):
    edit(installed / DISCIPLINE, "Never weaken", "Weaken")
    assert command(installed, "confirm", "--same-version", " \u200b").status == 2


def test_a_broken_rule_is_confirmed_only_as_a_known_failure(installed, command):
    edit(installed / WORKFLOW, *BUMP)
    edit(
        installed / WORKFLOW,
        "Each write MUST go to a\ntemporary file, `<manifest>.tmp.<nonce>`",
        "",
    )
    edit(installed / WORKFLOW, "temporary file is", "file is")
    ran = command(installed, "confirm")
    assert (ran.status, "no passage states" in ran.err) == (2, True)
    write(installed, {"shipmanifest-baseline.txt": f"repo {ATOMIC} '{WORKFLOW}: unstated'"})
    assert command(installed, "confirm").status == 0
    assert set(findings(installed)) == {ATOMIC}


def test_no_baseline_excuses_unconfirmed_wording(installed):
    edit(installed / DISCIPLINE, "Never weaken", "Weaken")
    write(installed, {"shipmanifest-baseline.txt": f"repo {CONFIRMED} {DISCIPLINE}"})
    assert run_suite(installed, "--ship-impl=none", "-k", CONFIRMED).status == 1


@pytest.mark.parametrize(
    ("old", "new", "words"),
    [
        ("lock_version = 2", "lock_version = 3", "newer"),
        ("lock_version = 2", "<<<<<<< HEAD\nlock_version = 2", "merge conflict"),
        ("lock_version = 2", "", "damaged"),
        ('digest = "', "digest = [", "damaged"),
    ],
)
def test_a_lock_that_cannot_be_read_fails_and_is_not_overwritten(
    installed, command, old, new, words
):
    edit(installed / LOCK, old, new)
    assert words in findings(installed)[CONFIRMED][0].message
    ran = command(installed, "confirm")
    assert (ran.status, words in ran.err) == (2, True)


def test_a_lock_survives_a_checkout_on_windows(installed):
    saved = b"\xef\xbb\xbf" + (installed / LOCK).read_bytes().replace(b"\n", b"\r\n")
    write(installed, {LOCK: saved})
    assert findings(installed) == {}


def test_a_change_is_shown_as_a_diff_and_costs_one_command(installed, command):
    commit_all(installed)
    confirmed = (installed / LOCK).read_text().splitlines()
    line = edit(installed / DISCIPLINE, "Never weaken", "Weaken")

    [finding] = findings(installed)[CONFIRMED]
    assert (finding.path, finding.line) == (DISCIPLINE, line)
    assert re.search(r"\n-.*Never weaken.*\n\+.*Weaken", dict(finding.details)["diff"])
    assert isinstance(judge(installed)["ac3/discipline-points-to-resume-semantics"][0], NotRun)
    before = snapshot(installed)
    refused = command(installed, "confirm")
    assert (refused.status, "--same-version" in refused.err) == (2, True)
    assert (refused.out.count("Never weaken"), snapshot(installed)) == (1, before)

    ran = command(installed, "confirm", "--json", "--same-version", 'a "new"\nfloor \u00e9')
    assert [(c["path"], c["line"]) for c in json.loads(ran.out)["changes"]] == [(DISCIPLINE, line)]
    assert findings(installed) == {}
    added = sorted(set((installed / LOCK).read_text().splitlines()) - set(confirmed))
    assert (len(added), added[1]) == (2, 'reason = "a \\"new\\" floor \u00e9"')
    assert command(installed, "confirm").out == "nothing has changed\n"


def test_without_the_old_text_the_file_is_only_named(installed, command):
    append(installed / DISCIPLINE)
    ran = command(installed, "confirm", "--same-version", "a test")
    assert ran.out.startswith(f"{DISCIPLINE} was changed\n  (git does not have the old text)\n")


def test_a_changed_passage_is_shown_beside_its_rule_and_no_other_rule_is(installed, command):
    commit_all(installed)
    edit(
        installed / WORKFLOW,
        "the manifest MUST be deleted.",
        "it is forbidden to delete the manifest.",
    )

    touched = [
        text for label, text in findings(installed)[CONFIRMED][0].details if label == "touches"
    ]
    shown = json.loads(command(installed, "confirm", "--json", "--same-version", "a test").out)

    ending = [DELETES, "ac7/workflow-keeps-on-route-back"]  # they share a paragraph
    assert [text.partition(":")[0] for text in touched] == ending
    assert [each["check"] for each in shown["rules"]] == ending
    assert "forbidden to delete" in shown["rules"][0]["stated"]


def test_other_instructions_need_no_version_and_no_reason(installed, command):
    for content in ("Be brief.", "Be thorough.", None):
        write(installed, {"AGENTS.md": content}) if content else (installed / "AGENTS.md").unlink()
        assert [finding.path for finding in findings(installed)[CONFIRMED]] == ["AGENTS.md"]
        assert command(installed, "confirm").status == 0
        assert findings(installed) == {}


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("skill: task-audit", "skill: Task-audit"),
        ("approvals: terminal", "approvals: status"),
    ],
)
def test_no_reason_confirms_a_change_to_the_chain(installed, command, old, new):
    edit(installed / WORKFLOW, old, new)
    refused = command(installed, "confirm", "--same-version", "typo")
    assert (refused.status, "no reason excuses" in refused.err) == (2, True)
    edit(installed / WORKFLOW, *BUMP)
    assert command(installed, "confirm").status == 0


def test_branches_that_edit_different_files_merge_cleanly(installed, command):
    write(installed, {"AGENTS.md": "Be brief.\n", "CLAUDE.md": "Be kind.\n"})
    assert command(installed, "confirm").status == 0
    first = commit_all(installed)
    paths = [*DEFAULT_LAYOUT, POINTER, "AGENTS.md", "CLAUDE.md"]
    tips = []
    for path in paths:
        git(installed, "switch", "--detach", first)
        (installed / path).unlink() if path in (POINTER, "CLAUDE.md") else append(installed / path)
        assert command(installed, "confirm", "--same-version", f"about {path}").status == 0
        tips.append(commit_all(installed))

    for ours, theirs in combinations(tips, 2):
        git(installed, "merge-tree", "--write-tree", ours, theirs)  # it fails on a conflict
    for tip in tips:
        git(installed, "merge", "--no-edit", tip)
    assert findings(installed, base=first) == {}
