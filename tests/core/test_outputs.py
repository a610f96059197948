"""The terminal summary and GitHub's formats, on text that tries to be more than text."""

from dataclasses import replace
from pathlib import Path

from markdown_it import MarkdownIt

from pytest_shipmanifest.report import github, phrases, terminal
from pytest_shipmanifest.report.results import Report, Result

HOSTILE = (
    "50% <img src=x> [a](b) `c` | *d* \x1b[2J\r\n::error::e ##[error]f " + "x " * 20 + "::stop::"
)


def report(*results, strict=False):
    return Report(results, [HOSTILE], {("ship", "AC5"): "AC5 queue"}, 0, strict)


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
        for text, _ in terminal.summary(report(found), width, verbose=False):
            assert text.isprintable()
            assert not text.lstrip().startswith("::")
            assert "##[" not in text


def test_findings_with_one_cause_are_grouped():
    results = [failure(n, "theirs", ruling="Q1", says="Rule.") for n in range(20)]
    lines = [text for text, _ in terminal.summary(report(*results), 80, verbose=False)]
    assert sum(line.startswith("theirs:") for line in lines) == 1
    assert "13 more" in " ".join(" ".join(lines).split())
    assert lines[-3].split() == ["AC5", "queue", "-", "20", "FAILED"]


def test_one_crash_under_many_rulings_is_one_finding():
    crashes = [replace(failure(n, "theirs", ruling=f"Q{n}"), outcome="crashed") for n in range(5)]
    assert len(phrases.groups(crashes)) == 1


def test_many_subjects_still_fit():
    results = [failure(n, f"implementation-number-{n}") for n in range(7)]
    lines = [text for text, _ in terminal.summary(report(*results), 80, verbose=False)]
    assert max(map(len, lines)) <= 80
    assert " ".join(lines).count("1 FAILED") == 7
