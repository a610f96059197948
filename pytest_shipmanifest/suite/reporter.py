"""Gathers the items' results, and writes every output at the end of the run."""

import json
import os
from collections.abc import Generator
from pathlib import Path
from typing import Any

import pytest

from pytest_shipmanifest.errors import SetupError
from pytest_shipmanifest.report import github, phrases, terminal
from pytest_shipmanifest.report.results import Report, Result
from pytest_shipmanifest.suite.setup import Setup

_KEY = pytest.StashKey["Reporter"]()


class Reporter:
    def __init__(self, config: pytest.Config) -> None:
        self.config = config
        self.setup = Setup.of(config)
        self.planned = 0
        self._payloads: dict[int, dict[str, Any]] = {}
        self._report: Report | None = None
        self._closing_lines: list[str] = []

    @classmethod
    def of(cls, config: pytest.Config) -> "Reporter":
        if _KEY not in config.stash:
            config.stash[_KEY] = cls(config)
            config.pluginmanager.register(config.stash[_KEY], "shipmanifest-reporter")
        return config.stash[_KEY]

    def add(self, payload: dict[str, Any]) -> None:
        self._payloads[payload["position"]] = payload
        self.planned = payload["planned"]

    def pytest_sessionfinish(self, session: pytest.Session) -> None:
        if self.config.option.collectonly or session.exitstatus == pytest.ExitCode.USAGE_ERROR:
            return
        self._report = report = self._assemble()
        beside_other_tests = session.testscollected > len(self._payloads)
        only_ours = self.config.option.ship_conformance or not beside_other_tests
        if report.checked_nothing and only_ours and session.exitstatus == pytest.ExitCode.OK:
            session.exitstatus = pytest.ExitCode.NO_TESTS_COLLECTED
        try:
            self._write_files(report)
        except (OSError, SetupError) as error:
            self._closing_lines.append(f"ERROR: {error}")
            session.exitstatus = pytest.ExitCode.USAGE_ERROR

    @pytest.hookimpl(wrapper=True, tryfirst=True)
    def pytest_terminal_summary(self, terminalreporter: Any) -> Generator[None]:
        yield
        if self._report is None:
            return
        terminalreporter.section("ship conformance")
        width = min(self.config.get_terminal_writer().fullwidth, 120)
        verbose = self.config.option.verbose > 0
        for text, style in terminal.summary(self._report, width, verbose=verbose):
            terminalreporter.line(text, **{style: True} if style else {})
        for text in self._closing_lines:
            terminalreporter.line(phrases.inert(text))
        if os.environ.get("GITHUB_ACTIONS") == "true":
            root = self.setup.target.root
            workspace = Path(os.environ.get("GITHUB_WORKSPACE") or root)
            for command in github.annotations(self._report, root, workspace):
                terminalreporter.line(command)

    def _assemble(self) -> Report:
        payloads = [self._payloads[position] for position in sorted(self._payloads)]
        several = len(self.setup.profiles) > 1
        return Report(
            results=[Result(**fields) for payload in payloads for fields in payload["results"]],
            notices=[notice for payload in payloads for notice in payload["notices"]],
            titles={
                (profile.name, criterion.name): criterion.heading(profile.name if several else "")
                for profile in self.setup.profiles
                for criterion in self.setup.criteria(profile)
            },
            left_out=self.planned - len(payloads),
            strict=self.config.option.ship_strict,
        )

    def _write_files(self, report: Report) -> None:
        option = self.config.option
        if option.ship_report:
            path = self.setup.typed_path(option.ship_report)
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_text(json.dumps(report.as_json(), indent=1) + "\n")
        if option.ship_update_baseline and self.setup.baseline:
            entries = phrases.count(self.setup.baseline.update(report.results), "known failure")
            self._closing_lines.append(f"{self.setup.baseline.path} now lists {entries}")
        summary = os.environ.get("GITHUB_STEP_SUMMARY")
        if summary and os.environ.get("GITHUB_ACTIONS") == "true":
            with open(summary, "a", encoding="utf-8") as file:
                file.write(github.step_summary(report))
