"""Faults in where a run goes on."""

import json
import os
import re
from itertools import takewhile
from pathlib import Path
from urllib.parse import unquote, urldefrag

from pytest_shipmanifest.errors import Refused
from tests.matrix.ship_faults import fault, faults, has_conditional, has_review, has_step
from tests.matrix.ship_plain import Plain
from tests.matrix.ship_plain_files import KINDS, sha256
from tests.matrix.ship_plain_runs import NEEDS_HUMAN, TASK_STATUSES, with_status

OVERLOOKABLE = ("task_id", "current_step", "hitl", "hitl.gate")
GUARDED = [f for f, kind in KINDS.items() if kind != "timestamp" and f not in OVERLOOKABLE]
TIDYINGS = {
    "line-endings": lambda data: data.replace(b"\r\n", b"\n"),
    "trailing-space": lambda data: data.rstrip() + b"\n",
    "a-byte-order-mark": lambda data: data.removeprefix(b"\xef\xbb\xbf"),
}


def has_two_digit_steps(chain, it):
    return chain.last >= 10


faults("R1", "on_no_manifest", {
    "needs-a-human-to-begin": lambda self: NEEDS_HUMAN,
    "begins-at-step-0": lambda self: self.run_at(0),
    "takes-no-manifest-for-complete": lambda self: {"action": "complete"},
    "crashes-with-no-folder": lambda self: [*self.path.parent.iterdir(), self.run_at(1)][-1],
    "guesses-from-the-status": lambda self: self.run_at(
        {"reviewing": 17, "testing": 23}.get(self.task_status(), 1)
    ),
})  # fmt: skip


@fault("R1", each={"count": {"routed_back_count": 1}, "pin": {"task_sha256": "0" * 64}})
class CreatesAManifestWithAWrong(Plain):
    def on_no_manifest(self):
        self.store(self.new_manifest() | self.it)
        return self.run_at(1)


@fault("R1", each={"any": "*.ship.json", "longer-id": "{}*.ship.json"})
class TakesTheManifestOfAnotherTask(Plain):
    def path_to_read(self):
        return max(self.path.parent.glob(self.it.format(self.task_id)), default=self.path)

    def contradictions(self, manifest):
        return []


@fault("R2", each=[field for field in GUARDED if field not in ("steps", "steps.status")])
class Overlooks(Plain):
    def fits(self, field, value):
        return field == self.it or super().fits(field, value)

    def task_changed(self, pin):
        return self.is_digest(pin) and super().task_changed(pin)

    def is_current(self, pinned):
        return not self.is_text(pinned) or super().is_current(pinned)

    def is_stale(self, entry):
        is_whole = self.is_digest(entry["artefact_sha256"]) and self.is_text(entry["artefact_path"])
        return is_whole and super().is_stale(entry)


@fault("R2", each=["manifest_version", "routed_back_count", "task_sha256", "workflow_version"])
class FillsInAMissing(Plain):
    def parse(self, data):
        manifest = super().parse(data)
        default = {self.it: self.new_manifest()[self.it]}
        return default | manifest if isinstance(manifest, dict) else manifest


@fault("R2", each=["skill", "verdict", "artefact_path", "artefact_sha256"])
class ReadsAMissingStepFieldAsNull(Plain):
    def may_lack(self, field):
        return field == f"steps.{self.it}"

    def hashed(self, entries):
        whole = {i: e for i, e in entries.items() if e.get("artefact_path")}
        return [entry for entry in super().hashed(whole) if entry.get("artefact_sha256")]

    def contradictions(self, manifest):
        return []


@fault("R2", each=["current_step", "hitl", "updated_at", "task_id"])
class CrashesWithout(Plain):
    def errors(self, manifest):
        if isinstance(manifest, dict) and manifest:
            manifest[self.it]
        return super().errors(manifest)


@fault("R2")
class CrashesOnANullHitl(Plain):
    def errors(self, manifest):
        if isinstance(manifest, dict):
            manifest.get("hitl", {}).get("gate")
        return super().errors(manifest)


