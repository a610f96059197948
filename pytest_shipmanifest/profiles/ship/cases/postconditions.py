"""What an op must leave on disk. A case lists these conditions by name, under `leaves`."""

import hashlib
import re
from collections.abc import Iterable, Mapping, Sequence
from datetime import UTC, datetime
from typing import Any

from pytest_shipmanifest.harness.expectation import Mismatch
from pytest_shipmanifest.harness.protocol import Message
from pytest_shipmanifest.profiles.ship.cases.snapshot import (
    RepoSnapshot,
    manifest_bytes,
    require,
    valid_manifest,
)
from pytest_shipmanifest.profiles.ship.checks import ignore_file
from pytest_shipmanifest.readers.schema import shown
from pytest_shipmanifest.reference import store
from pytest_shipmanifest.reference.contract import IGNORE_FILE, MANIFEST_SUFFIX, STATE_FOLDER
from pytest_shipmanifest.reference.manifest import ManifestData

_STEP_FIELDS = ("index", "skill", "status", "artefact_path", "artefact_sha256", "verdict")
_WHOLE_STEP = (*_STEP_FIELDS, "completed_at")
_SAVED_FIELDS = (
    *("task_id", "task_sha256", "workflow_version"),
    *("started_at", "current_step", "routed_back_count"),
)
_TEMPORARY_NAME = re.compile(r"tmp|(?<![a-z])temp(?!l)|\.(part|partial|new|swp)\b|~$", re.I)
NEED_EVERY_FILE = frozenset(("other-files", "no-litter", "earlier-ignore-lines", "same-ignore"))


def _entry(manifest: ManifestData, index: int) -> dict[str, Any]:
    for step in manifest["steps"]:
        if step["index"] == index:
            return dict(step)
    raise Mismatch(f"an entry for step {index} in the manifest", "none")


def _comparable(part: Mapping[str, Any], names: Iterable[str]) -> dict[str, Any]:
    """Those fields, with each timestamp in UTC, since an implementation may reformat them."""
    return {
        name: _instant(part[name]) if name.endswith("_at") and part[name] else part[name]
        for name in names
    }


def _instant(timestamp: str) -> str:
    moment = datetime.fromisoformat(timestamp.upper())
    return moment.astimezone(UTC).isoformat() if moment.tzinfo else timestamp


def _require_same(what: str, actual: Message, wanted: Message, names: Sequence[str]) -> None:
    if any(actual[name] != wanted[name] for name in names):
        require(what, _comparable(actual, names), _comparable(wanted, names))


def _digest(snapshot: RepoSnapshot, path: str) -> str:
    return hashlib.sha256((snapshot.repo.root / path).read_bytes()).hexdigest()


def _the_step(snapshot: RepoSnapshot) -> None:
    """The step is in a valid manifest, with its artefact's digest. A refusal changes nothing."""
    if snapshot.was_refused:
        _same_manifest(snapshot)
        return
    path = snapshot.request["artefact_path"]
    sent: Message = snapshot.request | {"artefact_sha256": path and _digest(snapshot, path)}
    wanted = {name: sent[name] for name in _STEP_FIELDS}
    require(f"for step {sent['index']},", _entry(snapshot.after, sent["index"]), wanted)


def _earlier_steps(snapshot: RepoSnapshot) -> None:
    """The entries of the steps before the recorded one are as they were."""
    for step in snapshot.before["steps"]:
        if step["index"] < snapshot.request["index"]:
            now = _entry(snapshot.after, step["index"])
            _require_same(f"for step {step['index']}, still", now, step, _WHOLE_STEP)


def _every_index(snapshot: RepoSnapshot) -> None:
    """Every step that had an entry still has one."""
    for step in snapshot.before["steps"]:
        _entry(snapshot.after, step["index"])


