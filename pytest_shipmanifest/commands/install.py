"""`shipmanifest install`."""

import os
from argparse import ArgumentParser, Namespace
from pathlib import Path

from pytest_shipmanifest import settings
from pytest_shipmanifest.commands import output
from pytest_shipmanifest.commands.repo import documents_of, root_of
from pytest_shipmanifest.git import checkout
from pytest_shipmanifest.git.process import git
from pytest_shipmanifest.profiles.ship.documents import templates
from pytest_shipmanifest.reference import scaffold
from pytest_shipmanifest.reference.contract import IGNORE_FILE
from pytest_shipmanifest.runs import line_endings
from pytest_shipmanifest.runs.gates import APPROVALS


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("--short", action="store_true", help="the short workflow, for a small team")
    how = "`status` suits agents that run where the person has no terminal (default: terminal)"
    parser.add_argument("--approvals", choices=APPROVALS, help=how)


def run(options: Namespace) -> int:
    root = root_of(options)
    if checkout.repo_around(root):
        git(root, "rev-parse")  # if git refuses the repo, stop before anything is written
    documents = documents_of(root)
    written = [IGNORE_FILE] if scaffold.ignore_file(root) else []
    written += [line_endings.ATTRIBUTES_FILE] * line_endings.protect(root)
    workflow = templates.workflow_text(
        short=options.short, approvals=options.approvals or "terminal"
    )
    written += templates.write_missing(root, documents, workflow)
    written += templates.write_pointer(root, documents.wrapper)
    if set(filter(None, documents)) <= set(written):
        written += _confirm(root)
    elif set(written) - {IGNORE_FILE, line_endings.ATTRIBUTES_FILE}:
        output.note("run `shipmanifest confirm` once you have read the new files")
    if (options.short or options.approvals) and documents.workflow not in written:
        output.note(f"kept {documents.workflow}; delete it first to get another workflow")
    lines = [f"wrote {path}" for path in written] or [f"nothing to do: {root} has every file"]
    output.answer(options.json, {"written": written}, *lines)
    return output.GO_ON


def _confirm(root: str) -> list[str]:
    """An earlier lock stays: replacing it would excuse a change from raising the version."""
    from pytest_shipmanifest.findings import Target
    from pytest_shipmanifest.profiles.ship.documents import confirming, lockfile
    from pytest_shipmanifest.profiles.ship.documents.tracking import LOCK_FILE

    target = Target(Path(root), settings.load(root))
    if os.path.lexists(target.root / LOCK_FILE):
        return []
    for fault in confirming.unreadable_files(target):
        output.note(f"{fault.path}: {fault.message}; {fault.fix}, then run `shipmanifest confirm`")
        return []
    lockfile.write(target.root, confirming.as_it_stands(target))
    return [LOCK_FILE]
