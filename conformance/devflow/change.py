"""With `--ship-base`: the shared profile changes only through a new approval."""

from pytest_shipmanifest.findings import CHANGE, Criterion, Findings, Target
from pytest_shipmanifest.profiles import change_gate
from pytest_shipmanifest.profiles.devflow.checks import change

PROFILE_CHANGE = Criterion(CHANGE, "of the profile", "change/dev-flow")

_APPROVE = "make the change through `$dev-flow init`, and have a user approve it"


@PROFILE_CHANGE.check("profile-is-kept", clause="ADR 0027")
def profile_is_kept(target: Target) -> Findings:
    """A shared profile may move between its names, but is not deleted."""
    return change.deletions(target)


@PROFILE_CHANGE.check("revision-rises", clause="ADR 0027")
def revision_rises(target: Target) -> Findings:
    """Changed content has a higher revision, and the revision never falls."""
    return change.compare(target, change.revision_faults, _APPROVE)


@PROFILE_CHANGE.check("receipt-is-new", clause="ADR 0027")
def receipt_is_new(target: Target) -> Findings:
    """Changed content has a new approval receipt."""
    return change.compare(target, change.reused_receipt, _APPROVE)


@PROFILE_CHANGE.check("approval-time-is-new", clause="ADR 0027", level="should")
def approval_time_is_new(target: Target) -> Findings:
    """A new receipt has its own time; the old time suggests digests recomputed by hand."""
    return change.compare(target, change.reused_time, _APPROVE)


@PROFILE_CHANGE.check("baseline-excuses-nothing-new", clause="")
def baseline_excuses_nothing_new(target: Target) -> Findings:
    """Each new entry of the baseline is for a failure that the base already had."""
    return change_gate.new_excuses(target, "dev-flow")