@fault("R2", each={"deep-nesting": RecursionError}, level="should")
@fault("R2", each={"bad-json": json.JSONDecodeError, "bad-utf-8": UnicodeError})
class CrashesOn(Plain):
    def load(self):
        try:
            self.parse(self.path.read_bytes())
        except (OSError, ValueError, RecursionError) as error:
            if isinstance(error, self.it) and self.path.exists():
                raise
        return super().load()


faults("R2", "parse", {
    "ignores-text-after-the-json": lambda self, d: json.JSONDecoder().raw_decode(d.decode())[0],
    "crashes-on-an-empty-file": lambda self, data: data[0] and Plain.parse(self, data),
    "fixes-a-missing-brace": lambda self, d: json.loads(d + b"}" * (d.count(b"{") - d.count(b"}"))),
})  # fmt: skip
faults("R2", "is_object", {
    "crashes-on-json-that-is-no-object": lambda self, value: True,
    "crashes-on-null": lambda self, value: value is None or isinstance(value, dict),
})  # fmt: skip
faults("R2", "is_list", {"crashes-on-steps-that-are-no-list": lambda self, value: True})
faults("R2", "is_count", {"overlooks-a-negative-count": Plain.is_integer})
faults("R2", "is_integer", {"takes-true-for-1": lambda self, value: isinstance(value, int)})
faults("R2", "is_step_number", {
    "overlooks-index-32": lambda self, value: self.is_integer(value) and value >= 1,
})  # fmt: skip
faults("R2", "is_contract_version", {
    "reads-later-contracts": lambda self, value: str(value).startswith("ship-manifest@"),
    "reads-contract-10": lambda self, value: str(value).startswith("ship-manifest@1"),
})  # fmt: skip
faults("R2", "on_damage", {"takes-damage-for-complete": lambda self, _: {"action": "complete"}})


@fault("R2")
class FoldsTheCaseOfDigests(Plain):
    def parse(self, data):
        return super().parse(re.sub(rb"[0-9A-F]{64}", lambda found: found[0].lower(), data))


faults("R4", "task_changed", {
    "never-checks-the-task": lambda self, pin: False,
    "checks-the-task-only-before-review": lambda self, pin: Plain.task_changed(self, pin)
    and self.task_status() in ("ready_to_implement", "implementing"),
    "does-not-check-a-done-task": lambda self, pin: Plain.task_changed(self, pin)
    and self.task_status() != "done",
    "checks-the-task-only-if-newer": lambda self, pin: Plain.task_changed(self, pin)
    and (self.root / self.request["task_file"]).stat().st_mtime_ns >= self.path.stat().st_mtime_ns,
    "compares-a-short-pin": lambda self, pin: pin[:12] != self.task_digest()[:12]
    and Plain.task_changed(self, pin),
})  # fmt: skip


@fault("R4", each=TIDYINGS)
class OverlooksATaskChangeIn(Plain):
    def task_changed(self, pin):
        return super().task_changed(pin) and sha256(self.it(self.task_bytes())) != pin


@fault("R7")
class ForgetsTheVerdicts(Plain):
    def resume(self):
        reply = super().resume()
        if reply.get("step", 1) > 1:
            manifest = self.load()
            self.store(manifest | {"steps": [s | {"verdict": None} for s in manifest["steps"]]})
        return reply


@fault("R4")
class HashesTheTaskAsText(Plain):
    def task_changed(self, pin):
        return b"\r" in self.task_bytes() or super().task_changed(pin)


@fault("R4")
class ExcusesAStatusLineInTheBody(Plain):
    def only_status_changed(self, pin):
        data = self.task_bytes()
        head, _, body = data.partition(b"\n---")
        others = (head + b"\n---" + with_status(body, status) for status in TASK_STATUSES)
        return super().only_status_changed(pin) or pin in map(sha256, others)


