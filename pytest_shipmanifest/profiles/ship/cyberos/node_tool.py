"""The adapter for CyberOS's Node tool. It translates, and never repairs."""

import json
import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

from pytest_shipmanifest.errors import Crashed, Refused, Unsupported
from pytest_shipmanifest.harness.protocol import Message
from pytest_shipmanifest.harness.server import Ops
from pytest_shipmanifest.reference import store
from pytest_shipmanifest.reference.run import load_workflow

_REFUSED, _OTHER_VERSION, _TASK_CHANGED, _STALE = 2, 3, 4, 5


def adapt(path: str) -> tuple[str, Ops]:
    tool = _Tool(os.path.abspath(path))
    return path, {op.__name__: op for op in (tool.start, tool.record, tool.resume, tool.finish)}


class _Tool:
    def __init__(self, script: str) -> None:
        node = shutil.which("node")
        if node is None:
            raise FileNotFoundError("it needs node, which is not on PATH")
        self._command = (node, script)
        self._run("--help")

    def start(self, request: Message) -> None:
        try:
            current = load_workflow(request["root"], request["workflow_doc"])
        except Refused:
            raise Unsupported("a workflow whose version cannot be read") from None
        version = ("--workflow-version", str(current.version))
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
            if _manifest_file(request).exists():
                raise
            return {"action": "run", "step": 1}  # how the workflow reads "no manifest"
        if status == _OTHER_VERSION:
            return {"action": "needs_human", "line": answer.get("message")}
        if status in (_TASK_CHANGED, _STALE):
            step = answer["stale_step"] if status == _STALE else 1
            return {
                "action": "run",
                "step": step,
                "stale_from": step,
                "line": answer.get("message"),
            }
        return {"action": "run", "step": answer["first_non_done_step"], "line": answer["line"]}

    def finish(self, request: Message) -> None:
        if request["outcome"] == "done":
            self._call(request, "delete")
            return
        steps = json.loads(_manifest_file(request).read_bytes())["steps"]
        if not steps:
            raise Unsupported("a route-back with no recorded step")
        highest = max(steps, key=lambda step: step["index"])
        self.record(request | highest, "--routed-back")

    def _call(self, request: Message, command: str, *arguments: str) -> tuple[int, Message]:
        options = ("--json", "--root", request["root"])
        done = self._run(*options, command, request["task_id"], *arguments)
        answer = json.loads(done.stdout)
        if done.returncode == _REFUSED:
            raise Refused(answer.get("error"))
        return done.returncode, answer

    def _run(self, *arguments: str) -> "subprocess.CompletedProcess[str]":
        command = [*self._command, *arguments]
        done = subprocess.run(command, capture_output=True, encoding="utf-8", errors="replace")
        if done.returncode in (0, _REFUSED, _OTHER_VERSION, _TASK_CHANGED, _STALE):
            sys.stderr.write(done.stderr)
            return done
        error = re.search(r"(?m)^\w*Error\b.*", done.stderr)
        raise Crashed(f"exit status {done.returncode}: {error[0] if error else done.stderr[-300:]}")


def _manifest_file(request: Message) -> Path:
    return Path(request["root"], store.manifest_path(request["task_id"]))
