"""The code is part of the proof: what makes a step before a gate stale, and what must not."""

import json
import os
import shutil

import pytest

from pytest_shipmanifest.errors import Refused
from pytest_shipmanifest.runs import code
from tests.cli.team import SPEC, TASK, Team, spec
from tests.support import commit_all, snapshot, write

MANIFEST = f"docs/tasks/.workflow/{TASK}.ship.json"


def is_stale(team, *named):
    ran = team.resume()
    line = ran.out.splitlines()[0]
    assert ran.status == (0 if "is stale" in line else 4), ran
    assert all(name in line for name in named), line
    return ran.status == 0


def add_submodule(team):
    write(library := team.top.parent / "library", {"core.py": "one\n"})
    commit_all(library)
    team.git("-c", "protocol.file.allow=always", "submodule", "add", str(library), "vendor")
    team.commit()


def test_a_reverted_feature_is_tested_again_and_shown_at_the_final_gate(team):
    team.reach_the_final_gate()
    team.git("checkout", "app.py")
    assert is_stale(team, "step 7 is stale", "app.py", "steps 1-6 verified")
    with pytest.raises(Refused, match="not at a gate"):
        team.approve()
    team.set_status("done")
    assert team.ship("finish", TASK, "done").status == 2
    team.set_status("testing")
    assert "Changed after the review:\n  app.py\n" in team.record(7).out


def test_by_status_too_a_gate_refuses_other_code(command, tmp_path):
    team = Team(command, tmp_path, approvals="status")
    team.reach_the_review()
    team.set_status("ready_to_test")
    team.write({"app.py": "unseen\n"})
    assert "is stale" in team.record(6).err
    team.write({"app.py": "new\n"})
    assert team.record(6).status == 0


def test_every_step_after_the_review_is_redone_even_with_the_same_reports(ship, fake_repo):
    task = fake_repo.add_task(TASK)
    fake_repo.commit("Start")
    ship("resume", TASK)
    for step in range(1, 30):
        fake_repo.set_status(TASK, "implementing" if step < 19 else "testing")
        ship("record", TASK, step, "done")
    fake_repo.write("app.py", "late")
    task.path.write_text(
        task.path.read_text().replace("status: testing", "status: done\nshipped: x")
    )
    assert "step 21 is stale" in ship("resume", TASK).out
    task.path.write_text(
        task.path.read_text().replace("status: done\nshipped: x", "status: testing")
    )
    assert "is not next" in ship("record", TASK, 29, "done").err
    assert "step 21 is stale" in ship("resume", TASK).out
    assert [ship("record", TASK, step, "done").status for step in range(21, 30)] == [0] * 8 + [4]


def test_reviewing_other_code_withdraws_the_approval(team):
    team.reach_the_review()
    team.approve()
    team.set_status("reviewing")
    team.write({"app.py": "unseen\n"})
    team.ship("record", TASK, 5, "done", "--artefact", f"{team.reports}/5.md")
    team.set_status("ready_to_test")
    assert "continuing at step 6/8" in team.resume().out


def test_undoing_an_edit_brings_the_proof_back(team):
    team.reach_the_review()
    team.git("stash")
    team.set_status("reviewing")
    assert is_stale(team, "app.py")
    team.git("checkout", ".")
    team.git("stash", "pop")
    assert not is_stale(team)


def _amend(team):
    team.commit()
    team.git("commit", "--amend", "--message", "Other words")


def _squash(team):
    start = team.git("rev-parse", "HEAD")
    team.git("commit", "--message", "One", "app.py")
    team.commit()
    team.git("reset", "--soft", start)
    team.commit()


def _lose_the_old_commits(team):
    team.git("checkout", "--orphan", "fresh")
    team.commit()
    team.git("branch", "-D", "main")
    team.git("reflog", "expire", "--expire=now", "--all")
    team.git("gc", "--prune=now", "--quiet")


def _rebase_onto_other_tasks(team):
    team.git("switch", "--create", "work")
    team.commit()
    team.git("switch", "main")
    team.write({"docs/tasks/api/API-2-x/spec.md": spec("API-2")})
    team.git("add", "docs/tasks/api")
    team.git("commit", "--message", "A new task")
    team.git("rebase", "main", "work")