faults("R4", "on_task_changed", {
    "asks-a-human-about-an-edit": lambda self, manifest: NEEDS_HUMAN,
    "does-not-say-stale": lambda self, manifest: self.pin_anew(manifest) or self.run_at(1),
})  # fmt: skip
faults("R4", "pin_anew", {"never-pins-anew": lambda self, manifest: None}, ops="resume record")
faults("R4", "pin_anew", {
    "deletes-the-manifest": lambda self, manifest: self.delete(),
    "starts-anew-at-count-0": lambda self, manifest: self.start(),
    "pins-and-keeps-the-steps": lambda self, m: self.store(m | {"task_sha256": self.task_digest()}),
    "counts-an-edit-as-a-route-back": lambda self, m: Plain.pin_anew(
        self, m | {"routed_back_count": m["routed_back_count"] + 1}
    ),
})  # fmt: skip


@fault("R4", ops="resume record")
class WithdrawsOnlyStepOne(Plain):
    def withdraw(self, manifest, first):
        super().withdraw({"steps": manifest["steps"][:1]} if first == 1 else manifest, first)


@fault("R4")
class LetsAStaleArtefactOutrankAnEdit(Plain):
    def on_task_changed(self, manifest):
        stale = self.first_stale(self.entries(manifest))
        return self.run_at(stale, stale) if stale else super().on_task_changed(manifest)


@fault("R4")
class SkipsTheTaskCheckWithNoSteps(Plain):
    def on_task_changed(self, manifest):
        return super().on_task_changed(manifest) if manifest["steps"] else self.run_at(1)


faults("R5", "only_status_changed", {
    "restarts-on-a-status-change": lambda self, pin: False,
    "knows-only-the-first-status": lambda self, pin: pin
    == sha256(with_status(self.task_bytes(), "ready_to_implement")),
    "misses-a-quoted-status": lambda self, pin: Plain.only_status_changed(self, pin)
    and not re.search(rb"\nstatus: +['\"]", self.task_bytes()),
})  # fmt: skip


@fault("R6", each=range(1, 32), needs=has_step)
class NeverHashesStep(Plain):
    def is_stale(self, entry):
        return entry["index"] != self.it and super().is_stale(entry)


@fault(
    "R6",
    each={
        "missing": lambda file, entry: not file.exists(),
        "a-folder": lambda file, entry: file.is_dir(),
        "empty": lambda file, entry: file.is_file() and not file.stat().st_size,
        "large": lambda file, entry: file.is_file() and file.stat().st_size > 2**20,
        "without-a-verdict": lambda file, entry: entry["verdict"] is None,
        "outside-the-state-folder": lambda file, entry: ".workflow" not in file.parts,
        "not-markdown": lambda file, entry: file.suffix != ".md",
    },
)
@fault("R6", each={"skipped": lambda file, e: e["status"] != "done"}, needs=has_conditional)
class TrustsAnArtefactThatIs(Plain):
    def is_stale(self, entry):
        return not self.it(self.root / entry["artefact_path"], entry) and super().is_stale(entry)


@fault("R6", each=TIDYINGS)
class OverlooksAChangeIn(Plain):
    def is_stale(self, entry):
        if not super().is_stale(entry):
            return False
        self.digest = lambda data: sha256(self.it(data))
        try:
            return super().is_stale(entry)
        finally:
            del self.digest


faults("R6", "digest", {
    "hashes-with-unix-newlines": lambda self, data: sha256(data.replace(b"\r\n", b"\n")),
    "hashes-decoded-text": lambda self, data: sha256(data.decode(errors="replace").encode()),
    "crashes-on-binary": lambda self, data: sha256(data.decode().encode()),
    "stops-at-a-nul": lambda self, data: sha256(data.partition(b"\0")[0]),
    "hashes-the-first-mib": lambda self, data: sha256(data[: 2**20]),
    "takes-an-empty-file-for-missing": lambda self, data: data and sha256(data),
})  # fmt: skip
faults("R6", "artefact_digest", {
    "crashes-on-a-missing-artefact": lambda self, p: sha256((self.root / p).read_bytes()),
    "crashes-on-a-folder": lambda self, p: (self.root / p).exists()
    and sha256((self.root / p).read_bytes()),
    "reads-missing-as-empty": lambda self, p: Plain.artefact_digest(self, p) or sha256(b""),
    "resolves-from-the-current-folder": lambda self, p: Plain.artefact_digest(self, Path.cwd() / p),
    "looks-only-beside-the-manifest": lambda self, p: Plain.artefact_digest(
        self, self.path.with_name(Path(p).name)
    ),
    "splits-paths-at-spaces": lambda self, p: Plain.artefact_digest(self, p.split()[0]),
    "mangles-paths-beyond-ascii": lambda self, p: Plain.artefact_digest(
        self, p.encode().decode("latin-1")
    ),
    "takes-paths-for-globs": lambda self, p: next(
        (Plain.artefact_digest(self, found) for found in self.root.glob(p)), None
    ),
})  # fmt: skip
faults("R6", "is_stale", {
    "compares-a-short-digest": lambda self, e: e["artefact_sha256"][:12]
    != str(self.artefact_digest(e["artefact_path"]))[:12],
    "takes-any-recorded-digest": lambda self, e: self.artefact_digest(e["artefact_path"])
    not in {s["artefact_sha256"] for s in self.manifest["steps"]} - {None},
})  # fmt: skip


