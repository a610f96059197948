"""The plain implementation: starting, recording, resuming and ending a run."""

import re
from functools import cached_property

from pytest_shipmanifest.errors import Refused
from tests.matrix.ship_chain import FINAL, REVIEW, Chain
from tests.matrix.ship_plain_files import Damaged, Storing, sha256

PROVEN_BY = {REVIEW: ("ready_to_test", "testing", "done"), FINAL: ("done",)}
TASK_STATUSES = (
    *("draft", "ready_to_implement", "implementing", "ready_to_review", "reviewing"),
    *("ready_to_test", "testing", "done", "on_hold", "closed", "cannot_reproduce", "duplicate"),
)
NEEDS_HUMAN = {"action": "needs_human"}


def with_status(data, status, count=1):
    return re.sub(rb"(?m)^(status:\s*['\"]?)\w+", rb"\g<1>" + status.encode(), data, count=count)


class Recording(Storing):
    @cached_property
    def workflow(self):
        return self.frontmatter(self.root / self.request["workflow_doc"])

    @cached_property
    def chain(self):
        return Chain(self.workflow.get("skill_chain"))

    @cached_property
    def task(self):
        return self.frontmatter(self.root / self.request["task_file"])

    def task_bytes(self):
        return (self.root / self.request["task_file"]).read_bytes()

    def task_digest(self):
        return sha256(self.task_bytes())

    def task_status(self):
        return self.task.get("status")

    def version(self):
        return self.workflow.get("workflow_version")

    def is_current(self, pinned):
        return pinned == self.version()

    def artefact_digest(self, path):
        file = self.root / path
        return self.digest(file.read_bytes()) if file.is_file() else None

    def digest(self, data):
        return sha256(data)

    def start(self):
        self.store(self.new_manifest())

    def new_manifest(self):
        return {
            "manifest_version": "ship-manifest@1",
            "task_id": self.task_id,
            "task_sha256": self.task_digest(),
            "workflow_version": self.version(),
            "started_at": self.now(),
            "updated_at": self.now(),
            "current_step": 1,
            "routed_back_count": 0,
            "steps": [],
            "hitl": {"gate": None, "requested_at": None},
        }

    def record(self):
        manifest = self.load()
        if manifest is None:
            raise Refused("the task has no run")
        if not self.is_current(manifest["workflow_version"]):
            self.on_recording_for_another_version()
        self.add(manifest, self.new_entry())
        self.store(manifest | {"updated_at": self.now(), "current_step": self.request["index"]})

    def on_recording_for_another_version(self):
        raise Refused("the run began under another workflow version")

    def new_entry(self):
        entry = {name: self.request.get(name) for name in ("index", "skill", "status", "verdict")}
        path = self.request.get("artefact_path")
        entry |= {"artefact_path": path, "artefact_sha256": path and self.artefact_digest(path)}
        if path and not entry["artefact_sha256"]:
            self.on_missing_artefact(entry)
        return entry | {"completed_at": self.now()}

    def on_missing_artefact(self, entry):
        raise Refused(f"{entry['artefact_path']} is no file")

    def add(self, manifest, entry):
        others = [step for step in manifest["steps"] if step["index"] != entry["index"]]
        manifest["steps"] = sorted([*others, entry], key=lambda step: step["index"])

    def withdraw(self, manifest, first):
        for step in manifest["steps"]:
            if step["index"] >= first:
                step["status"] = "pending"

    def finish(self):
        if self.request["outcome"] == "done":
            self.delete()
        else:
            manifest = self.load()
            self.restart(manifest)
            self.store(manifest | {"routed_back_count": self.raised(manifest["routed_back_count"])})

    def delete(self):
        self.path.unlink(missing_ok=True)

    def restart(self, manifest):
        self.withdraw(manifest, 1)

    def raised(self, count):
        return count + 1


