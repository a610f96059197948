"""The profile's decisions form a graph with no cycle, and still match their sources."""

import hashlib
from pathlib import Path

from pytest_shipmanifest.errors import NotRun, Unreadable
from pytest_shipmanifest.findings import Criterion, Finding, Findings, Target
from pytest_shipmanifest.profiles.devflow.readers.document import Document
from pytest_shipmanifest.profiles.devflow.readers.reading import each_profile
from pytest_shipmanifest.profiles.devflow.reference.decisions import (
    SCHEME,
    changed_sources,
    graph_faults,
    invalidated,
)
from pytest_shipmanifest.readers import files

DECISIONS = Criterion("decisions", "and drift", "dev-flow/decisions")

_ASK_AGAIN = "run `$dev-flow init`, which asks again about the stale decisions only"


@DECISIONS.check("graph", clause="ADR 0026, 0027")
@each_profile(needs=["content"])
def graph(profile: Document, target: Target) -> Findings:
    """Decision keys are unique, each dependency is a decision, and there is no cycle."""
    decisions = profile.data["content"]["decisions"]
    if not decisions:
        raise NotRun("the profile has no decisions")
    fix = "correct the decision through `$dev-flow init`, and approve the profile again"
    return profile.findings(graph_faults(decisions), fix, under=("content", "decisions"))


@DECISIONS.check("no-drift", clause="ADR 0027", level="should")
@each_profile(needs=["content"])
def no_drift(profile: Document, target: Target) -> Findings:
    """No decision has a changed source, or depends on one that has."""
    decisions = profile.data["content"]["decisions"]
    entries = [entry for decision in decisions for entry in decision.get("sourceFingerprints", ())]
    if not entries:
        raise NotRun("no decision has a source fingerprint")
    sources = {entry["sourceRef"] for entry in entries}
    other_scheme = {
        entry["sourceRef"] for entry in entries if not entry["value"].startswith(SCHEME)
    }
    current = {
        name: found for name in sources - other_scheme if (found := _fingerprint(target.root, name))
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
        yield Finding(f"the decision {key} is stale: {reason}", profile.path, line, _ASK_AGAIN, key)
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
