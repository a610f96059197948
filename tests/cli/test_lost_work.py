"""Proof is not lost to line endings, nor a run ended on proof that is gone."""

import pytest

from tests.cli.team import SPEC, TASK, Team


def test_git_does_not_convert_the_tasks_and_reports(team):
    team.git("config", "core.autocrlf", "true")
    team.build()
    team.git("stash", "-u")
    team.git("stash", "pop")
    assert "steps 1-4 verified" in team.resume().out


def test_install_keeps_other_attributes(command, tmp_path):
    (attributes := tmp_path / "docs/tasks/.gitattributes").parent.mkdir(parents=True)
    attributes.write_text("*.png binary")
    command(tmp_path, "install"), command(tmp_path, "install")
    assert attributes.read_text().splitlines()[::2] == ["*.png binary", "* -text"]


@pytest.mark.parametrize("path", [SPEC, f"docs/tasks/.workflow/{TASK}/2.md"])
def test_a_change_of_line_endings_alone_is_named(team, path):
    team.build()
    data = (team.root / path).read_bytes()
    (team.root / path).write_bytes(data + b"More.\r\n")
    assert "line endings" not in team.resume().out
    (team.root / path).write_bytes(data.replace(b"\n", b"\r\n"))
    assert "Only the line endings differ" in team.resume().out


@pytest.fixture
def accepted(command, tmp_path):
    team = Team(command, tmp_path, approvals="status")
    team.reach_the_final_gate()
    team.set_status("done")
    team.record(8)
    return team


def test_finish_verifies_the_run_itself(accepted):
    (accepted.root / accepted.reports / "3.md").unlink()
    ran = accepted.ship("finish", TASK, "done")
    assert (ran.status, "step 3 is stale" in ran.err) == (2, True)


def test_finish_can_be_retried(accepted):
    assert [accepted.ship("finish", TASK, "done").status for _ in range(2)] == [0, 0]
    accepted.set_status("testing")
    assert accepted.ship("finish", TASK, "done").status == 2


@pytest.mark.parametrize(
    "words", [("resume", TASK), ("finish", TASK, "done"), ("finish", TASK, "abandon")]
)
def test_the_temporary_files_of_killed_writes_are_removed(accepted, words):
    own, others = (f"docs/tasks/.workflow/{name}.ship.json.tmp.4f2a" for name in (TASK, "API-10"))
    accepted.write({own: "{", others: "{"})
    accepted.ship("resume", TASK, "--dry-run"), accepted.ship("status")
    assert (accepted.root / own).exists()
    accepted.ship(*words)
    assert [(accepted.root / path).exists() for path in (own, others)] == [False, True]
