"""The pytest entry point. Every pytest run loads it, so all else is imported on first use.

PYTEST_DONT_REWRITE
"""

from __future__ import annotations

from collections.abc import Generator
from importlib import import_module
from pathlib import Path
from typing import TYPE_CHECKING, Any

import pytest

import pytest_shipmanifest

if TYPE_CHECKING:
    from pytest_shipmanifest import (
        ArreioWork,
        ArtefactCorruptor,
        DevFlowProject,
        FakeRepo,
        Implementation,
        ManifestFactory,
    )

CRITERIA = {
    "ship_ac1": "schema",
    "ship_ac2": "atomic writes",
    "ship_ac3": "resume",
    "ship_ac4": "version mismatch",
    "ship_ac5": "queue",
    "ship_ac6": "ignore rules",
    "ship_ac7": "done, route-back",
    "ship_ac8": "human gates",
}
_SUITE_ONLY = (
    *("--ship-base", "--ship-strict", "--ship-baseline", "--ship-update-baseline"),
    *("--ship-report", "--ship-explore", "--ship-trials"),
)
_MOUNTED = pytest.StashKey[bool]()


def pytest_addoption(parser: pytest.Parser) -> None:
    add = parser.getgroup("shipmanifest", "ship-manifest@1 conformance").addoption
    flag: dict[str, Any] = {"action": "store_true"}
    many: dict[str, Any] = {"action": "append", "default": []}
    add("--ship-conformance", **flag, help="run the conformance suite in place of the tests")
    add("--ship-target", metavar="DIR", help="the repo to judge (default: the nearest one)")
    forms = "shipmanifest, reference, none, python:FILE_OR_MODULE:NAME, 'command:COMMAND LINE'"
    forms += ", 'agent:COMMAND LINE', staged:DIR, or a name that a report prints"
    add("--ship-impl", **many, metavar="SPEC", help=f"an implementation to judge: {forms}")
    add("--ship-profile", **many, metavar="NAME", help="ship, arreio or dev-flow")
    add("--ship-base", metavar="REV", help="also gate the changes since the merge base with REV")
    add("--ship-strict", **flag, help="`should` findings fail the run too")
    add("--ship-baseline", metavar="FILE", help="the file of known failures")
    add("--ship-update-baseline", **flag, help="write this run's failures to the baseline")
    add("--ship-report", metavar="FILE", help="write a JSON report")
    add("--ship-explore", type=_count, default=0, metavar="N", help="play N generated scenarios")
    add("--ship-trials", type=_count, metavar="N", help="play each agent case N times (default: 1)")
    add("--ship-seed", type=int, default=0, metavar="N", help="the seed of --ship-explore")


def _count(text: str) -> int | str:
    """Other text is refused later, once the old report is gone."""
    return int(text) if text.isdecimal() else text


@pytest.hookimpl(wrapper=True, tryfirst=True)
def pytest_load_initial_conftests(early_config: pytest.Config, args: list[str]) -> Generator[None]:
    options = early_config.known_args_namespace
    if options.ship_conformance:
        from pytest_shipmanifest.suite import arguments, isolated_run

        arguments.discard_old_report(options)
        isolated_run.intercept(early_config, args)
    for name in ("explore", "trials"):
        if isinstance(text := getattr(options, f"ship_{name}"), str):
            raise pytest.UsageError(f"--ship-{name}: expected a whole number, not {text!r}")
    return (yield)


@pytest.hookimpl(tryfirst=True)
def pytest_cmdline_main(config: pytest.Config) -> int | None:
    if not config.option.ship_conformance:
        return None
    from pytest_shipmanifest.suite import isolated_run

    return None if isolated_run.is_ours(config) else isolated_run.take_over(config)


def pytest_configure(config: pytest.Config) -> None:
    config.addinivalue_line("markers", "ship_conformance: a check of the conformance suite")
    for marker, title in CRITERIA.items():
        config.addinivalue_line("markers", f"{marker}: tests ship-manifest@1's criterion: {title}")
    config.pluginmanager.register(_ReportRelay(config), "shipmanifest-relay")
    if config.option.ship_conformance and not (config.option.help or config.option.markers):
        from pytest_shipmanifest.suite import standalone

        standalone.prepare(config)
    elif getattr(config.option, "numprocesses", None) and config.option.ship_impl:
        from pytest_shipmanifest.suite import standalone

        standalone.prepare_agents(config)


def pytest_pycollect_makeitem(collector: pytest.Collector, obj: object) -> list[pytest.Item] | None:
    if type(obj).__module__ != "pytest_shipmanifest.conformance":
        return None
    from pytest_shipmanifest.suite import arguments, items

    arguments.discard_old_report(collector.config.option)
    collector.config.stash[_MOUNTED] = True
    return items.collect(collector)


