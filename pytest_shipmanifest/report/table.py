"""How each subject fared on each criterion."""

from collections import Counter
from collections.abc import Sequence

from pytest_shipmanifest.report.results import NOBODY, REPO, Report, Result

NOT_RUN, NOTHING = "not run", "-"


def table(report: Report) -> tuple[list[str], list[tuple[str, list[str]]]]:
    """The column headings, and the rows: a criterion's title, with a cell for each subject."""
    subjects = list(dict.fromkeys([REPO, *(result.subject for result in report.results)]))
    by_cell: dict[tuple[str, str, str], list[Result]] = {}
    for result in report.results:
        by_cell.setdefault((result.profile, result.criterion, result.subject), []).append(result)
    rows = [
        (heading, [_cell(by_cell.get((*criterion, subject), [])) for subject in subjects])
        for criterion, heading in report.titles.items()
    ]
    return ["behaviour" if subject == NOBODY else subject for subject in subjects], rows


def _cell(results: Sequence[Result]) -> str:
    ran = [result for result in results if result.outcome != "not-run"]
    if not ran:
        return NOT_RUN if results else NOTHING
    new = Counter(r.level for r in ran if r.outcome in ("failed", "crashed"))
    parts = {
        "FAILED": new["must"],
        "should": new["should"],
        "known": sum(result.outcome == "known-failure" for result in ran),
        "FIXED": sum(result.unexpected for result in ran),
    }
    if not any(parts.values()):
        parts = {"ok": len(ran), NOT_RUN: len(results) - len(ran)}
    return ", ".join([f"{number} {word}" for word, number in parts.items() if number][:2])
