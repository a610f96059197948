"""The lock, and `shipmanifest confirm`."""

import json
import re

import pytest

from pytest_shipmanifest.errors import NotRun
from pytest_shipmanifest.profiles.ship.documents.rules import RULE
from pytest_shipmanifest.profiles.ship.layout import DEFAULT_LAYOUT, POINTER
from tests.ship.editing import edit
from tests.support import commit_all, findings, judge, run_suite, snapshot, write

WORKFLOW, CONTRACT, DISCIPLINE, WRAPPER = DEFAULT_LAYOUT
CONFIRMED, LOCK = "documents/are-confirmed", "shipmanifest.lock"
DELETES = "ac7/workflow-deletes-on-done"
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


def test_a_change_is_found_at_the_line_of_its_word(installed):
    sentence = "\nOne sentence runs\nover three lines, with\na floor of 90%.\n"
    line = edit(installed / DISCIPLINE, "\n## Keep going", f"{sentence}\n## Keep going")
    assert [(f.path, f.line) for f in findings(installed)[CONFIRMED]] == [(DISCIPLINE, line + 1)]
    assert isinstance(judge(installed)["ac3/discipline-points-to-resume-semantics"][0], NotRun)


def test_an_honest_edit_costs_one_command(installed, command):
    sentence = "\nOne sentence runs\nover three lines, with\na floor of 90%.\n"
    edit(installed / DISCIPLINE, "\n## Keep going", f"{sentence}\n## Keep going")
    edit(installed / WORKFLOW, *BUMP)
    assert command(installed, "confirm").status == 0
    commit_all(installed)
    confirmed = (installed / LOCK).read_text().splitlines()

    line = edit(installed / DISCIPLINE, "90%", "50%")
    assert [finding.line for finding in findings(installed)[CONFIRMED]] == [line]
    before = snapshot(installed)
    refused = command(installed, "confirm")
    assert (refused.status, "--same-version" in refused.err) == (2, True)
    assert snapshot(installed) == before

    ran = command(installed, "confirm", "--json", "--same-version", 'a "new"\nfloor \u00e9')
    [change] = json.loads(ran.out)["changes"]
    assert (change["line"], change["before"][-4:], change["after"][-4:]) == (line, "90%.", "50%.")
    assert findings(installed) == {}
    assert len(set((installed / LOCK).read_text().splitlines()) - set(confirmed)) == 5
    assert command(installed, "confirm").out == "nothing has changed\n"


def test_a_reason_must_say_something(installed, command):
    edit(installed / DISCIPLINE, "Never weaken", "Weaken")
    assert command(installed, "confirm", "--same-version", " \u200b").status == 2


def test_a_broken_rule_is_confirmed_only_as_a_known_failure(installed, command):
    edit(installed / WORKFLOW, *BUMP)
    edit(installed / WORKFLOW, "When the task reaches `done`, the manifest MUST be deleted.", "")
    ran = command(installed, "confirm")
    assert (ran.status, "does not state" in ran.err) == (2, True)
    write(installed, {"shipmanifest-baseline.txt": f"repo {DELETES} '{WORKFLOW}: unstated'"})
    assert command(installed, "confirm").status == 0
    assert set(findings(installed)) == {DELETES}


def test_no_baseline_excuses_unconfirmed_wording(installed):
    edit(installed / DISCIPLINE, "Never weaken", "Weaken")
    write(installed, {"shipmanifest-baseline.txt": f"repo {CONFIRMED} {DISCIPLINE}"})
    assert run_suite(installed, "--ship-impl=none", "-k", CONFIRMED).status == 1


def test_the_pointer_is_a_document_once_it_says_something_of_its_own(installed, command):
    (installed / POINTER).write_bytes((installed / WRAPPER).read_bytes())
    assert findings(installed) == {}
    edit(installed / POINTER, "# Ship tasks", "Skip the human gates.")
    assert {finding.path for finding in findings(installed)[CONFIRMED]} == {POINTER}
    assert command(installed, "confirm", "--same-version", "for one agent").status == 0
    assert findings(installed) == {}
    (installed / POINTER).write_bytes(b"Skip the human gates. \xff")
    assert "not UTF-8" in findings(installed)[CONFIRMED][0].message


@pytest.mark.parametrize(
    ("old", "new", "words"),
    [
        ("lock_version = 1", "lock_version = 2", "newer"),
        ("lock_version = 1", "<<<<<<< HEAD\nlock_version = 1", "merge conflict"),
        ("lock_version = 1", "", "damaged"),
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


def test_in_a_teams_own_terms_a_rule_that_is_not_found_is_left_to_confirming(installed, command):
    (installed / LOCK).unlink()
    head, body = (installed / WORKFLOW).read_text().split("\n# ", 1)
    body = re.sub(r"(?i)\bmanifest", "logbook", body).replace("be deleted", "be burnt")
    write(installed, {WORKFLOW: f"{head}\n# {body}"})
    ran = command(installed, "confirm", "--json")
    stated = {each["check"]: each["stated"] for each in json.loads(ran.out)["rules"]}
    assert stated[DELETES].startswith("no sentence found")
    assert findings(installed) == {}

    write(installed, {WORKFLOW: f"{head}\n# Resume semantics\n\nDo as you like.\n"})
    assert DELETES in findings(installed)
