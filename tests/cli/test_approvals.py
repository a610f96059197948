"""`approve`, `reject`, the gate summary and step commands."""

import json
import sys

import pytest

from pytest_shipmanifest.errors import Refused
from pytest_shipmanifest.runs import approval_reports, gates
from tests.cli.team import SPEC, TASK, Team, spec
from tests.support import at_a_terminal, findings, run, snapshot

BACKLOG, WORKFLOW = "docs/tasks/BACKLOG.md", "docs/ship/ship-tasks.md"


def report_of(team, path):
    return approval_reports.parse((team.root / path).read_bytes())


def test_an_agent_cannot_pass_a_gate_by_editing_the_status(team):
    team.reach_the_review()
    for status in ("ready_to_test", "done"):
        team.set_status(status)
        for step, outcome in ((6, "done"), (6, "skipped-conditional"), (7, "done"), (8, "done")):
            ran = team.ship("record", TASK, step, outcome)
            assert (ran.status, f"shipmanifest approve {TASK}" in ran.err) == (2, True)
        assert (team.resume().status, team.ship("finish", TASK, "done").status) == (4, 2)


def test_a_person_at_a_terminal_passes_both_gates(team):
    team.reach_the_review()
    ran = at_a_terminal(team.root, "approve", TASK)
    assert (ran.status, team.status) == (0, "ready_to_test")
    assert ran.out.index("edited    app.py") < ran.out.index("Approve the review?")
    assert "verdict approved by The Reviewer" in team.record(7).out
    ran = at_a_terminal(team.root, "--json", "approve", TASK, answer=" Y ")
    report = report_of(team, json.loads(ran.out.splitlines()[-1])["report"])
    assert report[:3] == (TASK, "final_acceptance", "The Reviewer <reviewer@example.invalid>")
    assert (report.forced, report.files) == (False, {"app.py": team.git("hash-object", "app.py")})
    assert (team.status, team.ship("status").out) == ("done", "no runs in flight\n")


@pytest.mark.parametrize("answer", ["no", "", "yes, but", "\x04"])
def test_anything_but_a_yes_changes_nothing(team, answer):
    team.reach_the_review()
    before = snapshot(team.root)
    assert at_a_terminal(team.root, "approve", TASK, answer=answer).status == 4
    assert snapshot(team.root) == before


def test_approve_needs_a_terminal_that_is_no_agents(team):
    team.reach_the_review()
    program = [sys.executable, "-m", "pytest_shipmanifest", "approve", TASK]
    assert "not a terminal" in run(program, team.root, input="yes\n").err
    assert "unrecognized" in at_a_terminal(team.root, "approve", TASK, "--yes").out
    for name in ("CODEX_THREAD_ID", "GEMINI_CLI"):
        assert f"{name} is set" in at_a_terminal(team.root, "approve", TASK, env={name: "1"}).out
    assert team.status == "reviewing"


@pytest.mark.parametrize("recorded_again", [False, True])
def test_a_yes_covers_only_what_was_shown(team, recorded_again):
    def change():
        team.write({"app.py": "unseen\n"})
        assert not recorded_again or team.record(5).status == 4

    team.reach_the_review()
    ran = at_a_terminal(team.root, "approve", TASK, meanwhile=change)
    assert (ran.status, team.status) == (2, "reviewing")


def test_approve_works_by_status_too_but_only_at_a_gate(command, tmp_path):
    team = Team(command, tmp_path, approvals="status")
    with pytest.raises(Refused, match="has no run"):
        team.approve()
    team.build()
    with pytest.raises(Refused, match=r"not at a gate; .*continuing at step 5/8"):
        team.approve()
    team.record(5)
    team.approve()
    assert "continuing at step 7/8" in team.resume().out


@pytest.mark.parametrize("status", ["testing", "done"])
def test_at_the_final_gate_only_the_frontmatter_may_change(team, status):
    team.reach_the_final_gate()
    team.write({SPEC: spec(TASK, status) + "Also log each request.\n"})
    with pytest.raises(Refused, match="task file has changed"):
        team.approve()
    assert team.ship("finish", TASK, "done").status == 2
    team.write({SPEC: spec(TASK, status, "shipped: 2026-03-02\nby: us\n")})
    assert team.resume().status == 4
    team.approve()
    assert (team.root / SPEC).read_text() == spec(TASK, "done", "shipped: 2026-03-02\nby: us\n")


