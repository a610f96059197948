"""The summary at the end of a run."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import takewhile

from pytest_shipmanifest.errors import safe_line
from pytest_shipmanifest.report import phrases, table
from pytest_shipmanifest.report.causes import Cause, causes
from pytest_shipmanifest.report.results import REPO, Report, Result
from pytest_shipmanifest.report.verdict import not_tested, verdict_lines

Line = tuple[str, str]  # the text, and the name of its style

_BLANK = ("", "")
_ROOMY_LINES = 60  # a longer list of causes is printed tightly
_LONGEST_VALUE = 80
_PLACES_SHOWN = 5


def summary(report: Report, width: int, *, verbose: bool) -> Iterator[Line]:
    """The causes come first, so that the table and the verdict end up on the last screen."""
    found = causes(report)
    listed = list(_blocks(found, width) if verbose else _cause_lists(found, width))
    if tight := len(listed) > _ROOMY_LINES and not verbose:
        listed = list(_cause_lists(found, None))
    yield from listed
    yield from _known_failures(report, width, verbose)
    yield from _section("Not tested", _entries(not_tested(report, briefly=tight), width))
    yield from _section("Notes", _notes(report, width, verbose))
    yield from _table(report, width)
    yield _BLANK
    style = {"conformant": "green", "partial": "yellow"}.get(report.verdict, "red")
    for text in verdict_lines(report):
        yield from ((line, style) for line in phrases.wrapped(text, width))
    yield from ((safe_line(f"ERROR: {error}"), "red") for error in report.setup_errors)


def _cause_lists(found: Sequence[Cause], width: int | None) -> Iterator[Line]:
    """With no `width`, nothing is wrapped, and only a subject's first cause has a rerun command."""
    for subject in dict.fromkeys(cause.example.subject for cause in found):
        yield safe_line(subject), "bold"
        own = (cause for cause in found if cause.example.subject == subject)
        for number, cause in enumerate(own, start=1):
            if not cause.fails_run:
                yield safe_line(f"{number:>2}. should: {_one_line(cause)}"), "yellow"
                continue
            heading = f"{number:>2}. {cause.title} ({_extent(cause)})"
            rows = [row for row in _brief(cause) if row[0] != "rerun" or number == 1 or width]
            yield from ((line, "red") for line in phrases.wrapped(heading, width, rest="    "))
            yield from ((line, "") for line in phrases.labelled(rows, width))
        yield _BLANK
    if found:
        yield "-v shows each cause in full.", ""
        yield _BLANK


def _extent(cause: Cause) -> str:
    first = cause.example
    if first.subject == REPO or first.unexpected:
        return f"{first.id}, {phrases.count(len(cause.results), 'finding')}"
    ruling = first.ruling if first.blamed == first.ruling else ""
    return ", ".join(filter(None, (ruling, phrases.count(len(cause.results), "case"))))


def _one_line(cause: Cause) -> str:
    first = cause.example
    if first.subject == REPO:
        return f"{_with_location(first)} ({_extent(cause)})" + (
            f"; {first.fix}" if first.fix else ""
        )
    return f"{cause.title} ({_extent(cause)}), as in {first.id}"


def _brief(cause: Cause) -> list[tuple[str, str]]:
    """One example and its fix. An agent's failure or a generated case is worth reading whole."""
    first, others = cause.example, cause.results[1:]
    more = [("fix", first.fix)]
    if first.subject == REPO or first.unexpected:
        rows = [("found", _with_location(first)), *first.details]
        more += _other_findings(first, others[:_PLACES_SHOWN])
        if len(others) > _PLACES_SHOWN:
            more.append(("also", f"{len(others) - _PLACES_SHOWN} more"))
    elif first.trials or "case" in dict(first.details):
        rows = [("example", first.id), *first.details]
    elif "expected" in (details := dict(first.details)):
        expected, got = _clipped(details["expected"], details["got"])
        rows = [("example", f"{first.id}: expected {expected}; got {got}")]
    else:
        rows = [("example", f"{first.id}: {first.message}")]
    rows += [*more, ("rerun", first.rerun)]
    return phrases.in_reading_order(phrases.with_short_diffs(rows))


