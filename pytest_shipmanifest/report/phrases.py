"""The words that every output format uses for a result."""

import textwrap
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from itertools import islice

from pytest_shipmanifest.errors import place, printable
from pytest_shipmanifest.report.results import NOBODY, REPO, Report, Result

NO_IMPLEMENTATION = (
    "no implementation is named or detected; name one with --ship-impl or in the settings"
)
_LABEL_WIDTH = 11
_COPIED_WHOLE = ("rerun", "scratch", "at")


def count(number: int, noun: str) -> str:
    return f"{number} {noun}" if number == 1 else f"{number} {noun}s"


def groups(results: Iterable[Result]) -> list[list[Result]]:
    """Results with one cause together: a check's findings, or a subject's under one ruling."""
    results = list(results)
    crashes = {(r.subject, r.message, r.ruling) for r in results if r.outcome == "crashed"}
    rulings_hit = Counter(crash[:2] for crash in crashes)
    by_cause: dict[tuple[object, ...], list[Result]] = {}
    for result in results:
        cause = result.id if result.subject == REPO else result.ruling or result.id
        if rulings_hit[result.subject, result.message] > 1:
            cause = result.message  # one crash, whatever was asked
        if result.subject == REPO and result.line is None and result.fix:
            cause = f"{result.message} {result.fix}"  # such as one missing file
        key = (result.profile, result.subject, result.level, result.outcome, cause)
        by_cause.setdefault(key, []).append(result)
    return sorted(by_cause.values(), key=lambda group: group[0].level)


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
    if not any(label == "got" for label, _ in result.details):
        lines.append(("found", result.message))
    lines += [(label, text) for label, text in result.details]
    lines += [("fix", result.fix), ("rerun", result.rerun)]
    return sorted((line for line in lines if line[1]), key=lambda line: line[0] == "case")


def labelled(lines: Iterable[tuple[str, str]], width: int) -> Iterator[str]:
    indent = " " * _LABEL_WIDTH
    for label, text in lines:
        lead = f"  {label}".ljust(_LABEL_WIDTH)
        if label == "case":
            yield from (
                f"{lead}to paste into your case folder:",
                *(inert(line) for line in text.splitlines()),
            )
        elif label in _COPIED_WHOLE:
            yield inert(lead + text)
        else:
            for number, line in enumerate(text.splitlines() if label == "stderr" else [text]):
                yield from wrapped(line, width, indent if number else lead, indent)


def wrapped(text: str, width: int, first: str = "", rest: str = "  ") -> Iterator[str]:
    lines = textwrap.wrap(
        printable(text),
        width,
        initial_indent=first,
        subsequent_indent=rest,
        break_on_hyphens=False,
        break_long_words=False,
    )
    return map(inert, lines)


def inert(line: str) -> str:
    """A line that neither a terminal nor a CI runner takes for a command."""
    line = printable(line).replace("##[", "## [")
    return line.replace("::", ": :", 1) if line.lstrip().startswith("::") else line


def cell(results: Sequence[Result]) -> str:
    """How one subject fared on one criterion."""
    ran = [result for result in results if result.outcome != "not-run"]
    if not ran:
        return "not run" if results else "-"
    new = Counter(r.level for r in ran if r.outcome in ("failed", "crashed"))
    parts = {
        "FAILED": new["must"],
        "should": new["should"],
        "known": sum(result.outcome == "known-failure" for result in ran),
        "FIXED": sum(result.unexpected for result in ran),
    }
    if faults := [f"{number} {word}" for word, number in parts.items() if number]:
        return ", ".join(faults[:2])
    return f"{len(ran)} ok" if len(ran) == len(results) else f"{len(ran)}/{len(results)} ok"


def table(report: Report) -> tuple[list[str], list[tuple[str, list[str]]]]:
    """The subjects, and a row of cells for each criterion."""
    subjects = list(dict.fromkeys([REPO, *(result.subject for result in report.results)]))
    by_cell: dict[tuple[str, str, str], list[Result]] = {}
    for result in report.results:
        by_cell.setdefault((result.profile, result.criterion, result.subject), []).append(result)
    rows = [
        (heading, [cell(by_cell.get((*criterion, subject), [])) for subject in subjects])
        for criterion, heading in report.titles.items()
    ]
    return ["behaviour" if subject == NOBODY else subject for subject in subjects], rows


def not_tested(report: Report) -> list[str]:
    """A line for each subject and reason. Reasons that differ only after a colon share one."""
    by_reason: dict[tuple[str, str], list[Result]] = {}
    for result in report.results:
        if result.outcome == "not-run":
            reason = result.message.partition(": ")[0]
            by_reason.setdefault((result.subject, reason), []).append(result)
    lines = []
    for (subject, reason), results in by_reason.items():
        ids = list(dict.fromkeys(result.id for result in results))
        what = ids[0] if len(ids) == 1 else count(len(ids), "check" if subject == REPO else "case")
        endings = dict.fromkeys(result.message.partition(": ")[2] for result in results)
        why = ": ".join(filter(None, (reason, "; ".join(islice(filter(None, endings), 8)))))
        lines.append(f"{what}: {why}" if subject == NOBODY else f"{subject}: {what}: {why}")
    if report.left_out:
        lines.append(f"{count(report.left_out, 'test')}: deselected, or not reached")
    return lines


def verdict(report: Report) -> str:
    faults = Counter((r.level, r.outcome == "known-failure") for r in report.results if r.faulty)
    should = count(faults["should", False], "should finding")
    parts = [
        (faults["must", False], count(faults["must", False], "must failure")),
        (known := faults["must", True] + faults["should", True], count(known, "known failure")),
        (fixed := sum(r.unexpected for r in report.results), f"{fixed} unexpectedly passed"),
        (faults["should", False], should if report.strict else f"{should} (see --ship-strict)"),
        (report.checked_nothing, "nothing was checked"),
        (untested := len(report.untested), f"{count(untested, 'must case')} run by no subject"),
        (report.left_out, f"{count(report.left_out, 'test')} left out"),
    ]
    reasons = [text for applies, text in parts if applies]
    passed = sum(result.outcome == "passed" for result in report.results)
    return f"{report.verdict}: " + ", ".join([*reasons, f"{passed} passed"])