@pytest.hookimpl(trylast=True)
def pytest_collection_modifyitems(config: pytest.Config, items: list[pytest.Item]) -> None:
    if _MOUNTED in config.stash:
        from pytest_shipmanifest.suite.items import narrow_to_one_id

        narrow_to_one_id(config, items)
        return
    # Otherwise a CI job that lacks the flag would run the repo's own tests, and pass.
    typed = {str(word).partition("=")[0] for word in config.invocation_params.args}
    if config.option.ship_base is not None:  # wherever it came from
        typed.add("--ship-base")
    for option in sorted(typed.intersection(_SUITE_ONLY)):
        raise pytest.UsageError(f"{option} has no effect without --ship-conformance")


def pytest_generate_tests(metafunc: pytest.Metafunc) -> None:
    if "ship_implementation" in metafunc.fixturenames:
        from pytest_shipmanifest.suite import fixtures

        fixtures.once_per_subject(metafunc)


class _ReportRelay:
    """Carries results and markers on the reports, so that they reach xdist's controller."""

    def __init__(self, config: pytest.Config) -> None:
        self.config = config

    @pytest.hookimpl(wrapper=True)
    def pytest_runtest_makereport(self, item: pytest.Item) -> Generator[None, Any, Any]:
        report = yield
        if hasattr(item, "ship_payload"):
            report.ship_payload = item.ship_payload if report.when == "call" else None
        elif markers := {mark.name for mark in item.iter_markers()} & CRITERIA.keys():
            report.ship_markers = sorted(markers)
        return report

    def pytest_runtest_logreport(self, report: pytest.TestReport) -> None:
        if hasattr(self.config, "workerinput"):
            return
        if payload := getattr(report, "ship_payload", None):
            from pytest_shipmanifest.suite.reporter import Reporter

            Reporter.of(self.config).add(payload)
        elif markers := getattr(report, "ship_markers", None):
            from pytest_shipmanifest.suite.coverage import Coverage

            Coverage.of(self.config, CRITERIA).add(report, markers)


# Session fixtures come before pyfakefs's `fs`, which patches only what is imported by then.
@pytest.fixture(scope="session")
def _ship_builders() -> None:
    _load("ArtefactCorruptor", "FakeRepo", "ManifestFactory")


@pytest.fixture(scope="session")
def _arreio_builders() -> None:
    _load("ArreioWork")


@pytest.fixture(scope="session")
def _devflow_builders() -> None:
    _load("DevFlowProject")


def _load(*classes: str) -> None:
    import_module("pytest_shipmanifest.suite.fixtures")
    for name in classes:
        getattr(pytest_shipmanifest, name)


def _scratch_folder(request: pytest.FixtureRequest) -> Path:
    from pytest_shipmanifest.suite import fixtures

    return fixtures.scratch_folder(request)


@pytest.fixture
def fake_repo(_ship_builders: None, request: pytest.FixtureRequest) -> FakeRepo:
    """A scratch repo with a workflow document and the ignore file; in memory beside `fs`."""
    return pytest_shipmanifest.FakeRepo(
        _scratch_folder(request), shape=getattr(request, "param", None)
    )


@pytest.fixture
def manifest_factory(fake_repo: FakeRepo) -> ManifestFactory:
    """Writes a task, its artefacts and its manifest into `fake_repo`."""
    return pytest_shipmanifest.ManifestFactory(fake_repo)


@pytest.fixture
def artefact_corruptor(fake_repo: FakeRepo) -> ArtefactCorruptor:
    """Damages files in `fake_repo`, and can undo it."""
    return pytest_shipmanifest.ArtefactCorruptor(fake_repo)


@pytest.fixture
def arreio_work(_arreio_builders: None, request: pytest.FixtureRequest) -> ArreioWork:
    """Builds an arreio work folder in a scratch repo."""
    return pytest_shipmanifest.ArreioWork(_scratch_folder(request))


@pytest.fixture
def devflow_project(_devflow_builders: None, request: pytest.FixtureRequest) -> DevFlowProject:
    """Builds approved dev-flow profiles and task states in a scratch repo."""
    return pytest_shipmanifest.DevFlowProject(_scratch_folder(request))


@pytest.fixture
def _ship_subject() -> int:
    """Which implementation a test gets. `once_per_subject` gives it one value for each."""
    return 0


@pytest.fixture
def ship_implementation(
    _ship_builders: None, _ship_subject: int, request: pytest.FixtureRequest
) -> Implementation:
    """The repo's implementation. A test that uses it runs once for each."""
    from pytest_shipmanifest.suite import fixtures

    return pytest_shipmanifest.Implementation(fixtures.subject(request, _ship_subject))
