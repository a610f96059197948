"""The reference's writes survive a kill and a full disk; the suite sees those that would not."""

import json
import os
import random
import shlex
import signal
import sys
import time
from pathlib import Path

import pytest

from pytest_shipmanifest.errors import Refused
from pytest_shipmanifest.profiles.ship.cases.example import EXAMPLE
from pytest_shipmanifest.reference import store
from tests.support import PROJECT, run_suite

pytestmark = pytest.mark.skipif(not hasattr(os, "fork"), reason="needs fork and a file-size limit")

TASK = EXAMPLE["task_id"]
SHORT = EXAMPLE
LONG = EXAMPLE | {"routed_back_count": 1, "note": "x" * 20_000}


def save_in_place(root, task_id, manifest):
    Path(root, store.manifest_path(task_id)).write_text(json.dumps(manifest))


def on_disk(root):
    """The manifest, or None if it is torn or gone."""
    try:
        return json.loads(Path(root, store.manifest_path(TASK)).read_bytes())
    except (OSError, ValueError):
        return None


def kill_a_writer(save, root, delay):
    started, say_started = os.pipe()
    writer = os.fork()
    if not writer:
        try:
            os.write(say_started, b".")
            while True:
                save(root, TASK, LONG)
                save(root, TASK, SHORT)
        finally:
            os._exit(1)
    os.close(say_started)
    os.read(started, 1)
    os.close(started)
    time.sleep(delay)
    os.kill(writer, signal.SIGKILL)
    assert os.waitstatus_to_exitcode(os.waitpid(writer, 0)[1]) == -signal.SIGKILL


def left_by_killed_writers(save, root):
    """What is on disk after each of 1,000 kills."""
    store.save(root, TASK, SHORT)
    moments = random.Random(0)
    for _ in range(1000):
        kill_a_writer(save, root, delay=moments.uniform(0, 0.003))
        yield on_disk(root)


# The child only writes files, so it needs no lock that another thread could hold.
@pytest.mark.filterwarnings("ignore:.*multi-threaded.*fork:DeprecationWarning")
class TestKilledWriter:
    def test_the_reference_leaves_a_whole_manifest(self, tmp_path):
        left = list(left_by_killed_writers(store.save, tmp_path))

        assert left.count(SHORT) + left.count(LONG) == 1000
        # Temporary files show that kills did land inside writes.
        assert any(tmp_path.rglob("*.tmp.*"))

    def test_a_writer_in_place_leaves_a_torn_one(self, tmp_path):
        assert None in left_by_killed_writers(save_in_place, tmp_path)


@pytest.mark.parametrize("free_bytes", [1_000, 19_000])
def test_a_full_disk_costs_the_write_and_not_the_manifest(fs, free_bytes):
    store.save("/repo", TASK, SHORT)
    fs.set_disk_usage(fs.get_disk_usage().used + free_bytes)

    with pytest.raises(Refused, match="cannot write"):
        store.save("/repo", TASK, LONG)

    assert on_disk("/repo") == SHORT
    assert os.listdir("/repo/docs/tasks/.workflow") == [f"{TASK}.ship.json"]


WRITERS = """
import json, os, signal, sys
sys.path.insert(0, {project!r})
from tests.matrix.ship import FAULTS
from tests.matrix.ship_plain import Plain

# Python ignores the signal of the file-size limit. Most languages die of it.
signal.signal(signal.SIGXFSZ, getattr(signal, sys.argv[2]))
save = (FAULTS[sys.argv[1]].implementation if "/" in sys.argv[1] else Plain).ops()["save"]
for line in sys.stdin:
    request = json.loads(line)
    reply = {{"protocol": 1, "name": sys.argv[1], "ops": ["save"]}}
    if request["op"] == "save":
        try:
            reply = save(request) or {{}}
        except Exception as error:
            reply = {{"refused": str(error)}}
    print(json.dumps(reply), flush=True)
"""
BY_RENAME, FAILED_SAVE = "ac2/save-replaces-by-rename", "ac2/failed-save-loses-nothing"


@pytest.mark.parametrize(
    ("writer", "on_the_limit", "failed"),
    [
        ("sound", "SIG_DFL", set()),
        ("W2/writes-in-place/save", "SIG_DFL", {BY_RENAME, FAILED_SAVE}),
        ("W2/ignores-a-short-write/save", "SIG_IGN", {FAILED_SAVE}),
    ],
)
def test_writes_are_observed_in_a_child_process(installed, writer, on_the_limit, failed):
    (installed / "writer.py").write_text(WRITERS.format(project=str(PROJECT)))
    command = shlex.join([sys.executable, "writer.py", writer, on_the_limit])

    ran = run_suite(
        installed, f"--ship-impl=command:{command}", "-k", f"{BY_RENAME} or {FAILED_SAVE}"
    )

    outcomes = {row["id"]: row["outcome"] for row in ran.results(subject=writer)}
    assert outcomes == {
        case: "failed" if case in failed else "passed" for case in (BY_RENAME, FAILED_SAVE)
    }