class Resuming(Recording):
    RESOLVED = ("done", "skipped-conditional")

    def resume(self):
        try:
            manifest = self.load()
        except Damaged as damage:
            return self.on_damage(damage)
        if manifest is None:
            return self.on_no_manifest()
        if not self.is_current(manifest["workflow_version"]):
            return self.on_another_version(manifest)
        if self.task_changed(manifest["task_sha256"]):
            return self.on_task_changed(manifest)
        return self.carry_on(manifest)

    def on_damage(self, damage):
        return self.run_at(1)

    def on_no_manifest(self):
        return self.run_at(1)

    def on_another_version(self, manifest):
        return NEEDS_HUMAN

    def task_changed(self, pin):
        return pin != self.task_digest() and not self.only_status_changed(pin)

    def only_status_changed(self, pin):
        data = self.task_bytes()
        return any(sha256(with_status(data, status)) == pin for status in TASK_STATUSES)

    def on_task_changed(self, manifest):
        self.pin_anew(manifest)
        return self.run_at(1, stale_from=1)

    def pin_anew(self, manifest):
        self.withdraw(manifest, 1)
        self.store(manifest | {"task_sha256": self.task_digest()})

    def carry_on(self, manifest):
        self.manifest = manifest
        entries = self.entries(manifest)
        stale = self.first_stale(entries)
        step = self.lowest(self.first_unresolved(entries), stale, self.first_unproven_gate(entries))
        if step is None:
            return self.on_all_resolved()
        if stale:
            self.invalidate(manifest, stale)
        reply = self.run_at(step, self.stale_from(step, stale))
        return reply | {"line": self.resume_line(step, self.hashed(entries))}

    def entries(self, manifest):
        return {step["index"]: step for step in manifest["steps"]}

    def lowest(self, unresolved, stale, gate):
        return min(filter(None, (unresolved, stale, gate)), default=None)

    def first_unresolved(self, entries):
        return next((i for i in self.chain.steps if not self.is_resolved(entries.get(i))), None)

    def is_resolved(self, entry):
        if entry is None or entry["status"] not in self.RESOLVED:
            return False
        return entry["status"] != "skipped-conditional" or self.may_skip(entry["index"])

    def may_skip(self, index):
        return index not in self.chain.work or index in self.chain.conditional

    def hashed(self, entries):
        resolved = (entry for entry in entries.values() if entry["status"] in self.RESOLVED)
        return [entry for entry in resolved if entry["artefact_path"]]

    def first_stale(self, entries):
        return min((e["index"] for e in self.hashed(entries) if self.is_stale(e)), default=None)

    def is_stale(self, entry):
        return self.artefact_digest(entry["artefact_path"]) != entry["artefact_sha256"]

    def stale_from(self, step, stale):
        return stale if stale == step else None

    def invalidate(self, manifest, stale):
        self.withdraw(manifest, stale)
        self.store(manifest)

    def first_unproven_gate(self, entries):
        firsts = (gate[0] for gate in (self.chain.review, self.chain.final) if gate)
        return next((step for step in firsts if not self.is_proven(step, entries)), None)

    def latest_to_ask(self, step, entries):
        """G2 lets an unproven gate ask at any of its steps that the run has reached."""
        gate = self.chain.gate_of(step)
        return next((each for each in gate if not self.is_resolved(entries.get(each))), gate[-1])

    def is_proven(self, step, entries):
        return self.task_status() in PROVEN_BY[self.chain.gate_at[step]]

    def on_all_resolved(self):
        return {"action": "complete"}

    def run_at(self, step, stale_from=None):
        return {"action": "run", "step": step, "stale_from": stale_from, "gate": self.gate_at(step)}

    def gate_at(self, step):
        return self.chain.gate_at.get(step)

    def resume_line(self, step, hashed):
        return (
            f"resume {self.task_id}: steps 1-{step - 1} verified ({len(hashed)} artefacts, "
            f"hashes OK), continuing at step {step}/{self.chain.last} "
            f"({self.skill(step)}). routed_back_count={self.manifest['routed_back_count']}"
        )

    def skill(self, step):
        return self.chain.entries.get(step, {}).get("skill")
