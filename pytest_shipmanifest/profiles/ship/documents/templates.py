"""The documents that `shipmanifest install` writes."""

import os

from pytest_shipmanifest.profiles.ship.layout import DEFAULT_LAYOUT, Documents
from pytest_shipmanifest.readers import packaged
from pytest_shipmanifest.readers.atomic import write_atomic


def write_missing(root: str, paths: Documents) -> list[str]:
    """Write those documents that the repo lacks, and return their paths."""
    written = []
    for ours, path in zip(DEFAULT_LAYOUT, paths, strict=True):
        if ours and path and not os.path.lexists(os.path.join(root, path)):
            text = packaged.text(f"documents/{os.path.basename(ours)}")
            for default, actual in zip(DEFAULT_LAYOUT, paths, strict=True):
                text = text.replace(default, actual) if default and actual else text
            write_atomic(root, path, text.encode())
            written.append(path)
    return written
