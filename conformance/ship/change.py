"""The change gate: what a run in flight relies on changes only with `workflow_version`."""

from pytest_shipmanifest.findings import CHANGE, Criterion, Findings, Target
from pytest_shipmanifest.profiles import change_gate
from pytest_shipmanifest.profiles.ship.checks.change_gate import kept, verdicts

GATE = Criterion(CHANGE, "gate", "change")


@GATE.check("version-only-rises", clause="1.3")
def version_only_rises(target: Target) -> Findings:
    """`workflow_version` does not fall, nor rise to one that the base branch already uses."""
    return verdicts.version_faults(target)


@GATE.check("wording-is-versioned", clause="1.3")
def wording_is_versioned(target: Target) -> Findings:
    """A change of wording in any document comes with a higher version, or a stated reason."""
    return verdicts.unversioned_wording(target)


@GATE.check("documents-are-kept", clause="1.7")
def documents_are_kept(target: Target) -> Findings:
    """No document is deleted, or edited while the checks are pointed at a copy."""
    return kept.lost_documents(target)


@GATE.check("lock-is-kept", clause="1.3")
def lock_is_kept(target: Target) -> Findings:
    """`shipmanifest.lock` is neither deleted nor ignored."""
    return kept.lock_faults(target)


@GATE.check("baseline-excuses-nothing-new", clause="1.3")
def baseline_excuses_nothing_new(target: Target) -> Findings:
    """Each new entry of the baseline is for a failure that the base already had."""
    return change_gate.new_excuses(target, "ship")
