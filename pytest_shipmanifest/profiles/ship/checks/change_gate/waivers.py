"""Fingerprints that name one change, once."""

import hashlib
import json
from collections.abc import Container
from itertools import count

from pytest_shipmanifest.profiles.ship.checks.change_gate.changes import Change


def fingerprint(change: Change, part: str, origin: str, taken: Container[str]) -> str:
    """`origin` is the last commit to touch the document before the change.

    That commit stays the same when a branch is rebased over other work, and differs once the
    change is merged or reverted. `taken` are the fingerprints that are spent or in use.
    """
    keys = [side and side.key for side in change]
    digests = (
        hashlib.sha256(json.dumps([part, origin, keys, attempt]).encode()).hexdigest()[:12]
        for attempt in count()
    )
    return next(digest for digest in digests if digest not in taken)
