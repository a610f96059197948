"""The profile's decisions form a graph with no cycle, and still match their sources."""

from functools import partial

from pytest_shipmanifest.errors import NotRun
from pytest_shipmanifest.findings import Criterion, Findings, Target
from pytest_shipmanifest.profiles.devflow.checks.drift import stale_decisions
from pytest_shipmanifest.profiles.devflow.readers.document import Document
from pytest_shipmanifest.profiles.devflow.readers.reading import each_profile
from pytest_shipmanifest.profiles.devflow.reference.decisions import graph_faults

DECISIONS = Criterion("decisions", "and drift", "dev-flow/decisions")


@DECISIONS.check("graph", clause="ADR 0026, 0027")
def graph(target: Target) -> Findings:
    """Decision keys are unique, each dependency is a decision, and there is no cycle."""

    def rule(profile: Document) -> Findings:
        decisions = profile.data["content"]["decisions"]
        if not decisions:
            raise NotRun("the profile has no decisions")
        fix = "correct the decision through `$dev-flow init`, and approve the profile anew"
        return profile.findings(graph_faults(decisions), fix, under=("content", "decisions"))

    return each_profile(target, rule, needs=["content"])


@DECISIONS.check("no-drift", clause="ADR 0027", level="should")
def no_drift(target: Target) -> Findings:
    """No decision has a changed source, or depends on one that has."""
    return each_profile(target, partial(stale_decisions, target.root), needs=["content"])
