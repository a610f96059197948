"""Which file a document was at the merge base, however it has moved since."""

import os
from collections.abc import Iterator

from pytest_shipmanifest.git.history import Base
from pytest_shipmanifest.profiles.ship import layout
from pytest_shipmanifest.profiles.ship.documents.loading import Role
from pytest_shipmanifest.settings import Settings

# What tells a document from other Markdown, where git sees no rename.
_HALLMARKS = {"workflow": b"\nworkflow_version", "contract": b"routed_back_count"}
_LEAST_LIKENESS = 0.3


def real_path(base: Base, path: str) -> str:
    """git keeps only the name that a link points to, so links are followed first."""
    real = os.path.relpath(os.path.realpath(base.root / path), os.path.realpath(base.root))
    return real.replace(os.sep, "/")


def earlier(
    base: Base, role: Role, path: str, text: str, old_settings: Settings
) -> tuple[str, bytes] | None:
    """The document's path and contents at the base, or None if it is new."""
    for candidate in _candidates(base, role, path, text, old_settings):
        if not candidate.startswith("../") and (data := base.read(candidate)) is not None:
            return candidate, data
    return None


def _candidates(
    base: Base, role: Role, path: str, text: str, old_settings: Settings
) -> Iterator[str]:
    """The file that was in force comes first, even if another stood at today's path."""
    then = layout.choose(old_settings, lambda name: base.read(name) is not None)
    if in_force := getattr(then.documents, role):
        yield in_force
    yield from (path, real_path(base, path))
    if renamed := base.renames.get(real_path(base, path)):
        yield renamed
    yield from _most_alike_of_the_vanished(base, role, text)


def _most_alike_of_the_vanished(base: Base, role: Role, text: str) -> Iterator[str]:
    """git cannot see a rename until the new name is staged."""
    words = set(text.encode().split())
    gone = base.read_many([path for path in base.vanished() if path.lower().endswith(".md")])
    likeness = {
        path: len(words.intersection(data.split())) / len(words.union(data.split()))
        for path, data in gone.items()
        if _HALLMARKS[role] in data
    }
    if likeness and max(likeness.values()) >= _LEAST_LIKENESS:
        yield max(likeness, key=likeness.__getitem__)
