"""The terminal summary and GitHub's formats, on text that tries to be more than text."""

import re
from dataclasses import replace
from pathlib import Path

from markdown_it import MarkdownIt

from pytest_shipmanifest.findings import Notice
from pytest_shipmanifest.readers import packaged
from pytest_shipmanifest.report import github, terminal
from pytest_shipmanifest.report.causes import causes
from pytest_shipmanifest.report.results import Report, Result

HARMS = {name: ruling["harm"] for name, ruling in packaged.table("rulings").items()}

HOSTILE = (
    "50% <img src=x> [a](b) `c` | *d* \x1b[2J\r\n::error::e ##[error]f " + "x " * 20 + "::stop::"
)
NOTICE = Notice(HOSTILE, (("before", HOSTILE), ("after", "new")))


def report(*results, strict=False):
    return Report(results, [NOTICE], {("ship", "AC5"): "AC5 queue"}, 0, strict, harms=HARMS)


def failure(number=0, subject="repo", level="must", **more):
    return Result(f"ac5/check-{number}", "ship", "AC5", level, subject, "failed", **more)


def test_an_annotation_is_one_line_on_the_right_file():
    found = failure(message=HOSTILE, path="a,b:c.md", line=7, details=[("before", HOSTILE)])
    (line,) = github.annotations(report(found), Path("/w/sub"), Path("/w"))
    assert line.startswith("::error file=sub/a%2Cb%3Ac.md,line=7,title=repo%3A ac5/check-0")
    assert line.isprintable()
    assert "50%25" in line


def test_a_should_is_a_warning_unless_strict():
    for strict, level in ((False, "::warning "), (True, "::error ")):
        (line,) = github.annotations(report(failure(level="should"), strict=strict), Path(), Path())
        assert line.startswith(level)


def test_the_step_summary_shows_a_repos_text_as_text():
    summary = github.step_summary(report(failure(subject=HOSTILE, message=HOSTILE)))
    html = MarkdownIt("commonmark").enable("table").render(summary)
    assert not [tag for tag in ("<img", "<a ", "<code", "<em") if tag in html]
    assert "&lt;img src=x&gt; [a](b) `c` | *d*" in html
    assert html.count("<th>") == 3


def test_no_line_of_the_terminal_summary_is_a_command():
    found = failure(message=HOSTILE, path="::x", details=[("stderr", HOSTILE)])
    for width in range(40, 100):
        for text, _ in terminal.summary(report(found), width, verbose=bool(width % 2)):
            assert text.isprintable()
            assert not text.lstrip().startswith("::")
            assert "##[" not in text


def test_long_values_are_cut_where_they_are_the_same():
    expected, got = ("same " * 30 + f"over {count} others " + "same " * 30 for count in (1, 2))
    found = failure(subject="helper", details=[("expected", expected), ("got", got)])
    shown = " ".join(text for text, _ in terminal.summary(report(found), 500, verbose=False))
    assert re.search(r"expected \.\.\..*over 1 others.*; got \.\.\..*over 2 others", shown)


def test_findings_with_one_cause_are_grouped():
    results = [failure(n, "theirs", ruling="Q1", says="Rule.") for n in range(20)]
    lines = [text for text, _ in terminal.summary(report(*results), 80, verbose=False)]
    assert lines[:2] == ["theirs", " 1. The wrong task is picked (Q1, 20 cases)"]
    assert not [line for line in lines if line.startswith(" 2.")]
    assert lines[-4].split() == ["AC5", "queue", "-", "20", "FAILED"]


def test_one_crash_under_many_rulings_is_one_finding():
    crashes = [replace(failure(n, "theirs", ruling=f"Q{n}"), outcome="crashed") for n in range(5)]
    assert len(causes(report(*crashes))) == 1


def test_many_subjects_still_fit():
    results = [failure(n, f"implementation-number-{n}") for n in range(7)]
    lines = [text for text, _ in terminal.summary(report(*results), 80, verbose=False)]
    assert max(map(len, lines)) <= 80
    assert " ".join(lines).count("1 FAILED") == 7


def shown(*results, verbose=False):
    return [text for text, _ in terminal.summary(report(*results), 80, verbose=verbose)]


def test_each_subjects_causes_come_together_and_the_most_harmful_first():
    rulings = ("M1", "Q1", "G2", "R6")
    results = [failure(n, who, ruling=r) for n, r in enumerate(rulings) for who in ("a", "b")]
    lines = shown(*results, failure(9, "a", "should", ruling="R5", fix="Unseen."))
    headings = [line for line in lines if re.match(r"[ab]$| \d\. ", line)]
    assert [re.search(r"[A-Z]\d|^[ab]", line)[0] for line in headings] == [
        *("a", "G2", "R6", "Q1", "M1", "R5"),
        *("b", "G2", "R6", "Q1", "M1"),
    ]
    assert "Unseen." not in " ".join(lines)


def test_a_report_with_many_causes_stays_short_and_keeps_each_example_and_fix():
    text = {"message": "expected this; " * 9, "fix": "do that " * 12, "rerun": "pytest -k x"}
    results = [
        failure(n, who, ruling=ruling, **text)
        for who in ("a", "b")
        for ruling in list(HARMS)[:12]
        for n in range(30)
    ]
    lines = shown(*results)
    assert len(lines) < 100
    assert [
        sum(line.startswith(f"  {label} ") for line in lines) for label in ("example", "fix")
    ] == [24, 24]
    assert sum(line.startswith("  rerun ") for line in shown(*results, verbose=True)) == 24


def test_a_cell_says_what_was_not_run_and_known_failures_are_only_counted():
    unrun = [replace(failure(n, "theirs"), outcome="not-run") for n in range(15)]
    known = replace(failure(77), outcome="known-failure")
    results = (*unrun, replace(failure(16, "theirs"), outcome="passed"), known)
    assert "1 ok, 15 not run" in " ".join(shown(*results))
    assert "Known failures: 1" in " ".join(shown(*results))
    assert ["check-77" in " ".join(shown(*results, verbose=v)) for v in (False, True)] == [
        False,
        True,
    ]


def test_the_ten_annotations_go_to_distinct_causes_and_the_rest_to_the_summary():
    many = [failure(0, path="a.md", line=line, message=f"at {line}") for line in range(1, 30)]
    others = [failure(n, "theirs", ruling=ruling) for n, ruling in enumerate(HARMS, start=1)]
    found = report(*many, *others, *(replace(r, level="should") for r in many))
    commands = list(github.annotations(found, Path(), Path()))
    errors = [command for command in commands if command.startswith("::error")]
    assert len({re.search("title=.*?::", error)[0] for error in errors}) == len(errors) == 10
    assert len(commands) == 20
    assert github.step_summary(found).count("### theirs") == len(HARMS)


def test_a_pass_of_the_reference_does_not_stand_in_for_theirs():
    ours = replace(failure(1, "reference"), outcome="passed")
    theirs = replace(failure(1, "theirs"), outcome="not-run")
    assert [report(ours).verdict, report(ours, theirs).verdict] == ["conformant", "partial"]
