"""What an op must leave on disk. A case lists these conditions by name, under `leaves`."""

import hashlib
import json
import os
import re
from collections.abc import Callable, Iterable, Mapping, Sequence
from pathlib import Path
from typing import Any

from pytest_shipmanifest.checks import ignore_file
from pytest_shipmanifest.documents.schema import shown
from pytest_shipmanifest.errors import unknown
from pytest_shipmanifest.harness import expectation
from pytest_shipmanifest.harness.expectation import Mismatch
from pytest_shipmanifest.harness.protocol import Message
from pytest_shipmanifest.reference import store
from pytest_shipmanifest.reference.contract import IGNORE_FILE, MANIFEST_SUFFIX, STATE_FOLDER
from pytest_shipmanifest.reference.manifest import Manifest, contradictions, validate
from pytest_shipmanifest.testing.factory import locate
from pytest_shipmanifest.testing.repo import FakeRepo, FakeTask

_STEP_FIELDS = ("index", "skill", "status", "artefact_path", "artefact_sha256", "verdict")
_TEMPORARY_NAME = re.compile(r"te?mp|\.(part|partial|new|swp)\b|~$", re.IGNORECASE)
_NEED_EVERY_FILE = frozenset(("other-files", "no-litter", "earlier-ignore-lines", "same-ignore"))


class Disk:
    """A scratch repo before an op and, once `judge` is called, after it."""

    def __init__(
        self, repo: FakeRepo, task: FakeTask | None, request: Message, leaves: Sequence[str]
    ) -> None:
        self.repo = repo
        self.request = request
        self.temp_name: str | None = None
        self._task = task
        self._conditions = conditions(leaves)
        self._after: Manifest | None = None
        self.bytes_before = manifest_bytes(task) if task and leaves else None
        self.files_before = self.files() if _NEED_EVERY_FILE.intersection(leaves) else {}

    def judge(self) -> None:
        for condition in self._conditions:
            condition(self)

    @property
    def task(self) -> FakeTask:
        if self._task is None:
            raise ValueError("this `leaves` condition needs a task")
        return self._task

    @property
    def before(self) -> Manifest:
        manifest: Manifest = json.loads(self.bytes_before or b"")
        return manifest

    @property
    def after(self) -> Manifest:
        self._after = self._after or valid_manifest(self.task)
        return self._after

    def files(self) -> dict[str, bytes]:
        found = {}
        for folder, subfolders, names in os.walk(self.repo.root):
            subfolders[:] = [name for name in subfolders if name != ".git"]
            for path in (Path(folder, name) for name in names):
                if path.is_file():
                    found[path.relative_to(self.repo.root).as_posix()] = path.read_bytes()
        return found


def manifest_bytes(task: FakeTask) -> bytes | None:
    return task.manifest_path.read_bytes() if task.manifest_path.is_file() else None


def valid_manifest(task: FakeTask) -> Manifest:
    """The manifest on disk. Raises `Mismatch` if there is none that could be trusted."""
    expected = f"a valid manifest at {store.manifest_path(task.id)}"
    data = manifest_bytes(task)
    if data is None:
        raise Mismatch(expected, "no such file")
    try:
        manifest: Manifest = json.loads(data)
    except (ValueError, RecursionError):
        raise Mismatch(expected, f"{len(data)} bytes that are not JSON") from None
    if faults := validate(manifest) or contradictions(manifest, task.id):
        raise Mismatch(expected, f"an invalid one: {faults[0]}")
    return manifest


def require_fields(task: FakeTask, wanted: Mapping[str, Any]) -> None:
    manifest = valid_manifest(task)
    for path, value in wanted.items():
        try:
            holder, key = locate(manifest, path)
            actual = holder[key]
        except (LookupError, TypeError):
            raise Mismatch(f"{path} in the manifest", "no such field") from None
        _require("in the manifest,", {path: actual}, {path: value})


def _require(what: str, actual: Mapping[str, Any], wanted: Mapping[str, Any]) -> None:
    wrong = [name for name in wanted if not expectation.meets(actual.get(name), wanted[name])]
    if wrong:
        expected = expectation.describe({name: wanted[name] for name in wrong})
        raise Mismatch(
            f"{what} {expected}", expectation.describe({n: actual.get(n) for n in wrong})
        )


def _entry(manifest: Manifest, index: int) -> dict[str, Any]:
    for step in manifest["steps"]:
        if step["index"] == index:
            return dict(step)
    raise Mismatch(f"an entry for step {index} in the manifest", "none")


def _digest(disk: Disk, path: str) -> str:
    return hashlib.sha256((disk.repo.root / path).read_bytes()).hexdigest()


def _kept(disk: Disk, *names: str) -> None:
    before = disk.before
    _require("in the manifest, still", disk.after, {name: before[name] for name in names})


def _the_step(disk: Disk) -> None:
    """The recorded step is in a valid manifest, with its artefact's digest."""
    path = disk.request["artefact_path"]
    sent: Message = disk.request | {"artefact_sha256": path and _digest(disk, path)}
    wanted = {name: sent[name] for name in _STEP_FIELDS}
    _require(f"for step {sent['index']},", _entry(disk.after, sent["index"]), wanted)


def _earlier_steps(disk: Disk) -> None:
    """The entries of the steps before the recorded one are as they were."""
    for step in disk.before["steps"]:
        if step["index"] < disk.request["index"]:
            wanted = {name: step[name] for name in _STEP_FIELDS}
            _require(f"for step {step['index']}, still", _entry(disk.after, step["index"]), wanted)


def _every_index(disk: Disk) -> None:
    """Every step that had an entry still has one."""
    for step in disk.before["steps"]:
        _entry(disk.after, step["index"])


