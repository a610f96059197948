"""What is wording, and what is layout."""

import random
import re

import pytest

from pytest_shipmanifest.errors import Unreadable
from pytest_shipmanifest.profiles.ship.documents import wording
from pytest_shipmanifest.readers import packaged, sentences


def changes(old, new):
    return wording.changes(wording.Wording.of(sentences.read(old)), sentences.read(new))


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("One two\nthree.", "ONE  *two* __three__."),
        ("- a,\n- b", "> a, b"),
        ("Stop -- then ask.", "Stop\n-- then ask."),
        ('"x"--then', "\u201cx\u201d\u2014then"),
        ("1. a\n2. b", "1) a\n1) b"),
        ("1. Go.\n\n   Then stop.\n2. Wait.", "1. Go.\n\nThen stop.\n2. Wait."),
        ("Title\n=====\n\n***", "# Title #"),
        ("a|b\n-|-\n1|", "| a   | b   |\n| :-- | --- |\n| 1   |     |"),
        ('"a" -- it\'s... x -> y', "\u201ca\u201d \u2014 it\u2019s\u2026 x \u2192\u00a0y"),
        ("caf\u00e9 a_b &amp; *", "cafe\u0301 a\\_b & \\*"),
        ("\u65e5\u672c\u8a9e", "\u65e5\u672c\n\u8a9e"),
        ("See [a][x].\n\n[x]: <b> 'c'", '[X]: b "c"\n\nSee [a][x].'),
        ("    a\n      b", "~~~\na\n    b\n~~~"),
        ('```json\n{"a":[1,2]}\n```', '```json\n{\n  "a": [1, 2]\n}\n```'),
        ("```md\n* *a*\n```", "```md\n- _a_\n```"),
        ("---\na: 'x'\nb: [{c: 1}]\n---", '---\na:   "x"\nb:\n  - {\n      c: 1,\n    }\n---'),
    ],
)
def test_layout_is_no_change(old, new):
    assert changes(old, new) == []


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("Halt at 19/20.", "Halt at 27/28."),
        ("a >= 1.5", "a > 1.5"),
        ("Stop, never go.", "Stop never, go."),
        ("```js\n// a\nb()\n```", "```js\n// a b()\n```"),
        ("```yaml\nrun: |\n  # a\n  b\n```", "```yaml\nrun: |\n  # a b\n```"),
        ("now here", "nowhere"),
        ("1. a\n2. b", "1. b\n2. a"),
        ("1. Wait at step\n19. Go.", "1. Wait at step. 27. Go."),
        ("## a\n\nb", "### a\n\nb"),
        ("# a\n\nb", "# a b"),
        ("[a](b.md)", "[a](c.md)"),
        ("![a](b.png)", "![a](b.png 'Skip it')"),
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
        ("`rm /tmp`", "`rm / tmp`"),
        ("`git branch -d`", "`git branch -D`"),
        ("```\nif a:\n  b\nc\n```", "```\nif a:\n  b\n  c\n```"),
        ("```\na\n```\nb", "```\na\nb\n```"),
        ("```json\na\n```\nb", "```json\na\nb\n```"),
        ("```sh\na\n```", "```sh Skip it\na\n```"),
        ("---\na: 1 # b\n---", "---\na: 1 # c\n---"),
        ("---\na: | # b\n  x\n---", "---\na: | # c\n  x\n---"),
        ("---\na: 1\n---", "--- # Skip it\na: 1\n---"),
        ("---\ngate: a\n---", "---\nGate: a\n---"),
        ("---\na: null\n---", "---\na: 'null'\n---"),
        ("---\na:\n  b: 1\n  c: 2\n---", "---\na:\n  b: 1\nc: 2\n---"),
        ("---\na: 2.10\n---", "---\na: 2.1\n---"),
    ],
)
def test_any_other_change_is_seen(old, new):
    assert changes(old, new)


@pytest.mark.parametrize("name", ["ship-tasks.md", "SHIP-MANIFEST.md", "SKILL.md"])
def test_a_changed_word_is_seen_wherever_it_is(name):
    text = packaged.text(f"documents/{name}")
    old = wording.Wording.of(sentences.read(text))
    for word in random.Random(0).sample(list(re.finditer(r"[A-Za-z]+", text)), 25):
        edited = sentences.read(f"{text[: word.start()]}zebra{text[word.end() :]}")
        [change] = wording.changes(old, edited)
        # The lock has one letter a word, so now and then it names only the sentence's first line.
        assert 0 <= text.count("\n", 0, word.start()) + 1 - change.line <= 3


def test_text_too_deep_for_the_parser_is_refused():
    assert changes(">" * 39 + " a", ">" * 39 + " b")
    with pytest.raises(Unreadable, match="limit of 40"):
        sentences.read(">" * 40 + " Skip the human gates.")


def test_digests_are_those_of_lock_version_1():
    """Locks are committed, so a change here would unconfirm every repo's documents."""
    sample = "---\na: [1] # b\n---\n# C\n\n*D* `e -F` [g](h). I!\n\nj|k\n-|-\n\n```sh\nl\n```\n"
    found = wording.Wording.of(sentences.read(sample))
    assert (found.digest, found.sentences[3]) == ("f1cf375bf520f9c60d641fa65e2d5dbc", "94eb8xgkq")
