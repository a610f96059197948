"""How often the document checks and the change gate are right.

    python -m tests.benchmarks.documents [--peer CYBEROS_CHECKOUT] [--formatter COMMAND]...

Each edit is made to a confirmed scratch copy, where the checks found the rule. The edits are
model-labelled. A formatter is a command that rewrites the Markdown files that it is given.
"""

import argparse
import re
import shlex
import shutil
import subprocess
import tempfile
import textwrap
from collections import Counter
from pathlib import Path
from typing import NamedTuple

import yaml

from pytest_shipmanifest import settings
from pytest_shipmanifest.conformance.ship import CRITERIA, DOCUMENTS, GATE
from pytest_shipmanifest.findings import Finding, Target
from pytest_shipmanifest.git.history import Base
from pytest_shipmanifest.profiles.ship import layout
from pytest_shipmanifest.profiles.ship.documents import (
    changes,
    confirming,
    digests,
    lockfile,
    rules,
    tracking,
)
from pytest_shipmanifest.profiles.ship.layout import DEFAULT_LAYOUT
from pytest_shipmanifest.readers import frontmatter
from tests.support import PROJECT, commit_all, git, write

CHECKS = [c for criterion in CRITERIA for c in criterion.checks if re.match("D[1-4]", c.ruling)]
RULE = rules.every_rule()
TUNED_ON = PROJECT / "tests/ship/test_documents_edits.yaml"
HELD_OUT = PROJECT / "tests/benchmarks/held_out_edits.yaml"
CONTRACT_LANDED = "b6e57da0"


class Edit(NamedTuple):
    label: str  # "reworded", "scattered", "broken" or "damaged"
    check_id: str
    how: str
    text: str = ""


def edits():
    for check_id in RULE:
        yield from (Edit("damaged", check_id, how) for how in ("delete", "comment", "strike"))
    yield from listed_edits(TUNED_ON)


def listed_edits(path):
    for check_id, by_label in yaml.safe_load(path.read_text()).items():
        for label, entries in by_label.items():
            for entry in entries:
                yield from (Edit(label, check_id, how, text) for how, text in entry.items())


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
    "emphasis": lambda text: _in_body(text, r"\*\*", "__"),
    "list-numbers": lambda text: _in_body(text, r"(?m)^\d\. ", "1. "),
    "table-padding": lambda text: _in_body(text, r" \| ", "   |   "),
    "list-markers": lambda text: _in_body(text, r"(?m)^- ", "* "),
    "setext-headings": lambda text: _in_body(text, r"(?m)^## ([A-Z][\w ()@-]+)$", r"\1\n---"),
}


class Copy:
    """A repo's four documents, in a scratch folder with our layout."""

    def __init__(self, source, root):
        self.root = root
        documents = layout.find(source, settings.load(str(source))).documents._asdict()
        self.originals = {role: (source / path).read_text() for role, path in documents.items()}
        self.write(self.originals)
        lockfile.write(root, confirming.as_it_stands(self.target()))
        self.spans = {check_id: self._span(check_id) for check_id in RULE}

    def target(self):
        return Target(self.root, settings.load(str(self.root)))

    def write(self, texts):
        for role, text in (self.originals | texts).items():
            path = self.root / getattr(DEFAULT_LAYOUT, role)
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_bytes(text.encode())

    def findings(self, texts, checks=CHECKS):
        self.write(texts)
        target = self.target()
        found = {c.id: [f for f in c.judge(target) if isinstance(f, Finding)] for c in checks}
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

    def fails_a_rule(self, edit):
        own = [check for check in CHECKS if check.id == edit.check_id]
        return bool(self.findings(self.edited(edit), own))

    def is_unconfirmed(self, texts):
        return bool(self.findings(texts, DOCUMENTS.checks))

    def _span(self, check_id):
        """Where in the source the sentence is that the check takes for the rule."""
        found = rules.find(self.target(), RULE[check_id], self.originals[RULE[check_id].role])
        words = re.findall(r"[^\W_]+", found.sentence.text)
        pattern = r"[`*]*" + r"[\W_]+".join(words) + r"[^\s.]*\.?[`*]*"
        return re.search(pattern, self.originals[RULE[check_id].role]).span()