def _the_entries(snapshot: RepoSnapshot) -> None:
    """Every entry still has its skill, its artefact's path and its verdict."""
    for step in snapshot.before["steps"]:
        now = _entry(snapshot.after, step["index"])
        names = ("skill", "artefact_path", "verdict")
        _require_same(f"for step {step['index']}, still", now, step, names)


def _the_pins(snapshot: RepoSnapshot) -> None:
    """`task_sha256` and `workflow_version` are as they were."""
    snapshot.require_unchanged("task_sha256", "workflow_version")


def _the_version(snapshot: RepoSnapshot) -> None:
    """`workflow_version` is as it was."""
    snapshot.require_unchanged("workflow_version")


def _the_start(snapshot: RepoSnapshot) -> None:
    """`task_id` and `started_at` are as they were."""
    _require_same(
        "in the manifest, still", snapshot.after, snapshot.before, ("task_id", "started_at")
    )


def _the_count(snapshot: RepoSnapshot) -> None:
    """`routed_back_count` is as it was."""
    snapshot.require_unchanged("routed_back_count")


def _fresh_pins(snapshot: RepoSnapshot) -> None:
    """A valid manifest pins the task file and the workflow version as they are now."""
    digest, version = _digest(snapshot, snapshot.task.file), snapshot.repo.workflow_version
    pins = {"task_sha256": digest, "workflow_version": version}
    require("in the manifest,", snapshot.after, pins)


def _no_progress(snapshot: RepoSnapshot) -> None:
    """No step is marked as anything but pending."""
    for step in snapshot.after["steps"]:
        require(f"for step {step['index']},", step, {"status": "pending"})


def _new_manifest_or_none(snapshot: RepoSnapshot) -> None:
    """If there is a manifest, it has fresh pins, no progress and a count of 0."""
    if snapshot.task.manifest_path.exists():
        _fresh_pins(snapshot)
        _no_progress(snapshot)
        require("in the manifest,", snapshot.after, {"routed_back_count": 0})


def _what_was_sent(snapshot: RepoSnapshot) -> None:
    """The manifest holds the contract's fields as `save` was given them, bar `updated_at`."""
    sent = snapshot.request["manifest"]
    _require_same("in the manifest,", snapshot.after, sent, _SAVED_FIELDS)
    _require_same("in hitl,", snapshot.after["hitl"], sent["hitl"], ("gate", "requested_at"))
    for step in sent["steps"]:
        now = _entry(snapshot.after, step["index"])
        _require_same(f"for step {step['index']},", now, step, _WHOLE_STEP)
    require("", {"steps": len(snapshot.after["steps"])}, {"steps": len(sent["steps"])})


def _a_manifest(snapshot: RepoSnapshot) -> None:
    """There is a valid manifest."""
    valid_manifest(snapshot.task)


def _same_manifest(snapshot: RepoSnapshot) -> None:
    """The manifest has the same bytes."""
    if (now := manifest_bytes(snapshot.task)) != snapshot.bytes_before:
        raise Mismatch("the manifest untouched", "it was deleted" if now is None else "it changed")


def _no_manifest(snapshot: RepoSnapshot) -> None:
    """The manifest is gone."""
    if snapshot.task.manifest_path.exists():
        raise Mismatch("the manifest deleted", "it is still there")


def _other_files(snapshot: RepoSnapshot) -> None:
    """Every other file that was there is unchanged, though the ignore file may gain lines."""
    now = snapshot.files()
    task_id = snapshot.request.get("task_id")
    own = task_id and store.manifest_path(task_id)
    may_change = [IGNORE_FILE]
    if snapshot.request.get("outcome") == "route_back":
        may_change.append(snapshot.task.file)  # no ruling says who sets the status back
    for path, data in snapshot.files_before.items():
        if path != own and (path not in now or (now[path] != data and path not in may_change)):
            fate = "changed" if path in now else "deleted"
            raise Mismatch("every other file left alone", f"{path} was {fate}")
    _earlier_ignore_lines(snapshot)


