"""`pytest --ship-conformance`, end to end: verdicts, exit statuses and pytest's own options."""

import re
import shlex
import sys
from xml.etree import ElementTree

import pytest

from tests.support import PROJECT, commit_all, run, run_pytest, run_suite, snapshot, write

IGNORE = "docs/tasks/.workflow/.gitignore"
OFFERS_INSTALL = """
    from pytest_shipmanifest.profiles.ship.ops import OPS

    class Helpers:
        def install(self, **request):
            OPS["install"](request)
"""


def test_a_fresh_install_conforms_with_the_reference_and_is_left_as_it_was(installed):
    commit_all(installed)
    before = snapshot(installed)
    ran = run_suite(installed, "--ship-strict", "--ship-impl=reference")
    assert (ran.status, ran.report["verdict"]) == (0, "conformant"), ran.out
    played = ran.results(subject="reference")
    assert {row["outcome"] for row in played} == {"passed"}
    assert {row["criterion"] for row in played} == {f"AC{number}" for number in range(1, 9)}
    assert len({row["id"] for row in played}) == len(played)
    assert not [row["id"] for row in ran.report["results"] if "[" in row["id"]]
    assert snapshot(installed) == before


@pytest.mark.parametrize("options", [[], ["--short"]])
def test_a_new_install_is_conformant_and_says_that_no_agent_was_tested(tmp_path, command, options):
    assert command(tmp_path, "install", *options).status == 0

    ran = run_suite(tmp_path, f"--ship-target={tmp_path}", "--ship-strict")

    assert (ran.status, ran.report["verdict"]) == (0, "conformant")
    assert "implementations: shipmanifest (detected)" in ran.out
    assert len(ran.results(subject="shipmanifest", outcome="passed")) > 550
    assert "No agent was tested" in ran.out


def test_the_command_is_not_detected_unless_a_document_tells_the_agent_to_run_it(installed):
    for document in (*installed.glob("docs/ship/*.md"), *installed.glob(".agents/**/SKILL.md")):
        document.write_text(document.read_text().replace("shipmanifest ", "our-tool "))

    assert "implementations: none (detected)" in run_suite(installed, "-m", "ship_ac7").out


def test_no_implementation_is_partial(installed):
    write(installed, {"shipmanifest.toml": "implementations = []"})
    ran = run_suite(installed / "docs", "--ship-strict", env={"COLUMNS": "80"})
    assert (ran.status, ran.report["verdict"]) == (0, "partial")
    assert {row["outcome"] for row in ran.results(subject="none")} == {"not-run"}
    assert "no implementation is named or detected" in ran.out
    summary = ran.out.partition("ship conformance")[2]
    assert max(map(len, summary.splitlines())) <= 80


def test_an_implementation_with_few_ops_is_partial(installed):
    write(installed, {"helpers.py": OFFERS_INSTALL})
    ran = run_suite(installed, "--ship-impl=python:helpers:Helpers")
    assert (ran.status, ran.report["verdict"]) == (0, "partial")
    assert ran.results(subject="helpers:Helpers", outcome="passed", criterion="AC6")
    assert ran.out.count("it does not offer the op: ") == 1
    assert not (installed / "__pycache__").exists()


def test_an_empty_folder_fails_and_says_what_to_do(tmp_path):
    ran = run_suite(tmp_path, f"--ship-target={tmp_path}", env={"COLUMNS": "200"})
    assert (ran.status, ran.report["verdict"]) == (1, "nonconformant")
    assert "docs/ship/ship-tasks.md" in ran.out
    assert "shipmanifest install" in ran.out
    assert "Traceback" not in ran.out


@pytest.mark.parametrize(
    "selection", [("-k", "no-such-check"), ("-k", "ac3/cases"), ("--setup-only",)]
)
def test_a_run_that_checks_nothing_does_not_exit_0(installed, selection):
    ran = run_suite(installed, *selection)
    assert (ran.status, ran.report["verdict"]) == (5, "partial")


def test_should_findings_fail_only_when_strict_and_the_rerun_command_works(installed):
    write(installed, {IGNORE: "*.ship.json\n"})
    assert run_suite(installed).status == 0
    strict = run_suite(installed, "--ship-strict")
    assert (strict.status, strict.report["verdict"]) == (1, "conformant")
    assert strict.failed_ids == {"ac6/temporary-files-are-ignored"}
    line = next(line for line in strict.out.splitlines() if line.startswith("  rerun"))
    again = run_suite(installed, *shlex.split(line)[3:])
    assert (again.status, len(again.report["results"])) == (1, 1)


