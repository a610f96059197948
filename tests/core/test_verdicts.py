"""No run passes, blames or leaves a verdict behind on less than the evidence."""

import json
import os
import re
import shlex
import sys

import pytest

from tests.support import PROJECT, commit_all, run, run_pytest, run_suite, write

IGNORE = "docs/tasks/.workflow/.gitignore"
WORKFLOW = "docs/ship/ship-tasks.md"
HELPERS = """
    from pytest_shipmanifest import Unsupported
    from pytest_shipmanifest.profiles.ship.ops import OPS

    class Undecided:
        def resume(self, **request):
            raise Unsupported("everything")

    class Picker:
        name = "my-picker"

        def select(self, **request):
            return OPS["select"](request)

    class Broken:
        def select(self, root):
            return None + 1
"""
LITERAL = """
    from tests.matrix.ship_correct import Literal

    class Helper:
        def __init__(self):
            for op, function in Literal.ops(("start", "record", "resume")).items():
                setattr(self, op, lambda function=function, **request: function(request))
"""
NO_OPS = """print('{"protocol": 1, "name": "idle", "ops": []}', flush=True); input(); input()"""


@pytest.mark.parametrize(
    "spec", ["python:helpers.py:Undecided", f"command:{sys.executable} -S idle.py"]
)
def test_a_named_implementation_that_runs_no_case_fails_beside_the_reference(installed, spec):
    write(installed, {"helpers.py": HELPERS, "idle.py": NO_OPS})
    ran = run_suite(installed, f"--ship-impl={spec}", "--ship-impl=reference", "-m", "ship_ac4")
    assert (ran.status, ran.report["verdict"]) == (1, "nonconformant")
    assert ran.failed_ids == {"implementation/runs-a-case"}


def test_a_selection_that_leaves_a_configured_implementation_idle_is_no_failure(installed):
    settings = "implementations = ['python:helpers.py:Picker']"
    write(installed, {"helpers.py": HELPERS, "shipmanifest.toml": settings})
    assert run_suite(installed, "-m", "ship_ac6").status == 0


def test_the_verdict_names_a_helper_that_restarts_at_each_status_change(installed):
    write(installed, {"helpers.py": LITERAL})
    options = ("--ship-impl=python:helpers.py:Helper", "-k", "whole-run-survives")
    ran = run_suite(installed, *options, env={"PYTHONPATH": str(PROJECT)})
    verdict = " ".join(ran.out.partition("Verdict:")[2].split())
    assert "without redoing proven work (ac3/whole-run-survives-interruptions)" in verdict


@pytest.mark.parametrize("wrong", ["--ship-profile=shipp", "--no-such-option", "--ship-trials=x"])
def test_a_run_that_cannot_start_leaves_no_old_verdict(installed, tmp_path, wrong):
    report = tmp_path / "report.json"
    report.write_text(json.dumps({"report_version": 1, "verdict": "conformant", "results": []}))
    ran = run_pytest(installed, "--ship-conformance", f"--ship-report={report}", wrong)
    assert (ran.status, report.exists()) == (4, False)


@pytest.fixture
def changed(installed):
    commit_all(installed)
    workflow = installed / WORKFLOW
    workflow.write_text(workflow.read_text().replace("task-audit", "other-audit"))
    return installed


def has_failed_the_change_gate(ran):
    return ran.status == 1 and any(name.startswith("change/") for name in ran.failed_ids)


@pytest.mark.parametrize("source", ["environment", "addopts", "file"])
def test_a_base_from_anywhere_is_honoured_or_refused(changed, source):
    addopts = "--ship-base=main" * (source == "addopts")
    write(changed, {"pytest.ini": f"[pytest]\naddopts = {addopts}", "more": "--ship-base=main"})
    write(changed, {"test_own.py": "def test_own(): pass"})
    env = {"PYTEST_ADDOPTS": "--ship-base main"} if source == "environment" else None
    words = ["@more"] * (source == "file")
    assert has_failed_the_change_gate(run_suite(changed, *words, env=env))
    refused = run_pytest(changed, *words, env=env)
    assert (refused.status, "without --ship-conformance" in refused.err) == (4, True)


def test_a_change_cannot_drop_the_profile_that_judges_it(changed):
    write(changed, {"shipmanifest.toml": "profiles = ['arreio']"})
    ran = run_suite(changed, "--ship-base=main")
    assert has_failed_the_change_gate(ran)
    assert "ship as at the base" in ran.out