def _the_pins(disk: Disk) -> None:
    """`task_sha256` and `workflow_version` are as they were."""
    _kept(disk, "task_sha256", "workflow_version")


def _the_count(disk: Disk) -> None:
    """`routed_back_count` is as it was."""
    _kept(disk, "routed_back_count")


def _fresh_pins(disk: Disk) -> None:
    """A valid manifest pins the task file and the workflow version as they are now."""
    pins = {"task_sha256": _digest(disk, disk.task.file)}
    _require(
        "in the manifest,", disk.after, pins | {"workflow_version": disk.repo.workflow_version}
    )


def _no_progress(disk: Disk) -> None:
    """No step is marked as anything but pending."""
    for step in disk.after["steps"]:
        _require(f"for step {step['index']},", step, {"status": "pending"})


def _what_was_sent(disk: Disk) -> None:
    """The manifest holds the contract's fields as `save` was given them, bar `updated_at`."""
    sent = disk.request["manifest"]
    names = sent.keys() - {"steps", "updated_at"}
    _require("in the manifest,", disk.after, {name: sent[name] for name in sorted(names)})
    for step in sent["steps"]:
        _require(f"for step {step['index']},", _entry(disk.after, step["index"]), step)
    _require("", {"steps": len(disk.after["steps"])}, {"steps": len(sent["steps"])})


def _a_manifest(disk: Disk) -> None:
    """There is a valid manifest."""
    valid_manifest(disk.task)


def _same_manifest(disk: Disk) -> None:
    """The manifest has the same bytes."""
    if (now := manifest_bytes(disk.task)) != disk.bytes_before:
        raise Mismatch("the manifest untouched", "it was deleted" if now is None else "it changed")


def _no_manifest(disk: Disk) -> None:
    """The manifest is gone."""
    if disk.task.manifest_path.exists():
        raise Mismatch("the manifest deleted", "it is still there")


def _other_files(disk: Disk) -> None:
    """Every file that was there, but for this task's manifest, is unchanged."""
    now = disk.files()
    own = store.manifest_path(disk.request["task_id"]) if "task_id" in disk.request else IGNORE_FILE
    for path, data in disk.files_before.items():
        if path != own and now.get(path) != data:
            fate = "changed" if path in now else "deleted"
            raise Mismatch("every other file left alone", f"{path} was {fate}")


def _no_litter(disk: Disk) -> None:
    """No new file looks like a temporary one, by its name or by being the manifest's copy."""
    now = disk.files()
    own = store.manifest_path(disk.task.id)
    for path in sorted(now.keys() - disk.files_before.keys() - {own}):
        if _TEMPORARY_NAME.search(path) or now[path] == now.get(own):
            raise Mismatch("no temporary file left behind", path)


def _harmless_temp_name(disk: Disk) -> None:
    """The temporary file that was seen did not have a manifest's name."""
    if disk.temp_name and disk.temp_name.endswith(MANIFEST_SUFFIX) and disk.temp_name[0] != ".":
        raise Mismatch(f"a temporary name that does not end in {MANIFEST_SUFFIX}", disk.temp_name)


def _first_finding(expected: str, findings: Iterable[Any]) -> None:
    for finding in findings:
        raise Mismatch(expected, finding.message)


def _manifests_ignored(disk: Disk) -> None:
    """The ignore file makes git ignore manifests."""
    _first_finding("git to ignore manifests", ignore_file.unignored_manifests(disk.repo.root))


def _temp_files_ignored(disk: Disk) -> None:
    """Git ignores `<manifest>.tmp.<nonce>`."""
    _first_finding("git to ignore them", ignore_file.unignored_temp_files(disk.repo.root))


def _nothing_else_ignored(disk: Disk) -> None:
    """Git ignores neither the ignore file nor the artefacts beside it."""
    _first_finding("only run state ignored", ignore_file.hidden_neighbours(disk.repo.root))


def _earlier_ignore_lines(disk: Disk) -> None:
    """Every line that the ignore file had is still a line of it."""
    now = disk.files().get(IGNORE_FILE, b"").splitlines()
    for line in disk.files_before[IGNORE_FILE].splitlines():
        if line and line not in now:
            raise Mismatch(f"the line {shown(line.decode())} kept in {IGNORE_FILE}", "it is gone")


def _same_ignore(disk: Disk) -> None:
    """The ignore file has the same bytes, and its folder the same files."""
    before, now = (
        {path: data for path, data in files.items() if path.startswith(STATE_FOLDER)}
        for files in (disk.files_before, disk.files())
    )
    for path, _ in sorted(before.items() ^ now.items()):
        raise Mismatch("nothing changed", f"{path} changed")


CONDITIONS: dict[str, Callable[[Disk], None]] = {
    condition.__name__.strip("_").replace("_", "-"): condition
    for condition in (
        *(_a_manifest, _same_manifest, _no_manifest, _what_was_sent, _the_step, _earlier_steps),
        *(_every_index, _the_pins, _fresh_pins, _the_count, _no_progress, _other_files, _no_litter),
        *(_harmless_temp_name, _manifests_ignored, _temp_files_ignored, _nothing_else_ignored),
        *(_earlier_ignore_lines, _same_ignore),
    )
}


def conditions(names: Sequence[str]) -> list[Callable[[Disk], None]]:
    if isinstance(names, str):
        raise ValueError(f"`leaves` takes a list, as in [{names}]")
    for name in sorted(set(names) - CONDITIONS.keys()):
        raise ValueError(unknown("`leaves` condition", name, CONDITIONS))
    return [CONDITIONS[name] for name in names]
