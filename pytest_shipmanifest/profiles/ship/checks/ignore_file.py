"""What `docs/tasks/.workflow/.gitignore` must do, in the target or in a scratch repo."""

from collections.abc import Iterator
from pathlib import Path

from pytest_shipmanifest.errors import NotRun
from pytest_shipmanifest.findings import Finding
from pytest_shipmanifest.git import checkout
from pytest_shipmanifest.git.ignoring import ignored
from pytest_shipmanifest.reference import store
from pytest_shipmanifest.reference.contract import IGNORE_FILE, MANIFEST_SUFFIX, STATE_FOLDER
from pytest_shipmanifest.runs.lookup import task_ids

_SAMPLE_IDS = ("TASK-DEMO-001", "fix_7.a")
_INSTALL = "run `shipmanifest install`, which adds the patterns and keeps the rest"


def unignored_manifests(root: Path) -> Iterator[Finding]:
    if not _exists(root):
        yield Finding(f"{IGNORE_FILE} does not exist", IGNORE_FILE, fix=_INSTALL, about="missing")
        return
    names = [task_id + MANIFEST_SUFFIX for task_id in (*_SAMPLE_IDS, *task_ids(root))]
    # Asked from within its folder, so that no other ignore file can do its work for it.
    hidden = ignored(root / STATE_FOLDER, names)
    if visible := [name for name in names if name not in hidden]:
        yield Finding(f"it does not make git ignore {visible[0]}", IGNORE_FILE, fix=_INSTALL)


def unignored_temp_files(root: Path) -> Iterator[Finding]:
    _require_file(root)
    paths = [f"{store.manifest_path(_SAMPLE_IDS[0])}.tmp.{nonce}" for nonce in ("4f2a9c", "x_17")]
    if visible := sorted(set(paths) - ignored(root, paths)):
        message = f"a killed write leaves a file such as {visible[0]}, which git does not ignore"
        yield Finding(message, IGNORE_FILE, fix="add the line `*.ship.json.tmp.*`")


def hidden_neighbours(root: Path) -> Iterator[Finding]:
    _require_file(root)
    artefacts = (f"{_SAMPLE_IDS[0]}.review.md", f"{_SAMPLE_IDS[0]}/report.json")
    paths = [IGNORE_FILE, *(f"{STATE_FOLDER}/{name}" for name in artefacts)]
    if hidden := sorted(ignored(root, paths)):
        loss = "itself, so a fresh clone lacks it" if IGNORE_FILE in hidden else "artefacts"
        fix = "ignore `*.ship.json` and `*.ship.json.tmp.*`, not the whole folder"
        yield Finding(f"the ignore rules hide {loss} ({hidden[0]})", IGNORE_FILE, fix=fix)


def _exists(root: Path) -> bool:
    """On disk, or in git where the checkout is sparse."""
    checkout.require_checked_out(root / STATE_FOLDER)
    return (root / IGNORE_FILE).is_file() or checkout.left_out(root / IGNORE_FILE) is not None


def _require_file(root: Path) -> None:
    if not _exists(root):
        raise NotRun(f"there is no {IGNORE_FILE}")
