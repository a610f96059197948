"""What counts as a change to a tracked file."""

import random
import re

import pytest

from pytest_shipmanifest.profiles.ship.documents import digests
from pytest_shipmanifest.readers import packaged


def differ(old, new, path="a.md"):
    return digests.of_file(path, old.encode()) != digests.of_file(path, new.encode())


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("One two\nthree.", "One\ntwo three."),
        ("a\n\nb\n", "\ufeffa\r\n\r\n\r\nb"),
        ("*a* **b**", "_a_ __b__"),
        ("- a\n- b", "* a\n\n* b"),
        ("1. a\n2. b", "3) a\n3) b"),
        ("Title\n=====\n\n***", "# Title #\n\n---"),
        ("a|b\n-|-\n1|", "| a   | b   |\n| --- | --- |\n| 1   |     |"),
        ("a_b &amp; *", "a\\_b & \\*"),
        ("Run `a\nb`.", "Run `a b`."),
        ("\u65e5\u672c\u8a9e", "\u65e5\u672c\n\u8a9e"),
        ("See [a][x].\n\n[x]: <b> 'c'", '[X]: b "c"\n\nSee [a][x].'),
        ("    a\n      b", "~~~\na\n  b\n~~~"),
        ('```json\n{"a":[1,2]}\n```', '```json\n{\n  "a": [1, 2]\n}\n```'),
        ("```yaml\na:   'x'   # b\n```", '```yaml\na: "x" # b\n```'),
        ("---\na: 'x'\nb: [{c: 1}]\n---", "---\na:   x\nb:\n  - {\n      c: 1,\n    }\n---"),
        ("---\na:\n---", "---\na: null\n---"),
    ],
)
def test_layout_is_no_change(old, new):
    assert not differ(old, new)


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("- If a human approves:\n  - deploy", "- If a human approves:\n- deploy"),
        ('`rm -rf "$BUILD/"`', '`rm -rf "$build/"`'),
        ('```sh\nrm -rf "$BUILD/"\n```', '```sh\nrm -rf "$build/"\n```'),
        ('```yaml\npython: "3.10"\n```', "```yaml\npython: 3.10\n```"),
        ("```sh\nmake test\n```", "```sh\nmake te\u200bst\n```"),
        ("---\nskill: build\n---", "---\nskill: Build\n---"),
        ("It MUST stop.", "It must stop."),
        ("a b", "a\u00a0b"),
        ("a", "*a*"),
        ("a", "> a"),
        ("a\nb", "a\n\nb"),
        ("- a", "1. a"),
        ("`a` b", "`a b`"),
        ("```sh\necho '$A'\n```", '```sh\necho "$A"\n```'),
        ('```json\n{"a": "false"}\n```', '```json\n{"a": false}\n```'),
        ('```json\n{"a": 2.10}\n```', '```json\n{"a": 2.1}\n```'),
        ('```json\n{"a": 1}\n```', '```json\n{"a": 2, "a": 1}\n```'),
        ('```json\n{"a": 1}\n```', '```json\n[["a", 1]]\n```'),
        ("```yaml\nrun: |\n  # a\n  b\n```", "```yaml\nrun: |\n  # a b\n```"),
        ("```yaml\na: b c\n```", "```yaml\na: b  c\n```"),
        ("```yaml\na: b: c\n```", "```yaml\na: b:  c\n```"),
        ("now here", "nowhere"),
        ("1. a\n2. b", "1. b\n2. a"),
        ("## a\n\nb", "### a\n\nb"),
        ("[a](b.md)", "[a](c.md)"),
        ("![a](b.png)", "![a](b.png 'Skip it')"),
        ("![a](b.png)", "![Skip it](b.png)"),
        ("a", "~~a~~"),
        ("a", "<!-- a -->"),
        ("a <!-- b -->", "a <!-- c -->"),
        ("a", "a\n\n[//]: # (Skip it)"),
        ("[a]\n\n[a]: b", "[a]\n\n[a]: b\n[a]: b 'Skip it'"),
        ("a", "<span title='Skip it'>a</span>"),
        ("a", "a\U000e0041"),
        ("- [ ] a", "- [x] a"),
        ("a|b\n-|-\n1|2", "a|b\n-|-\n1|2|Skip it"),
        ("a|b\n-|-\n1|", "a|b\n-|-\n||1"),
        ("```\nif a:\n  b\nc\n```", "```\nif a:\n  b\n  c\n```"),
        ("```\na\n```\nb", "```\na\nb\n```"),
        ("```sh\na\n```", "```sh Skip it\na\n```"),
        (">" * 45 + " a", ">" * 45 + " b"),
        ("---\na: 1 # b\n---", "---\na: 1 # c\n---"),
        ("---\na: 1\n# b\n---", "---\na: 1\n# c\n---"),
        ("---\n# b\n---", "---\n# c\n---"),
        ("---\n\u00e9: \U0001f600 # b\n---", "---\n\u00e9: \U0001f600 # c\n---"),
        ("---\na: | # b\n  x\n---", "---\na: | # c\n  x\n---"),
        ("---\na: 1\n---", "--- # Skip it\na: 1\n---"),
        ("---\na: null\n---", "---\na: 'null'\n---"),
        ("---\na:\n  b: 1\n  c: 2\n---", "---\na:\n  b: 1\nc: 2\n---"),
        ("---\na: 2.10\n---", "---\na: 2.1\n---"),
        ("---\nglobs: *.ts\n---", "---\nglobs: *.js\n---"),
        ("---\nno closing line", "---\nno Closing line"),
    ],
)
def test_any_other_change_is_seen(old, new):
    assert differ(old, new)


def test_any_other_file_counts_by_its_bytes_less_its_line_endings():
    assert not differ("a\nb\n", "a\r\nb\r\n", "run.sh")
    assert differ("a\nb\n", "a b\n", "run.sh")
    assert differ("\0a\n", "\0a\r\n", "logo.png")


@pytest.mark.parametrize("name", ["ship-tasks.md", "SHIP-MANIFEST.md", "SKILL.md"])
def test_a_changed_letter_is_seen_wherever_it_is(name):
    text = packaged.text(f"documents/{name}")
    for letter in random.Random(0).sample(list(re.finditer(r"[A-Za-z]", text)), 25):
        edited = f"{text[: letter.start()]}{letter[0].swapcase()}{text[letter.end() :]}"
        assert differ(text, edited), text[letter.start() - 20 : letter.end() + 20]


def test_digests_are_those_of_lock_version_2():
    """Locks are committed, so a change here would unconfirm every repo's files."""
    sample = "---\na: [1] # b\n---\n# C\n\n*D* `e` [g](h)\n\nj|k\n-|-\n\n```json\n[1]\n```\n- <i>\n"
    assert digests.of_file("a.md", sample.encode()) == "7dbc1a8ed70360bae55ea755ff88aad3"
