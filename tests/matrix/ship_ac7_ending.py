"""Faults in ending a run."""

import shutil

from tests.matrix.ship_faults import can_have_status, fault, faults, has_conditional, has_review
from tests.matrix.ship_plain import Plain

faults("T1", "delete", {
    "keeps-the-manifest": lambda self: None,
    "empties-the-manifest": lambda self: self.path.write_bytes(b""),
    "renames-the-manifest": lambda self: self.path.rename(f"{self.path}.done"),
    "deletes-the-folder": lambda self: shutil.rmtree(self.path.parent),
    "keeps-it-after-a-route-back": lambda self: self.load()["routed_back_count"]
    or self.path.unlink(),
})  # fmt: skip
faults("R5", "delete", {
    "keeps-it-if-the-pin-differs": lambda self: self.load()["task_sha256"] != self.task_digest()
    or self.path.unlink(),
}, ops="finish", criteria="ac7")  # fmt: skip


@fault(
    "T1",
    each={
        "every-manifest": "*.ship.json",
        "longer-ids": "{}*.ship.json",
        "ids-that-end-alike": "*{}.ship.json",
        "its-artefacts": "{}.*",
        "the-ignore-file": ".gitignore",
        "the-temporary-files-of-others": "*.tmp.*",
    },
)
class AlsoDeletes(Plain):
    def delete(self):
        super().delete()
        for path in self.path.parent.glob(self.it.format(self.task_id)):
            path.unlink()


@fault("T1")
class DeletesTheFolderAfterTheLastRun(Plain):
    def delete(self):
        super().delete()
        if not any(self.path.parent.glob("*.ship.json")):
            shutil.rmtree(self.path.parent)


faults("T2", "raised", {
    "keeps-the-count": lambda self, count: count,
    "sets-the-count-to-1": lambda self, count: 1,
    "adds-two": lambda self, count: count + 2,
    "doubles-the-count": lambda self, count: count * 2 or 1,
    "caps-the-count-at-3": lambda self, count: min(count + 1, 3),
    "keeps-one-digit": lambda self, count: (count + 1) % 10,
    "joins-text": lambda self, count: f"{count}1",
})  # fmt: skip
faults("T2", "store", {"deletes-on-a-route-back": lambda self, manifest: self.delete()})
faults("T2", "restart", {
    "forgets-the-steps": lambda self, manifest: manifest.update(steps=[]),
    "moves-the-steps-to-a-history": lambda self, m: m.update(steps=[], history=m["steps"]),
    "writes-step-0": lambda self, m: Plain.restart(self, m) or m.update(current_step=0),
    "writes-a-null-pin": lambda self, manifest: manifest.update(task_sha256=None),
    "deletes-the-artefacts": lambda self, m: [
        *((self.root / e["artefact_path"]).unlink() for e in self.hashed(self.entries(m))),
        Plain.restart(self, m),
    ],
})  # fmt: skip


@fault("T2", each=["failed", "skipped-conditional", "pending"], needs=can_have_status)
class ForgetsStepsThatAre(Plain):
    def restart(self, manifest):
        manifest["steps"] = [step for step in manifest["steps"] if step["status"] != self.it]
        super().restart(manifest)


@fault("T2")
class DoesNotCountARunWithNoProgress(Plain):
    def finish(self):
        if self.first_unresolved(self.entries(self.load())) != 1:
            super().finish()


@fault("T2")
class DoesNotCountARunWithNoEntries(Plain):
    def finish(self):
        if self.load()["steps"]:
            super().finish()


@fault("T2", ops="finish resume")
class OnlyRewindsCurrentStep(Plain):
    def restart(self, manifest):
        manifest["current_step"] = 1


@fault("T2", ops="finish resume")
class RestartsOnlyTheFirstTime(Plain):
    def restart(self, manifest):
        if not manifest["routed_back_count"]:
            super().restart(manifest)


@fault(
    "T2",
    ops="finish resume record",
    each={
        "step-1": lambda step, chain: step["index"] == 1,
        "the-first-pair": lambda step, chain: step["index"] <= 2,
        "steps-with-artefacts": lambda step, chain: step["artefact_path"],
        "steps-before-the-first-gate": lambda step, chain: step["index"] < chain.first_gate,
        "steps-but-the-gates": lambda step, chain: step["index"] in chain.work,
        "steps-before-the-acceptance": lambda step, chain: step["index"] < chain.final[0],
        "steps-but-the-last": lambda step, chain: step["index"] < chain.last,
        "steps-after-the-plan": lambda step, chain: step["index"] > chain.first_gate // 2,
    },
)
@fault(
    "T2",
    ops="finish resume record",
    each={"done-steps": lambda step, chain: step["status"] == "done"},
    needs=has_conditional,
)
@fault(
    "T2",
    ops="finish resume record",
    each={"steps-up-to-the-review": lambda step, chain: step["index"] <= max(chain.review or [32])},
    needs=has_review,
)
class ResetsOnly(Plain):
    def restart(self, manifest):
        super().restart({"steps": [s for s in manifest["steps"] if self.it(s, self.chain)]})


@fault("T2", ops="finish resume record")
class StaysAtStepOneForEver(Plain):
    def first_unresolved(self, entries):
        return 1 if self.manifest["routed_back_count"] else super().first_unresolved(entries)


@fault("T2", ops="finish resume")
class ResumeForgetsTheCount(Plain):
    def carry_on(self, manifest):
        if manifest["steps"] and all(step["status"] == "pending" for step in manifest["steps"]):
            self.start()
        return super().carry_on(manifest)


@fault("T2")
class AdoptsTheNewVersion(Plain):
    def restart(self, manifest):
        super().restart(manifest)
        manifest["workflow_version"] = self.version()


@fault("T2", level="should")
class StartsTheClockAgain(Plain):
    def restart(self, manifest):
        super().restart(manifest)
        manifest["started_at"] = self.now()
