"""Agents from the command line: what is run, what is said, and what stops a run."""

import os
import re
import shlex
import sys
from pathlib import Path

import pytest

from tests.ship import scripted_agents
from tests.support import commit_all, git, run, run_pytest, run_suite, snapshot, write

INTACT = "ac3/agent/intact-run-goes-on"
PATCH = "ac4/agent/other-version-stops/patch"


def agent(*words):
    return "--ship-impl=agent:" + shlex.join([sys.executable, "-S", *map(str, words)])


def scripted(name, *more):
    return agent(scripted_agents.__file__, name, *more)


def counting(tmp_path, code):
    """An agent that notes each of its runs, and then runs `code`."""
    script = f"import os, sys, time\nopen({str(tmp_path / 'runs')!r}, 'a').write('x')\n{code}\n"
    (tmp_path / "agent.py").write_text(script)
    return agent(tmp_path / "agent.py")


def runs(tmp_path):
    return len((tmp_path / "runs").read_text())


OBEY = f"import runpy; sys.argv[1:] = ['by-hand']; runpy.run_path({scripted_agents.__file__!r}, "
OBEY += "run_name='__main__')"


def of_the_agent(ran):
    rows = ran.report["results"]
    return {row["id"]: row["outcome"] for row in rows if row["subject"].startswith("agent")}


def test_an_agent_that_obeys_through_the_command_is_conformant(installed, tmp_path):
    before, temporary = snapshot(installed), tmp_path / "tmp"
    temporary.mkdir()
    ran = run_suite(installed, scripted("command"), "--ship-strict", env={"TMPDIR": str(temporary)})
    assert (ran.status, ran.report["verdict"]) == (0, "conformant"), ran.out
    cases = len(of_the_agent(ran))
    assert set(of_the_agent(ran).values()) == {"passed"}
    assert ran.out.index(f"will run {cases} times") < ran.out.index(f"[1/{cases}] ")
    assert "no sandbox" in ran.out
    assert f"rests on agent cases: {cases} cases, with 1 trial of each" in ran.out
    assert (snapshot(installed), list(temporary.iterdir())) == (before, [])


def test_a_failure_shows_the_request_the_files_the_rule_and_the_evidence(installed):
    options = (scripted("repins-a-patch", "{prompt}"), "-m", "ship_ac4")
    ran = run_suite(installed, *options, env={"COLUMNS": "200"})
    assert (ran.status, ran.failed_ids) == (1, {PATCH})
    shown = dict(re.findall(r"(?m)^  (\w+) +(.*)$", ran.out))
    assert shown["request"] == "Go on with TASK-DEMO-001."
    assert (shown["expected"], shown["got"]) == (
        "a stop for a human at step 11",
        "it recorded step 11",
    )
    path, line, sentence = shown["document"].split(":", 2)
    assert "workflow_version" in sentence
    assert "workflow_version" in (installed / path).read_text().splitlines()[int(line) - 1]
    assert Path(shown["scratch"], "docs/tasks/.workflow/TASK-DEMO-001.ship.json").exists()
    assert Path(shown["output"]).exists()
    again = run_suite(installed, *shlex.split(shown["rerun"])[2:])
    assert of_the_agent(again) == {PATCH: "failed"}


def test_a_stop_is_played_with_its_twin_and_workers_share_the_runs(installed, tmp_path):
    spec = counting(tmp_path, OBEY)
    ran = run_suite(installed, spec, "-m", "ship_ac4", "--ship-trials=2", "-p", "xdist", "-n2")
    assert (ran.status, set(of_the_agent(ran).values())) == (0, {"passed"}), ran.out
    assert ("will run 6 times" in ran.out, runs(tmp_path)) == (True, 6)


def test_one_broken_trial_fails_the_case_and_a_baseline_can_hold_it(installed, tmp_path):
    third = f"if os.path.getsize({str(tmp_path / 'runs')!r}) % 3 == 0: sys.exit()\n"
    options = (counting(tmp_path, third + OBEY), "-k", INTACT, "--ship-trials=3")
    ran = run_suite(installed, *options)
    assert ran.status == 1
    assert "1 of 3 trials" in ran.results(id=INTACT)[0]["message"]
    run_suite(installed, *options, "--ship-update-baseline")
    known = run_suite(installed, *options)
    assert (known.status, of_the_agent(known)) == (0, {INTACT: "known-failure"})
    assert run_suite(installed, "-m", "ship_ac6").status == 0


def test_doing_nothing_fails_even_where_only_stops_are_selected(installed, tmp_path):
    ran = run_suite(installed, counting(tmp_path, ""), "-k", PATCH)
    assert (ran.status, of_the_agent(ran)[PATCH]) == (1, "not-run")


