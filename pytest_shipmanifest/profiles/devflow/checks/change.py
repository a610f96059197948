"""The shared profile against its earlier self, at the merge base of `--ship-base`."""

from collections.abc import Callable, Iterable, Iterator
from functools import lru_cache

from pytest_shipmanifest.errors import NotRun
from pytest_shipmanifest.findings import Finding, Findings, Target
from pytest_shipmanifest.profiles.devflow.readers import locations, reading
from pytest_shipmanifest.profiles.devflow.readers.document import Document
from pytest_shipmanifest.profiles.devflow.reference.digest import canonical
from pytest_shipmanifest.profiles.devflow.reference.receipts import Fields
from pytest_shipmanifest.readers.schema import Fault

Comparison = Callable[[Fields, Fields], Iterable[Fault]]


def deletions(target: Target) -> Findings:
    earlier = _earlier_profiles(target)
    if not earlier:
        raise NotRun("there was no shared profile at the merge base")
    if not reading.profiles(target):
        fix = "restore it; approved decisions change only through `$dev-flow init`"
        yield Finding("the shared profile was deleted", earlier[-1].path, fix=fix)


def compare(target: Target, comparison: Comparison, fix: str) -> Findings:
    def rule(profile: Document) -> Findings:
        return profile.findings(comparison(_predecessor(target, profile), profile.data), fix)

    return reading.each_profile(target, rule, needs=["revision"])


def revision_faults(before: Fields, after: Fields) -> Iterator[Fault]:
    if _content_changed(before, after) and after["revision"] <= before["revision"]:
        yield Fault(("revision",), f"the content changed, so it must be above {before['revision']}")
    elif after["revision"] < before["revision"]:
        yield Fault(("revision",), f"fell from {before['revision']} to {after['revision']}")


def reused_receipt(before: Fields, after: Fields) -> Iterator[Fault]:
    if _content_changed(before, after) and not _renewed(before, after, "receiptDigest"):
        yield Fault(("approval", "receiptDigest"), "the content changed, and has no new receipt")


def reused_time(before: Fields, after: Fields) -> Iterator[Fault]:
    resealed = _renewed(before, after, "receiptDigest") and _content_changed(before, after)
    if resealed and not _renewed(before, after, "approvedAt"):
        yield Fault(("approval", "approvedAt"), "the new receipt has the time of the old one")


def _content_changed(before: Fields, after: Fields) -> bool:
    # Neither the stored digests, which may be stale, nor `==`, for which true is 1.
    return canonical(before.get("content")) != canonical(after.get("content"))


def _renewed(before: Fields, after: Fields, name: str) -> bool:
    old, new = (
        receipt.get(name) if isinstance(receipt, dict) else None
        for receipt in (before.get("approval"), after.get("approval"))
    )
    return new not in (None, old)


def _predecessor(target: Target, profile: Document) -> Fields:
    """The profile that had this path; after a move, the one with the highest revision."""
    earlier = _earlier_profiles(target)
    if not earlier:
        raise NotRun("it was not in git at the merge base")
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
    return [Document.of(path, content, "devflow-profile") for path, content in contents.items()]
