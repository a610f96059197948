"""Observes how an implementation, in any language, replaces a manifest (W2)."""

import contextlib
import os
import sys
from collections.abc import Callable, Iterator
from functools import cache
from pathlib import Path
from typing import Any

from pytest_shipmanifest.errors import Crashed, NotRun
from pytest_shipmanifest.harness.crashes import Hung
from pytest_shipmanifest.harness.expectation import Mismatch
from pytest_shipmanifest.harness.player import CaseRunner
from pytest_shipmanifest.harness.protocol import Message
from pytest_shipmanifest.harness.subject import NotStarted
from pytest_shipmanifest.profiles.ship.builders.repo import FakeTask
from pytest_shipmanifest.profiles.ship.cases.snapshot import manifest_bytes, valid_manifest

_FILE_SIZE_LIMIT = 200  # less than any manifest takes, so that every write stops partway
_BY_RENAME = "the manifest replaced by one rename"


def fail_partway(runner: CaseRunner, task: FakeTask, op: str, request: Message) -> Message:
    """Ask under a file-size limit that makes the write fail. A crash counts as a refusal."""
    if os.name != "posix":
        raise NotRun("this system has no file-size limit with which to make a write fail")
    before = manifest_bytes(task)
    try:
        reply = runner.ask(op, request, _FILE_SIZE_LIMIT)
    except NotStarted:
        raise NotRun("it does not start under a file-size limit") from None
    except Hung:
        raise
    except Crashed as error:
        reply = {"refused": str(error)}
    after = manifest_bytes(task)
    if after != before:
        try:
            valid_manifest(task)
        except Mismatch as torn:
            whole = "the whole old manifest or the whole new one, after a write that failed"
            raise Mismatch(whole, torn.got) from None
    elif reply.get("refused") is None and op != "resume":
        raise Mismatch("a failed write to be reported", "success, and nothing was written")
    return reply


def watch(
    runner: CaseRunner, task: FakeTask, op: str, request: Message
) -> tuple[Message, str | None]:
    """Ask, and require an atomic write. Returns the reply and the temporary file's name."""
    before = manifest_bytes(task)
    # A hard link to the old file, outside the repo, shows a write in place on any system.
    link = Path(f"{task.repo.root}.before")
    try:
        if before is not None:
            os.link(task.manifest_path, link)
    except OSError as error:
        raise NotRun(f"the scratch folder takes no hard link: {error.strerror}") from None
    try:
        with _events(task.manifest_path) as judge_events:
            reply = runner.ask(op, request)
            temp_name = judge_events()
        if before is not None and link.read_bytes() != before:
            raise Mismatch(_BY_RENAME, "the old file was written over in place")
    finally:
        link.unlink(missing_ok=True)
    return reply, temp_name


@contextlib.contextmanager
def _events(path: Path) -> Iterator[Callable[[], str | None]]:
    """Yields a function that judges the file events so far. Only Linux reports them."""
    if sys.platform != "linux":
        yield lambda: None
        return
    from inotify_simple import flags

    faults = {
        flags.DELETE: "it was deleted first, so a crash then leaves no manifest",
        flags.MOVED_FROM: "it was moved away first, so a crash then leaves no manifest",
        flags.MODIFY: "it was written under its final name, so a crash then leaves it torn",
    }

    def judge() -> str | None:
        moved: dict[int, str] = {}
        temp_name = None
        created = False
        for event in observer.read(timeout=0):
            if event.name != path.name:
                moved[event.cookie] = event.name
            elif event.mask == flags.MOVED_TO:
                temp_name = moved.get(event.cookie)
            elif event.mask == flags.CREATE:
                created = True  # so far this may be a hard link to a whole file
            elif event.mask == flags.CLOSE_WRITE and created:
                raise Mismatch(_BY_RENAME, "it was created empty, so a crash then leaves it torn")
            elif event.mask in faults:
                raise Mismatch(_BY_RENAME, faults[event.mask])
        return temp_name

    try:
        observer = _observer()
        others = flags.MOVED_TO | flags.CREATE | flags.CLOSE_WRITE
        watched = observer.add_watch(path.parent, sum(faults) | others)
    except OSError as error:
        raise NotRun(f"the folder cannot be watched: {error}") from None
    try:
        yield judge
    finally:
        with contextlib.suppress(OSError):
            observer.rm_watch(watched)
        observer.read(timeout=0)


@cache
def _observer() -> Any:
    # One for the whole run: closing one takes the kernel longer than a case does.
    from inotify_simple import INotify

    return INotify()
