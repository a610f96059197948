"""The summary at the end of a run."""

from collections.abc import Iterator, Sequence

from pytest_shipmanifest.report import phrases
from pytest_shipmanifest.report.results import REPO, Report, Result

Line = tuple[str, str]  # the text, and the name of its style

_OTHERS_SHOWN = 6


def summary(report: Report, width: int, *, verbose: bool) -> Iterator[Line]:
    """The findings come first, so that the table and the verdict end up on the last screen."""
    for group in phrases.groups(report.news):
        yield from _finding(group, width, report.strict, verbose)
    known = phrases.groups(r for r in report.results if r.outcome == "known-failure")
    for heading, entries in (
        ("Known failures", [f"{group[0].subject}: {_named(group, verbose)}" for group in known]),
        ("Not tested", phrases.not_tested(report)),
        ("Notes", report.notices),
    ):
        if entries:
            yield heading, "bold"
            for entry in entries:
                yield from ((line, "") for line in phrases.wrapped(entry, width, "  ", "    "))
            yield "", ""
    yield from _table(report, width)
    yield "", ""
    style = {"conformant": "green", "partial": "yellow"}.get(report.verdict, "red")
    for line in phrases.wrapped(f"Verdict: {phrases.verdict(report)}", width):
        yield line, style


def _finding(group: Sequence[Result], width: int, strict: bool, verbose: bool) -> Iterator[Line]:
    first, others = group[0], group[1:]
    style = "red" if first.fails_run(strict) else "yellow"
    yield from ((line, style) for line in phrases.wrapped(phrases.title(first), width))
    lines = phrases.explanation(first)
    if others and first.subject == REPO and all(other.id == first.id for other in others):
        shown = others if verbose else others[:_OTHERS_SHOWN]
        for other in shown:
            lines.append(
                ("also", ": ".join(filter(None, (phrases.location(other), other.message))))
            )
            lines += [(label, text) for label, text in other.details]
            lines += [("fix", other.fix)] * (other.fix != first.fix)
        if len(shown) < len(others):
            lines.append(("also", f"{len(others) - len(shown)} more; -v lists them"))
    elif others:
        lines.append(("also", _named(others, verbose)))
    yield from ((line, "") for line in phrases.labelled(lines, width))
    yield "", ""


def _named(results: Sequence[Result], verbose: bool) -> str:
    """Their ids, with the variants of one case folded into it."""
    if verbose:
        return ", ".join(" ".join(filter(None, (r.id, r.finding))) for r in results)
    cases: dict[str, list[Result]] = {}
    for result in results:
        cases.setdefault(result.family or result.id, []).append(result)
    names = [rs[0].id if len(rs) == 1 else f"{name} (x{len(rs)})" for name, rs in cases.items()]
    hidden = len(names) - _OTHERS_SHOWN
    return ", ".join(names[:_OTHERS_SHOWN]) + (f" and {hidden} more (-v)" if hidden > 0 else "")


def _table(report: Report, width: int) -> Iterator[Line]:
    subjects, rows = phrases.table(report)
    headings = [phrases.inert(name.rpartition("/")[2]) for name in subjects]
    if len(set(headings)) < len(headings):
        headings = list(map(phrases.inert, subjects))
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
            text = title.ljust(lead) + "".join(cells[c].ljust(widths[c]) for c in panel)
            yield phrases.inert(text.rstrip()), "" if title else "bold"
