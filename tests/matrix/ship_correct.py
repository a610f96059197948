"""Correct variations on the plain implementation, which use each freedom that the rulings leave."""

import json
import os
from datetime import UTC, datetime, timedelta, timezone
from pathlib import Path

from pytest_shipmanifest.errors import Refused
from tests.matrix.ship_plain import Plain
from tests.matrix.ship_plain_files import KINDS
from tests.matrix.ship_plain_runs import NEEDS_HUMAN, TASK_STATUSES, with_status


class Cautious(Plain):
    """Refuses all that it may, takes a lock, and leaves invalidation to `record`."""

    def errors(self, manifest):
        errors = super().errors(manifest)
        if self.op == "validate" and not errors:
            self.task_id = manifest["task_id"]
            return self.contradictions(manifest)
        return errors[:1]

    def on_damage(self, damage):
        raise damage

    def invalidate(self, manifest, stale):
        pass

    def add(self, manifest, entry):
        if entry["status"] == "skipped-conditional" and not self.may_skip(entry["index"]):
            raise Refused("that step has no condition")
        if entry["skill"] != self.skill(entry["index"]):
            raise Refused("the chain names another skill")
        manifest["steps"] = [step for step in manifest["steps"] if step["index"] < entry["index"]]
        super().add(manifest, entry)

    def write(self, data):
        lock = Path(f"{self.path}.lock")
        lock.touch(exist_ok=False)
        try:
            super().write(data)
        finally:
            lock.unlink()

    def delete(self):
        if self.task_status() != "done":
            raise Refused("the task is not done")
        super().delete()


class InOrder(Plain):
    """Records only the step that a resume would name, and only while the status fits that step."""

    def add(self, manifest, entry):
        index, entries = entry["index"], self.entries(manifest)
        self.manifest = manifest
        if self.task_changed(manifest["task_sha256"]):
            raise Refused("the task has changed")
        unproven, stale = self.first_unproven_gate(entries), self.first_stale(entries)
        if index != self.lowest(self.first_unresolved(entries), stale, unproven):
            raise Refused("that step is not next")
        if index in self.chain.gate_at and not self.is_proven(index, entries):
            if entry["status"] != "failed":
                raise Refused("nobody has approved")
        elif index not in self.chain.gate_at:
            gate = min(step for step in self.chain.gate_at if step > index)
            if self.is_proven(gate, entries):
                raise Refused("the approval would cover work that nobody saw")
        self.withdraw(manifest, index + 1)
        super().add(manifest, entry)

    def carry_on(self, manifest):
        is_at_work = self.task_status() in TASK_STATUSES[2:8]
        has_begun = any(step["status"] != "pending" for step in manifest["steps"])
        return super().carry_on(manifest) if is_at_work or not has_begun else NEEDS_HUMAN


class Dense(Plain):
    """Lists every step, last first, with fields of its own, and asks as late as it may."""

    PATTERNS = (b"# Run state is a cache.", b"/*.ship.json*")

    def store(self, manifest):
        if self.op != "save":
            blank = dict.fromkeys(("artefact_path", "artefact_sha256", "verdict", "completed_at"))
            entries = self.entries(manifest)
            steps = [
                entries.get(index)
                or blank | {"index": index, "skill": str(self.skill(index)), "status": "pending"}
                for index in reversed(self.chain.steps)
            ]
            manifest = manifest | {"steps": steps, "tool": {"name": "dense"}}
            manifest["current_step"] = self.chain.last
        super().store(manifest)

    def new_entry(self):
        return super().new_entry() | {"attempt": 1}

    def serialise(self, manifest):
        text = json.dumps(manifest, indent="\t", sort_keys=True, ensure_ascii=False)
        return text.replace("\n", "\r\n").encode()

    def now(self):
        return datetime.now(timezone(-timedelta(hours=3, minutes=30))).isoformat()

    def on_no_manifest(self):
        self.start()
        return self.run_at(1)

    def on_damage(self, damage):
        return NEEDS_HUMAN | {"step": None, "line": str(damage), "reason": "damage"}

    def first_unproven_gate(self, entries):
        step = super().first_unproven_gate(entries)
        return step and self.latest_to_ask(step, entries)

    def on_all_resolved(self):
        return self.run_at(self.chain.last)

    def stale_from(self, step, stale):
        entry = self.entries(self.manifest).get(step, {})
        was_withdrawn = entry.get("status") == "pending" and entry["artefact_sha256"]
        return stale or (step if was_withdrawn else None)

    def on_nothing_eligible(self):
        return {"task_id": None, "line": "nothing to do"}


class Forgetful(Plain):
    """Drops what it withdraws, and the fields that it does not know; tidies leftovers away."""

    def store(self, manifest):
        if self.op != "save":
            manifest = {name: value for name, value in manifest.items() if name in KINDS}
        super().store(manifest)
        for leftover in self.path.parent.glob(f"{self.path.name}.tmp.*"):
            leftover.unlink()

    def withdraw(self, manifest, first):
        manifest["steps"] = [step for step in manifest["steps"] if step["index"] < first]

    def restart(self, manifest):
        for step in manifest["steps"]:
            step.update(status="pending", artefact_path=None, artefact_sha256=None)
            step.update(verdict=None, completed_at=None)

    def temporary_path(self):
        return self.path.with_name(f".{self.path.name}.swp")

    def on_damage(self, damage):
        if self.path.is_file():
            self.delete()
        return self.run_at(1, stale_from=1)

    def on_all_resolved(self):
        return self.run_at(self.chain.final[0])

    def now(self):
        return datetime.now(UTC).strftime("%Y-%m-%dT%H:%M:%S.%f000Z")

    def run_at(self, step, stale_from=None):
        reply = super().run_at(step, stale_from)
        return {name: value for name, value in reply.items() if value is not None}


