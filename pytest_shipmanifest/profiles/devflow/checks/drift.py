"""Decisions whose sources have changed since the profile was approved (ADR 0027)."""

import hashlib
from pathlib import Path

from pytest_shipmanifest.errors import NotRun, Unreadable
from pytest_shipmanifest.findings import Finding, Findings
from pytest_shipmanifest.profiles.devflow.readers.document import Document
from pytest_shipmanifest.profiles.devflow.reference.decisions import changed_sources, invalidated
from pytest_shipmanifest.readers import files

SCHEME = "sha256:"

_FIX = "run `$dev-flow init`, which asks again about the stale decisions only"


def stale_decisions(root: Path, profile: Document) -> Findings:
    decisions = profile.data["content"]["decisions"]
    entries = [entry for decision in decisions for entry in decision.get("sourceFingerprints", ())]
    if not entries:
        raise NotRun("no decision has a source fingerprint")
    sources = {entry["sourceRef"] for entry in entries}
    other_scheme = {
        entry["sourceRef"] for entry in entries if not entry["value"].startswith(SCHEME)
    }
    current = {
        name: found for name in sources - other_scheme if (found := _fingerprint(root, name))
    }
    changed = changed_sources(decisions, current)
    stale = invalidated(decisions, changed)
    for position, decision in enumerate(decisions):
        key = decision["key"]
        if key in changed:
            path, source = changed[key]
            reason = f"its source {source} has changed"
        elif key in stale:
            path, reason = (position, "dependsOn"), f"it depends on {stale[key]}"
        else:
            continue
        line = profile.line(("content", "decisions", *path))
        yield Finding(f"the decision {key} is stale: {reason}", profile.path, line, _FIX, key)
    if unknown := sources - current.keys():
        raise NotRun(
            f"{len(unknown)} of {len(sources)} sources, such as {min(unknown)}, "
            "are not files of this repo, or have no SHA-256 fingerprint"
        )


def _fingerprint(root: Path, source: str) -> str | None:
    try:
        if not files.is_inside(root, source):
            return None
        files.size_of(root / source)  # refuses a pipe, whose reading would never end
        with open(root / source, "rb") as file:
            return SCHEME + hashlib.file_digest(file, "sha256").hexdigest()
    except (Unreadable, OSError, ValueError):
        return None