def _no_litter(snapshot: RepoSnapshot) -> None:
    """No new file looks like a temporary one, by its name or by being the manifest's copy."""
    now = snapshot.files()
    own = store.manifest_path(snapshot.task.id)
    manifest = now.get(own, snapshot.bytes_before)
    for path in sorted(now.keys() - snapshot.files_before.keys() - {own}):
        is_named_so = _TEMPORARY_NAME.search(path) and not path.endswith("/.gitignore")
        if is_named_so or now[path] == manifest:
            raise Mismatch("no temporary file or copy of the manifest left behind", path)


def _harmless_temp_name(snapshot: RepoSnapshot) -> None:
    """The temporary file that was seen did not have a manifest's name."""
    name = snapshot.temp_name or ""
    if name.endswith(MANIFEST_SUFFIX) and not name.startswith("."):
        raise Mismatch(f"a temporary name that does not end in {MANIFEST_SUFFIX}", name)


def _manifests_ignored(snapshot: RepoSnapshot) -> None:
    """The ignore file makes git ignore manifests."""
    for finding in ignore_file.unignored_manifests(snapshot.repo.root):
        raise Mismatch("git to ignore manifests", finding.message)


def _temp_files_ignored(snapshot: RepoSnapshot) -> None:
    """Git ignores `<manifest>.tmp.<nonce>`."""
    for finding in ignore_file.unignored_temp_files(snapshot.repo.root):
        raise Mismatch("git to ignore them", finding.message)


def _nothing_else_ignored(snapshot: RepoSnapshot) -> None:
    """Git ignores neither the ignore file nor the artefacts beside it."""
    for finding in ignore_file.hidden_neighbours(snapshot.repo.root):
        raise Mismatch("only run state ignored", finding.message)


def _earlier_ignore_lines(snapshot: RepoSnapshot) -> None:
    """Every line that the ignore file had is still a line of it, in the same order."""
    # To git the order matters: the last pattern that matches decides.
    remaining = iter((snapshot.read(IGNORE_FILE) or b"").splitlines())
    for line in snapshot.files_before.get(IGNORE_FILE, b"").splitlines():
        if line and line not in remaining:
            text = shown(line.decode(errors="replace"))
            raise Mismatch(f"the line {text} kept in {IGNORE_FILE}", "it is gone, or has moved")


def _same_ignore(snapshot: RepoSnapshot) -> None:
    """The ignore file has the same bytes, and its folder the same files."""
    before, now = (
        {path: data for path, data in files.items() if path.startswith(STATE_FOLDER)}
        for files in (snapshot.files_before, snapshot.files())
    )
    for path, _ in sorted(before.items() ^ now.items()):
        raise Mismatch("nothing changed", f"{path} changed")


# Each condition, with the cause that a report gives if it fails. Without one, the report gives
# the case's ruling.
_CAUSES = {
    **dict.fromkeys((_what_was_sent, _the_step, _earlier_steps), "W1"),
    **dict.fromkeys((_the_pins, _the_version, _the_start, _the_count), "changes-a-field"),
    _the_entries: "changes-a-field",
    _other_files: "changes-other-files",
    **dict.fromkeys((_no_litter, _harmless_temp_name), "litters"),
    **dict.fromkeys((_temp_files_ignored, _nothing_else_ignored), "I3"),
    **dict.fromkeys((_a_manifest, _same_manifest, _no_manifest, _every_index), ""),
    **dict.fromkeys((_fresh_pins, _no_progress, _new_manifest_or_none), ""),
    **dict.fromkeys((_manifests_ignored, _earlier_ignore_lines, _same_ignore), ""),
}
CONDITIONS = {condition.__name__.strip("_").replace("_", "-"): condition for condition in _CAUSES}


def judge(name: str, snapshot: RepoSnapshot) -> None:
    """Raises `Mismatch` if the named condition does not hold."""
    try:
        CONDITIONS[name](snapshot)
    except Mismatch as mismatch:
        mismatch.cause = mismatch.cause or _CAUSES[CONDITIONS[name]]
        raise
