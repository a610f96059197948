"""Worktrees of one repo see each other's runs."""

import json
import shutil
import subprocess
import sys

import pytest

from tests.cli.team import TASK, Team, spec


@pytest.fixture(params=["", "apps/api"])
def pair(request, command, tmp_path):
    """The team, and the project's root in a second worktree."""
    (top := tmp_path / "repo").mkdir()
    team = Team(command, top / request.param, top)
    team.write({f"docs/tasks/api/API-{n}-x/spec.md": spec(f"API-{n}") for n in (2, 3)})
    team.commit()
    team.git("worktree", "add", str(tmp_path / "second"))
    return team, tmp_path / "second" / request.param


def test_two_worktrees_take_different_tasks(pair, command):
    team, second = pair
    team.ship("resume")
    ran = command(second, "resume")
    assert "picked API-2" in ran.out
    assert f"{TASK} is in progress in another worktree" in ran.err
    assert f"API-2 is in progress in {second}" in team.ship("status").out
    listed = json.loads(command(second, "--json", "status").out)["other_worktrees"]
    assert listed == [{"task_id": TASK, "worktree": str(team.root)}]
    assert f"picked {TASK}" in command(second, "next").out


def test_a_named_task_needs_a_human_or_force(pair, command):
    team, second = pair
    team.build()
    ran = command(second, "resume", TASK)
    assert (ran.status, str(team.root) in ran.out, "--force" in ran.out) == (3, True, True)
    assert command(second, "resume", TASK, "--force").status == 0
    assert (command(second, "resume", TASK).status, team.resume().status) == (0, 0)


def test_a_rejected_attempt_or_a_deleted_worktree_holds_no_task(pair, command):
    team, second = pair
    team.build()
    team.ship("reject", TASK, "--reason", "no")
    assert f"picked {TASK}" in command(second, "resume").out
    assert team.resume().status == 3
    shutil.rmtree(second)
    assert team.resume().status == 0


def test_worktrees_that_start_at_once_take_different_tasks(team, tmp_path):
    team.write({f"docs/tasks/api/API-{n}-x/spec.md": spec(f"API-{n}") for n in (2, 3)})
    team.commit()
    roots = [team.root, *(tmp_path / name for name in "abc")]
    for root in roots[1:]:
        team.git("worktree", "add", str(root))
    program = [sys.executable, "-m", "pytest_shipmanifest", "--json", "resume"]
    children = [subprocess.Popen(program, cwd=root, stdout=subprocess.PIPE) for root in roots]
    picks = [str(json.loads(child.communicate()[0])["task_id"]) for child in children]
    assert sorted(picks) == ["API-1", "API-2", "API-3", "None"]
