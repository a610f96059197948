"""Faults in what `start`, `record` and `save` write down."""

import json
from datetime import datetime

from pytest_shipmanifest.errors import Refused
from tests.matrix.ship_faults import (
    can_have_status,
    fault,
    faults,
    has_conditional,
    has_review,
    has_step,
)
from tests.matrix.ship_plain import Plain
from tests.matrix.ship_plain_files import sha256


@fault("W1", each=["done", "failed", "skipped-conditional"], needs=can_have_status)
class DoesNotWriteStepsThatAre(Plain):
    def add(self, manifest, entry):
        if entry["status"] != self.it:
            super().add(manifest, entry)


@fault("W1", each=[1, 2, 10, 14, 19, 20, 27, 30, 31], needs=has_step)
class DoesNotWriteStep(Plain):
    def add(self, manifest, entry):
        if entry["index"] != self.it:
            super().add(manifest, entry)


@fault(
    "W1",
    each={
        "skill": lambda entry: {"skill": "step"},
        "verdict": lambda entry: {"verdict": None},
        "default-verdict": lambda entry: {"verdict": entry["verdict"] or "pass"},
        "lower-case-verdict": lambda e: {"verdict": e["verdict"] and e["verdict"].lower()},
        "failed-as-pending": lambda e: {"status": e["status"].replace("failed", "pending")},
        "no-artefact": lambda entry: {"artefact_path": None, "artefact_sha256": None},
        "empty-text-for-null": lambda entry: {"artefact_path": entry["artefact_path"] or ""},
        "digest-of-nothing": lambda e: {"artefact_sha256": e["artefact_sha256"] or sha256(b"")},
        "failed-has-no-digest": lambda e: (
            {"artefact_sha256": None} if e["status"] == "failed" else {}
        ),
        "failed-has-no-verdict": lambda e: {"verdict": None} if e["status"] == "failed" else {},
    },
)
@fault(
    "W1",
    each={
        "short-skip": lambda entry: {"status": entry["status"].partition("-")[0]},
        "skip-has-no-verdict": lambda e: {"verdict": None} if "skip" in e["status"] else {},
    },
    needs=has_conditional,
)
class WritesAWrongEntry(Plain):
    def new_entry(self):
        entry = super().new_entry()
        return entry | self.it(entry)


@fault("W1")
class OmitsNullFields(Plain):
    def new_entry(self):
        return {name: value for name, value in super().new_entry().items() if value is not None}


@fault("W1")
class StoresAnAbsolutePath(Plain):
    def new_entry(self):
        entry = super().new_entry()
        path = entry["artefact_path"]
        return entry | {"artefact_path": path and str(self.root / path)}


faults("W1", "digest", {
    "hashes-with-unix-newlines": lambda self, data: sha256(data.replace(b"\r\n", b"\n")),
    "hashes-decoded-text": lambda self, data: sha256(data.decode(errors="replace").encode()),
    "hashes-the-first-64-kib": lambda self, data: sha256(data[: 2**16]),
    "hashes-trimmed-text": lambda self, data: sha256(data.strip()),
    "takes-an-empty-file-for-none": lambda self, data: data and sha256(data),
})  # fmt: skip
faults("W1", "add", {
    "appends-a-second-entry": lambda self, m, entry: m["steps"].append(entry),
    "keeps-only-the-last-entry": lambda self, m, entry: m.update(steps=[entry]),
    "assigns-by-position": lambda self, m, e: m["steps"].__setitem__(
        slice(e["index"] - 1, e["index"]), [e]
    ),
})  # fmt: skip


@fault("W1", each=["done", "failed", "skipped-conditional", "pending"], needs=can_have_status)
class NeverReplacesAnEntryThatIs(Plain):
    def add(self, manifest, entry):
        if self.entries(manifest).get(entry["index"], {}).get("status") != self.it:
            super().add(manifest, entry)


@fault("W1", each=["artefact_sha256", "artefact_path", "verdict"])
class ARedoKeepsTheOld(Plain):
    def add(self, manifest, entry):
        old = self.entries(manifest).get(entry["index"], {})
        super().add(manifest, entry | {self.it: old.get(self.it) or entry[self.it]})


@fault("W1")
class MergesOnlyFieldsThatAreNotNull(Plain):
    def add(self, manifest, entry):
        old = self.entries(manifest).get(entry["index"], entry)
        super().add(manifest, old | {k: v for k, v in entry.items() if v is not None})


@fault("W1", each=["failed", "skipped-conditional"], needs=can_have_status)
class DropsEarlierStepsThatAre(Plain):
    def add(self, manifest, entry):
        manifest["steps"] = [step for step in manifest["steps"] if step["status"] != self.it]
        super().add(manifest, entry)


@fault("W1")
class HashesEarlierStepsAnew(Plain):
    def add(self, manifest, entry):
        for step in self.hashed(self.entries(manifest)):
            step["artefact_sha256"] = self.artefact_digest(step["artefact_path"])
        super().add(manifest, entry)


@fault("W1")
class StampsEarlierStepsAnew(Plain):
    def add(self, manifest, entry):
        for step in manifest["steps"]:
            step["completed_at"] = self.now()
        super().add(manifest, entry)


