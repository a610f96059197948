"""`change/done-was-accepted`: CI sees who accepted a task."""

import pytest

from pytest_shipmanifest.findings import Finding
from tests.cli.team import SPEC, TASK, Team, spec
from tests.support import judge, run_suite

CHECK = "change/done-was-accepted"


def said(team):
    return judge(team.root, base="main")[CHECK]


def is_reported(team):
    return [item.about for item in said(team) if isinstance(item, Finding)] == [TASK]


@pytest.fixture
def team(team):
    team.git("switch", "--create", "work")
    return team


def test_a_task_that_is_done_with_no_run_is_reported(team):
    team.set_status("done")
    team.commit()
    [result] = run_suite(team.root, "--ship-base=main", "--ship-impl=none").results(id=CHECK)
    assert (result["outcome"], result["level"], result["path"]) == ("failed", "should", SPEC)
    team.approve(force=True)
    assert ["outside the workflow" in item.message for item in said(team)] == [True]


def test_the_notice_names_the_person_and_what_has_changed_since(team):
    team.write({"odd\tname.py": "x", "kept.py": "x"})
    (team.root / "lib.py").unlink()
    team.reach_the_final_gate()
    team.approve()
    team.commit()
    [notice] = said(team)
    assert "accepted by The Reviewer" in notice.message
    assert notice.details == ()
    team.write({"app.py": "later\n", "lib.py": "back\n"})
    assert [path for _, path in said(team)[0].details] == ["app.py", "lib.py"]


def test_only_a_new_final_acceptance_of_this_task_counts(team):
    team.write({"docs/tasks/api/API-2-x/spec.md": spec("API-2")})
    old = team.approve(force=True)
    team.set_status("ready_to_implement")
    team.commit()
    team.git("branch", "--force", "main")
    team.reach_the_final_gate()
    others = team.approve("API-2", force=True)
    team.write({old.replace(".md", "-copy.md"): (team.root / others).read_text()})
    team.git("mv", old, old.replace(".md", "-moved.md"))
    team.set_status("done")
    assert is_reported(team)


def test_a_report_that_git_ignores_is_not_part_of_the_change(team):
    team.write({".gitignore": "attempt-*/\n"})
    team.approve(force=True)
    assert is_reported(team)


@pytest.mark.parametrize("archive", ["docs/tasks/_archive", "docs/tasks/.old", "docs/done"])
@pytest.mark.parametrize("was_done", [False, True])
def test_a_task_is_followed_into_the_archive(team, was_done, archive):
    if was_done:
        team.set_status("done")
        team.commit()
        team.git("branch", "--force", "main")
    (team.root / SPEC).unlink()
    team.write({f"{archive}/API-1-tokens/spec.md": spec(TASK, "done", "shipped: x\n")})
    team.commit()
    assert is_reported(team) != was_done


@pytest.mark.parametrize("base_has", ["terminal", "status"])
def test_it_applies_if_either_side_asks_for_a_terminal(command, tmp_path, base_has):
    team = Team(command, tmp_path, approvals=base_has)
    workflow = team.root / "docs/ship/ship-tasks.md"
    workflow.write_text(workflow.read_text().replace("approvals: terminal", "approvals: status"))
    team.set_status("done")
    assert is_reported(team) == (base_has == "terminal")
