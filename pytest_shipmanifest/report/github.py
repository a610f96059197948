"""Annotations and a step summary for GitHub Actions."""

import re
from collections.abc import Iterator
from pathlib import Path

from pytest_shipmanifest.errors import printable, safe_line
from pytest_shipmanifest.report import phrases
from pytest_shipmanifest.report.causes import causes
from pytest_shipmanifest.report.results import REPO, Report, Result
from pytest_shipmanifest.report.table import table
from pytest_shipmanifest.report.verdict import not_tested, verdict_lines

_ANNOTATIONS_OF_A_KIND = 10  # GitHub drops a step's further errors, and its further warnings
_ENTRIES_IN_SUMMARY = 120  # of findings, and of notes: GitHub drops a summary of over 1 MiB
_LONGEST_TEXT = 500


def annotations(report: Report, target: Path, workspace: Path) -> Iterator[str]:
    """Workflow commands, whose paths are relative to the workspace."""
    errors = [f"::error title=Set-up error::{_data(safe_line(e))}" for e in report.setup_errors]
    commands = {"error": errors, "warning": []}
    for result, others in _findings(report):
        kind = "error" if result.fails_run(report.strict) else "warning"
        if len(commands[kind]) < _ANNOTATIONS_OF_A_KIND:
            lines = [safe_line(line) for row in _explained(result, others) for line in _rows(*row)]
            head = ",".join(_properties(result, target, workspace))
            commands[kind].append(f"::{kind} {head}::" + _data("\n".join(lines)))
    yield from commands["error"] + commands["warning"]


def step_summary(report: Report) -> str:
    subjects, rows = table(report)
    verdict, *more = [*verdict_lines(report), *report.setup_errors]
    lines = ["## Ship conformance", "", f"**{verdict}**", ""]
    lines += [line for text in more for line in (_text(text), "")]
    lines.append("| | " + " | ".join(map(_text, subjects)) + " |")
    lines.append("|---" * (len(subjects) + 1) + "|")
    lines += ["| " + " | ".join([title, *cells]) + " |" for title, cells in rows]
    findings = _findings(report)
    for result, others in findings[:_ENTRIES_IN_SUMMARY]:
        lines += ["", f"### {_text(phrases.title(result))}", ""]
        lines += [f"- {_item(*row)}" for row in _explained(result, others)]
    lines += _beyond_the_limit(len(findings), "findings")
    if untested := not_tested(report):
        lines += ["", "### Not tested", "", *(f"- {_text(entry)}" for entry in untested)]
    if report.notices:
        lines += ["", "### Notes", ""]
    for notice in report.notices[:_ENTRIES_IN_SUMMARY]:
        lines.append(f"- {_text(notice.message)}")
        lines += [f"  - {_item(*row)}" for row in phrases.with_short_diffs(notice.details)]
    return "\n".join(lines + _beyond_the_limit(len(report.notices), "notes")) + "\n\n"


def _findings(report: Report) -> list[tuple[Result, int]]:
    """An example of each cause, with how many more it has; then the repo's other findings."""
    found = causes(report)
    examples = [(cause.example, len(cause.results) - 1) for cause in found]
    return examples + [
        (result, 0)
        for cause in found
        for result in cause.results[1:]
        if result.subject == REPO and result.id == cause.example.id
    ]


def _explained(result: Result, others: int) -> list[tuple[str, str]]:
    whole = phrases.with_short_diffs(phrases.explanation(result))
    lines = [line for line in whole if line[0] not in ("scratch", "output")]
    return [*lines, ("also", f"{others} more with this cause")] if others else lines


def _rows(label: str, text: str) -> list[str]:
    return text.split("\n") if label == "diff" else [f"{label}: {text}"]


def _item(label: str, text: str) -> str:
    if label == "diff":
        return f"<pre>{'<br>'.join(map(_text, _rows(label, text)))}</pre>"
    return f"**{label}** {_text(text)}"


def _properties(result: Result, target: Path, workspace: Path) -> Iterator[str]:
    if result.path:
        file = target / result.path
        file = file.relative_to(workspace) if file.is_relative_to(workspace) else file
        yield f"file={_property(file.as_posix())}"
    if result.path and result.line:
        yield f"line={result.line}"
    yield f"title={_property(phrases.title(result))}"


def _beyond_the_limit(total: int, what: str) -> list[str]:
    hidden = total - _ENTRIES_IN_SUMMARY
    return ["", f"{hidden} more {what} are in the log of a run with -v."] if hidden > 0 else []


def _data(text: str) -> str:
    return text.replace("%", "%25").replace("\r", "%0D").replace("\n", "%0A")


def _property(text: str) -> str:
    return _data(safe_line(text)).replace(":", "%3A").replace(",", "%2C")


def _text(text: str) -> str:
    """Markdown that shows `text` as it is: every ASCII mark becomes a character reference."""
    text = printable(text if len(text) <= _LONGEST_TEXT else text[:_LONGEST_TEXT] + "...")
    return re.sub(r"[!-&*:<>@\[-`|~]", lambda mark: f"&#{ord(mark[0])};", text)