def test_a_date_and_a_small_change_at_the_final_gate_cost_only_the_tests(team):
    team.reach_the_final_gate()
    team.write({SPEC: spec(TASK, "testing", "shipped: 2026-03-02\n")})
    assert "the task file was edited" in team.resume().out
    team.write({"app.py": "tweaked\n"})
    assert "step 7 is stale" in team.resume().out
    assert "the task file was edited" in team.record(7).out
    team.approve()


@pytest.mark.parametrize("has_run", [False, True])
def test_force_accepts_work_from_outside_and_says_so(team, has_run):
    if has_run:
        team.build()
    assert "was not completed" in at_a_terminal(team.root, "approve", TASK, "--force").out
    [path] = (team.root / team.reports).rglob("final_acceptance-*.md")
    assert report_of(team, path).forced
    assert "outside the workflow" in path.read_text()
    assert (team.status, team.ship("status").out) == ("done", "no runs in flight\n")


def test_reject_routes_back_and_resets_the_status_once(team):
    team.reach_the_final_gate()
    for _ in range(2):
        ran = team.ship("--json", "reject", TASK, "--reason", "too slow")
        assert (json.loads(ran.out), team.status) == (
            {"routed_back_count": 1},
            "ready_to_implement",
        )
    assert "step 1/8" in team.resume().out
    assert "routed back: too slow" in team.resume().out
    assert team.ship("reject", TASK, "--reason", " ").status == 2
    team.set_status("closed")
    assert (team.ship("reject", TASK, "--reason", "x").status, team.status) == (2, "closed")


@pytest.mark.parametrize(
    "rows",
    [
        "\ufeff- [{}] API-1-tokens - Tokens\r\n- [reviewing] API-1-2-more - [reviewing]\r\n",
        "| Id | Status | Needs |\n|-|-|-|\n| [API-1](x) | `{}` | |\n| API-1-2 | draft | API-1 |\n",
        "|Status|Needs|Ticket|\n|-|-|-|\n|draft|API-1|API-9|\n|{}||API-1|\n|draft||API-1-b|\n",
        "|Title|Id|Status|\n|-|-|-|\n|API-1 again|API-1-2|reviewing|\n|Tokens|API-1|{}|\n",
        "|Task|Follows|Status|\n|-|-|-|\n|API-1-2 Keys|API-1|reviewing|\n|API-1 Tokens||{}|\n",
        "- [{}] API-1-old-slug - Tokens\n\n|Id|Owner|\n|-|-|\n|API-1|ann|\n",
        "- [{}] API-1 - Tokens\n- [reviewing] API-1-b - Not written yet\n",
        "```\n- [draft] API-1\n```\n\n|a|b|\n|-|-|\n|x|y|\n\nId | Status\n--|--\nAPI-1 | {}\n",
    ],
)
def test_both_answers_update_the_backlog_and_nothing_else(team, rows):
    team.write({"docs/tasks/api/API-1-2-more/spec.md": spec("API-1-2")})
    (team.root / BACKLOG).write_bytes(rows.format("reviewing").encode())
    team.reach_the_review()
    (team.root / SPEC).chmod(0o640)
    team.approve()
    assert (team.root / BACKLOG).read_bytes().decode() == rows.format("ready_to_test")
    team.ship("reject", TASK, "--reason", "no")
    assert (team.root / BACKLOG).read_bytes().decode() == rows.format("ready_to_implement")
    assert (team.root / SPEC).stat().st_mode & 0o777 == 0o640


@pytest.mark.parametrize("line", ["approvals: termnal", "approval: terminal", "approvals: [x]"])
def test_a_slip_in_approvals_does_not_leave_the_gates_to_the_status(team, line):
    team.write({WORKFLOW: (team.root / WORKFLOW).read_text().replace("approvals: terminal", line)})
    assert f"{WORKFLOW}:4: " in team.resume().err
    assert "ac3/workflow-chain-has-31-steps" in findings(team.root)


