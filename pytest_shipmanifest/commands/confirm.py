"""`shipmanifest confirm`."""

from argparse import ArgumentParser, Namespace
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any

from pytest_shipmanifest import settings
from pytest_shipmanifest.commands import output
from pytest_shipmanifest.commands.repo import root_of
from pytest_shipmanifest.errors import NotRun, Refused, Unreadable, place, printable
from pytest_shipmanifest.findings import Target
from pytest_shipmanifest.profiles.ship.documents import (
    changes,
    confirmed,
    confirming,
    loading,
    lockfile,
    rules,
    tracking,
)
from pytest_shipmanifest.profiles.ship.documents.tracking import LOCK_FILE
from pytest_shipmanifest.report.phrases import count


def add_arguments(parser: ArgumentParser) -> None:
    why = "why no run in flight is affected, so that workflow_version need not rise"
    parser.add_argument("--same-version", metavar="REASON", help=why)


def run(options: Namespace) -> int:
    root = root_of(options)
    target = Target(Path(root), settings.load(root))
    reason = printable(" ".join((options.same_version or "").split()))
    if options.same_version is not None and not any(map(str.isalnum, options.same_version)):
        raise Refused("--same-version needs a reason, which reviewers will read")
    rules.validate_settings(target)
    try:
        old = confirmed.lock(target)
        confirming.require_sound_documents(target)
    except Unreadable as error:
        raise Refused(error.at(LOCK_FILE)) from None
    except NotRun as error:
        raise Refused(str(error)) from None
    found = changes.since_lock(target, old) if old else []
    touched = [rule for change in found for rule in changes.touched_rules(target, change)]
    shown = list(
        _statements(target, touched if old and old.entries else rules.every_rule().values())
    )
    listed = [{"path": c.path, "line": c.line, "change": c.kind, "diff": c.diff} for c in found]
    if not options.json:
        output.answer(False, None, *_lines(found, shown))
    new = confirming.next_lock(target, old, reason)
    for glob in tracking.in_work_tree(target).unmatched_globs():
        output.note(f"warning: no file matches {glob!r}, which the setting `track` lists")
    if old and old.is_version_1:
        output.remark(
            options.json, *(f"{p} is now tracked" for p in new.entries if p not in old.entries)
        )
    closing = "nothing has changed"
    if new != old:
        lockfile.write(target.root, new)
        files = count(sum(bool(new.digest(path)) for path in new.entries), "file")
        closing = f"wrote {LOCK_FILE} for {files} at workflow_version {new.version}; commit it"
    answer = {"written": [LOCK_FILE] * (new != old), "workflow_version": new.version}
    output.answer(options.json, answer | {"changes": listed, "rules": shown}, closing)
    return output.GO_ON


def _statements(target: Target, wanted: Iterable[rules.Rule]) -> Iterator[dict[str, Any]]:
    for rule in wanted:
        document = loading.if_readable(target, rule.role)
        found = document and rules.find(target, rule, document.text)
        yield {
            "path": loading.paths(target)[rule.role],
            "line": found.sentence.line if found else None,
            "check": rule.id,
            "rule": rule.model,
            "stated": found.text if found else "(no passage was found)",
        }


def _lines(found: list[changes.Change], statements: list[dict[str, Any]]) -> Iterator[str]:
    diffs = set()
    for change in found:
        yield f"{change.path} {change.kind}"
        if change.diff not in diffs or change.old_data is None:  # linked files change together
            yield from (f"  {line.expandtabs()}" for line in change.diff.split("\n") if line)
        diffs.add(change.diff)
    if statements:
        yield "Check that each of these passages states its rule."
    for entry in statements:
        yield place(entry["path"], entry["line"])
        yield from (f"  {label:<8}{entry[label]}" for label in ("check", "rule", "stated"))
