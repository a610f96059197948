"""The reference, called in this process."""

from functools import partial

from pytest_shipmanifest.reference import backlog
from pytest_shipmanifest.reference.manifest import validate
from pytest_shipmanifest.reference.queue import Queue
from pytest_shipmanifest.reference.run import Run
from tests.benchmarks import inputs
from tests.benchmarks.timing import heading, medians, milliseconds, row


def calls(scratch):
    heading("The Python API", "Call", "Small", "Large")
    runs = [inputs.run_in_flight(scratch / f"api-{n}", 4**n, steps=3 * n) for n in (1, 9)]
    roots = [inputs.backlog(scratch / f"api-{n}", n, "mostly done").root for n in (20, 5000)]
    for name, call, subjects in (
        ("`validate`: 3 and 27 steps", validate, runs),
        ("`Run.resume`: the same, with artefacts of 4 bytes and 256 KiB", _resume, runs),
        ("`Run.record`: the same", _record, runs),
        ("`Queue.pick`, reading 20 and 5,000 tasks", _pick, roots),
    ):
        times = medians(*(partial(call, subject) for subject in subjects), rounds=9)
        row(name, *map(milliseconds, times))


def _run(manifest):
    return Run(*manifest.task.request_fields.values())


def _resume(manifest):
    return _run(manifest).resume()


def _record(manifest):
    last = manifest["steps"][-1]
    return _run(manifest).record(last["index"], "done", artefact_path=last["artefact_path"])


def _pick(root):
    return Queue(entry.task for entry in backlog.read_all(str(root))).pick()