HARMLESS = {
    "add": lambda team: team.git("add", "--all"),
    "intent to add": lambda team: team.git("add", "--all", "--intent-to-add"),
    "commit": Team.commit,
    "amend": _amend,
    "squash": _squash,
    "stash and pop": lambda team: (team.git("stash", "-u"), team.git("stash", "pop")),
    "a new history": _lose_the_old_commits,
    "a rebase that brings no code": _rebase_onto_other_tasks,
    "touch": lambda team: os.utime(team.root / "lib.py", (1, 1)),
    "an ignored file": lambda team: team.write({"out/x.o": "x"}),
    "another task": lambda team: team.write({"docs/tasks/api/API-2-x/spec.md": spec("API-2")}),
    "a worktree inside": lambda team: team.git("worktree", "add", "--detach", "trees/other"),
}


@pytest.mark.parametrize("action", HARMLESS)
def test_only_content_counts(team, action):
    team.write({".gitignore": "out/\n", 'odd "name"\n\xe9.py': "x", "gone.py": "x"})
    (team.root / "link").symlink_to("lib.py")
    team.git("mv", "lib.py", "moved.py")
    team.write({"lib.py": "again\n"})
    team.git("add", "lib.py")
    team.reach_the_review()
    HARMLESS[action](team)
    assert not is_stale(team)


def _edit_unseen(flag):
    return lambda team: (team.git("update-index", flag, "lib.py"), team.write({"lib.py": "x"}))


def _rebase_onto_new_code(team):
    team.git("stash", "-u")
    team.write({"lib.py": "theirs\n"})
    team.git("commit", "--message", "Theirs", "lib.py")
    team.git("stash", "pop")


CHANGES = {
    "edit": lambda team: team.write({"lib.py": "one\ntwx\n"}),
    "committed edit": lambda team: (team.write({"lib.py": "x"}), team.commit()),
    "delete": lambda team: (team.root / "lib.py").unlink(),
    "rename": lambda team: team.git("mv", "lib.py", "other.py"),
    "a folder in its place": lambda t: ((t.root / "lib.py").unlink(), t.write({"lib.py/a": "x"})),
    "assumed unchanged": _edit_unseen("--assume-unchanged"),
    "skip-worktree": _edit_unseen("--skip-worktree"),
    "new code beneath": _rebase_onto_new_code,
}


@pytest.mark.parametrize("action", CHANGES)
def test_a_change_is_named(team, action):
    team.reach_the_review()
    CHANGES[action](team)
    assert is_stale(team, "step 5 is stale", "lib.py")


def test_an_untracked_file_brings_the_advice_to_ignore_it(team):
    team.reach_the_review()
    team.write({"coverage.xml": "x"})
    assert is_stale(team, "if coverage.xml is generated, have git ignore it")


@pytest.mark.parametrize("committed", [b"a\nb\n", b"a\r\nb\r\n"])
def test_line_endings_that_git_converts_are_no_change(team, committed):
    (team.root / "lib.py").write_bytes(committed)
    team.commit()
    team.git("config", "core.autocrlf", "true")
    (team.root / "lib.py").write_bytes(b"a\r\nb\r\nc\r\n")
    team.reach_the_review()
    team.git("commit", "--message", "The code", "app.py", "lib.py")
    (team.root / "app.py").unlink()
    team.git("checkout", "app.py")
    assert (team.root / "app.py").read_bytes() == b"new\r\n"
    assert not is_stale(team)


def test_a_submodule_counts_by_its_files(team):
    add_submodule(team)
    team.write({"vendor/core.py": "two\n"})
    assert "edited    vendor/core.py" in team.reach_the_review().out
    commit_all(team.root / "vendor")
    team.commit()
    assert not is_stale(team)
    team.write({"vendor/core.py": "three\n"})
    assert is_stale(team, "vendor/core.py")


def test_files_that_are_not_checked_out_are_not_deleted(team):
    add_submodule(team)
    team.git("submodule", "deinit", "vendor")
    team.reach_the_review()
    team.git("update-index", "--skip-worktree", "lib.py")
    (team.root / "lib.py").unlink()
    assert not is_stale(team)


def test_a_repo_with_no_commit(command, tmp_path):
    team = Team(command, tmp_path, commits=False)
    assert "untracked app.py" in team.reach_the_review().out
    team.commit()
    assert not is_stale(team)
    team.write({"app.py": "later\n"})
    assert is_stale(team, "app.py")


def test_in_a_monorepo_shared_code_counts_and_other_backlogs_do_not(command, tmp_path):
    other = Team(command, tmp_path / "apps/web", tmp_path)
    team = Team(command, tmp_path / "apps/api", tmp_path)
    assert "edited    app.py" in team.reach_the_review().out
    other.set_status("implementing")
    team.commit()
    assert not is_stale(team)
    write(tmp_path, {"shared/util.py": "x"})
    assert is_stale(team, "../../shared/util.py")