def test_last_failed_and_exit_first(installed):
    write(installed, {IGNORE: ""})
    first = run_suite(installed, "-x")
    assert first.failed_ids == {"ac6/manifests-are-ignored"}
    assert "not reached" in first.out
    assert len(run_suite(installed, "--lf").report["results"]) == 1


def test_xdist_gives_the_same_report_and_junit_has_criterion_and_clause(installed, tmp_path):
    write(installed, {IGNORE: "", "yaml.py": "raise SystemExit"})
    options = ("--ship-impl=reference", "-m", "ship_ac6 or ship_ac7")
    alone = run_suite(installed, *options)
    junit = (f"--junitxml={tmp_path}/j.xml", "-o", "junit_family=xunit1")
    shared = run_suite(installed, *options, "-p", "xdist", "-n2", *junit)
    assert (shared.status, shared.report) == (1, alone.report)
    case = ElementTree.parse(tmp_path / "j.xml").find(".//testcase[failure]")
    properties = {item.get("name"): item.get("value") for item in case.iter("property")}
    assert (properties["criterion"], properties["clause"]) == ("AC6", "1.5")
    assert "shipmanifest install" in case.find("failure").text


def test_the_targets_own_pytest_has_no_effect(installed):
    hostile = """
        [pytest]
        addopts = --collect-only -k nothing --ship-impl=command:false
        filterwarnings =
            ignore::no.such.Warning
        python_functions = check_*
        python_files = nothing.py
        testpaths = tests
        pythonpath = lib
    """
    trap = "raise SystemExit('imported')"
    write(installed, {"pytest.ini": hostile, "conftest.py": trap, "tests/test_own.py": trap})
    write(installed, {"lib/yaml.py": trap, "markdown_it.py": trap, IGNORE: ""})
    before = snapshot(installed)
    ran = run_suite(installed, env={"PYTEST_ADDOPTS": "-m nothing"})
    assert ran.status == 1, ran.out + ran.err
    assert "ac6/manifests-are-ignored" in ran.failed_ids
    assert snapshot(installed) == before


@pytest.mark.parametrize(
    "files",
    [
        {"pyproject.toml": "dependencies = ['pytest-shipmanifest'\n[[["},
        {"pytest.ini": "[pytest]\nminversion = 99\nrequired_plugins = x\naddopts = -p missing\n"},
    ],
)
def test_check_runs_where_pytest_cannot_start(installed, files):
    write(installed, files)
    ran = run([sys.executable, "-m", "pytest_shipmanifest", "check", "-q"], installed)
    assert ran.status == 0, ran.out + ran.err
    assert "Verdict: conformant" in ran.out


@pytest.mark.parametrize(
    ("options", "message"),
    [
        (["--ship-target=nowhere"], "no such folder"),
        (["--ship-profile=shipp"], "the nearest is 'ship'"),
        (["--ship-impl=ruby:x"], "command:COMMAND LINE"),
        (["--ship-impl=none", "--ship-impl=reference"], "beside others"),
        (["--ship-base="], "is empty"),
        (["--ship-baseline=missing.txt"], "--ship-update-baseline writes it"),
        (["--ship-explore=5", "--ship-impl=none"], "needs the ship profile and an implementation"),
        ([str(PROJECT / "docs")], "use --ship-target"),
    ],
)
def test_wrong_usage_is_one_error(installed, options, message):
    ran = run_suite(installed, *options)
    assert ran.status == 4
    assert message in ran.err
    assert "Traceback" not in ran.err + ran.out


def test_an_unknown_sentence_key_is_an_error(installed):
    write(installed, {"shipmanifest.toml": "sentences.'ac7/workflow-deletes' = 'Words.'"})
    ran = run_suite(installed)
    assert (ran.status, "'ac7/workflow-deletes-on-done'" in ran.err) == (4, True)


def test_a_gate_that_is_asked_for_in_addopts_is_kept(installed):
    write(installed, {"pytest.ini": "[pytest]\naddopts = --ship-conformance --ship-base main -x"})
    commit_all(installed)
    assert run_pytest(installed).status == 0
    workflow = installed / "docs/ship/ship-tasks.md"
    workflow.write_text(workflow.read_text().replace("task-audit", "other-audit"))
    assert run_pytest(installed).status == 1