def test_a_rerun_command_runs_one_subject_and_passes_once_the_fault_is_fixed(installed):
    settings = "implementations = ['reference', 'python:helpers.py:Broken']"
    write(installed, {"helpers.py": HELPERS, "shipmanifest.toml": settings, IGNORE: ""})
    ran = run_suite(installed, "-k", "ac5/priority")
    assert "TypeError" in ran.out
    assert "one line of JSON" not in ran.out
    rerun = shlex.split(re.search(r"(?m)^  rerun +(.*)", ran.out)[1])[2:]
    again = run_suite(installed, *rerun)
    assert [(row["id"], row["subject"]) for row in again.report["results"]] == [
        (rerun[-1], "helpers.py:Broken")
    ]
    write(installed, {"helpers.py": HELPERS + "    Broken = Picker"})
    assert (again.status, run_suite(installed, *rerun).status) == (1, 0)


@pytest.mark.parametrize(
    ("name", "subject"),
    [
        ("my-picker", "my-picker"),
        ("helpers.py:Broken", "helpers.py:Broken"),
        ("modules/cuo/cuo/ship_manifest.py", "modules/cuo/cuo/ship_manifest.py"),
        ("ship_manifest.py", "modules/cuo/cuo/ship_manifest.py"),
    ],
)
def test_a_printed_name_names_its_implementation(installed, name, subject):
    settings = "implementations = ['reference', 'python:helpers.py:Picker']"
    write(installed, {"helpers.py": HELPERS, "shipmanifest.toml": settings})
    write(installed, {"modules/cuo/cuo/ship_manifest.py": "def select_next(tasks): pass"})
    ran = run_suite(installed, f"--ship-impl={name}", "-k", "ac5/priority")
    assert {row["subject"] for row in ran.report["results"]} == {subject}


@pytest.mark.parametrize("more", [(), ("-p", "xdist", "-n1")])
def test_a_passing_run_leaves_no_scratch_repo_though_it_has_findings(installed, tmp_path, more):
    ignores_little = """
        import pathlib
        class Helpers:
            def install(self, root):
                path = pathlib.Path(root, "docs/tasks/.workflow/.gitignore")
                path.parent.mkdir(parents=True, exist_ok=True)
                path.write_text("*.ship.json")
    """
    write(installed, {"helpers.py": ignores_little})
    (temporary := tmp_path / "tmp").mkdir()
    options = ("--ship-impl=python:helpers.py:Helpers", "-m", "ship_ac6", *more)
    ran = run_suite(installed, *options, "--ship-update-baseline", env={"TMPDIR": str(temporary)})
    assert (ran.status, list(temporary.iterdir())) == (0, [])
    assert ran.results(outcome="known-failure")


def test_the_cache_keeps_only_the_last_few_targets(installed, tmp_path):
    for number in range(30):
        (tmp_path / "cache/shipmanifest" / str(number)).mkdir(parents=True)
    run_suite(installed, "-m", "ship_ac6", env={"XDG_CACHE_HOME": str(tmp_path / "cache")})
    assert len(list((tmp_path / "cache/shipmanifest").iterdir())) == 10


@pytest.mark.parametrize("more", [(), ("-p", "xdist", "-n1")])
def test_a_basetemp_that_is_a_file_is_one_error(installed, more):
    ran = run_suite(installed, "--ship-impl=reference", f"--basetemp={WORKFLOW}", *more)
    assert (ran.status, "not a folder" in ran.err) == (4, True)
    assert (installed / WORKFLOW).is_file()


@pytest.mark.skipif(sys.platform != "linux", reason="other systems want names in Unicode")
@pytest.mark.parametrize("where", ["a task's folder", "the working folder", "the option"])
def test_a_folder_name_in_latin_1_works_with_workers(installed, where):
    name = os.fsdecode(b"caf\xe9")
    write(installed, {IGNORE: "", f"docs/tasks/{name}/X-1/spec.md": "No task."})
    root = installed if where == "a task's folder" else installed.rename(installed.with_name(name))
    options = ["-n1", "-m", "ship_ac5 or ship_ac6"] + [f"--ship-target={root}"] * (
        where == "the option"
    )
    command = [sys.executable, "-m", "pytest_shipmanifest", "check", *options]
    ran = run(command, root.parent if where == "the option" else root, errors="replace")
    assert (ran.status, "Traceback" in ran.out + ran.err) == (1, False), ran.out + ran.err
    assert "ac5/task-files-are-readable" in ran.out