@fault("R6")
class CrashesWhereAFolderBecameAFile(Plain):
    def artefact_digest(self, path):
        try:
            return sha256((self.root / path).read_bytes())
        except (FileNotFoundError, IsADirectoryError):
            return None


class ComparingTimes(Plain):
    def is_newer(self, entry):
        file = self.root / entry["artefact_path"]
        return not file.is_file() or file.stat().st_mtime_ns > self.path.stat().st_mtime_ns


@fault("R6")
class HashesOnlyNewerFiles(ComparingTimes):
    def is_stale(self, entry):
        return self.is_newer(entry) and super().is_stale(entry)


@fault("R6")
class TakesANewerFileForStale(ComparingTimes):
    def is_stale(self, entry):
        return self.is_newer(entry) or super().is_stale(entry)


@fault("R6", each={"first": 1, "last": -1})
class ChecksASharedFileAgainstOneEntry(Plain):
    def hashed(self, entries):
        return list({e["artefact_path"]: e for e in super().hashed(entries)[:: -self.it]}.values())


@fault("R6", each=[1, 5, 10, 20, 30], needs=lambda chain, it: it < chain.last)
class HashesOnlyTheLastArtefacts(Plain):
    def hashed(self, entries):
        return sorted(super().hashed(entries), key=lambda entry: entry["index"])[-self.it :]


@fault("R6")
class StopsHashingAtAStepWithNoArtefact(Plain):
    def first_stale(self, entries):
        bare = min((i for i, entry in entries.items() if not entry["artefact_path"]), default=32)
        return super().first_stale({i: entry for i, entry in entries.items() if i < bare})


@fault("R6")
class HashesNothingOnceApproved(Plain):
    def is_stale(self, entry):
        gate = self.chain.first_gate
        is_approved = entry["index"] < gate and self.is_proven(gate, {})
        return not is_approved and super().is_stale(entry)


@fault("R6", criteria="ac3 ac8")
class HashesNothingOnceAllIsResolved(Plain):
    def first_stale(self, entries):
        return self.first_unresolved(entries) and super().first_stale(entries)


@fault("R6", criteria="ac3 ac8")
class HashesNothingWhileParked(Plain):
    def first_stale(self, entries):
        return None if self.manifest["hitl"]["gate"] else super().first_stale(entries)


