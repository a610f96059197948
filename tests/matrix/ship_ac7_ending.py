"""Faults in ending a run."""

import shutil

from tests.matrix.ship_faults import fault, faults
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


@fault("T2", each=["failed", "skipped-conditional", "pending"])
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
        "step-1": lambda step: step["index"] == 1,
        "the-first-pair": lambda step: step["index"] <= 2,
        "done-steps": lambda step: step["status"] == "done",
        "steps-with-artefacts": lambda step: step["artefact_path"],
        "steps-before-the-review": lambda step: step["index"] < 19,
        "steps-but-the-gates": lambda step: step["index"] not in (19, 20, 30, 31),
        "steps-up-to-the-review": lambda step: step["index"] <= 20,
        "steps-before-the-acceptance": lambda step: step["index"] < 30,
        "steps-but-the-last": lambda step: step["index"] < 31,
        "steps-after-the-plan": lambda step: step["index"] > 10,
    },
)
class ResetsOnly(Plain):
    def restart(self, manifest):
        super().restart({"steps": list(filter(self.it, manifest["steps"]))})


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
