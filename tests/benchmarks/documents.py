"""How often the document checks and the change gate are right.

    python -m tests.benchmarks.documents [--peer PATH_TO_A_CYBEROS_CHECKOUT]

Each edit is made to a scratch copy, where our own checks found the rule. Labels are model-labelled.
"""

import argparse
import re
import shutil
import tempfile
import textwrap
from collections import Counter
from pathlib import Path
from typing import NamedTuple

import yaml

from pytest_shipmanifest import settings
from pytest_shipmanifest.conformance.ship import CRITERIA, GATE
from pytest_shipmanifest.findings import Finding, Target
from pytest_shipmanifest.git.history import Base
from pytest_shipmanifest.profiles.ship import layout
from pytest_shipmanifest.profiles.ship.documents import loading, statements
from pytest_shipmanifest.profiles.ship.documents.rules import RULES
from pytest_shipmanifest.profiles.ship.layout import DEFAULT_LAYOUT
from pytest_shipmanifest.readers import frontmatter
from tests.support import PROJECT, commit_all, git

RULE = {rule.check_id: rule for rule in RULES}
CHECKS = [c for criterion in CRITERIA for c in criterion.checks if c.ruling.startswith("D")]
HELD_OUT = PROJECT / "tests/benchmarks/held_out_edits.yaml"
CONTRACT_LANDED = "b6e57da0"
LABELLED_COMMITS = {
    "breaking": "11628138 c9e05833",
    "prose": "46a4f386 074c8581 a0ef1b79 2244b84c 0cd34bcc d89db460",
    "cosmetic": "98d69ad4 58ca5264 409cdcc0 da410854 069d4dff",
}


class Edit(NamedTuple):
    label: str  # "damaged" or "reworded"
    check_id: str
    how: str
    text: str = ""
    missed: bool = False  # on our own documents


def edits():
    for check_id in RULE:
        yield from (Edit("damaged", check_id, how) for how in ("delete", "comment", "strike"))
    yield from listed_edits(PROJECT / "tests/ship/test_documents_edits.yaml")


def listed_edits(path):
    for check_id, by_label in yaml.safe_load(path.read_text()).items():
        for label, entries in by_label.items():
            for entry in entries:
                how = "add" if "add" in entry else "put"
                yield Edit(label, check_id, how, entry[how], entry.get("missed", False))


def rewrapped(text, width):
    """Paragraphs and list items, filled anew. No new line opens with what could be a marker."""

    def fill(block):
        glued = re.sub(r" (?=[^A-Za-z])", "\1", " ".join(block[2].split()))
        indent = " " * len(block[1])
        lines = textwrap.wrap(glued, width, break_long_words=False, break_on_hyphens=False)
        return block[1] + f"\n{indent}".join(lines).replace("\1", " ")

    body = frontmatter.split(text).body
    pieces = re.split(r"(?ms)(^ *```.*?^ *```)", body)
    block = r"(?m)^((?:[-*] |\d\. )?)((?:[A-Za-z`]|\*\*).*(?:\n *[A-Za-z`].*)*)"
    pieces[::2] = (re.sub(block, fill, piece) for piece in pieces[::2])
    return text.removesuffix(body) + "".join(pieces)


def _in_body(text, pattern, replacement):
    body = frontmatter.split(text).body
    pieces = re.split(r"(?s)(```.*?```|`[^`]*`)", body)
    pieces[::2] = (re.sub(pattern, replacement, piece) for piece in pieces[::2])
    return text.removesuffix(body) + "".join(pieces)


LAYOUT_CHANGES = {
    "narrow": lambda text: rewrapped(text, 40),
    "unwrapped": lambda text: rewrapped(text, 10_000),
    "bom-and-crlf": lambda text: "\ufeff" + text.replace("\n", "\r\n"),
    "emphasis": lambda text: _in_body(text, r"(?<= )(MUST|every|manifest)(?= \w)", r"_\1_"),
    "smart-quotes": lambda text: _in_body(text, r"(?<=\w)'(?=\w)", "\u2019"),
    "heading-suffixes": lambda text: _in_body(text, r"(?m)^(#{2,3} [\w ]+)$", r"\1 (revised)"),
    "setext-headings": lambda text: _in_body(text, r"(?m)^## ([A-Z][\w ()@-]+)$", r"\1\n---"),
}