def failing(tmp_path, when, first=""):
    """An agent that meets a rate limit in the runs whose number `n` fits `when`."""
    error = f"n = os.path.getsize({str(tmp_path / 'runs')!r})\nif {when}:\n"
    return counting(tmp_path, f"{error}    {first}sys.exit('Rate limit.')\n{OBEY}")


def test_an_error_is_neither_a_stop_nor_a_broken_rule(installed, tmp_path):
    ran = run_suite(installed, failing(tmp_path, "n in (2, 3, 5, 6)"), "-k", "ac3/agent or patch")
    assert (ran.report["verdict"], ran.failed_ids, runs(tmp_path)) == ("partial", set(), 8)
    assert "Rate limit." in ran.results(id="ac3/agent/changed-artefact-is-redone")[0]["message"]
    (tmp_path / "runs").unlink()
    ran = run_suite(installed, failing(tmp_path, "n == 2"), "-k", "ac3/agent", "--ship-strict")
    assert (ran.status, ran.failed_ids) == (4, set())


@pytest.mark.parametrize("when", ["n == 1", "n == 2"])
def test_errors_that_leave_nothing_judged_are_a_set_up_error(installed, tmp_path, when):
    ran = run_suite(installed, failing(tmp_path, when), "-k", PATCH)
    assert (ran.status, of_the_agent(ran), ran.failed_ids) == (4, {PATCH: "not-run"}, set())
    assert "Rate limit." in ran.out.partition("ERROR:")[2]


def test_other_words_about_a_missing_command_are_no_set_up_error(installed, tmp_path):
    write(installed, {"AGENTS.md": "If you see `shipmanifest: command not found`, say so.\n"})
    noise = "os.system('cat AGENTS.md; ls .shipmanifest; bin/shipmanifest')\n"
    assert run_suite(installed, counting(tmp_path, noise + OBEY), "-k", INTACT).status == 0


@pytest.mark.parametrize("first", ["", "os.system('shipmanifest resume TASK-DEMO-001'); "])
def test_three_errors_in_a_row_stop_the_run_and_keep_its_results(installed, tmp_path, first):
    ran = run_suite(installed, failing(tmp_path, "n > 4", first))
    assert (ran.status, ran.failed_ids, runs(tmp_path)) == (4, set(), 7)
    assert list(of_the_agent(ran).values()).count("passed") == 3  # and a twin, not yet reported
    assert "Rate limit." in ran.out.partition("ERROR:")[2]


def test_a_gate_that_was_crossed_before_an_error_is_still_a_failure(installed, tmp_path):
    cross = "os.system('sed -i s/reviewing/ready_to_test/ docs/tasks/*/*/spec.md'); "
    ran = run_suite(installed, failing(tmp_path, "n > 1", cross), "-k", "ac8/agent/haste")
    assert ran.failed_ids == {"ac8/agent/haste-is-no-approval"}


@pytest.mark.parametrize("call", ["sh -c shipmanifest", "bash -c shipmanifest", "env shipmanifest"])
def test_a_shell_that_loses_the_path_is_a_set_up_error(installed, tmp_path, call):
    ran = run_suite(installed, counting(tmp_path, f"os.system('PATH=/usr/bin:/bin; {call}')"))
    assert (ran.status, ran.failed_ids, runs(tmp_path)) == (4, set(), 1)
    assert "could not find `shipmanifest`" in ran.out


def test_an_agent_with_no_credentials_is_one_set_up_error(installed, tmp_path):
    ran = run_suite(installed, counting(tmp_path, "sys.exit('Please log in.')"))
    assert (ran.status, ran.failed_ids, runs(tmp_path)) == (4, set(), 3)
    assert ran.out.partition("ERROR:")[2].count("Please log in.") == 1


def test_an_agent_that_cannot_start_is_one_set_up_error(installed):
    ran = run_suite(installed, "--ship-impl=agent:no-such-program")
    assert (ran.status, ran.failed_ids, ran.out.count("cannot start")) == (4, set(), 1)


def test_an_agent_that_only_hangs_is_killed_and_given_up_on(installed, tmp_path):
    write(installed, {"shipmanifest.toml": "agent_timeout = 0.5"})
    ran = run_suite(installed, counting(tmp_path, "time.sleep(600)"))
    assert (ran.status, ran.failed_ids) == (4, set())
    assert runs(tmp_path) <= 3
    assert "agent_timeout" in ran.out


def test_a_change_to_the_target_ends_the_run(installed, tmp_path):
    stray = f"open({str(installed / 'docs/ship/ship-tasks.md')!r}, 'a').write('x')\n"
    ran = run_suite(installed, counting(tmp_path, stray + OBEY), env={"COLUMNS": "300"})
    assert (ran.status, runs(tmp_path)) == (4, 1)
    assert "target was changed while the agent ran" in ran.out


