"""Gathers the items' results, and writes every output at the end of the run."""

import json
import os
from collections.abc import Generator, Iterator
from dataclasses import replace
from pathlib import Path
from typing import Any

import pytest

from pytest_shipmanifest.errors import SetupError, safe_line
from pytest_shipmanifest.findings import Notice
from pytest_shipmanifest.report import github, terminal
from pytest_shipmanifest.report.results import AGENT_ERROR, REFERENCE, REPO, Report, Result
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

    def add(self, carried: str) -> None:
        payload = json.loads(carried)
        self._payloads[payload["position"]] = payload
        self.planned = payload["planned"]

    @pytest.hookimpl(wrapper=True)
    def pytest_sessionstart(self) -> Generator[None]:
        """Print the header. A mounted suite has none, as it registers this plugin later."""
        # pytest's own header is off: its rootdir and configfile would be ours, not the target's.
        yield
        writer = self.config.pluginmanager.get_plugin("terminalreporter")
        if writer and self.config.option.verbose >= 0:
            for line in self.setup.header():
                writer.write_line(safe_line(line))

    def pytest_sessionfinish(self, session: pytest.Session) -> None:
        if self.config.option.collectonly or session.exitstatus == pytest.ExitCode.USAGE_ERROR:
            return
        self._report = report = self._assemble(session)
        beside_other_tests = session.testscollected > len(self._payloads)
        only_ours = self.config.option.ship_conformance or not beside_other_tests
        passed = session.exitstatus == pytest.ExitCode.OK
        if report.setup_errors:
            session.exitstatus = pytest.ExitCode.USAGE_ERROR
        elif passed and any(result.fails_run(report.strict) for result in report.results):
            session.exitstatus = pytest.ExitCode.TESTS_FAILED
        elif passed and report.checked_nothing and only_ours:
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
            terminalreporter.line(safe_line(text))
        if os.environ.get("GITHUB_ACTIONS") == "true":
            root = self.setup.target.root
            workspace = Path(os.environ.get("GITHUB_WORKSPACE") or root)
            for command in github.annotations(self._report, root, workspace):
                terminalreporter.line(command)

    def _assemble(self, session: pytest.Session) -> Report:
        payloads = [self._payloads[position] for position in sorted(self._payloads)]
        several = len(self.setup.profiles) > 1
        results = [Result(**fields) for payload in payloads for fields in payload["results"]]
        # An agent's error is a set-up error under --ship-strict, or if none of its cases ran.
        judged = {result.subject for result in results if result.outcome != "not-run"}
        has_stopped = any(result.setup_error for result in results)
        is_strict = self.config.option.ship_strict
        results = [
            replace(r, setup_error=is_strict or r.subject not in judged)
            if r.cause == AGENT_ERROR and not has_stopped
            else r
            for r in results
        ]
        notices = (
            Notice(fields["message"], tuple(map(tuple, fields["details"])))
            for payload in payloads
            for fields in payload["notices"]
        )
        left_out = self.planned - len(payloads)
        return Report(
            results=[*results, *self._idle_implementations(results, whole_run=not left_out)],
            notices=list(dict.fromkeys(notices)),  # each profile lists a change of settings
            titles={
                (profile.name, criterion.name): criterion.heading(profile.name if several else "")
                for profile in self.setup.profiles
                for criterion in self.setup.criteria(profile)
            },
            left_out=left_out,
            strict=is_strict,
            harms={k: v["harm"] for p in self.setup.profiles for k, v in p.rulings().items()},
            has_agent_cases=any(profile.agent for profile in self.setup.profiles),
            headlines={k: v for p in self.setup.profiles for k, v in p.headlines.items()},
            failed_tests=session.testsfailed if self.config.option.ship_conformance else 0,
        )

    def _idle_implementations(self, results: list[Result], whole_run: bool) -> Iterator[Result]:
        """A failure for each named implementation that ran no case, unless it was deselected."""
        typed = self.config.option.ship_impl
        if not (typed or self.setup.settings.implementations):
            return
        busy = {r.subject for r in results if r.outcome != "not-run" or r.setup_error} - {REPO}
        with_no_op = {subject.name for subject in self.setup.subjects if not subject.ops}
        for name in self.setup.subject_names:
            unrun = next((r for r in results if r.subject == name and r.required), None)
            to_blame = whole_run or name in with_no_op or (typed and not busy - {REFERENCE})
            if unrun and name not in busy and to_blame:
                yield Result(
                    *("implementation/runs-a-case", unrun.profile, unrun.criterion, "must"),
                    *(name, "failed", f"it ran no case: {unrun.message}"),
                    says="An implementation that is named runs at least one case.",
                    fix="make it answer, or do not name it",
                    can_be_baselined=False,
                )

    def _write_files(self, report: Report) -> None:
        option = self.config.option
        if option.ship_update_baseline and self.setup.baseline:
            self._closing_lines += self.setup.baseline.update(report.results)
        summary = os.environ.get("GITHUB_STEP_SUMMARY")
        if summary and os.environ.get("GITHUB_ACTIONS") == "true":
            with open(summary, "a", encoding="utf-8") as file:
                file.write(github.step_summary(report))
        # Last, so that a run that could not write the others leaves no verdict.
        if option.ship_report:
            path = self.setup.typed_path(option.ship_report)
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_text(json.dumps(report.as_json(), indent=1) + "\n")
