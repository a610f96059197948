"""Commands as real processes: racing, killed, interrupted, or with nowhere to print."""

import json
import os
import signal
import subprocess
import sys
import threading

import pytest

from pytest_shipmanifest.commands import output
from pytest_shipmanifest.writers import atomic

TASK = "TASK-DEMO-001"
# A command that, just before its rename, says so and then waits for a line.
PAUSING = """
import os, sys
from pytest_shipmanifest import cli
rename = os.replace
def replace(*paths):
    print(flush=True)
    sys.stdin.readline()
    rename(*paths)
os.replace = replace
sys.exit(cli.program())
"""
posix_only = pytest.mark.skipif(os.name != "posix", reason="needs POSIX signals or devices")


@pytest.fixture
def start(fake_repo):
    def call(*arguments, program=("-m", "pytest_shipmanifest"), **streams):
        words = [sys.executable, *program, "--root", fake_repo.root, *arguments]
        streams = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE) | streams
        return subprocess.Popen(list(map(str, words)), text=True, **streams)

    return call


@pytest.fixture
def paused(start):
    def call(*arguments):
        process = start(*arguments, program=("-c", PAUSING))
        assert process.stdout.readline() == "\n"
        return process

    return call


def status_of(process, typed=""):
    _, errors = process.communicate(typed, timeout=60)
    assert "Traceback" not in errors
    return process.returncode


def test_whatever_exits_0_is_on_disk(start, paused, manifest_factory):
    task = manifest_factory(done_through=1).task
    first = paused("record", TASK, 2, "done", "--verdict", "raced")
    others = [start("finish", TASK, "route-back", "--reason", why) for why in "abc"]
    with pytest.raises(subprocess.TimeoutExpired):
        others[-1].wait(timeout=0.5)
    assert [status_of(process, "\n") for process in (first, *others)] == [0] * 4
    manifest = task.read_manifest()
    assert manifest["routed_back_count"] == 3
    assert manifest["attempts"][0]["steps"][-1]["verdict"] == "raced"


def test_a_killed_command_leaves_no_lock(start, paused, manifest_factory):
    folder = manifest_factory(done_through=1).path.parent
    before = set(os.listdir(folder))
    holder = paused("record", TASK, 2, "done")
    holder.kill()
    status_of(holder)
    assert status_of(start("record", TASK, 2, "done")) == 0
    assert [
        name for name in set(os.listdir(folder)) - before if ".ship.json.tmp." not in name
    ] == []


@posix_only
def test_ctrl_c_is_no_traceback(paused, manifest_factory):
    manifest = manifest_factory(done_through=1)
    previous = signal.signal(signal.SIGINT, signal.default_int_handler)  # a child inherits "ignore"
    process = paused("finish", TASK, "route-back")
    signal.signal(signal.SIGINT, previous)
    process.send_signal(signal.SIGINT)
    process.wait(timeout=60)
    assert (status_of(process), manifest.task.read_manifest()) == (130, manifest)


@posix_only
@pytest.mark.parametrize("how", ["closed", "no reader", "full"])
def test_the_exit_status_is_true_when_nothing_can_be_printed(start, manifest_factory, how):
    if how == "full" and not os.path.exists("/dev/full"):
        pytest.skip("needs /dev/full")
    task = manifest_factory(done_through=17).task
    unread, pipe = os.pipe()
    os.close(unread)
    with open("/dev/full" if how == "full" else os.devnull, "w") as device, open(pipe, "w") as pipe:
        streams = {"stdout": pipe if how == "no reader" else device}
        if how == "closed":
            streams["preexec_fn"] = lambda: os.close(1)
        commands = (["record", TASK, 18, "done"], ["finish", TASK, "route-back"], ["status"])
        assert [status_of(start(*words, **streams)) for words in commands] == [4, 0, 2]
    assert task.read_manifest()["routed_back_count"] == 1


def test_a_manifest_that_is_open_for_a_moment_is_still_replaced(
    ship, manifest_factory, monkeypatch
):
    manifest = manifest_factory(done_through=1)
    reader = manifest.path.open()
    if os.name == "posix":  # do as Windows does
        rename = os.replace

        def replace(*paths):
            if not reader.closed:
                raise PermissionError
            rename(*paths)

        monkeypatch.setattr(os, "replace", replace)
        monkeypatch.setattr(atomic, "_PAUSES", [0.05] * 200)
    threading.Timer(0.1, reader.close).start()
    assert ship("record", TASK, 2, "done").status == 0


def test_a_path_on_another_drive_is_refused(ship, manifest_factory, tmp_path, monkeypatch):
    def relpath(path, start):
        raise ValueError("path is on mount 'D:', start on mount 'C:'")

    manifest_factory(done_through=1)
    (tmp_path / "far.md").write_text("x")
    with monkeypatch.context() as patch:
        patch.setattr(os.path, "relpath", relpath)
        ran = ship("record", TASK, 2, "done", "--artefact", tmp_path / "far.md")
    assert (ran.status, "out of the repo" in ran.err) == (2, True)


@pytest.mark.parametrize("text", ["::error::x", "  ::stop-commands::x", "a ##[error]b ##vso[c]"])
def test_no_line_is_a_command_to_ci(capsys, text):
    output.answer(False, None, text)
    output.note(text)
    output.answer(True, text)
    *lines, as_json = (printed := capsys.readouterr()).out.splitlines()
    for line in (*lines, as_json, printed.err):
        assert (line.lstrip().startswith("::"), "##" in line) == (False, False)
    assert json.loads(as_json) == text
