"""The `shipmanifest` command as protocol ops, so that the suite can judge it with all its guards.

Each op calls what the command of the same name calls. A run starts with a resume.
"""

from pytest_shipmanifest.harness.protocol import Message
from pytest_shipmanifest.harness.server import Ops
from pytest_shipmanifest.profiles.ship.ops import install, validate
from pytest_shipmanifest.readers.files import is_repo
from pytest_shipmanifest.runs.lookup import Runs
from pytest_shipmanifest.runs.picking import ExplainedQueue


def start(request: Message) -> None:
    resume(request)


def resume(request: Message) -> Message:
    return _runs(request).resume(request["task_id"]).plan.reply()


def record(request: Message) -> None:
    artefact, verdict = request.get("artefact_path"), request.get("verdict")
    _runs(request).record(
        request["task_id"], request["index"], request["status"], artefact, verdict
    )


def select(request: Message) -> Message:
    return ExplainedQueue(request["root"]).pick()._asdict()


def finish(request: Message) -> None:
    if request["outcome"] == "done":
        _runs(request).finish(request["task_id"])
    else:
        _runs(request).route_back(request["task_id"], None)


def _runs(request: Message) -> Runs:
    # A scratch folder may lie inside someone's repo, whose files are not its code.
    return Runs(request["root"], request["workflow_doc"], uses_git=is_repo(request["root"]))


def served() -> tuple[str, Ops]:
    ops = (validate, start, record, resume, select, finish, install)
    return "shipmanifest", {op.__name__: op for op in ops}
