"""Failures grouped by what causes them, the most harmful first."""

from collections import Counter
from collections.abc import Iterable
from typing import NamedTuple

from pytest_shipmanifest.report.results import REPO, Report, Result


class Cause(NamedTuple):
    title: str
    results: list[Result]
    fails_run: bool

    @property
    def example(self) -> Result:
        return self.results[0]


def causes(report: Report, results: Iterable[Result] | None = None) -> list[Cause]:
    """The causes of `results`, by default of those that the baseline does not expect."""
    rank = {ruling: position for position, ruling in enumerate(report.harms)}

    def harm(cause: Cause) -> tuple[bool, bool, int]:
        first = cause.example
        in_repo = first.subject == REPO
        return not cause.fails_run, not in_repo, 0 if in_repo else rank.get(first.blamed, len(rank))

    found = (
        Cause(_title(report, group), group, group[0].fails_run(report.strict))
        for group in _groups(report.surprises if results is None else list(results))
    )
    return sorted(found, key=harm)


def _groups(results: list[Result]) -> Iterable[list[Result]]:
    """Group the repo's findings by check, and an implementation's failures by ruling."""
    crashes = {(r.subject, r.message, r.ruling) for r in results if r.outcome == "crashed"}
    rulings_hit = Counter(crash[:2] for crash in crashes)
    by_cause: dict[tuple[object, ...], list[Result]] = {}
    for result in results:
        cause = result.id if result.subject == REPO else result.blamed or result.id
        if rulings_hit[result.subject, result.message] > 1:
            cause = result.message  # one crash, whatever was asked
        if result.subject == REPO and result.line is None and result.fix:
            cause = f"{result.message} {result.fix}"  # such as one missing file
        key = (result.profile, result.subject, result.level, result.unexpected, cause)
        by_cause.setdefault(key, []).append(result)
    # The best example is a wrong answer, not a crash, in a case that is about this very cause.
    return (
        sorted(group, key=lambda r: (r.outcome == "crashed", r.blamed != r.ruling))
        for group in by_cause.values()
    )


def _title(report: Report, group: list[Result]) -> str:
    first = group[0]
    if first.unexpected:
        return "The baseline lists a failure that is gone"
    if first.subject != REPO and all(result.outcome == "crashed" for result in group):
        return "It crashes or does not answer"
    if first.subject != REPO and first.blamed in report.harms:
        return report.harms[first.blamed]
    return f"Not met: {first.says.removesuffix('.')}" if first.says else first.message
