"""Annotations and a step summary for GitHub Actions."""

import os
import re
from collections.abc import Iterator
from pathlib import Path

from pytest_shipmanifest.errors import printable
from pytest_shipmanifest.report import phrases
from pytest_shipmanifest.report.results import REPO, Report, Result

_FINDINGS_IN_SUMMARY = 200  # GitHub drops a summary of over 1 MiB
_LONGEST_TEXT = 500


def annotations(report: Report, target: Path, workspace: Path) -> Iterator[str]:
    """One workflow command for each finding. Their paths are relative to the workspace."""
    for result, others in _findings(report):
        properties: dict[str, object] = {}
        if result.path:
            properties["file"] = Path(os.path.relpath(target / result.path, workspace)).as_posix()
        if result.path and result.line:
            properties["line"] = result.line
        properties["title"] = phrases.title(result)
        lines = [phrases.inert(f"{label}: {text}") for label, text in _explained(result, others)]
        head = ",".join(f"{name}={_property(str(value))}" for name, value in properties.items())
        level = "error" if result.fails_run(report.strict) else "warning"
        yield f"::{level} {head}::" + _data("\n".join(lines))


def step_summary(report: Report) -> str:
    subjects, rows = phrases.table(report)
    lines = ["## Ship conformance", "", f"**Verdict: {phrases.verdict(report)}**", ""]
    lines.append("| | " + " | ".join(map(_text, subjects)) + " |")
    lines.append("|---" * (len(subjects) + 1) + "|")
    lines += ["| " + " | ".join([title, *cells]) + " |" for title, cells in rows]
    findings = list(_findings(report))
    for result, others in findings[:_FINDINGS_IN_SUMMARY]:
        lines += ["", f"### {_text(phrases.title(result))}", ""]
        lines += [f"- **{label}** {_text(text)}" for label, text in _explained(result, others)]
    if len(findings) > _FINDINGS_IN_SUMMARY:
        lines += ["", f"{len(findings) - _FINDINGS_IN_SUMMARY} more findings are in the log."]
    for heading, entries in (("Not tested", phrases.not_tested(report)), ("Notes", report.notices)):
        if entries:
            lines += ["", f"### {heading}", "", *(f"- {_text(entry)}" for entry in entries)]
    return "\n".join(lines) + "\n\n"


def _findings(report: Report) -> Iterator[tuple[Result, int]]:
    """Each finding in the repo, and one for each fault of an implementation, with its like."""
    for group in phrases.groups(report.news):
        if group[0].subject == REPO and all(result.id == group[0].id for result in group):
            yield from ((result, 0) for result in group)
        else:
            yield group[0], len(group) - 1


def _explained(result: Result, others: int) -> list[tuple[str, str]]:
    lines = [line for line in phrases.explanation(result) if line[0] != "scratch"]
    return [*lines, ("also", f"{others} more with this cause")] if others else lines


def _data(text: str) -> str:
    return text.replace("%", "%25").replace("\r", "%0D").replace("\n", "%0A")


def _property(text: str) -> str:
    return _data(phrases.inert(text)).replace(":", "%3A").replace(",", "%2C")


def _text(text: str) -> str:
    """Markdown that shows `text` as it is: every ASCII mark becomes a character reference."""
    text = printable(text if len(text) <= _LONGEST_TEXT else text[:_LONGEST_TEXT] + "...")
    return re.sub(r"[!-&*:<>@\[-`|~]", lambda mark: f"&#{ord(mark[0])};", text)
