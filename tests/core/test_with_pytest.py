"""The plugin beside pytest's own features, and under a type checker."""

import json
import re
import sys

import pytest

from tests.support import PROJECT, run, run_pytest, run_suite, write


@pytest.mark.parametrize("options", [[], ["--ship-conformance", "--ship-explore=x"]])
@pytest.mark.parametrize("text", ['The "verdict" is in.', '{"verdict": "guilty"}'])
def test_a_file_that_is_not_our_report_is_never_deleted(installed, options, text):
    write(installed, {"notes.md": text})
    assert run_pytest(installed, "--ship-report=notes.md", *options).status == 4
    assert (installed / "notes.md").read_text() == text


@pytest.mark.parametrize("options", [[], ["--ship-conformance", "--collect-only"]])
def test_our_report_stays_unless_the_run_would_write_one(installed, options):
    write(installed, {"r.json": json.dumps({"report_version": 1, "verdict": "", "results": []})})
    run_pytest(installed, "--ship-report=r.json", *options)
    assert (installed / "r.json").exists()


def test_pytest_main_keeps_the_callers_plugins_and_collector(installed):
    script = """
        import gc, pytest

        class Counter:
            reports = 0

            def pytest_runtest_logreport(self):
                self.reports += 1

        plugin = Counter()
        status = pytest.main(["--ship-conformance", "--ship-impl=none"], plugins=[plugin])
        assert (status, plugin.reports > 0, gc.get_freeze_count()) == (0, True, 0)
    """
    write(installed, {"drive.py": script})
    assert run([sys.executable, "drive.py"], installed).status == 0


def test_an_implementation_that_does_not_start_takes_the_blame_alone(installed):
    write(
        installed, {"test_a.py": "".join(f"def test_{n}(ship_implementation): ...\n" for n in "ab")}
    )
    ran = run_pytest(installed, "--ship-impl=reference", "--ship-impl=command:false", "-rA")
    assert sorted(re.findall(r"(PASSED|ERROR) test_a.py::\w+\[(\w+)", ran.out)) == [
        *[("ERROR", "command")] * 2,
        *[("PASSED", "reference")] * 2,
    ]
    assert "gave no answer" not in ran.out


@pytest.mark.parametrize(
    ("arguments", "value", "runs"),
    [
        ("request", "request.param", 3),
        ("request, ship_implementation", "ship_implementation.name", 6),
    ],
)
def test_the_fixture_can_be_overridden_with_parameters(installed, arguments, value, runs):
    test = f"""
        import pytest

        @pytest.fixture(params="abc")
        def ship_implementation({arguments}):
            return {value}

        def test_it(ship_implementation):
            print("got", ship_implementation)
    """
    write(installed, {"test_a.py": test})
    ran = run_pytest(installed, "--ship-impl=reference", "--ship-impl=shipmanifest", "-s")
    assert f"{runs} passed" in ran.out
    assert len(set(re.findall(r"got (\w+)", ran.out))) == {3: 3, 6: 2}[runs]


def test_a_test_may_parametrize_the_fixtures_name_itself(installed):
    test = """
        import pytest

        @pytest.mark.parametrize("ship_implementation", "abc")
        def test_it(ship_implementation):
            assert ship_implementation in "abc"
    """
    write(installed, {"test_a.py": test})
    assert "3 passed" in run_pytest(installed, "--ship-impl=reference").out


def test_reload_reads_the_file_again(manifest_factory):
    manifest = manifest_factory(done_through=1)
    manifest_factory(done_through=3, overwrite=True)
    assert (len(manifest["steps"]), len(manifest.reload()["steps"])) == (1, 3)


def test_the_fixtures_types_catch_slips_and_accept_the_docs(tmp_path):
    code = """
        from typing import assert_type

        from pytest_shipmanifest import ManifestFactory

        def check(factory: ManifestFactory) -> None:
            manifest = factory(parked_at="review_approval", workflow_version="2")
            assert_type(manifest["routed_back_count"], int)
            assert_type(manifest.reload()["steps"][0]["skill"], str)
            assert_type(manifest.step(1)["verdict"], str | None)
            assert manifest.task.read_manifest()["steps"][-1]["index"] == 3
            factory(done_thru=3)  # type: ignore[call-arg]
            factory(parked_at="review")  # type: ignore[arg-type]
    """
    write(tmp_path, {"typed.py": code})
    options = [
        "--strict",
        "--follow-imports=silent",
        f"--cache-dir={tmp_path}",
        tmp_path / "typed.py",
    ]
    ran = run([sys.executable, "-m", "mypy", *options], PROJECT)
    assert ran.status == 0, ran.out


@pytest.mark.parametrize("family", ["xunit2", "xunit1"])
def test_junit_has_properties_only_where_its_format_allows_them(installed, tmp_path, family):
    options = [f"--junitxml={tmp_path / 'a.xml'}", "-m", "ship_ac6", "--ship-impl=none"]
    run_suite(installed, *options, *["-o", "junit_family=xunit1"] * (family == "xunit1"))
    assert ("<properties>" in (tmp_path / "a.xml").read_text()) == (family == "xunit1")


def test_a_plain_command_is_pointed_to_a_wrapper_that_works(installed):
    ran = run_suite(installed, "--ship-impl=command:git --version")
    assert (ran.status, "JSON-lines" in ran.err, "examples/wrapper" in ran.err) == (4, True, True)
    spec = f"--ship-impl=command:{sys.executable} {PROJECT / 'examples/wrapper/serve.py'}"
    ran = run_suite(installed, spec, "-k", "stale-gate-step or ac7/done-deletes or ac5/oldest")
    assert {result["outcome"] for result in ran.results(subject="wrapped-tool")} == {"passed"}