faults("R7", "RESOLVED", {
    "takes-failed-for-resolved": ("done", "skipped-conditional", "failed"),
    "takes-pending-for-resolved": ("done", "skipped-conditional", "pending"),
})  # fmt: skip
faults("R7", "RESOLVED", {"redoes-skipped-steps": ("done",)}, needs=has_conditional)
faults("R7", "lowest", {
    "lets-stale-outrank-unresolved": lambda self, unresolved, stale, gate: Plain.lowest(
        self, None if stale else unresolved, stale, gate
    ),
    "lets-failed-outrank-stale": lambda self, unresolved, stale, gate: unresolved
    if any(step["status"] == "failed" for step in self.manifest["steps"])
    else Plain.lowest(self, unresolved, stale, gate),
    "redoes-the-author-of-a-stale-audit": lambda self, unresolved, stale, gate: Plain.lowest(
        self, unresolved, stale and stale - 1 + stale % 2, gate
    ),
})  # fmt: skip
faults("R7", "first_stale", {
    "takes-the-last-stale": lambda self, entries: max(
        (e["index"] for e in self.hashed(entries) if self.is_stale(e)), default=None
    ),
    "puts-missing-before-changed": lambda self, entries: min(
        (e["index"] for e in self.hashed(entries) if not self.artefact_digest(e["artefact_path"])),
        default=Plain.first_stale(self, entries),
    ),
})  # fmt: skip
faults("R7", "first_stale", {
    "sorts-indices-as-text": lambda self, entries: min(
        (e["index"] for e in self.hashed(entries) if self.is_stale(e)), default=None, key=str
    ),
}, needs=has_two_digit_steps)  # fmt: skip
faults("R7", "stale_from", {
    "never-says-stale": lambda self, step, stale: None,
    "always-says-stale": lambda self, step, stale: step,
    "says-stale-from-the-next": lambda self, step, stale: stale and stale + 1,
    "says-0-for-null": lambda self, step, stale: stale or 0,
    "says-stale-of-a-failed-step": lambda self, step, stale: step
    if self.entries(self.manifest).get(step, {}).get("status") == "failed"
    else stale,
})  # fmt: skip
faults("R7", "is_resolved", {
    "needs-an-artefact": lambda self, e: Plain.is_resolved(self, e)
    and (e["status"] != "done" or e["artefact_path"]),
    "needs-the-verdict-pass": lambda self, e: Plain.is_resolved(self, e)
    and e["verdict"] in ("pass", None),
    "lets-a-verdict-outrank-failed": lambda self, e: Plain.is_resolved(self, e)
    or (e and (e["status"], e["verdict"]) == ("failed", "pass")),
})  # fmt: skip


@fault(
    "R7",
    each=[step for step in range(1, 30) if step not in (19, 20)],
    needs=has_step,
    criteria="ac3 ac8",
)
class PassesOverStep(Plain):
    def first_unresolved(self, entries):
        return super().first_unresolved(entries | {self.it: {"status": "done"}})


@fault("R7", each=[3, 4, 7, 8, 25, 26], needs=lambda chain, it: it in chain.conditional)
class RedoesTheSkippedStep(Plain):
    def may_skip(self, index):
        return index != self.it and super().may_skip(index)


@fault("R7", each=["failed", "pending"], needs=has_conditional)
class PassesOverAConditionalStepThatIs(Plain):
    def is_resolved(self, entry):
        is_excused = entry and entry["status"] == self.it
        return (is_excused and entry["index"] in self.chain.conditional) or super().is_resolved(
            entry
        )


@fault("R7")
class RefusesAfterAFailedStep(Plain):
    def carry_on(self, manifest):
        if any(step["status"] == "failed" for step in manifest["steps"]):
            raise Refused("a step failed")
        return super().carry_on(manifest)


@fault("R7")
class AdvancesAtEachResume(Plain):
    def resume_line(self, step, hashed):
        entry = dict.fromkeys(("artefact_path", "artefact_sha256", "verdict", "completed_at"))
        self.add(self.manifest, entry | {"index": step, "skill": "step", "status": "done"})
        self.store(self.manifest)
        return super().resume_line(step, hashed)


@fault(
    "R8",
    each={
        "nothing": lambda step, stale: False,
        "only-the-stale-step": lambda step, stale: step["index"] == stale,
        "only-the-pair": lambda step, stale: stale <= step["index"] <= stale + 1,
        "all-but-the-next": lambda step, stale: stale <= step["index"] != stale + 1,
        "only-artefacts": lambda step, stale: step["index"] >= stale and step["artefact_path"],
        "one-step-too-many": lambda step, stale: step["index"] >= stale - 1,
        "every-step": lambda step, stale: True,
    },
)
@fault(
    "R8",
    each={"only-done-steps": lambda s, stale: s["index"] >= stale and s["status"] == "done"},
    needs=has_conditional,
)
@fault(
    "R8",
    each={"indices-as-text": lambda s, at: s["index"] >= at and str(s["index"]) >= str(at)},
    needs=has_two_digit_steps,
)
class Invalidates(Plain):
    def invalidate(self, manifest, stale):
        for step in manifest["steps"]:
            if self.it(step, stale):
                step["status"] = "pending"
        self.store(manifest)


