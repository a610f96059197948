"""The adapter for CyberOS's Python helpers. It translates, and never repairs.

The helpers read no files, so wherever reading would decide the answer, it is `unsupported`.
"""

import json
import os
from collections.abc import Callable
from pathlib import Path
from typing import Any, TypeVar

from pytest_shipmanifest.errors import Unreadable, Unsupported
from pytest_shipmanifest.harness.protocol import Message
from pytest_shipmanifest.harness.server import Ops
from pytest_shipmanifest.profiles.host import import_file
from pytest_shipmanifest.readers import files, frontmatter
from pytest_shipmanifest.reference import backlog, store, workflow

_Parsed = TypeVar("_Parsed")


def adapt(path: str) -> tuple[str, Ops]:
    helpers = import_file(path)

    def validate(request: Message) -> Message:
        errors = helpers.validate(request["manifest"])
        return {"valid": not errors, "errors": [str(error) for error in errors]}

    def save(request: Message) -> None:
        helpers.write_atomic(request["manifest"], _manifest_file(request))

    def resume(request: Message) -> Message:
        def hash_of(artefact: str | None) -> str | None:
            digest = store.hash_all(request["root"], [artefact])[artefact] if artefact else None
            return digest if isinstance(digest, str) else None

        version = _read(request["root"], request["workflow_doc"], workflow.parse).version
        task_sha256 = hash_of(request["task_file"])
        plan = helpers.resume_plan(_manifest(request), version, task_sha256, hash_of)
        return {
            "action": "run" if plan["action"] == "resume" else plan["action"],
            "step": plan["start_step"],
            "stale_from": plan["stale_from"],
            "gate": plan["gate_pending"],
            "line": plan["reason"],
        }

    def select(request: Message) -> Message:
        paths = backlog.candidates(request["root"])
        pick = helpers.select_next([_read(request["root"], path, _task_fields) for path in paths])
        return {"task_id": pick["picked"], "line": pick["reason"]}

    def finish(request: Message) -> None:
        ending = helpers.finalize(_manifest(request), request["outcome"])
        if ending["action"] == "delete_manifest":
            os.unlink(_manifest_file(request))
        else:
            helpers.write_atomic(ending["manifest"], _manifest_file(request))

    needs = {validate: "validate", save: "write_atomic", resume: "resume_plan"}
    needs |= {select: "select_next", finish: "finalize"}
    return path, {op.__name__: op for op, helper in needs.items() if hasattr(helpers, helper)}


def _manifest_file(request: Message) -> str:
    return os.path.join(request["root"], store.manifest_path(request["task_id"]))


def _manifest(request: Message) -> Any:
    try:
        return json.loads(Path(_manifest_file(request)).read_bytes())
    except (OSError, ValueError, RecursionError):
        raise Unsupported("a manifest that is missing or is not JSON") from None


def _read(root: str, path: str, parse: Callable[[str], _Parsed]) -> _Parsed:
    try:
        data = files.read_bytes(os.path.join(root, path))
        text = files.decode(data)
        if text.encode() != data:
            raise Unsupported("a byte-order mark or CRLF")
        return parse(text)
    except Unreadable:
        raise Unsupported("a file that cannot be read") from None


def _task_fields(text: str) -> dict[str, Any]:
    if fields := frontmatter.fields(text):
        return fields
    raise Unreadable("it has no frontmatter")