def test_the_summary_has_what_a_reviewer_needs(team):
    start = team.git("rev-parse", "HEAD")
    team.resume()
    team.write({"app.py": "new\n", "added.py": "x", "empty.md": ""})
    (team.root / "lib.py").unlink()
    team.commit()
    team.write({"loose.py": "x"})
    team.record(1, "--verdict", "pass")
    team.ship("record", TASK, 2, "done", "--verdict", "FAIL: slow\n::error::x")
    team.ship("record", TASK, 3, "done", "--artefact", "empty.md")
    team.ship("record", TASK, 4, "skipped-conditional")
    expected = f"""\
Gate review_approval of API-1 ({SPEC})
Steps:
   1 plan: done, verdict pass
       report: {team.reports}/1.md
   2 build: done, verdict FAIL: slow\\n::error::x
   3 test: done
       report: empty.md
   4 document: skipped-conditional
   5 review: done
       report: {team.reports}/5.md
Warning: the verdict is a failure (step 2).
Warning: there is no report (step 2).
Warning: the report is empty (step 3).
Changed since the start of the run:
  added     added.py
  edited    app.py
  added     empty.md
  deleted   lib.py
  untracked loose.py
`git diff {start[:12]}` shows the diff, but not the untracked files.
"""
    assert expected in team.record(5).out
    assert expected in team.resume().out


def test_on_a_branch_the_diff_starts_at_todays_merge_base(team):
    team.git("switch", "--create", "work")
    team.build()
    team.commit()
    team.git("switch", "main")
    team.write({"theirs.py": "x"})
    team.git("add", "theirs.py")
    team.git("commit", "--message", "Theirs")
    team.git("rebase", "main", "work")
    assert "merge base with main:\n  edited    app.py\n`git diff" in team.record(5).out
    team.git("checkout", "--detach")
    assert "merge base with main:\n  edited    app.py\n`git diff" in team.resume().out


def test_the_base_is_unknown_if_work_began_before_the_run(team):
    team.set_status("implementing")
    assert "base of the diff is unknown" in team.reach_the_review().out


def test_the_step_before_a_gate_cannot_be_done_with_a_failing_verdict(team):
    team.build()
    assert "record the step as failed" in team.record(5, "--verdict", "fail").err
    assert team.ship("record", TASK, 5, "failed", "--verdict", "fail").status == 0
    failing = ["Failed", "**FAIL**", "rejected: x", "changes-requested", "9 passed, 1 failed", "no"]
    failing += ["3 tests failed", "FAILURE: test_x", "FAIL_TESTS", "tests failed", "not passed"]
    failing += ["FAILED: 0 of 12 passed", "2 failures"]
    passing = ["pass", "no issues", "0 failed", "error handling is fine", "failures: 0", None]
    passing += ["pass, 2 expected failures", "pass: 3 failure cases covered", "failover verified"]
    passing += ["passed 12 failed 0"]
    assert list(filter(gates.is_failing, failing + passing)) == failing


@pytest.fixture
def commanded(team):
    """The command of step 3 fails while the file `broken` exists."""
    line = "echo running in $PWD; echo run >> runs.log; test ! -e broken"
    team.write({"shipmanifest.toml": f"[step_commands]\ntest = '{line}'\nreview = 'touch made'\n"})
    team.resume()
    return team


def test_record_runs_the_steps_command_and_believes_only_that(commanded):
    team, program = commanded, [sys.executable, "-m", "pytest_shipmanifest"]
    assert team.record(3).status == 2
    assert not (team.root / "runs.log").exists()
    team.record(1), team.record(2)
    team.write({"broken": ""})
    ran = run([*program, "record", TASK, "3", "done"], team.root / "docs")
    assert (ran.status, ran.out) == (2, f"running in {team.root}\n")
    assert "status 1" in ran.err
    assert team.ship("record", TASK, 3, "failed").status == 0
    (team.root / "broken").unlink()
    ran = run([*program, "--json", "record", TASK, "3", "done"], team.root)
    assert "test ! -e broken" in json.loads(ran.out)["command"]
    assert "running" in ran.err
    assert (team.root / "runs.log").read_text() == "run\nrun\n"


def test_the_code_is_hashed_after_the_command_and_older_runs_are_pointed_out(commanded):
    commanded.build()
    out = commanded.record(5).out
    assert "proved by: touch made" in out
    assert "ran on older code (step 3)" in out
    assert commanded.resume().status == 4


def test_the_command_may_write_the_report_and_call_shipmanifest(team):
    line = f"{sys.executable} -m pytest_shipmanifest resume {TASK} > out.txt"
    team.write({"shipmanifest.toml": f"[step_commands]\nplan = '{line}'\n"})
    team.resume()
    assert team.ship("record", TASK, 1, "done", "--artefact", team.root / "out.txt").status == 0


@pytest.mark.parametrize("key", ["tests", "accept"])
def test_a_command_that_would_never_run_is_refused(team, key):
    team.write({"shipmanifest.toml": f"[step_commands]\n{key} = 'false'\n"})
    team.resume()
    assert f"unknown skill '{key}'" in team.record(1).err