@pytest.mark.parametrize("approvals", ["terminal", "status"])
def test_reports_outside_the_tasks_folder_are_no_code(command, tmp_path, approvals):
    team = Team(command, tmp_path, approvals=approvals)
    team.reports = "reports"
    team.write({f"reports/{step}.md": "From an earlier task." for step in range(1, 9)})
    team.commit()
    team.reach_the_review()
    if approvals == "terminal":
        team.approve()
    else:
        team.set_status("ready_to_test")
        assert team.record(6).status == 0
    assert (team.record(7).status, team.resume().status) == (4, 4)


def test_naming_code_as_an_artefact_neither_hides_nor_excuses_it(command, tmp_path):
    team = Team(command, tmp_path, approvals="status")
    team.reach_the_review()
    team.approve()
    team.write({"lib.py": "unreviewed"})
    ran = team.ship("record", TASK, 7, "done", "--artefact", team.root / "lib.py")
    assert "Changed after the review:\n  lib.py\n" in ran.out
    team.write({"app.py": "untested"})
    team.set_status("done")
    ran = team.ship("record", TASK, 8, "done", "--artefact", team.root / "app.py")
    assert "app.py is part of the code" in ran.err


def test_a_task_file_that_is_a_link_is_no_code(command, tmp_path):
    team = Team(command, tmp_path, approvals="status")
    (team.root / SPEC).rename(team.root / "task.md")
    (team.root / SPEC).symlink_to(team.root / "task.md")
    team.reach_the_review()
    team.set_status("ready_to_test")
    assert team.record(6).status == 0


def test_nothing_is_written_inside_git(team):
    team.git("config", "core.splitIndex", "true")
    team.git("config", "core.untrackedCache", "true")
    team.write({"fresh.py": "x"})
    os.utime(team.root / "lib.py", (1, 1))

    def inside():
        return {path: path.stat().st_mtime_ns for path in (team.root / ".git").rglob("*")}

    before = inside(), (team.root / ".git").stat().st_mtime_ns
    team.reach_the_final_gate()
    team.approve()
    assert (inside(), (team.root / ".git").stat().st_mtime_ns) == before


def test_away_from_a_gate_git_is_not_run(team, monkeypatch):
    team.resume()
    monkeypatch.delattr("subprocess.run")
    team.build()
    assert team.resume().status == 0


@pytest.mark.parametrize("how", ["no repo", "an ignoring repo", "an older manifest"])
def test_without_a_digest_a_run_is_judged_as_before(command, tmp_path, how):
    team = Team(command, tmp_path / "project")
    if how != "an older manifest":
        shutil.rmtree(team.root / ".git")
    if how == "an ignoring repo":
        write(tmp_path, {".gitignore": "project/\n"})
        commit_all(tmp_path)
    assert ("code is not checked" in team.reach_the_review().out) == (how != "an older manifest")
    manifest = json.loads((team.root / MANIFEST).read_text())
    assert bool(manifest["steps"][4].pop("code", None)) == (how == "an older manifest")
    team.write({MANIFEST: json.dumps(manifest), "app.py": "later"})
    assert not is_stale(team)


@pytest.mark.parametrize("damage", [".git/index", ".git/HEAD"])
def test_code_that_git_cannot_list_is_never_taken_for_unchanged(team, damage):
    team.reach_the_review()
    team.write({damage: "damaged"})
    before = snapshot(team.root / "docs")
    assert (team.resume().status, snapshot(team.root / "docs")) == (2, before)


@pytest.mark.parametrize("noted", [None, 7, {}, {"sha256": "x", "commit": "--help", "changes": 1}])
def test_a_damaged_digest_withdraws_the_step(team, noted):
    team.reach_the_review()
    manifest = json.loads((team.root / MANIFEST).read_text())
    manifest["steps"][4]["code"] = noted
    team.write({MANIFEST: json.dumps(manifest)})
    assert is_stale(team)


def test_too_many_files_to_name_still_count(team, monkeypatch):
    monkeypatch.setattr(code, "_MOST_BYTES_OF_NAMES", 10)
    team.reach_the_review()
    assert not is_stale(team)
    team.write({"lib.py": "x"})
    assert is_stale(team, "(the code has changed)")


def test_resume_warns_that_new_work_will_make_a_waiting_run_stale(team):
    team.write({"docs/tasks/api/API-2-x/spec.md": spec("API-2")})
    team.build()
    assert "warning" not in team.ship("resume", "API-2").err
    team.record(5)
    assert f"warning: {TASK} is waiting at a gate" in team.ship("resume", "API-2").err
    assert "warning" not in team.resume().err