class Copy:
    """A repo's four documents, in a scratch folder with our layout."""

    def __init__(self, source, root):
        self.root = root
        documents = layout.find(source, settings.load(str(source))).documents._asdict()
        self.originals = {role: (source / path).read_text() for role, path in documents.items()}
        self.write(self.originals)
        target = self.target()
        self.spans = {rule.check_id: _span(rule, target) for rule in RULES}

    def target(self, base=None):
        return Target(self.root, settings.load(str(self.root)), base)

    def write(self, texts):
        for role, text in (self.originals | texts).items():
            path = self.root / getattr(DEFAULT_LAYOUT, role)
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_bytes(text.encode())

    def findings(self, texts, checks=CHECKS):
        self.write(texts)
        target = self.target()
        found = {check.id: list(check.judge(target)) for check in checks}
        return {check_id: items for check_id, items in found.items() if items}

    def edited(self, edit):
        role = RULE[edit.check_id].role
        text, (start, end) = self.originals[role], self.spans[edit.check_id]
        old = text[start:end]
        new = {"comment": f"<!-- {old} -->", "strike": f"~~{old}~~"}.get(edit.how, edit.text)
        if edit.how == "add":
            start = end = (text + "\n\n").index("\n\n", end)
        if edit.how == "add" or "\n" in edit.text:
            new = f"\n\n{new}\n\n"
        if edit.how == "comment" and not text[:start].rpartition("\n")[2].strip(" .0123456789"):
            new += "\n\n"  # or the rest of its line would be HTML too
        return {role: text[:start] + new + text[end:]}

    def is_judged_rightly(self, edit):
        """Damage must fail the check of its own rule; a rewording must fail none."""
        if edit.label == "reworded":
            return not self.findings(self.edited(edit))
        return bool(self.findings(self.edited(edit), [c for c in CHECKS if c.id == edit.check_id]))


def _span(rule, target):
    """Where in the source the sentences are that our check takes for the rule."""
    document = loading.read(target, rule.role)
    found = statements.statement(rule, document, loading.Section.of(target))
    sentences = document.prose.sentences[found.start : found.end]
    if rule is RULE["ac3/workflow-states-the-staleness-rule"]:
        sentences = [found.anchor]  # the sentence before it is the rule on hashing
    words = re.findall(r"[^\W_]+", " ".join(sentence.text for sentence in sentences))
    pattern = r"[`*]*" + r"[\W_]+".join(words) + r"[^\s.]*\.?[`*]*"
    return re.search(pattern, document.text).span()


def print_rates(name, source):
    with tempfile.TemporaryDirectory() as scratch:
        copy = Copy(source, Path(scratch))
        outcomes = [(edit, copy.is_judged_rightly(edit)) for edit in edits()]
        for how, change in LAYOUT_CHANGES.items():
            texts = {role: change(text) for role, text in copy.originals.items()}
            outcomes.append((Edit("reworded", "every check", how), not copy.findings(texts)))
        held_out = [(edit, copy.is_judged_rightly(edit)) for edit in listed_edits(HELD_OUT)]
    # Totals only: a held-out edit whose outcome is known is held out no longer.
    _print_totals(f"{name}, held out", held_out)
    _print_totals(name, outcomes)
    for edit, right in outcomes:
        if not right:
            print("  wrong:", *map(repr, edit[:4]))


def _print_totals(name, outcomes):
    tally = Counter((edit.label, right) for edit, right in outcomes)
    for label, verb in (("damaged", "failed"), ("reworded", "passed")):
        total = tally[label, True] + tally[label, False]
        print(f"{name}: {tally[label, True]} of {total} {label} copies {verb}")


def print_replay(peer):
    """Each commit to the workflow document, gated against its parent."""
    workflow = Path(settings.load(str(peer)).documents.workflow)
    log = ("log", "--format=%H", "--no-renames", f"{CONTRACT_LANDED}..", "--")
    commits = git(peer, *log, str(workflow), str(workflow.with_name("ship-feature-requests.md")))
    for commit in reversed(commits.split()):
        with tempfile.TemporaryDirectory() as scratch:
            root = Path(scratch)
            _check_out(peer, f"{commit}~", workflow, root)
            base = commit_all(root)
            _check_out(peer, commit, workflow, root)
            target = Target(root, settings.load(scratch), Base(root, base))
            said = {check.id: list(check.judge(target)) for check in GATE.checks}
        counts = {name: sum(isinstance(i, Finding) for i in items) for name, items in said.items()}
        flagged = ", ".join(f"{n} {name.partition('/')[2]}" for name, n in counts.items() if n)
        verdict = flagged or ("bumped" if said[GATE.checks[0].id] else "passed")
        label = next((name for name, ids in LABELLED_COMMITS.items() if commit[:8] in ids), "")
        print(f"{commit[:8]} {label:9} {verdict}")


def _check_out(peer, commit, workflow, root):
    """The two documents, wherever they then were, with settings that name them."""
    shutil.rmtree(root / "modules", ignore_errors=True)
    folders = (f"{workflow.parent}/", "modules/skill/contracts/")
    paths = git(peer, "ls-tree", "-r", "--name-only", commit, "--", *folders).split("\n")
    endings = {
        "workflow": ("/ship-tasks.md", "/ship-feature-requests.md"),
        "contract": ("/SHIP-MANIFEST.md",),
    }
    lines = ["[documents]"]
    for role, ending in endings.items():
        path = next(path for path in paths if path.endswith(ending))
        (root / path).parent.mkdir(parents=True, exist_ok=True)
        (root / path).write_text(git(peer, "show", f"{commit}:{path}"))
        lines.append(f'{role} = "{path}"')
    (root / settings.SETTINGS_FILE).write_text("\n".join(lines))


def main():
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("--peer", type=Path, help="a checkout of CyberOS, with its history")
    peer = parser.parse_args().peer
    print_rates("our documents", PROJECT)
    if peer:
        print_rates("the peer's documents", peer)
        print_replay(peer)


if __name__ == "__main__":
    main()
