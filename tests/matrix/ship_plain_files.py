"""The plain implementation: what a manifest is, and how files are read and written."""

import hashlib
import json
import os
import re
from datetime import UTC, datetime
from functools import lru_cache
from pathlib import Path

import yaml

from pytest_shipmanifest.errors import Refused

STATE = "docs/tasks/.workflow"
STEP_STATUSES = ("pending", "done", "failed", "skipped-conditional")
KINDS = {
    "manifest_version": "contract_version",
    "task_id": "text",
    "task_sha256": "digest",
    "workflow_version": "text",
    "started_at": "timestamp",
    "updated_at": "timestamp",
    "current_step": "step_number",
    "routed_back_count": "count",
    "steps": "list",
    "hitl": "object",
    "steps.index": "step_number",
    "steps.skill": "text",
    "steps.status": "step_status",
    "steps.artefact_path": "text",
    "steps.artefact_sha256": "digest",
    "steps.verdict": "text",
    "steps.completed_at": "timestamp",
    "hitl.gate": "gate",
    "hitl.requested_at": "timestamp",
}
NULLABLE = tuple(KINDS)[-6:]


class Damaged(Refused):
    """The manifest is there, and cannot be trusted."""


def sha256(data):
    return hashlib.sha256(data).hexdigest()


@lru_cache(maxsize=256)
def load_as_text(header):
    return yaml.load(header, getattr(yaml, "CBaseLoader", yaml.BaseLoader))


class Validating:
    DIGEST = r"[0-9a-f]{64}"
    TIMESTAMP = r"\d{4}-\d\d-\d\dT\d\d:\d\d:\d\d(\.\d+)?(Z|[-+]\d\d:\d\d)"

    def __init__(self, op, request):
        self.op = op
        self.request = request
        self.root = Path(request.get("root", ""))
        self.task_id = request.get("task_id")

    def validate(self):
        errors = self.errors(self.request["manifest"])
        return {"valid": not errors, "errors": errors}

    def errors(self, manifest):
        if not self.is_object(manifest):
            return ["a manifest is an object"]
        errors = self.errors_in(manifest, "")
        if isinstance(manifest.get("hitl"), dict):
            errors += self.errors_in(manifest["hitl"], "hitl")
        if isinstance(manifest.get("steps"), list):
            for step in self.steps_to_validate(manifest["steps"]):
                is_object = isinstance(step, dict)
                errors += self.errors_in(step, "steps") if is_object else ["steps holds no object"]
        return errors

    def steps_to_validate(self, steps):
        return steps

    def errors_in(self, part, prefix):
        errors = []
        for field in KINDS:
            parent, _, name = field.rpartition(".")
            if parent == prefix and not (
                self.fits(field, part[name]) if name in part else self.may_lack(field)
            ):
                errors.append(self.error_about(field))
        return errors

    def error_about(self, field):
        return f"{field} is missing or wrong"

    def may_lack(self, field):
        return False

    def fits(self, field, value):
        return field in NULLABLE if value is None else getattr(self, f"is_{KINDS[field]}")(value)

    def is_object(self, value):
        return isinstance(value, dict)

    def is_list(self, value):
        return isinstance(value, list)

    def is_text(self, value):
        return isinstance(value, str)

    def is_integer(self, value):
        return type(value) is int

    def is_count(self, value):
        return self.is_integer(value) and value >= 0

    def is_step_number(self, value):
        return self.is_integer(value) and 1 <= value <= 31

    def is_contract_version(self, value):
        return value == "ship-manifest@1"

    def is_step_status(self, value):
        return value in STEP_STATUSES

    def is_gate(self, value):
        return value in ("review_approval", "final_acceptance")

    def is_digest(self, value):
        return isinstance(value, str) and bool(re.fullmatch(self.DIGEST, value))

    def is_timestamp(self, value):
        has_the_form = isinstance(value, str) and re.fullmatch(self.TIMESTAMP, value)
        return bool(has_the_form) and self.is_on_the_calendar(value)

    def is_on_the_calendar(self, timestamp):
        try:
            return bool(datetime.fromisoformat(timestamp))
        except ValueError:
            return False


class Storing(Validating):
    @property
    def path(self):
        return self.root / STATE / f"{self.task_id}.ship.json"

    def save(self):
        self.store(self.request["manifest"])

    def store(self, manifest):
        self.path.parent.mkdir(parents=True, exist_ok=True)
        try:
            self.write(self.serialise(manifest))
        except OSError as error:
            self.on_failed_write(error)

    def serialise(self, manifest):
        return json.dumps(manifest).encode()

    def write(self, data):
        temporary = self.temporary_path()
        try:
            self.fill(temporary, data)
            self.put_in_place(temporary)
        finally:
            self.tidy(temporary)

    def temporary_path(self):
        return Path(f"{self.path}.tmp.{os.urandom(4).hex()}")

    def fill(self, temporary, data):
        temporary.write_bytes(data)

    def put_in_place(self, temporary):
        temporary.replace(self.path)

    def tidy(self, temporary):
        temporary.unlink(missing_ok=True)

    def on_failed_write(self, error):
        raise Refused(f"cannot write the manifest: {error}")

    def load(self):
        path = self.path_to_read()
        if not path.exists():
            return None
        try:
            manifest = self.parse(path.read_bytes())
        except (OSError, ValueError, RecursionError) as error:
            raise Damaged(f"the manifest cannot be read: {error}") from None
        if reasons := self.errors(manifest) or self.contradictions(manifest):
            raise Damaged(reasons[0])
        return manifest

    def path_to_read(self):
        return self.path

    def parse(self, data):
        return json.loads(data.decode())

    def contradictions(self, manifest):
        steps = manifest["steps"]
        halves = {(bool(s.get("artefact_path")), bool(s.get("artefact_sha256"))) for s in steps}
        found = {
            "an index twice": len({step.get("index") for step in steps}) < len(steps),
            "another task_id": manifest.get("task_id") != self.task_id,
            "a path alone": (True, False) in halves,
            "a digest alone": (False, True) in halves,
        }
        return [what for what, holds in found.items() if holds]

    def frontmatter(self, path):
        """Every scalar as text. Empty if there is none that can be read."""
        try:
            fields = self.parse_header(self.header(self.decode(path.read_bytes())))
        except (OSError, ValueError, yaml.YAMLError):
            return self.on_unreadable(path)
        return fields if isinstance(fields, dict) else self.on_unreadable(path)

    def decode(self, data):
        return data.decode("utf-8-sig").replace("\r\n", "\n")

    def header(self, text):
        found = re.match(r"---[ \t]*\n(.*?\n)---[ \t]*(\n|$)", text, re.S)
        return found[1] if found else ""

    def parse_header(self, header):
        return load_as_text(header)

    def on_unreadable(self, path):
        return {}

    def now(self):
        return datetime.now(UTC).isoformat(timespec="seconds")
