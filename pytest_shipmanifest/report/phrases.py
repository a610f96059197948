"""The words that every output format uses for a result."""

import sys
import textwrap
from collections.abc import Iterable, Iterator

from pytest_shipmanifest.errors import place, safe_line
from pytest_shipmanifest.report.results import Result

NO_IMPLEMENTATION = (
    "no implementation is named or detected; name one with --ship-impl or in the settings"
)
_LABEL_WIDTH = 11
_DIFF_LINES = 24
_COPIED_WHOLE = ("rerun", "scratch", "output", "at")


def count(number: int, noun: str) -> str:
    return f"{number} {noun}" if number == 1 else f"{number} {noun}s"


def title(result: Result) -> str:
    kind = "unexpected pass" if result.unexpected else result.outcome
    return f"{result.subject}: {result.id} ({result.level}, {kind})"


def location(result: Result) -> str:
    return place(result.path, result.line) if result.path else ""


def explanation(result: Result) -> list[tuple[str, str]]:
    """The labelled lines that tell a reader what failed and what to do."""
    source = ", ".join(filter(None, (result.ruling, result.clause and f"clause {result.clause}")))
    lines = [("rule", f"{result.says} ({source})" if source else result.says)]
    lines.append(("at", location(result)))
    if "got" not in dict(result.details):
        lines.append(("found", result.message))
    return in_reading_order([*lines, *result.details, ("fix", result.fix), ("rerun", result.rerun)])


def in_reading_order(lines: Iterable[tuple[str, str]]) -> list[tuple[str, str]]:
    """Drop empty lines, and put a case to paste last, since it is not indented."""
    return sorted((line for line in lines if line[1]), key=lambda line: line[0] == "case")


def with_short_diffs(lines: Iterable[tuple[str, str]]) -> list[tuple[str, str]]:
    shortened = []
    for label, text in lines:
        rows = text.split("\n")
        if label == "diff" and len(rows) > _DIFF_LINES:
            more = f"({len(rows) - _DIFF_LINES} more lines; -v shows them)"
            text = "\n".join([*rows[:_DIFF_LINES], more])
        shortened.append((label, text))
    return shortened


def labelled(lines: Iterable[tuple[str, str]], width: int | None) -> Iterator[str]:
    indent = " " * _LABEL_WIDTH
    for label, text in lines:
        lead = f"  {label}".ljust(_LABEL_WIDTH)
        if label == "case":
            yield f"{lead}to paste into your case folder:"
            yield from map(safe_line, text.splitlines())
        elif label == "diff":
            yield from (safe_line(f"    {line.expandtabs()}") for line in text.split("\n") if line)
        elif label in _COPIED_WHOLE:
            yield safe_line(lead + text)
        else:
            for number, line in enumerate(text.splitlines() if label == "stderr" else [text]):
                yield from wrapped(line, width, indent if number else lead, indent)


def wrapped(text: str, width: int | None, first: str = "", rest: str = "  ") -> Iterator[str]:
    lines = textwrap.wrap(
        safe_line(text),
        width or sys.maxsize,
        initial_indent=first,
        subsequent_indent=rest,
        break_on_hyphens=False,
        break_long_words=False,
    )
    return map(safe_line, lines)
