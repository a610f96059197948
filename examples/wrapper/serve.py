"""Serves an ordinary command-line tool over the suite's JSON-lines protocol."""

import json
import subprocess
import sys
from typing import Any

Message = dict[str, Any]

TOOL = [sys.executable, "-m", "pytest_shipmanifest", "--json"]
DELIBERATE_STATUSES = (0, 1, 2, 3, 4)


def call(request: Message, *arguments: str) -> Message:
    """Run the tool in the scratch repo. It prints `{"refused": ...}` when it refuses."""
    command = [*TOOL, "--root", request["root"], *arguments]
    done = subprocess.run(command, stdin=subprocess.DEVNULL, capture_output=True, text=True)
    if done.returncode not in DELIBERATE_STATUSES or not done.stdout:
        return {"crashed": f"exit status {done.returncode}: {done.stderr}"}
    reply: Message = json.loads(done.stdout)
    return reply


def resume(request: Message) -> Message:
    if request["workflow_doc"] != "docs/ship/ship-tasks.md":
        return {"unsupported": "a workflow document in another place"}
    return call(request, "resume", request["task_id"])


def select(request: Message) -> Message:
    return call(request, "next")


def finish(request: Message) -> Message:
    return call(request, "finish", request["task_id"], request["outcome"].replace("_", "-"))


OPS = {"resume": resume, "select": select, "finish": finish}

for line in sys.stdin:
    request = json.loads(line)
    if request["op"] == "hello":
        answer: Message = {"protocol": 1, "name": "wrapped-tool", "ops": list(OPS)}
    else:
        answer = OPS[request["op"]](request)
    print(json.dumps(answer), flush=True)
