"""Where a run goes on, decided from a trusted manifest and what is on disk now."""

import hashlib
import re
from collections.abc import Callable, Iterable, Mapping
from functools import lru_cache
from itertools import islice
from typing import Literal, NamedTuple

from pytest_shipmanifest.errors import Refused, Unreadable
from pytest_shipmanifest.readers import files, frontmatter
from pytest_shipmanifest.reference.contract import TASK_STATUSES
from pytest_shipmanifest.reference.manifest import ManifestData, resolved
from pytest_shipmanifest.reference.shape import Shape
from pytest_shipmanifest.reference.workflow import Workflow

# From paths to the digest of each, or to why it has none.
Hasher = Callable[[Iterable[str]], Mapping[str, str | Unreadable]]

_YAML_LINE_END = re.compile(rb"\r\n?|\n|\xc2\x85|\xe2\x80[\xa8\xa9]")


class Plan(NamedTuple):
    action: Literal["run", "needs_human", "complete"]
    step: int | None
    stale_from: int | None
    gate: str | None
    line: str
    task_changed: bool = False
    invalid_from: int | None = None  # the first step whose proof must be withdrawn

    def reply(self) -> dict[str, object]:
        names = ("action", "step", "stale_from", "gate", "line")
        return {name: getattr(self, name) for name in names}


class TaskFile(NamedTuple):
    """A task file's bytes, and its status if that can be read."""

    data: bytes
    status: str | None
    status_line: int

    @classmethod
    @lru_cache(maxsize=4)
    def of(cls, data: bytes) -> "TaskFile":
        try:
            fields = frontmatter.fields(files.decode(data))
            status = frontmatter.text_field(fields, "status")
        except Unreadable:
            return cls(data, None, 0)
        return cls(data, status, fields.lines.get("status", 0))

    @property
    def sha256(self) -> str:
        return hashlib.sha256(self.data).hexdigest()

    def with_status(self, status: str) -> bytes:
        """The same bytes, but for the status value."""
        above = list(islice(_YAML_LINE_END.finditer(self.data), self.status_line - 1))
        value = self.data.find(b":", above[-1].end())
        old = (self.status or "").encode()
        return self.data[:value] + self.data[value:].replace(old, status.encode(), 1)

    def matches(self, pin: str) -> bool:
        """Whether this is the pinned file, at this or another point of its lifecycle (R5)."""
        return self.sha256 == pin or self.status_when(pin) is not None

    def status_when(self, pin: str) -> str | None:
        """The status with which this file hashes to `pin`."""
        for status in TASK_STATUSES if self.status else ():
            if hashlib.sha256(self.with_status(status)).hexdigest() == pin:
                return status
        return None


def needs_human(task_id: str, why: str) -> Plan:
    return Plan("needs_human", None, None, None, f"resume {task_id}: needs_human: {why}")


def from_the_top(task_id: str, why: str, shape: Shape, count: int = 0) -> Plan:
    line = f"resume {task_id}: {why}, starting at {shape.describe(1)}"
    line += f". routed_back_count={count}" if count else ""
    return Plan("run", 1, None, shape.gate_name(1), line)


def version_conflict(manifest: ManifestData, workflow: Workflow) -> str | None:
    pinned = manifest["workflow_version"]
    if workflow.version == pinned:
        return None
    return f"the run began under workflow_version {pinned}, and the workflow is {workflow.version}"


def plan(manifest: ManifestData, workflow: Workflow, task: TaskFile, hash_all: Hasher) -> Plan:
    """Rulings R3 to R10 and G1 to G3, in their order of precedence."""
    task_id, shape = manifest["task_id"], workflow.shape
    if conflict := version_conflict(manifest, workflow):
        return needs_human(task_id, conflict)

    def run_at(step: int, why: str, stale_from: int | None = None) -> Plan:
        line = (
            f"resume {task_id}: {why}, continuing at {shape.describe(step)}. "
            f"routed_back_count={int(manifest['routed_back_count'])}"
        )
        return Plan("run", step, stale_from, shape.gate_name(step), line)

    if not task.matches(manifest["task_sha256"]):
        why = "the task file has changed, so every step is stale"
        return run_at(1, why, 1)._replace(task_changed=True, invalid_from=1)

    proven = resolved(manifest)
    artefacts = {i: step for i, step in proven.items() if step["artefact_path"] is not None}
    digests = hash_all({step["artefact_path"] for step in artefacts.values()})
    stale = {
        index: step["artefact_path"]
        for index, step in artefacts.items()
        if digests[step["artefact_path"]] != step["artefact_sha256"]
    }
    first_stale = min(stale, default=None)
    digest = digests[stale[first_stale]] if first_stale else None
    if first_stale and isinstance(digest, files.Inaccessible):
        cause = digest.at(stale[first_stale])
        raise Refused(f"cannot verify step {first_stale}: {cause}; try again once it can be read")

    def counts(index: int) -> bool:
        if index not in proven or index in stale:
            return False
        if gate := shape.gate_at(index):
            return task.status in gate.proven_by
        return proven[index]["status"] == "done" or shape.may_skip(index)

    step = next((index for index in shape.steps if not counts(index)), None)
    if step is None:
        return Plan(
            "complete", None, None, None, f"resume {task_id}: all {shape.last} steps verified"
        )
    if step == first_stale:
        cause = digest.cause if isinstance(digest, Unreadable) else "its bytes have changed"
        found = run_at(step, f"step {step} is stale ({stale[step]}: {cause})", step)
    elif step == 1:
        found = run_at(1, "no step is proven yet")
    else:
        hashed = sum(index < step for index in artefacts)
        found = run_at(step, f"steps 1-{step - 1} verified ({hashed} artefacts, hashes OK)")
    return found._replace(invalid_from=first_stale)
