"""`shipmanifest confirm`."""

from argparse import ArgumentParser, Namespace
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import Any

from pytest_shipmanifest import settings
from pytest_shipmanifest.commands import output
from pytest_shipmanifest.commands.repo import root_of
from pytest_shipmanifest.errors import NotRun, Refused, Unreadable, place, printable
from pytest_shipmanifest.findings import Finding, Target
from pytest_shipmanifest.profiles.ship.documents import (
    confirming,
    loading,
    lock,
    rules,
    statements,
    versions,
)
from pytest_shipmanifest.profiles.ship.documents.lock import LOCK_FILE, Lock, Reason
from pytest_shipmanifest.profiles.ship.profile import PROFILE
from pytest_shipmanifest.report.baseline import DEFAULT_FILE, Baseline, Key
from pytest_shipmanifest.report.results import REPO

_DOCUMENT_RULINGS = ("D1", "D2", "D3")
_UNFOUND = "no sentence found: check that the document states it"


def add_arguments(parser: ArgumentParser) -> None:
    why = "why no run in flight is affected, so that workflow_version need not rise"
    parser.add_argument("--same-version", metavar="REASON", help=why)


def run(options: Namespace) -> int:
    root = root_of(options)
    target = Target(Path(root), settings.load(root))
    reason = printable(" ".join((options.same_version or "").split()))
    if options.same_version is not None and not any(map(str.isalnum, options.same_version)):
        raise Refused("--same-version needs a reason, which reviewers will read")
    try:
        old = confirming.confirmed(target)
        _refuse_broken_documents(target)
    except Unreadable as error:
        raise Refused(error.at(LOCK_FILE)) from None
    except NotRun as error:
        raise Refused(str(error)) from None
    new = confirming.as_it_stands(target)
    changes = list(_changes(target, old)) if old else []
    shown = list(_rules(target, only_unfound=bool(old))) if changes or not old else []
    for entry in () if options.json else changes + shown:
        output.answer(False, None, place(str(entry["path"]), entry["line"]), *_details(entry))
    new = new._replace(reasons=_reasons(target, old, new, reason))
    is_written = not old or old.digest != new.digest or _header(old) != _header(new)
    if is_written:
        lock.write(target.root, new)
    answer = {"written": [LOCK_FILE] * is_written, "workflow_version": new.version}
    closing = f"wrote {LOCK_FILE} for workflow_version {new.version}; commit it"
    listed = {"changes": changes, "rules": shown}
    output.answer(options.json, answer | listed, closing if is_written else "nothing has changed")
    return output.GO_ON


def _reasons(target: Target, old: Lock | None, new: Lock, reason: str) -> list[Reason]:
    """Those that the new lock holds. Raises `Refused` if the change needs one."""
    is_raised = not old or versions.is_higher(new.version, old.version)
    kept = [] if is_raised or not old else [*old.reasons]
    if reason:
        given = Reason(reason, new.digest)
        return kept if kept[-1:] == [given] else [*kept, given]
    needs_one = old and old.digest != new.digest and not is_raised
    if needs_one and (merged := confirming.on_the_default_branch(target, new)):
        return [*merged.reasons]  # this branch has undone its own edit
    if old and needs_one and not confirming.is_raised_on_this_branch(target):
        problem = f"the wording changed, and workflow_version is not above {old.version}"
        raise Refused(f"{problem}: {confirming.how_to_version(old.version)}")
    return kept


def _refuse_broken_documents(target: Target) -> None:
    """Known failures are let through, or a repo that has one could confirm nothing."""
    rules.validate_settings(target)
    path = target.root / (target.settings.baseline or DEFAULT_FILE)
    known = Baseline(path, may_be_missing=True).keys
    faults = list(confirming.unreadable(target, None))
    for check_id, finding in _broken_rules(target):
        is_known = Key(REPO, check_id, printable(finding.identity)) in known
        if not (is_known and finding.can_be_baselined):
            faults.append(finding)
    lines = dict.fromkeys(f"{place(str(f.path), f.line)}: {f.message}; {f.fix}" for f in faults)
    if lines:
        raise Refused("nothing is confirmed. " + " Also, ".join(lines))


def _broken_rules(target: Target) -> Iterator[tuple[str, Finding]]:
    for check in (check for criterion in PROFILE.criteria for check in criterion.checks):
        if check.ruling in _DOCUMENT_RULINGS and check.level == "must":
            with suppress(NotRun):
                yield from ((check.id, f) for f in check.judge(target) if isinstance(f, Finding))


def _header(of: Lock) -> tuple[object, ...]:
    return of.version, *of.reasons


def _changes(target: Target, old: Lock) -> Iterator[dict[str, Any]]:
    for path, changes in confirming.changes_since(target, old):
        yield from ({"path": path, "line": each.line, **dict(each.sides)} for each in changes)


def _rules(target: Target, *, only_unfound: bool = False) -> Iterator[dict[str, Any]]:
    for rule in rules.RULES:
        found = statements.statement_of(target, rule.check_id)
        if not (found and only_unfound):
            text, path, line = found or (_UNFOUND, loading.paths(target)[rule.role], None)
            about = {"check": rule.check_id, "rule": rule.model, "stated": text}
            yield {"path": path, "line": line, **about}


def _details(entry: dict[str, Any]) -> list[str]:
    return [f"  {label:<8}{text}" for label, text in entry.items() if label not in ("path", "line")]
