"""A pytest plugin for `.ci/windows`: it skips the tests that need what Wine does not have."""

import os
import subprocess

import pytest

from pytest_shipmanifest.git.process import GitMissing

_NO_GIT = str(GitMissing())


@pytest.fixture(autouse=True)
def _skip_for_want_of_posix(monkeypatch):
    def run(*arguments, run=subprocess.run, **options):
        if arguments and arguments[0][0] == "bash":
            pytest.skip("it needs bash")
        done = run(*arguments, **options)
        if _NO_GIT in f"{done.stdout}{done.stderr}":
            pytest.skip("it needs git")
        return done

    def symlink(target, link, *_, **__):
        """Wine's own succeeds, and makes no link."""
        if not str(link).endswith("current"):  # pytest's, beside each temporary folder
            pytest.skip("it needs links")

    monkeypatch.setattr(subprocess, "run", run)
    monkeypatch.setattr(os, "symlink", symlink)
    monkeypatch.setattr(os, "mkfifo", lambda *_: pytest.skip("it needs pipes"), raising=False)


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport(item):
    report = yield
    if report.failed and _NO_GIT in f"{report.longreprtext}{report.sections}":
        report.outcome, report.longrepr = "skipped", (str(item.path), 0, "it needs git")
    return report
