"""Where `--lf` keeps its notes: outside the target, which a run never changes."""

import contextlib
import hashlib
import os
import shutil
from pathlib import Path

_TARGETS_REMEMBERED = 10


def folder_for(target: str | None) -> Path:
    key = os.fsencode(f"{os.getcwd()} {target}")
    home = os.environ.get("XDG_CACHE_HOME") or os.path.expanduser("~/.cache")
    return Path(home, "shipmanifest", hashlib.sha256(key).hexdigest()[:16])


def prune(folder: Path) -> None:
    """Keep the notes on this target, and on the few that were judged last."""
    with contextlib.suppress(OSError):
        os.utime(folder)
        newest_first = sorted(folder.parent.iterdir(), key=os.path.getmtime, reverse=True)
        for old in newest_first[_TARGETS_REMEMBERED:]:
            shutil.rmtree(old)
