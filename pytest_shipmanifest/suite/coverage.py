"""The table of which criteria a repo's own marked tests cover."""

from collections import Counter
from typing import Any

import pytest

_KEY = pytest.StashKey["Coverage"]()


class Coverage:
    def __init__(self, titles: dict[str, str]) -> None:
        self._titles = titles  # by marker
        self._outcomes: dict[str, dict[str, str]] = {marker: {} for marker in titles}

    @classmethod
    def of(cls, config: pytest.Config, titles: dict[str, str]) -> "Coverage":
        if _KEY not in config.stash:
            config.stash[_KEY] = cls(titles)
            config.pluginmanager.register(config.stash[_KEY], "shipmanifest-coverage")
        return config.stash[_KEY]

    def add(self, report: pytest.TestReport, markers: list[str]) -> None:
        if report.when == "call" or not report.passed:
            for marker in markers:
                self._outcomes[marker][report.nodeid] = report.outcome

    def pytest_terminal_summary(self, terminalreporter: Any) -> None:
        terminalreporter.section("ship-manifest@1 criteria that these tests cover")
        for marker, title in self._titles.items():
            tally = Counter(self._outcomes[marker].values())
            counts = ", ".join(f"{number} {outcome}" for outcome, number in sorted(tally.items()))
            if not (tally["passed"] or tally["failed"]):
                counts = f"not covered ({counts})" if counts else "not covered"
            colour = "red" if tally["failed"] else "green" if tally["passed"] else "yellow"
            name = marker.removeprefix("ship_").upper()
            terminalreporter.line(f"{name} {title:<20}{counts}", **{colour: True})