def _blocks(found: Iterable[Cause], width: int) -> Iterator[Line]:
    for cause in found:
        first, others = cause.example, cause.results[1:]
        style = "red" if cause.fails_run else "yellow"
        yield from ((line, style) for line in phrases.wrapped(phrases.title(first), width))
        rows = phrases.explanation(first)
        if first.subject == REPO and all(other.id == first.id for other in others):
            rows += _other_findings(first, others)
        elif others:
            rows.append(("also", _named(others)))
        yield from ((line, "") for line in phrases.labelled(rows, width))
        yield _BLANK


def _other_findings(first: Result, others: Iterable[Result]) -> Iterator[tuple[str, str]]:
    for other in others:
        if _with_location(other) != _with_location(first) or other.details != first.details:
            yield "also", _with_location(other)
            yield from other.details
        if other.fix and other.fix != first.fix:
            yield "fix", other.fix


def _with_location(result: Result) -> str:
    return ": ".join(filter(None, (phrases.location(result), result.message)))


def _named(results: Iterable[Result]) -> str:
    return ", ".join(" ".join(filter(None, (r.id, r.finding))) for r in results)


def _clipped(*texts: str) -> Iterator[str]:
    """Shorten long texts to the part around their first difference."""
    same = takewhile(lambda letters: len(set(letters)) == 1, zip(*texts, strict=False))
    start = len(list(same)) - _LONGEST_VALUE // 2
    for text in texts:
        if start > 0 and max(map(len, texts)) > _LONGEST_VALUE:
            text = "..." + text[start:]
        yield text if len(text) <= _LONGEST_VALUE else text[: _LONGEST_VALUE - 3] + "..."


def _known_failures(report: Report, width: int, verbose: bool) -> Iterator[Line]:
    known = [result for result in report.results if result.outcome == "known-failure"]
    if verbose:
        listed = [f"{c.example.subject}: {_named(c.results)}" for c in causes(report, known)]
        yield from _section("Known failures", _entries(listed, width))
    elif known:
        yield f"Known failures: {len(known)}; -v lists them.", "bold"
        yield _BLANK


def _section(heading: str, lines: Iterable[str]) -> Iterator[Line]:
    if body := [(line, "") for line in lines]:
        yield from [(heading, "bold"), *body, _BLANK]


def _entries(entries: Iterable[str], width: int) -> Iterator[str]:
    for entry in entries:
        yield from phrases.wrapped(entry, width, "  ", "    ")


def _notes(report: Report, width: int, verbose: bool) -> Iterator[str]:
    for notice in report.notices:
        yield from _entries([notice.message], width)
        details = notice.details if verbose else phrases.with_short_diffs(notice.details)
        yield from ("  " + line for line in phrases.labelled(details, width - 2))


def _table(report: Report, width: int) -> Iterator[Line]:
    subjects, rows = table.table(report)
    headings = [safe_line(_short_name(name)) for name in subjects]
    if len(set(headings)) < len(headings):
        headings = list(map(safe_line, subjects))
    lead = max((len(title) for title, _ in rows), default=0) + 2
    widths = [
        max([len(heading), *(len(cells[column]) for _, cells in rows)]) + 2
        for column, heading in enumerate(headings)
    ]
    # Subjects that do not fit beside the others get a table of their own.
    panels: list[list[int]] = [[]]
    for column, needed in enumerate(widths):
        if panels[-1] and lead + sum(widths[c] for c in panels[-1]) + needed - 2 > width:
            panels.append([])
        panels[-1].append(column)
    for panel in panels:
        for title, cells in [("", headings), *rows]:
            if panel is panels[0] or {cells[c] for c in panel} - {table.NOT_RUN, table.NOTHING}:
                text = title.ljust(lead) + "".join(cells[c].ljust(widths[c]) for c in panel)
                yield safe_line(text.rstrip()), "" if title else "bold"


def _short_name(subject: str) -> str:
    return "agent" if subject.startswith(("agent:", "agent ")) else subject.rpartition("/")[2]
