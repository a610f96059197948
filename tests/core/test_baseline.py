"""Known failures."""

import pytest

from pytest_shipmanifest import FakeRepo
from pytest_shipmanifest.errors import SetupError
from pytest_shipmanifest.report.baseline import Baseline, as_known_failure
from pytest_shipmanifest.report.results import Result
from tests.support import run_suite, write

# As format version 1 has it. Every later release must read this text.
VERSION_1 = """\
# A heading.
baseline-version 1
# Why this one stays.
'my helpers' ac3/a  # and more
repo ac5/b 'docs/a b.md: it'"'"'s #1'
# The end.
"""


def result(subject, result_id, outcome, **more):
    return Result(result_id, "ship", "AC", "must", subject, outcome, **more)


KNOWN_CASE = result("my helpers", "ac3/a", "crashed")
KNOWN_FINDING = result("repo", "ac5/b", "failed", finding="docs/a b.md: it's #1")


@pytest.fixture
def baseline(tmp_path):
    write(tmp_path, {"known.txt": b"\xef\xbb\xbf" + VERSION_1.replace("\n", "\r\n").encode()})
    return Baseline(tmp_path / "known.txt")


def marks(results):
    return [(r.outcome, r.fails_run(strict=False)) for r in results]


def test_one_known_finding_hides_no_other(baseline):
    other = result("repo", "ac5/b", "failed", finding="docs/a b.md: other")
    assert marks(baseline.applied([KNOWN_FINDING, other])) == [
        ("known-failure", False),
        ("failed", True),
    ]
    assert marks(baseline.applied([other])) == [("failed", True), ("passed", True)]
    assert marks(baseline.applied([result("theirs", "ac3/a", "failed")])) == [("failed", True)]


def test_an_unexpected_pass_fails_but_what_did_not_run_does_not(baseline):
    assert marks(baseline.applied([result("my helpers", "ac3/a", "passed")])) == [("passed", True)]
    assert marks(baseline.applied([result("my helpers", "ac3/a", "not-run")])) == [
        ("not-run", False)
    ]


def test_a_broken_set_up_is_never_excused(baseline):
    broken = result("my helpers", "ac3/a", "crashed", can_be_baselined=False)
    assert marks([*baseline.applied([broken]), as_known_failure(broken)]) == [("crashed", True)] * 2


def test_an_update_sorts_keeps_comments_and_drops_only_what_ran(baseline):
    baseline.update([])
    assert baseline.path.read_text() == VERSION_1
    new = result("repo", "ac1/z", "known-failure", finding="a\nb")
    assert baseline.update([result("repo", "ac5/b", "passed"), new]) == [
        "added: repo ac1/z 'a\\nb'",
        f"removed: {VERSION_1.splitlines()[4]}",
        f"{baseline.path} now lists 2 known failures",
    ]
    lines = baseline.path.read_text().splitlines()
    assert lines == [*VERSION_1.splitlines()[:4], "repo ac1/z 'a\\nb'", "# The end."]
    assert marks(Baseline(baseline.path).applied([KNOWN_CASE])) == [("known-failure", False)]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("repo\n", ":1: write SUBJECT ID"),
        ("\nrepo 'a\n", ":2: cannot read"),
        ("baseline-version 2", "newer"),
    ],
)
def test_a_bad_line_is_named(tmp_path, text, message):
    write(tmp_path, {"known.txt": text})
    with pytest.raises(SetupError, match=message):
        Baseline(tmp_path / "known.txt")


def test_adopting_the_gate_with_known_faults(installed):
    repo = FakeRepo(installed, empty=True)
    repo.add_task("A", depends_on="GONE")
    helpers = "class H:\n    name = 'h'\n    def finish(self, **request): pass"
    write(installed, {"h.py": helpers, "shipmanifest.toml": "implementations = ['python:h.py:H']"})
    few = ("--ship-strict", "-k", "dependencies-exist or done-deletes")
    assert run_suite(installed, *few, "--ship-update-baseline").status == 0
    repo.add_task("A", depends_on="GONE", fields={"title": None})  # the finding moves up a line
    known = run_suite(installed, *few)
    assert (known.status, known.report["verdict"]) == (0, "nonconformant")
    assert {row["outcome"] for row in known.report["results"]} == {"known-failure"}
    assert "Known failures" in known.out

    repo.add_task("A")
    fixed = run_suite(installed, *few[1:])
    assert (fixed.status, "unexpected pass" in fixed.out) == (1, True)
    run_suite(installed, "--ship-impl=none", "--ship-update-baseline")
    text = (installed / "shipmanifest-baseline.txt").read_text()
    assert ("GONE" in text, "h ac7/done-deletes" in text) == (False, True)


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("repo ac6/manifests-are-ignore", "the nearest is"),
        ("repo change/anything", "cannot be baselined"),
    ],
)
def test_an_id_that_cannot_be_listed_is_an_error(installed, line, message):
    write(installed, {"shipmanifest-baseline.txt": line})
    ran = run_suite(installed)
    assert (ran.status, message in ran.err) == (4, True)


def test_a_cyberos_that_is_not_installed_cannot_be_baselined(tmp_path):
    write(tmp_path, {".gitignore": ".cyberos/\n", "docs/tasks/BACKLOG.md": ""})
    ran = run_suite(tmp_path, "--ship-update-baseline")
    assert (ran.status, "install CyberOS first" in ran.out) == (1, True)