class Diarist(Plain):
    """Writes at every resume, and keeps a lock file, a log and a folder for temporary files."""

    def temporary_path(self):
        folder = self.path.with_name(".tmp")
        folder.mkdir(exist_ok=True)
        return folder / os.urandom(8).hex()

    def write(self, data):
        self.path.with_name(".lock").touch()
        super().write(data)
        with self.path.with_name("ship.log").open("a") as log:
            log.write(f"{self.op}\n")

    def tidy(self, temporary):
        pass  # only a failed write leaves one

    def on_failed_write(self, error):
        raise error

    def carry_on(self, manifest):
        reply = super().carry_on(manifest)
        hitl = {"gate": reply.get("gate"), "requested_at": reply.get("gate") and self.now()}
        self.store(manifest | {"hitl": hitl, "updated_at": self.now()})
        return reply

    def withdraw(self, manifest, first):
        for step in manifest["steps"]:
            if step["index"] >= first:
                step["status"] = "failed"

    def add(self, manifest, entry):
        self.withdraw(manifest, entry["index"] + 1)
        manifest["steps"] = [s for s in manifest["steps"] if s["index"] != entry["index"]] + [entry]

    def on_damage(self, damage):
        self.path.rename(self.path.with_name(f"damaged-{os.urandom(4).hex()}.ship.json"))
        self.start()
        return self.run_at(1)


class Lenient(Plain):
    """Overlooks all that it may, and ends a run by spoiling its pin, as clause 6 suggests."""

    TIMESTAMP = r"\d{4}-\d\d-\d\d[T ]\d\d:\d\d.*"

    def is_overlooked(self, field):
        is_summary = field in ("current_step", "hitl", "hitl.gate")
        return self.op != "validate" and (is_summary or KINDS[field] == "timestamp")

    def may_lack(self, field):
        return self.is_overlooked(field)

    def fits(self, field, value):
        return self.is_overlooked(field) or super().fits(field, value)

    def parse(self, data):
        return json.loads(data.decode("utf-8-sig"))

    def restart(self, manifest):
        manifest["task_sha256"] = "0" * 64

    def put_in_place(self, temporary):
        if self.path.exists():
            super().put_in_place(temporary)
        else:
            os.link(temporary, self.path)  # as atomic as a rename, and it overwrites nothing

    def delete(self):
        doomed = self.temporary_path()
        self.path.rename(doomed)
        doomed.unlink()

    def validate(self):
        reply = super().validate()
        return {"valid": True} if reply["valid"] else reply


class Typed(Plain):
    """Spells timestamps anew, as a typed language would, and looks after the repo as it goes."""

    PATTERNS = (*Plain.PATTERNS, b"*.attempts")

    def serialise(self, manifest):
        return super().serialise(manifest).replace(b'+00:00"', b'.000Z"')

    def temporary_path(self):
        return Path(f"{self.path}.tmp.{os.getpid()}")

    def fill(self, temporary, data):
        with temporary.open("xb") as file:
            file.write(data)

    def store(self, manifest):
        super().store(manifest)
        self.install()
        self.path.with_suffix(".attempts").write_text(str(manifest["routed_back_count"]))

    def restart(self, manifest):
        task = self.root / self.request["task_file"]
        task.write_bytes(with_status(task.read_bytes(), "ready_to_implement"))
        manifest["task_sha256"] = self.task_digest()
        super().restart(manifest)


class Literal(Plain):
    """Follows the `must` rulings, and no `should`."""

    PATTERNS = (b"*.ship.json",)

    def error_about(self, field):
        return "invalid"

    def contradictions(self, manifest):
        return []

    def on_recording_for_another_version(self):
        pass

    def on_missing_artefact(self, entry):
        entry["artefact_path"] = None

    def only_status_changed(self, pin):
        return False

    def may_skip(self, index):
        return True

    def is_current(self, pinned):
        return self.version() in (None, pinned)

    def resume_line(self, step, hashed):
        return None

    def temporary_path(self):
        return self.root / f"tmp{os.urandom(4).hex()}.json"

    def task_files(self):
        return sorted(self.root.glob("docs/tasks/*/*/spec.md"), reverse=True)

    def rank(self, priority):
        return {"MUST": 0, "SHOULD": 1, "COULD": 2}.get(priority, -1)

    def created(self, task):
        return super().created(task | {"created_at": None})

    def age(self, created):
        return created or ""

    def once_each(self, tasks):
        return tasks

    def dependencies(self, task):
        return task["depends_on"] if isinstance(task.get("depends_on"), list) else []


class Marker(Plain):
    """Changes no entry to invalidate it, but notes how far the proof holds. Hides its folder."""

    PATTERNS = (b"*",)

    def withdraw(self, manifest, first):
        manifest["proven_below"] = min(first, manifest.get("proven_below", 32))

    def entries(self, manifest):
        bound = manifest.get("proven_below", 32)
        return {i: entry for i, entry in super().entries(manifest).items() if i < bound}

    def add(self, manifest, entry):
        if "proven_below" in manifest:
            manifest["proven_below"] = min(entry["index"], manifest["proven_below"]) + 1
        super().add(manifest, entry)

    def stale_from(self, step, stale):
        return step if step in (stale, self.manifest.get("proven_below")) else None

    def only_status_changed(self, pin):
        return False


LEVELS_MET = {
    **dict.fromkeys((Plain, Cautious, InOrder, Dense, Forgetful), ("must", "should")),
    **dict.fromkeys((Diarist, Lenient, Typed), ("must", "should")),
    **dict.fromkeys((Literal, Marker), ("must",)),
}
