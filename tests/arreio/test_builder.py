"""`ArreioWork`, as downstream tests use it."""

import pytest

from pytest_shipmanifest.profiles.arreio.builders.work import ArreioWork
from pytest_shipmanifest.readers import frontmatter


def test_it_builds_and_edits_on_a_fake_filesystem(fs):
    work = ArreioWork("/project").build(2).set("log", "results.1.outcome", "blocked")
    results = frontmatter.fields(work.path("log").read_text())["results"]
    assert [row["outcome"] for row in results] == ["completed", "blocked"]
    assert fs.exists("/project/docs/tasks/2026-01-15-001/T02-part.md")


def test_building_again_leaves_nothing_of_the_first_folder(tmp_path):
    ArreioWork(tmp_path).build(3).build(1, artifacts="none")
    assert sorted(path.name for path in tmp_path.rglob("*.md")) == ["T01-part.md", "index.md"]


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda work: ArreioWork(work.root, "today"), "work_id must"),
        (lambda work: work.build(0), "tasks must"),
        (lambda work: work.build("completed"), "tasks must"),
        (lambda work: work.build(["complete"]), "status in tasks 'complete'.*'completed'"),
        (lambda work: work.build(artifacts=True), "unknown artifacts"),
        (lambda work: work.build(mode="waves"), "unknown mode"),
        (lambda work: work.path("logs"), "unknown name 'logs'.*'log'"),
        (lambda work: work.set("log", "result.0.outcome", ""), "field 'result'.*'results'"),
        (lambda work: work.set("log", "results.5", ""), "unknown field '5'"),
        (lambda work: work.unset("T01", "reason"), "unknown field 'reason'"),
        (lambda work: work.replace("index", "T07", ""), "old must"),
        (lambda work: work.replace("index", "T01", None), "new must"),
    ],
)
def test_a_wrong_argument_is_named(tmp_path, call, message):
    with pytest.raises(ValueError, match=message):
        call(ArreioWork(tmp_path).build(1))


def test_text_that_looks_like_a_number_survives_the_next_edit(arreio_work):
    work = arreio_work.build().set("T01", "title", "089").set("T01", "unit", "U9")
    assert frontmatter.fields(work.path("T01").read_text(), typed=True)["title"] == "089"