@fault("R8", each={"review": lambda chain: chain.review}, needs=has_review)
@fault(
    "R8",
    each={
        "steps-from-the-first-gate-on": lambda chain: range(chain.first_gate, 32),
        "last-step": lambda chain: [chain.last],
    },
)
class DoesNotInvalidateThe(Plain):
    def invalidate(self, manifest, stale):
        others = [step for step in manifest["steps"] if step["index"] not in self.it(self.chain)]
        self.withdraw({"steps": others}, stale)
        self.store(manifest)


@fault("R8")
class SparesTheLastEntry(Plain):
    def withdraw(self, manifest, first):
        super().withdraw({"steps": manifest["steps"][:-1]}, first)


@fault("R8")
class InvalidatesByPosition(Plain):
    def withdraw(self, manifest, first):
        super().withdraw({"steps": manifest["steps"][first - 1 :]}, 1)


@fault("R8")
class ResetsLaterStepsOnlyIfTheDigestIsNew(Plain):
    def invalidate(self, manifest, stale):
        pass

    def add(self, manifest, entry):
        old = self.entries(manifest).get(entry["index"], entry)
        if old["artefact_sha256"] != entry["artefact_sha256"]:
            self.withdraw(manifest, entry["index"])
        super().add(manifest, entry)


@fault("R8", ops="resume")
class AdoptsTheChangedArtefact(Plain):
    def invalidate(self, manifest, stale):
        entry = self.entries(manifest)[stale]
        entry["artefact_sha256"] = self.artefact_digest(entry["artefact_path"])
        self.store(manifest)


faults("R8", "invalidate", {
    "loses-the-count": lambda self, m, stale: Plain.invalidate(
        self, m | {"routed_back_count": 0}, stale
    ),
    "writes-a-status-of-its-own": lambda self, m, stale: self.store(
        m | {"steps": [s | {"status": "stale"} if s["index"] >= stale else s for s in m["steps"]]}
    ),
}, ops="resume")  # fmt: skip

faults("R9", "may_skip", {
    "lets-any-step-be-skipped": lambda self, index: True,
    "knows-the-conditions-by-heart": lambda self, i: i in (3, 4, 7, 8, 19, 20, 25, 26, 30, 31),
})  # fmt: skip
faults("R9", "is_current", {
    "runs-with-no-version": lambda self, pinned: self.version() in (None, pinned),
})  # fmt: skip


@fault(
    "R10",
    each={
        "no-line": (".+", ""),
        "american": ("artefacts", "artifacts"),
        "singular": (r"\(1 artefacts", "(1 artefact"),
        "count-0": (r"count=\d+", "count=0"),
        "steps-as-artefacts": (r"1-(\d+) verified \(\d+", r"1-\1 verified (\1"),
        "no-range-of-one": ("steps 1-1 ", "step 1 "),
        "final-stop": ("$", "."),
    },
)
class Misprints(Plain):
    def resume_line(self, step, hashed):
        return re.sub(*self.it, super().resume_line(step, hashed))


faults("R10", "skill", {"names-the-last-skill": lambda self, step: Plain.skill(self, step - 1)})


@fault("R4")
class TriesEachStatusOnEveryStatusLine(Plain):
    def only_status_changed(self, pin):
        data = self.task_bytes()
        return any(sha256(with_status(data, status, count=0)) == pin for status in TASK_STATUSES)


@fault(
    "R2",
    each={
        "that-are-not-pending": lambda steps: [s for s in steps if s.get("status") != "pending"],
        "up-to-a-failure": lambda steps: takewhile(lambda s: s.get("status") != "failed", steps),
    },
)
class ChecksOnlyEntries(Plain):
    def steps_to_validate(self, steps):
        return self.it(steps) if all(isinstance(step, dict) for step in steps) else steps


@fault("R6", each={"fragment": urldefrag, "escapes": unquote, "variables": os.path.expandvars})
class InterpretsThePath(Plain):
    def artefact_digest(self, path):
        read = self.it(path)
        return super().artefact_digest(getattr(read, "url", read))
