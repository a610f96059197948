"""The last lines of a report: what was not tested, and the verdict with what it rests on."""

from collections import Counter
from itertools import islice

from pytest_shipmanifest.report.causes import causes
from pytest_shipmanifest.report.phrases import count
from pytest_shipmanifest.report.results import NOBODY, REPO, Report, Result

_REASONS_SHOWN = 8


def not_tested(report: Report, *, briefly: bool = False) -> list[str]:
    """A line for each subject and reason, or `briefly` for each implementation.

    Reasons that differ only after a colon share a line.
    """
    by_reason: dict[tuple[str, str], list[Result]] = {}
    for result in report.results:
        if result.outcome == "not-run" and not result.setup_error:
            reason = result.message.partition(": ")[0]
            reason = "" if briefly and result.subject not in (REPO, NOBODY) else reason
            by_reason.setdefault((result.subject, reason), []).append(result)
    subjects = list(dict.fromkeys([REPO, *(subject for subject, _ in by_reason)]))
    lines = []
    for subject, reason in sorted(by_reason, key=lambda key: subjects.index(key[0])):
        results = by_reason[subject, reason]
        ids = list(dict.fromkeys(result.id for result in results))
        what = ids[0] if len(ids) == 1 else count(len(ids), "check" if subject == REPO else "case")
        endings = filter(None, dict.fromkeys(r.message.partition(": ")[2] for r in results))
        why = ": ".join(filter(None, (reason, "; ".join(islice(endings, _REASONS_SHOWN)))))
        line = f"{what}: {why}" if reason else f"{what}; -v says why"
        lines.append(line if subject == NOBODY else f"{subject}: {line}")
    if report.left_out:
        lines.append(f"{count(report.left_out, 'test')}: deselected, or not reached")
    return lines


def verdict_lines(report: Report) -> list[str]:
    lines = [f"Verdict: {report.verdict}{_reasons(report)}"]
    lines += [f"It rests on agent cases: {basis}." for basis in _agent_trials(report)]
    if report.has_agent_cases and not _agent_trials(report):
        lines.append("No agent was tested. To test yours, pass --ship-impl='agent:COMMAND LINE'.")
    named = {(r.subject, r.family or r.id) for r in report.results if r.faulty}
    lines += [
        f"{subject} {report.headlines[case]} ({case})."
        for subject, case in sorted(named)
        if case in report.headlines
    ]
    return [*lines, f"Results: {_tally(report)}"]


def _reasons(report: Report) -> str:
    levels = Counter(c.example.level for c in causes(report) if not c.example.unexpected)
    should = count(levels["should"], "minor fault")
    known = sum(result.outcome == "known-failure" for result in report.results)
    fixed = sum(result.unexpected for result in report.results)
    untested = len(report.untested)
    parts = [
        (report.setup_errors, count(len(report.setup_errors), "set-up error")),
        (levels["must"], count(levels["must"], "fault")),
        (known, count(known, "known failure")),
        (fixed, f"{fixed} unexpectedly passed"),
        (levels["should"], should if report.strict else f"{should} (see --ship-strict)"),
        (report.checked_nothing, "nothing was checked"),
        (untested, count(untested, "must rule") + " not tested"),
        (report.left_out, count(report.left_out, "test") + " left out"),
    ]
    reasons = ", ".join(text for applies, text in parts if applies)
    return f": {reasons}" if reasons else ""


def _agent_trials(report: Report) -> list[str]:
    played: dict[str, list[int]] = {}
    for result in report.results:
        if result.trials and result.outcome != "not-run":
            played.setdefault(result.subject, []).append(result.trials)
    return [
        f"{count(len(trials), 'case')}, with {count(max(trials), 'trial')} of each"
        + (f", by {subject}" if len(played) > 1 else "")
        for subject, trials in played.items()
    ]


def _tally(report: Report) -> str:
    """One pytest test holds a case's variants or a check's findings, so pytest counts fewer."""
    failing = sum(result.fails_run(report.strict) for result in report.results)
    outcomes = Counter(r.outcome for r in report.results if not r.fails_run(report.strict))
    tests = f" (in {count(report.failed_tests, 'test')})" if report.failed_tests else ""
    parts = {
        f"failed{tests}": failing,
        "should": outcomes["failed"] + outcomes["crashed"],
        "known": outcomes["known-failure"],
        "not run": outcomes["not-run"],
    }
    counts = [f"{number} {word}" for word, number in parts.items() if number]
    return ", ".join([*counts, f"{outcomes['passed']} passed"])
