"""With `--ship-base`: the shared profile changes only through a new approval."""

from functools import lru_cache

from pytest_shipmanifest.errors import NotRun
from pytest_shipmanifest.findings import CHANGE, Criterion, Finding, Findings, Target
from pytest_shipmanifest.profiles import change_gate
from pytest_shipmanifest.profiles.devflow.readers import locations
from pytest_shipmanifest.profiles.devflow.readers.document import Document
from pytest_shipmanifest.profiles.devflow.readers.reading import each_profile, profiles
from pytest_shipmanifest.profiles.devflow.reference.digest import canonical
from pytest_shipmanifest.profiles.devflow.reference.receipts import Fields
from pytest_shipmanifest.readers.schema import Fault

PROFILE_CHANGE = Criterion(CHANGE, "of the profile", "change/dev-flow")

_APPROVE = "make the change through `$dev-flow init`, and have a user approve it"


@PROFILE_CHANGE.check("profile-is-kept", clause="ADR 0027")
def profile_is_kept(target: Target) -> Findings:
    """A shared profile may move between its names, but is not deleted."""
    earlier = _earlier_profiles(target)
    if not profiles(target):
        fix = "restore it; approved decisions change only through `$dev-flow init`"
        yield Finding("the shared profile was deleted", earlier[-1].path, fix=fix)


@PROFILE_CHANGE.check("revision-rises", clause="ADR 0027")
@each_profile(needs=["revision"])
def revision_rises(profile: Document, target: Target) -> Findings:
    """Changed content has a higher revision, and the revision never falls."""
    before, after = _predecessor(target, profile), profile.data
    if _content_changed(before, after) and after["revision"] <= before["revision"]:
        problem = f"must be above {before['revision']}, because the content changed"
        yield from profile.findings([Fault(("revision",), problem)], _APPROVE)
    elif after["revision"] < before["revision"]:
        fault = Fault(("revision",), f"fell from {before['revision']} to {after['revision']}")
        yield from profile.findings([fault], _APPROVE)


@PROFILE_CHANGE.check("receipt-is-new", clause="ADR 0027")
@each_profile(needs=["revision"])
def receipt_is_new(profile: Document, target: Target) -> Findings:
    """Changed content has a new approval receipt."""
    before, after = _predecessor(target, profile), profile.data
    if _content_changed(before, after) and not _renewed(before, after, "receiptDigest"):
        fault = Fault(("approval", "receiptDigest"), "is unchanged, but the content changed")
        yield from profile.findings([fault], _APPROVE)


@PROFILE_CHANGE.check("approval-time-is-new", clause="ADR 0027", level="should")
@each_profile(needs=["revision"])
def approval_time_is_new(profile: Document, target: Target) -> Findings:
    """A new receipt has a new time. The old time suggests that it was edited by hand."""
    before, after = _predecessor(target, profile), profile.data
    resealed = _renewed(before, after, "receiptDigest") and _content_changed(before, after)
    if resealed and not _renewed(before, after, "approvedAt"):
        fault = Fault(("approval", "approvedAt"), "the new receipt has the time of the old one")
        yield from profile.findings([fault], _APPROVE)


change_gate.add_shared_checks(PROFILE_CHANGE, "dev-flow", clause="")


def _content_changed(before: Fields, after: Fields) -> bool:
    # The stored digests may be stale, and `==` treats true as equal to 1.
    return canonical(before.get("content")) != canonical(after.get("content"))


def _renewed(before: Fields, after: Fields, name: str) -> bool:
    old, new = (
        receipt.get(name) if isinstance(receipt, dict) else None
        for receipt in (before.get("approval"), after.get("approval"))
    )
    return new not in (None, old)


def _predecessor(target: Target, profile: Document) -> Fields:
    """The base's profile at this path or, if it was moved, the one with the highest revision."""
    earlier = _earlier_profiles(target)
    candidates = [document for document in earlier if document.path == profile.path] or earlier
    valid: list[Fields] = [
        document.data for document in candidates if document.has_valid("revision")
    ]
    if not valid:
        raise NotRun("it was malformed at the merge base")
    return max(valid, key=lambda data: data["revision"])


@lru_cache(maxsize=1)
def _earlier_profiles(target: Target) -> list[Document]:
    contents = target.base.read_many(list(locations.PROFILES)) if target.base else {}
    if not contents:
        raise NotRun("there was no shared profile at the merge base")
    return [Document.of(path, content, "devflow-profile") for path, content in contents.items()]
