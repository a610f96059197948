"""The reference helpers as protocol ops."""

from pytest_shipmanifest.errors import Refused
from pytest_shipmanifest.harness.protocol import Message
from pytest_shipmanifest.reference import backlog, manifest, scaffold, store
from pytest_shipmanifest.reference.queue import Queue
from pytest_shipmanifest.reference.run import Run


def validate(request: Message) -> Message:
    faults = manifest.validate(request["manifest"])
    return {"valid": not faults, "errors": [str(fault) for fault in faults]}


def save(request: Message) -> None:
    if faults := manifest.validate(request["manifest"]):
        raise Refused(f"not a valid manifest: {faults[0]}")
    store.save(request["root"], request["task_id"], request["manifest"])


def start(request: Message) -> None:
    _run(request).start()


def record(request: Message) -> None:
    details = {name: request.get(name) for name in ("skill", "artefact_path", "verdict")}
    _run(request).record(request["index"], request["status"], **details)


def resume(request: Message) -> Message:
    return _run(request).resume().reply()


def select(request: Message) -> Message:
    entries = backlog.read_all(request["root"])
    return Queue(entry.task for entry in entries).pick()._asdict()


def finish(request: Message) -> None:
    if request["outcome"] == "done":
        _run(request).finish()
    else:
        _run(request).route_back()


def install(request: Message) -> None:
    scaffold.ignore_file(request["root"])


def _run(request: Message) -> Run:
    return Run(*(request[name] for name in ("root", "task_id", "task_file", "workflow_doc")))


OPS = {op.__name__: op for op in (validate, save, start, record, resume, select, finish, install)}
