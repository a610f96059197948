"""Jobs as pytest items."""

import json
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

import pytest

from pytest_shipmanifest.errors import SetupError, safe_line
from pytest_shipmanifest.findings import Notice
from pytest_shipmanifest.harness import scratch
from pytest_shipmanifest.report import baseline, phrases
from pytest_shipmanifest.report.results import Result
from pytest_shipmanifest.suite.jobs import Job
from pytest_shipmanifest.suite.schedule import Schedule

_TEXT_WIDTH = 100
_RESULTS_IN_A_FAILURE = 20
_JUNIT_PROPERTIES = ("profile", "criterion", "clause", "ruling", "level", "subject")


def collect(parent: pytest.Collector) -> list[pytest.Item]:
    try:
        schedule = Schedule.of(parent.config)
    except SetupError as error:
        raise parent.CollectError(safe_line(str(error))) from None
    # Our own module's id would be its path from the current folder to site-packages.
    module = parent.path.name if parent.config.option.ship_conformance else parent.nodeid
    return [
        ShipItem.from_parent(
            parent, name=job.name, nodeid=f"{module}::{job.name}", job=job, schedule=schedule
        )
        for job in schedule.jobs
    ]


def narrow_to_one_id(config: pytest.Config, items: list[pytest.Item]) -> None:
    """`-k` with a whole id means that id, and not each longer one that starts with it."""
    wanted = config.option.keyword
    ours = [item for item in items if isinstance(item, ShipItem)]
    exact = {item for item in ours if wanted in (item.job.name.partition("[")[0], *item.job.ids)}
    if exact and (others := set(ours) - exact):
        config.hook.pytest_deselected(items=list(others))
        items[:] = [item for item in items if item not in others]


class ShipItem(pytest.Item):
    def __init__(self, *, job: Job, schedule: Schedule, **arguments: Any) -> None:
        super().__init__(**arguments)
        self.job = job
        self.schedule = schedule
        self.ship_payload: str | None = None
        self.extra_keyword_matches.update(job.ids)
        for marker in ("ship_conformance", *job.markers):
            self.add_marker(marker)

    def runtest(self) -> None:
        produced = list(self.job.run())
        results = [item for item in produced if isinstance(item, Result)]
        results = [r for r in results if r.id == self.config.option.keyword] or results
        results = list(map(self._without_needless_scratch, self._against_baseline(results)))
        payload = {
            "results": [vars(result) for result in results],
            "notices": [vars(item) for item in produced if isinstance(item, Notice)],
            "position": self.schedule.jobs.index(self.job),
            "planned": len(self.schedule.jobs),
        }
        # As ASCII, because xdist carries it to the controller, and not every path is Unicode.
        self.ship_payload = json.dumps(payload)
        for name in _JUNIT_PROPERTIES if _junit_allows_properties(self.config) else ():
            values = dict.fromkeys(getattr(result, name) for result in results)
            self.user_properties.append((name, ", ".join(filter(None, values))))
        if error := next((result.message for result in results if result.setup_error), None):
            if self.config.option.ship_conformance:
                self.session.shouldfail = "stopping after a set-up error"
            pytest.fail(safe_line(error), pytrace=False)
        if failing := [r for r in results if r.fails_run(self.config.option.ship_strict)]:
            pytest.fail(_text(failing), pytrace=False)
        if tolerated := [result for result in results if result.faulty]:
            pytest.xfail(safe_line(f"{phrases.title(tolerated[0])}: {tolerated[0].message}"))
        if all(result.outcome == "not-run" for result in results):
            pytest.skip(safe_line(results[0].message))

    def reportinfo(self) -> tuple[Path, int, str]:
        return self.path, 0, self.name

    def _without_needless_scratch(self, result: Result) -> Result:
        """A passing run leaves nothing behind. An agent's trial, which cost money, is kept."""
        folder = dict(result.details).get("scratch")
        if not folder or result.trials or result.fails_run(self.config.option.ship_strict):
            return result
        scratch.remove(folder)
        return replace(result, details=[row for row in result.details if row[0] != "scratch"])

    def _against_baseline(self, results: list[Result]) -> list[Result]:
        if self.config.option.ship_update_baseline:
            return list(map(baseline.as_known_failure, results))
        known = self.schedule.setup.baseline
        return known.applied(results) if known else results


def _junit_allows_properties(config: pytest.Config) -> bool:
    """The default family, xunit2, allows none inside a test case."""
    return not (
        getattr(config.option, "xmlpath", None) and config.getini("junit_family") == "xunit2"
    )


def _text(results: Sequence[Result]) -> str:
    lines = []
    for result in results[:_RESULTS_IN_A_FAILURE]:
        lines.append(safe_line(phrases.title(result)))
        lines += phrases.labelled(phrases.explanation(result), _TEXT_WIDTH)
    if len(results) > _RESULTS_IN_A_FAILURE:
        lines.append(f"and {len(results) - _RESULTS_IN_A_FAILURE} more")
    return "\n".join(lines)