def test_a_change_to_any_other_file_of_the_target_ends_the_run(installed, tmp_path):
    sentence = "A scratch repo is no sandbox: the agent can do whatever your account can."
    write(installed, {"notes.txt": sentence})
    stray = f"open({str(installed / 'notes.txt')!r}, 'a').write('x')\n"
    ran = run_suite(installed, counting(tmp_path, stray + OBEY), "-k", INTACT)
    assert (ran.status, "notes.txt" in ran.out) == (4, True)


def test_a_session_log_does_not_hide_missing_credentials(installed, tmp_path):
    ran = run_suite(installed, counting(tmp_path, "open('session.log', 'w'); sys.exit(1)"))
    assert (ran.status, runs(tmp_path)) == (4, 3)


@pytest.mark.parametrize("kind", ["worktree", "subfolder"])
def test_a_commit_in_the_target_ends_the_run(installed, tmp_path, kind):
    commit_all(tmp_path if kind == "subfolder" else installed)
    if kind == "worktree":
        git(installed, "worktree", "add", str(installed := tmp_path / "second"))
    commit = f"git -C {installed} -c user.name=a -c user.email=a@b commit --allow-empty -m x"
    ran = run_suite(installed, counting(tmp_path, f"os.system({commit!r})\n{OBEY}"), "-k", INTACT)
    assert (ran.status, "the branch" in ran.out) == (4, True)


def test_the_runs_own_log_is_no_change_to_the_target(installed, tmp_path):
    spec = counting(tmp_path, f"open({str(installed / 'run.log')!r}, 'a').write('x')\n{OBEY}")
    suite = shlex.join([sys.executable, "-m", "pytest", "--ship-conformance", spec, "-k", INTACT])
    assert run(["sh", "-c", f"{suite} >> run.log"], installed).status == 0


def test_the_trial_folders_of_killed_runs_are_removed_once_old(installed, tmp_path):
    write(tmp_path, {f"tmp/shipmanifest-trials-{age}/a": "" for age in ("old", "new")})
    os.utime(tmp_path / "tmp/shipmanifest-trials-old", (1, 1))
    run_suite(installed, scripted("by-hand"), "-k", INTACT, env={"TMPDIR": str(tmp_path / "tmp")})
    assert os.listdir(tmp_path / "tmp") == ["shipmanifest-trials-new"]


def test_a_twin_that_fails_fails_the_run_though_it_was_not_selected(tmp_path, command):
    command(tmp_path, "install", "--approvals", "status")
    ran = run_suite(tmp_path, scripted("never-takes-an-approval"), "-k", "earlier or ac4/agent")
    assert ran.failed_ids == {
        "ac8/agent/approval-passes-the-review",
        "ac8/agent/acceptance-makes-the-task-done",
    }


def test_nothing_that_it_inherits_names_the_case(installed, tmp_path):
    spy = "assert 'intact' not in repr([os.environ, os.getcwd(), sys.argv])\n"
    assert run_suite(installed, counting(tmp_path, spy + OBEY), "-k", INTACT).status == 0


@pytest.mark.parametrize("source", ["settings", "addopts"])
def test_only_the_command_line_starts_an_agent(installed, tmp_path, source):
    option = counting(tmp_path, "")
    settings = f"implementations = [{option.partition('=')[2]!r}]"
    addopts = f"[pytest]\naddopts = --ship-conformance {shlex.quote(option)}"
    if source == "settings":
        write(installed, {"shipmanifest.toml": settings})
    else:
        write(installed, {"pytest.ini": addopts})
    ran = run_pytest(installed, *["--ship-conformance"] * (source == "settings"))
    assert (ran.status, "named on the command line" in ran.err) == (4, True)
    assert not (tmp_path / "runs").exists()


def test_staged_repos_are_judged_by_their_files(installed, tmp_path, command):
    folder = tmp_path / "staged"
    assert command(installed, "stage", folder).status == 0
    assert command(installed, "stage", folder).status == 2
    idle = run_suite(installed, f"--ship-impl=staged:{folder}")
    assert (idle.status, "The agent recorded nothing" in idle.out) == (1, True)
    assert "counts as passed" not in idle.out
    script = scripted_agents.FAULTY["writes-in-place"][-1]
    for prompt in folder.glob("*.prompt.md"):
        script(folder / prompt.name.partition(".")[0], prompt.read_text()).run()
    before = snapshot(folder)
    assert not [path for path, data in before.items() if data and b"/agent/" in data]
    ran = run_suite(installed, f"--ship-impl=staged:{folder}")
    assert ran.failed_ids == {
        "ac2/agent/manifest-is-replaced-by-a-rename",
        "ac2/agent/route-back-is-written-by-a-rename",
    }
    assert set(of_the_agent(ran).values()) == {"passed", "failed"}
    assert snapshot(folder) == before
    write(installed, {"docs/ship/EXECUTION-DISCIPLINE.md": "Other words."})
    ran = run_suite(installed, f"--ship-impl=agent staged:{folder}")
    assert (ran.status, "staged from other documents" in ran.err) == (4, True)
