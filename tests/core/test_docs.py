"""The docs are true: examples run, links lead somewhere, and generated pages are current."""

import ast
import doctest
import os
import re
import sys
from pathlib import Path

import pytest

from pytest_shipmanifest.readers import markdown, packaged
from tests.generated_docs import PAGES
from tests.support import PROJECT, at_a_terminal, run, variants

DOCS = [PROJECT / "README.md", PROJECT / "CHANGELOG.md", *sorted(PROJECT.glob("docs/**/*.md"))]
FILE_NAME = re.compile(r"(---\n)?# ([\w./-]+\.\w+)\n")


def code_blocks(page):
    return [block for block in markdown.blocks(page.read_text("utf-8")) if block.kind == "code"]


def has_session(page):
    return page.exists() and any(block.info == "console" for block in code_blocks(page))


@pytest.mark.parametrize("page", list(filter(has_session, DOCS)), ids=lambda page: page.name)
def test_examples_run(page, installed):
    """A block that starts with a file's name is written; a console block is run, in order."""
    if page.name == "tutorial.md":
        (installed := installed.with_name("empty")).mkdir()
    scripts = str(Path(sys.executable).parent)
    environment = os.environ | {"PATH": scripts + os.pathsep + os.environ["PATH"], "COLUMNS": "200"}
    environment["PYTEST_ADDOPTS"] = "-p no:hypothesispytest"  # it is slow to load
    for role in ("AUTHOR", "COMMITTER"):
        environment |= {f"GIT_{role}_NAME": "A reader", f"GIT_{role}_EMAIL": "a@example.invalid"}
    for block in code_blocks(page):
        if named := FILE_NAME.match(block.text):
            (installed / named[2]).parent.mkdir(parents=True, exist_ok=True)
            (installed / named[2]).write_text(block.text)  # as a reader would paste it
        for entry in re.split(r"(?m)^\$ ", block.text)[1:] if block.info == "console" else ():
            line, _, expected = entry.partition("\n")
            if line.startswith("shipmanifest approve"):
                ran = at_a_terminal(installed, *line.split()[1:], env=environment)
            else:
                ran = run(["bash", "-c", line], installed, environment)
            assert ran.status == 0, f"{line}\n{ran.out}{ran.err}"
            if expected:
                matches = doctest.OutputChecker().check_output
                assert matches(expected, ran.out, doctest.ELLIPSIS), f"{line}\n{ran.out}"


@pytest.mark.parametrize("name", PAGES)
def test_generated_page_is_current(name):
    assert (PROJECT / "docs/reference" / name).read_text("utf-8") == PAGES[name](), (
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


def test_troubleshooting_quotes_real_messages():
    sources = (
        path
        for top in ("pytest_shipmanifest", "conformance")
        for path in (PROJECT / top).rglob("*.py")
    )
    nodes = (node for path in sources for node in ast.walk(ast.parse(path.read_text("utf-8"))))
    texts = "\n".join(str(node.value) for node in nodes if isinstance(node, ast.Constant))
    page = (PROJECT / "docs/troubleshooting.md").read_text("utf-8")
    quoted = re.findall(r"(?m)^\| `(?:Verdict: |is stale \(\.\.\.: )?([^`)]+)", page)
    assert (len(quoted) > 20, [words for words in quoted if words not in texts]) == (True, [])


def test_every_setting_is_documented():
    page = (PROJECT / "docs/reference/settings.md").read_text("utf-8")
    keys = packaged.schema("settings")["properties"]
    assert [key for key in keys if not re.search(rf"\| `\[?{key}\]?` \|", page)] == []


def test_every_ruling_has_a_case_and_every_case_a_ruling():
    rulings = {name for name, entry in packaged.table("rulings").items() if "text" in entry}
    assert rulings == {case.ruling for case in variants()}