@fault("W1")
class ResetsFromOneStepTooEarly(Plain):
    def add(self, manifest, entry):
        if entry["index"] in self.entries(manifest):
            self.withdraw(manifest, entry["index"] - 1)
        super().add(manifest, entry)


@fault("W1", each=["done", "failed"])
class ResetsTheCountOnAStepThatIs(Plain):
    def add(self, manifest, entry):
        if entry["status"] == self.it:
            manifest["routed_back_count"] = 0
        super().add(manifest, entry)


@fault("W1")
class ResetsTheCountAtStepOne(Plain):
    def add(self, manifest, entry):
        manifest["routed_back_count"] *= entry["index"] != 1
        super().add(manifest, entry)


@fault("W1")
class CountsAFailureAsARouteBack(Plain):
    def add(self, manifest, entry):
        manifest["routed_back_count"] += entry["status"] == "failed"
        super().add(manifest, entry)


@fault("W1", needs=lambda chain, it: chain.last == 31)
class MovesOnToStep32(Plain):
    def store(self, manifest):
        super().store(manifest | {"current_step": manifest["current_step"] + 1})


@fault("W1")
class DeletesTheManifestAfterTheLastStep(Plain):
    def store(self, manifest):
        return (
            self.delete() if self.request["index"] == self.chain.last else super().store(manifest)
        )


@fault("W1", criteria="ac2 ac4")
class PinsTheVersionAnew(Plain):
    def on_recording_for_another_version(self):
        pass

    def store(self, manifest):
        super().store(manifest | {"workflow_version": self.version()})


@fault("W1", each=["start", "record"], ops="{it}")
class StampsABareDate(Plain):
    def now(self):
        return str(datetime.now().date())


@fault("W1", each=["save", "record"], ops="{it}")
class WritesLatin1(Plain):
    def serialise(self, manifest):
        return json.dumps(manifest, ensure_ascii=False).encode("latin-1", "replace")


@fault("W1", each=["save", "record"], ops="{it}")
class DoesNotEscapeQuotes(Plain):
    def serialise(self, manifest):
        return super().serialise(manifest).replace(b'\\"', b'"')


@fault("W1", each=["save", "start", "record"], ops="{it}")
class CutsTheIdAtADot(Plain):
    @property
    def path(self):
        return super().path.with_name(self.task_id).with_suffix(".ship.json")


@fault("W1", each=["save", "start"], ops="{it}")
class LowerCasesTheFileName(Plain):
    @property
    def path(self):
        return super().path.with_name(super().path.name.lower())


@fault("W1", ops="save")
class SaveMergesWithTheOldSteps(Plain):
    def save(self):
        manifest = self.request["manifest"]
        entries = self.entries(self.load() or manifest) | self.entries(manifest)
        self.store(manifest | {"steps": list(entries.values())})


@fault(
    "W1",
    ops="start",
    each={
        "count-1": lambda self: {"routed_back_count": 1},
        "step-0": lambda self: {"current_step": 0},
        "null-hitl": lambda self: {"hitl": None},
        "fixed-version": lambda self: {"workflow_version": "2.3.1"},
        "version-via-a-float": lambda self: {"workflow_version": self.version().rstrip("0")},
        "pin-of-the-body": lambda self: {
            "task_sha256": sha256(self.task_bytes().split(b"---")[-1])
        },
        "pin-of-text": lambda s: {"task_sha256": sha256(s.decode(s.task_bytes()).encode())},
    },
)
class StartsWith(Plain):
    def new_manifest(self):
        return super().new_manifest() | self.it(self)


@fault("W1", ops="start")
class CrashesWithNoFolder(Plain):
    def store(self, manifest):
        self.write(self.serialise(manifest))


@fault(
    "W3",
    each={
        "always": lambda entry, chain: True,
        "at-step-1": lambda entry, chain: entry["index"] == 1,
        "on-failure": lambda entry, chain: entry["status"] == "failed",
        "at-the-last-step": lambda entry, chain: entry["index"] == chain.last,
    },
)
@fault("W3", each={"on-a-skip": lambda e, chain: "skip" in e["status"]}, needs=has_conditional)
@fault("W3", each={"at-the-review": lambda e, chain: e["index"] in chain.review}, needs=has_review)
@fault(
    "W3",
    each={"at-status-updates": lambda e, chain: e["skill"].startswith("backlog-state-update")},
    needs=lambda chain, it: any(it(entry, chain) for entry in chain.entries.values()),
)
class PinsTheTaskAnew(Plain):
    def add(self, manifest, entry):
        if self.it(entry, self.chain):
            manifest["task_sha256"] = self.task_digest()
        super().add(manifest, entry)


faults("W4", "on_missing_artefact", {
    "records-a-missing-artefact": lambda self, entry: None,
    "drops-a-missing-artefact": lambda self, entry: entry.update(artefact_path=None),
})  # fmt: skip
faults("W4", "on_recording_for_another_version", {"records-for-any-version": lambda self: None})


@fault("W4")
class RefusesAfterWriting(Plain):
    def on_missing_artefact(self, entry):
        manifest = self.load()
        self.add(manifest, entry | {"artefact_path": None, "completed_at": None})
        self.store(manifest)
        raise Refused("no such artefact")
