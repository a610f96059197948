"""The adapter for CyberOS's Python helpers. It translates, and never repairs.

The helpers read no files, so wherever reading would decide the answer, it is `unsupported`.
"""

import inspect
import os
from collections.abc import Callable
from typing import Any, TypeVar

from pytest_shipmanifest.errors import Unreadable, Unsupported
from pytest_shipmanifest.harness.protocol import Message
from pytest_shipmanifest.harness.server import Ops
from pytest_shipmanifest.profiles.host import import_file
from pytest_shipmanifest.profiles.ship.cyberos.manifests import manifest_file, read_manifest
from pytest_shipmanifest.readers import files, frontmatter
from pytest_shipmanifest.reference import store, task_files, workflow

_Parsed = TypeVar("_Parsed")


def adapt(path: str) -> tuple[str, Ops]:
    helpers = import_file(path)

    def validate(request: Message) -> Message:
        errors = helpers.validate(request["manifest"])
        return {"valid": not errors, "errors": [str(error) for error in errors]}

    def save(request: Message) -> None:
        helpers.write_atomic(request["manifest"], manifest_file(request))

    def resume(request: Message) -> Message:
        def hash_of(artefact: object) -> str | None:
            if not isinstance(artefact, str):
                return None
            digest = store.digest(request["root"], artefact)
            return digest if isinstance(digest, str) else None

        version = _read(request["root"], request["workflow_doc"], workflow.parse).version
        task_sha256 = hash_of(request["task_file"])
        # So that it can be made to look at the task's status, or at the chain.
        wanted = inspect.signature(helpers.resume_plan).parameters
        more = {name: value for name, value in request.items() if name in wanted}
        plan = helpers.resume_plan(read_manifest(request), version, task_sha256, hash_of, **more)
        is_operator_line = str(plan["reason"]).startswith("resume ")
        return {
            "action": "run" if plan["action"] == "resume" else plan["action"],
            "step": plan["start_step"],
            "stale_from": plan["stale_from"],
            "gate": plan["gate_pending"],
            "line": plan["reason"],
            "unsupported_fields": [] if is_operator_line else ["line"],
        }

    def select(request: Message) -> Message:
        paths = sorted(path for path, _ in task_files.heads(request["root"]))
        pick = helpers.select_next([_read(request["root"], path, _task_fields) for path in paths])
        return {"task_id": pick["picked"], "line": pick["reason"]}

    def finish(request: Message) -> None:
        ending = helpers.finalize(read_manifest(request), request["outcome"])
        if ending["action"] == "delete_manifest":
            os.unlink(manifest_file(request))
        else:
            helpers.write_atomic(ending["manifest"], manifest_file(request))

    needs = {validate: "validate", save: "write_atomic", resume: "resume_plan"}
    needs |= {select: "select_next", finish: "finalize"}
    return path, {op.__name__: op for op, helper in needs.items() if hasattr(helpers, helper)}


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
    """As `select_next` is documented to take them: an id, a status and a list of dependencies."""
    fields = {name: value for name, value in frontmatter.fields(text).items() if value is not None}
    if not {"id", "status"} <= fields.keys():
        raise Unsupported("a file that may be no task")
    if not isinstance(fields.setdefault("depends_on", []), list):
        raise Unsupported("a `depends_on` that is not a list")
    return fields
