"""The docs are true: examples run, links lead somewhere, and generated pages are current."""

import doctest
import os
import re
import subprocess
import sys
from pathlib import Path

import pytest

from pytest_shipmanifest.readers import markdown, packaged
from tests.generated_docs import PAGES
from tests.support import PROJECT, variants

DOCS = [PROJECT / "README.md", PROJECT / "CHANGELOG.md", *sorted(PROJECT.glob("docs/*.md"))]
FILE_NAME = re.compile(r"(---\n)?# ([\w./-]+\.\w+)\n")


def code_blocks(page):
    return [block for block in markdown.blocks(page.read_text("utf-8")) if block.kind == "code"]


def has_session(page):
    return page.exists() and any(block.info == "console" for block in code_blocks(page))


@pytest.mark.parametrize("page", list(filter(has_session, DOCS)), ids=lambda page: page.name)
def test_examples_run(page, installed):
    """A block that starts with a file's name is written; a console block is run, in order."""
    scripts = str(Path(sys.executable).parent)
    environment = os.environ | {"PATH": scripts + os.pathsep + os.environ["PATH"], "COLUMNS": "200"}
    environment["PYTEST_ADDOPTS"] = "-p no:hypothesispytest"  # it is slow to load
    for block in code_blocks(page):
        if named := FILE_NAME.match(block.text):
            (installed / named[2]).parent.mkdir(parents=True, exist_ok=True)
            (installed / named[2]).write_text(block.text)  # as a reader would paste it
        for entry in re.split(r"(?m)^\$ ", block.text)[1:] if block.info == "console" else ():
            line, _, expected = entry.partition("\n")
            done = subprocess.run(
                ["bash", "-c", line], cwd=installed, env=environment, capture_output=True, text=True
            )
            assert done.returncode == 0, f"{line}\n{done.stdout}{done.stderr}"
            if expected:
                matches = doctest.OutputChecker().check_output
                assert matches(expected, done.stdout, doctest.ELLIPSIS), f"{line}\n{done.stdout}"


@pytest.mark.parametrize("name", PAGES)
def test_generated_page_is_current(name):
    assert (PROJECT / "docs" / name).read_text("utf-8") == PAGES[name](), (
        "python -m tests.generated_docs"
    )


@pytest.mark.parametrize("page", DOCS, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    for path, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", page.read_text("utf-8")):
        linked = page.parent / path if path else page
        assert linked.exists(), path
        if anchor:
            headings = [
                b.text for b in markdown.blocks(linked.read_text("utf-8")) if b.kind == "heading"
            ]
            assert anchor in [re.sub(r"[^\w -]", "", h.lower()).replace(" ", "-") for h in headings]


def test_every_setting_is_documented():
    page = (PROJECT / "docs/settings.md").read_text("utf-8")
    keys = packaged.schema("settings")["properties"]
    assert [key for key in keys if not re.search(rf"\| `\[?{key}\]?` \|", page)] == []


def test_every_ruling_has_a_case_and_every_case_a_ruling():
    rulings = {name for name, entry in packaged.table("rulings").items() if "text" in entry}
    assert rulings == {case.ruling for case in variants()}