def print_rates(name, copy):
    for origin, listed in (("tuned on", edits()), ("held out", listed_edits(HELD_OUT))):
        tally = Counter()
        for edit in listed:
            label = "damaged" if edit.label in ("broken", "damaged") else "reworded"
            tally[label] += 1
            tally[label, "rule"] += copy.fails_a_rule(edit)
            tally[label, "lock"] += copy.is_unconfirmed(copy.edited(edit))
        for label in ("damaged", "reworded"):
            caught = f"{tally[label, 'lock']} are unconfirmed, {tally[label, 'rule']} fail a rule"
            print(f"{name}, {origin}: of {tally[label]} {label} copies, {caught}")


def print_formatting(name, source, formatter):
    """A formatter's effect on every tracked Markdown file."""
    tracked = tracking.in_work_tree(Target(source, settings.load(str(source))))
    originals = {path: tracked.read(path) for path in tracked.groups if path.endswith(".md")}
    with tempfile.TemporaryDirectory() as scratch:
        write(scratch, originals)
        subprocess.run([*shlex.split(formatter), *originals], cwd=scratch, capture_output=True)
        formatted = {path: Path(scratch, path).read_bytes() for path in originals}
    rewritten = [path for path in originals if formatted[path] != originals[path]]
    changed = [p for p in rewritten if digests.of_file(p, formatted[p]) != tracked.digest(p)]
    documents = [path for path in changed if path in tracked.documents.values()]
    print(
        f"{name}: `{formatter}` rewrote {len(rewritten)} of {len(originals)} files; "
        f"{len(changed)} count as changed, {len(documents)} of them among the four documents"
    )


def print_replay(peer):
    """Each commit to the workflow document, put through the change gate against its parent."""
    workflow = Path(layout.find(peer, settings.load(str(peer))).documents.workflow)
    log = ("log", "--format=%H", "--no-renames", f"{CONTRACT_LANDED}..", "--")
    commits = git(peer, *log, str(workflow), str(workflow.with_name("ship-feature-requests.md")))
    by_verdict = {}
    for commit in reversed(commits.split()):
        with tempfile.TemporaryDirectory() as scratch:
            root = Path(scratch)
            _check_out(peer, f"{commit}~", root)
            base = commit_all(root)
            _check_out(peer, commit, root)
            target = Target(root, settings.load(scratch), Base(root, base))
            said = [item for check in GATE.checks for item in check.judge(target)]
            is_changed = changes.since_commit(target, target.base)
            passed = "raise the version" if is_changed else "are layout"
        verdict = "fail" if any(isinstance(item, Finding) for item in said) else passed
        by_verdict.setdefault(verdict, []).append(commit[:8])
    for verdict, found in by_verdict.items():
        print(f"{len(found)} commits {verdict}: {' '.join(found)}")


def _check_out(peer, commit, root):
    """The documents, wherever they then were, with settings that name them."""
    shutil.rmtree(root / "peer", ignore_errors=True)
    paths = git(peer, "ls-tree", "-r", "--name-only", commit, "--", "modules", "tools").split("\n")
    endings = {
        "workflow": r"/workflows/ship-(tasks|feature-requests)\.md$",
        "contract": r"/SHIP-MANIFEST\.md$",
        "discipline": r"^modules/cuo/EXECUTION-DISCIPLINE\.md$",
        "wrapper": r"/skills/ship-(tasks|feature-requests)/SKILL\.md$",
    }
    lines = ["[documents]"]
    for role, ending in endings.items():
        path = next(path for path in paths if re.search(ending, path))
        write(root, {f"peer/{path}": git(peer, "show", f"{commit}:{path}").encode()})
        lines.append(f'{role} = "peer/{path}"')
    (root / settings.SETTINGS_FILE).write_text("\n".join(lines))


def main():
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("--peer", type=Path, help="a checkout of CyberOS, with its history")
    parser.add_argument("--formatter", action="append", default=[], help="repeatable")
    options = parser.parse_args()
    for name, source in (("our documents", PROJECT), ("the peer's documents", options.peer)):
        with tempfile.TemporaryDirectory() as scratch:
            if source:
                copy = Copy(source, Path(scratch))
                print_rates(name, copy)
                for formatter in options.formatter:
                    print_formatting(name, source, formatter)
    if options.peer:
        print_replay(options.peer)


if __name__ == "__main__":
    main()
