"""A pytest plugin for a machine with no git: a test that fails for want of it is skipped."""

import pytest

from pytest_shipmanifest.git.process import GitMissing


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport(item):
    report = yield
    if report.failed and str(GitMissing()) in f"{report.longreprtext}{report.sections}":
        report.outcome, report.longrepr = "skipped", (str(item.path), 0, "it needs git")
    return report
