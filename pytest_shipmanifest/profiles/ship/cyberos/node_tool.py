"""The adapter for CyberOS's Node tool. It translates, and never repairs."""

import os

from pytest_shipmanifest.errors import Refused, Unsupported
from pytest_shipmanifest.harness.protocol import Message
from pytest_shipmanifest.harness.server import Ops
from pytest_shipmanifest.profiles.ship.cyberos.manifests import manifest_file, read_manifest
from pytest_shipmanifest.profiles.ship.cyberos.node import NodeScript, printed_json
from pytest_shipmanifest.reference.workflow import Workflow
from pytest_shipmanifest.reference.workflow import load as load_workflow

_REFUSED, _OTHER_VERSION, _TASK_CHANGED, _STALE = 2, 3, 4, 5
_GATE_FIELDS = ("gate", "gate_pending")  # the protocol's name, and that of the Python helpers


def adapt(path: str) -> tuple[str, Ops]:
    tool = _Tool(path)
    return path, {op.__name__: op for op in (tool.start, tool.record, tool.resume, tool.finish)}


class _Tool:
    def __init__(self, path: str) -> None:
        self._script = NodeScript(path, (0, _REFUSED, _OTHER_VERSION, _TASK_CHANGED, _STALE))

    def start(self, request: Message) -> None:
        workflow = _workflow(request)
        if workflow is None:
            raise Unsupported("a workflow whose version cannot be read")
        version = ("--workflow-version", str(workflow.version))
        self._call(request, "init", "--task-file", request["task_file"], *version)

    def record(self, request: Message, *flags: str) -> None:
        for flag, name in (("--artefact", "artefact_path"), ("--verdict", "verdict")):
            if request.get(name) is not None:
                flags += (flag, request[name])
        step = (str(request["index"]), request["skill"], request["status"])
        self._call(request, "record", *step, *flags)

    def resume(self, request: Message) -> Message:
        documents = ("--task-file", request["task_file"], "--workflow-doc", request["workflow_doc"])
        try:
            status, answer = self._call(request, "resume-line", *documents)
        except Refused:
            if os.path.lexists(manifest_file(request)):
                raise
            return {"action": "run", "step": 1}  # how the workflow reads "no manifest"
        line = answer.get("line") or answer.get("message")
        if status == _OTHER_VERSION:
            return {"action": "needs_human", "line": line}
        if status == 0:
            where = {"step": answer["first_non_done_step"]}
        else:
            step = answer["stale_step"] if status == _STALE else 1
            where = {"step": step, "stale_from": step}
        return {"action": "run", "line": line} | where | _gate(request, answer, where["step"])

    def finish(self, request: Message) -> None:
        if request["outcome"] == "done":
            self._call(request, "delete")
            return
        match read_manifest(request):
            case {"steps": [_, *_] as steps}:
                highest = max(steps, key=lambda step: step["index"])
                self.record(request | highest, "--routed-back")
            case _:
                raise Unsupported("a route-back with no recorded step")

    def _call(self, request: Message, command: str, *arguments: str) -> tuple[int, Message]:
        options = ("--json", "--root", request["root"])
        done = self._script.run(*options, command, request["task_id"], *arguments)
        answer = printed_json(done)
        if done.returncode == _REFUSED:
            raise Refused(answer.get("error"))
        return done.returncode, answer


def _gate(request: Message, answer: Message, step: int) -> Message:
    """The gate that the tool printed. If it prints none at a gate, the asking is its caller's."""
    for name in _GATE_FIELDS:
        if name in answer:
            return {"gate": answer[name]}
    workflow = _workflow(request)
    return {} if workflow and not workflow.shape.gate_at(step) else {"unsupported_fields": ["gate"]}


def _workflow(request: Message) -> Workflow | None:
    try:
        return load_workflow(request["root"], request["workflow_doc"])
    except Refused:
        return None
