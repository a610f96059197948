"""Prepares a `--ship-conformance` run, which has the suite and no other tests."""

import sys
from pathlib import Path

import pytest

from pytest_shipmanifest.errors import SetupError, safe_line
from pytest_shipmanifest.settings import find_root
from pytest_shipmanifest.suite import isolated_run
from pytest_shipmanifest.suite.arguments import AGENT_PREFIXES
from pytest_shipmanifest.suite.reporter import Reporter
from pytest_shipmanifest.suite.schedule import Schedule
from pytest_shipmanifest.suite.setup import Setup


def prepare(config: pytest.Config) -> None:
    """Point pytest at the suite, and find every error of usage before the session starts."""
    typed, config.args = config.option.file_or_dir, [str(isolated_run.SUITE_MODULE)]
    if hasattr(config, "workerinput"):
        return
    _drop_workers_unless_unicode(config)
    try:
        _require_no_other_repo(typed, Setup.of(config), config.invocation_params.dir)
        _ = Setup.of(config).scratch  # a bad --basetemp is found here, not in each case
        Reporter.of(config).planned = len(Schedule.of(config).jobs)
    except SetupError as error:
        raise pytest.UsageError(safe_line(str(error))) from None


def prepare_agents(config: pytest.Config) -> None:
    """Under xdist, a mounted suite's controller collects nothing, so it sets up agents here."""
    if any(spec.startswith(AGENT_PREFIXES) for spec in config.option.ship_impl):
        try:
            _ = Setup.of(config).agents
        except SetupError as error:
            raise pytest.UsageError(safe_line(str(error))) from None


def _drop_workers_unless_unicode(config: pytest.Config) -> None:
    """xdist cannot tell its workers a path that is not Unicode, so such a run does without them."""
    sent = " ".join([str(config.invocation_params.dir), *sys.argv, *config.invocation_params.args])
    if sent.encode(errors="ignore").decode() != sent:
        vars(config.option).update(dist="no", tx=[], numprocesses=None)


def _require_no_other_repo(paths: list[str], setup: Setup, folder: Path) -> None:
    # If a path in another repo were ignored, this repo's verdict would be taken for that one's.
    for path in paths:
        meant = folder / path
        if not meant.exists() or Path(find_root(str(meant))) != setup.target.root:
            raise SetupError(
                f"--ship-conformance takes no paths; to judge {path}, use --ship-target"
            )
