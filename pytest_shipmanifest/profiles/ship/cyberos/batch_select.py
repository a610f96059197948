"""The adapter for the script that picks CyberOS's next batch. Its first task is the pick."""

from pytest_shipmanifest.errors import Refused
from pytest_shipmanifest.harness.protocol import Message
from pytest_shipmanifest.harness.server import Ops
from pytest_shipmanifest.profiles.ship.cyberos.node import NodeScript, printed_json

_USAGE, _UNREADABLE = 2, 3


def adapt(path: str) -> tuple[str, Ops]:
    script = NodeScript(path, (0, _USAGE, _UNREADABLE))

    def select(request: Message) -> Message:
        done = script.run("--repo", request["root"], "--json")
        if done.returncode:
            raise Refused(done.stderr.strip())
        answer = printed_json(done)
        line = {"line": answer["line"]} if "line" in answer else {"unsupported_fields": ["line"]}
        return {"task_id": next(iter(answer["batch"]), None)} | line

    return path, {"select": select}