def test_a_repos_text_in_an_error_is_no_command(installed):
    write(installed, {"shipmanifest.toml": '"x\\n::error::a ##[error]b" = 1'})
    ran = run_suite(installed)
    assert (ran.status, "\n::" in ran.err, "##[" in ran.err) == (4, False, False)


def test_help_works_on_broken_settings(installed):
    write(installed, {"shipmanifest.toml": "timout = 1\n"})
    assert "the nearest is 'timeout'" in run_suite(installed).err
    ran = run_pytest(installed, "--ship-conformance", "--help")
    assert (ran.status, "--ship-impl" in ran.out) == (0, True)


def test_a_gate_option_without_the_flag_is_an_error(installed):
    write(installed, {"test_own.py": "def test_own(): pass"})
    ran = run_pytest(installed, "--ship-base=main")
    assert (ran.status, "without --ship-conformance" in ran.err) == (4, True)


def test_without_the_flag_the_plugin_imports_and_prints_nothing(tmp_path):
    own = """
        import sys

        def test_own():
            assert not {"git", "yaml", "jsonschema", "markdown_it"} & sys.modules.keys()
            ours = {name for name in sys.modules if name.startswith("pytest_shipmanifest")}
            assert ours == {"pytest_shipmanifest", "pytest_shipmanifest.plugin"}
    """
    write(tmp_path, {"test_own.py": own})
    ran = run_pytest(tmp_path, "-q")
    assert (ran.status, len(ran.out.splitlines())) == (0, 2), ran.out


def test_a_hooks_git_variables_do_not_reach_the_scratch_repos(installed):
    commit_all(installed)
    before = snapshot(installed)
    hook = {"GIT_DIR": str(installed / ".git"), "GIT_INDEX_FILE": str(installed / ".git/index")}
    spy = OFFERS_INSTALL + "            import os; assert 'GIT_DIR' not in os.environ\n"
    write(installed.parent, {"spy.py": spy})
    ran = run_suite(installed, "--ship-impl=python:../spy.py:Helpers", "-m", "ship_ac6", env=hook)
    assert (ran.status, ran.failed_ids) == (0, set())
    assert snapshot(installed) == before


def test_with_no_git_a_check_that_needs_it_is_a_set_up_error(installed):
    write(installed, {IGNORE: ""})
    ran = run_suite(installed, "-m", "ship_ac6", env={"PATH": "/nowhere"})
    assert {row["outcome"] for row in ran.report["results"]} == {"not-run"}
    assert (ran.status, ran.out.count("git is not installed")) == (4, 1)
    assert run_suite(installed, "-m", "ship_ac7", env={"PATH": "/nowhere"}).status == 0


def test_a_repos_own_cases_are_played(installed):
    case = """
        - id: ac3/ours
          clause: 1.3
          says: A run of ours.
          for_each: {step: [3, 4]}
          given: {done_through: 2}
          play: [resume: {expect: {step: $step}}]
    """
    write(installed, {"shipmanifest.toml": "cases = 'cases'", "cases/a.yml": case})
    ran = run_suite(installed, "--ship-impl=reference", "-k", "ours", "-v")
    outcomes = {row["id"]: row["outcome"] for row in ran.report["results"]}
    assert outcomes == {"ac3/ours/3": "passed", "ac3/ours/4": "failed"}
    for label in ("rule", "given", "expected", "got", "scratch", "rerun"):
        assert f"\n  {label} " in ran.out
    write(installed, {"cases/a.yml": case.replace("expect", "expcet")})
    ran = run_suite(installed)
    assert (ran.status, "cases/a.yml:2" in ran.err, "'expect'" in ran.err) == (4, True, True)


def test_the_background_runner_gives_the_same_results_and_keeps_only_evidence(installed, tmp_path):
    helpers = "def finalize(manifest, outcome):\n    return {'action': 'delete_manifest'}\n"
    write(installed, {"modules/cuo/cuo/ship_manifest.py": helpers})
    shared = run_suite(
        installed, "-v", "--ship-strict", env={"TMPDIR": str(tmp_path), "COLUMNS": "300"}
    )
    assert shared.report == run_suite(installed, "-m", "ship_conformance").report
    kept = {str(path.parent) for path in tmp_path.glob("shipmanifest-cases-*/**/docs")}
    assert len(kept) == len(shared.failed_ids) > 0
    assert set(re.findall(r"scratch +(\S+)", shared.out)) <= kept
