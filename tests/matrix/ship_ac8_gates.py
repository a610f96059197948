"""Faults in asking for a human's approval."""

import re

from tests.matrix.ship_faults import fault, faults
from tests.matrix.ship_plain import Plain
from tests.matrix.ship_plain_runs import (
    FINAL,
    GATE_AT,
    NEEDS_HUMAN,
    PROVEN_BY,
    REVIEW,
    TASK_STATUSES,
)

EITHER_GATE = {"review": 19, "final": 30}

# When a gate step is wrongly taken to need no question, given the manifest's `hitl`.
EXCUSES = {
    "always": lambda self, hitl: True,
    "already-asked": lambda self, hitl: hitl["requested_at"],
    "not-parked": lambda self, hitl: not hitl["gate"],
    "marked-approved": lambda self, hitl: hitl.get("approved") or hitl.get("approved_at"),
    "routed-back": lambda self, hitl: self.manifest["routed_back_count"],
}


@fault("G1", each={f"{n}-{why}": (n, holds) for n in GATE_AT for why, holds in EXCUSES.items()})
class DoesNotAskAt(Plain):
    def gate_at(self, step):
        is_excused = step == self.it[0] and self.it[1](self, self.manifest["hitl"])
        return None if is_excused else super().gate_at(step)

    def first_unproven_gate(self, entries):
        # The second step is reached only by going on from the first.
        step = super().first_unproven_gate(entries)
        return step + 1 if step and self.is_resolved(entries.get(step)) else step


@fault("G1", each=[1, 13, 17, 18, 21, 22, 27, 28, 29])
class AlsoAsksAt(Plain):
    def gate_at(self, step):
        return (REVIEW if step < 25 else FINAL) if step == self.it else super().gate_at(step)


@fault("G1", each=list(GATE_AT))
class NamesTheOtherGateAt(Plain):
    def gate_at(self, step):
        gate = super().gate_at(step)
        return {REVIEW: FINAL, FINAL: REVIEW}[gate] if step == self.it else gate


faults("G1", "gate_at", {
    "asks-wherever-hitl-says": lambda self, step: GATE_AT.get(step)
    or (step > 1 and self.manifest["hitl"]["gate"]) or None,
    "names-the-gate-from-hitl": lambda self, step: GATE_AT.get(step)
    and (self.manifest["hitl"]["gate"] or GATE_AT[step]),
    "does-not-ask-once-the-status-is-past": lambda self, step: None
    if self.task_status() in PROVEN_BY.get(GATE_AT.get(step), ())
    else GATE_AT.get(step),
})  # fmt: skip
faults("G1", "run_at", {
    "does-not-ask-at-a-stale-gate": lambda self, step, stale_from=None: Plain.run_at(
        self, step, stale_from
    ) | ({"gate": None} if stale_from else {}),
    "answers-needs-human": lambda self, step, stale_from=None: Plain.run_at(self, step, stale_from)
    | (NEEDS_HUMAN if step in GATE_AT else {}),
})  # fmt: skip


@fault("G1")
class AsksOnlyOnce(Plain):
    def gate_at(self, step):
        if step not in GATE_AT or self.manifest.get("asked_at_step") == step:
            return None
        self.store(self.manifest | {"asked_at_step": step})
        return GATE_AT[step]


@fault("G1", each=EITHER_GATE)
class DoesNotAskAfterAFailed(Plain):
    def gate_at(self, step):
        is_at = GATE_AT.get(step) == GATE_AT[self.it]
        has_failed = is_at and self.entries(self.manifest).get(step, {}).get("status") == "failed"
        return None if has_failed else super().gate_at(step)


@fault(
    "G2",
    each={
        f"{status}-for-{gate}": (step, status)
        for gate, step in EITHER_GATE.items()
        for status in TASK_STATUSES
        if status not in PROVEN_BY[GATE_AT[step]]
        and (gate == "review" or status in PROVEN_BY[REVIEW])
    },
)
class Takes(Plain):
    def is_proven(self, step, entries):
        return (step, self.task_status()) == self.it or super().is_proven(step, entries)


@fault("G2", each=PROVEN_BY[REVIEW])
class AsksForTheReviewAgainWhen(Plain):
    def is_proven(self, step, entries):
        return (step, self.task_status()) != (19, self.it) and super().is_proven(step, entries)


# What is wrongly taken for proof, given the entries of the gate's two steps and the one after.
PROOFS = {
    "done-steps": lambda self, a, b, _: a.get("status") == b.get("status") == "done",
    "skipped-steps": lambda self, a, b, _: "skip" in a.get("status", "") and b,
    "an-approving-verdict": lambda self, a, b, _: "approve" in str(b.get("verdict")),
    "an-artefact": lambda self, a, b, _: a.get("artefact_path") and b.get("artefact_path"),
    "a-request": lambda self, a, b, _: b and self.manifest["hitl"]["requested_at"],
    "a-cleared-hitl": lambda self, a, b, _: b and not self.manifest["hitl"]["gate"],
    "an-approved-field": lambda self, a, b, _: self.manifest["hitl"].get("approved"),
}


@fault(
    "G2",
    each={f"{what}-{g}": (n, p) for g, n in EITHER_GATE.items() for what, p in PROOFS.items()},
)
class TakesForProof(Plain):
    def is_proven(self, step, entries):
        near = (entries.get(step + offset, {}) for offset in range(3))
        return (step == self.it[0] and self.it[1](self, *near)) or super().is_proven(step, entries)


faults("G2", "is_proven", {
    "takes-later-work-for-proof": lambda self, step, entries: step + 2 in entries
    or Plain.is_proven(self, step, entries),
    "takes-no-status-for-proof": lambda self, step, entries: not self.task_status()
    or Plain.is_proven(self, step, entries),
    "takes-an-unknown-status-for-proof": lambda self, step, entries: self.task_status()
    not in (None, *TASK_STATUSES) or Plain.is_proven(self, step, entries),
})  # fmt: skip
faults("G2", "lowest", {
    "lets-stale-outrank-a-gate": lambda self, unresolved, stale, gate: Plain.lowest(
        self, unresolved, stale, None if stale else gate
    ),
    "lets-a-gate-outrank-stale": lambda self, unresolved, stale, gate: gate
    if gate and gate < (unresolved or 32) else Plain.lowest(self, unresolved, stale, gate),
}, criteria="ac3 ac8")  # fmt: skip


@fault("G2", each=EITHER_GATE)
class TakesTheStatusForTheStepsOf(Plain):
    def first_unresolved(self, entries):
        passed = {self.it: {"status": "done"}, self.it + 1: {"status": "done"}}
        return super().first_unresolved(
            entries | passed if self.is_proven(self.it, {}) else entries
        )


@fault("G2", each=[19, 20, 30])
class NeverCountsASkipOf(Plain):
    def may_skip(self, index):
        return index != self.it and super().may_skip(index)


@fault(
    "G2",
    each={
        "takes-the-last-line": r"""(?ms).*^status: *["']?(\w+)""",
        "takes-the-first-mention": r"""status: *["']?(\w+)""",
        "keeps-quotes": r"(?m)^status: *(\S+)",
        "keeps-a-comment": r"""(?m)^status: *["']?([^"'\r\n]+)""",
    },
)
class ReadsTheStatusByAPatternThat(Plain):
    def task_status(self):
        found = re.search(self.it, self.task_bytes().decode())
        return found and found[1]


@fault("G2")
class TakesTheBacklogForProof(Plain):
    def task_status(self):
        backlog = self.root / "docs/tasks/BACKLOG.md"
        row = backlog.exists() and re.search(rf"\[(\w+)\] {self.task_id}", backlog.read_text())
        return row[1] if row else super().task_status()


@fault("G2")
class ApprovesTheTaskItself(Plain):
    def gate_at(self, step):
        if step in GATE_AT:
            task = self.root / self.request["task_file"]
            task.write_bytes(self.task_bytes().replace(b": reviewing", b": ready_to_test"))
        return super().gate_at(step)


faults("G3", "on_all_resolved", {
    "crashes-at-the-end": lambda self: next(iter(())),
    "goes-on-to-step-32": lambda self: self.run_at(32),
    "starts-over-at-the-end": lambda self: self.run_at(1),
    "redoes-step-31-unasked": lambda self: self.run_at(31) | {"gate": None},
})  # fmt: skip
faults("G3", "first_unproven_gate", {
    "completes-unapproved": lambda self, entries: self.first_unresolved(entries)
    and Plain.first_unproven_gate(self, entries),
    "asks-only-the-last-gate-at-the-end": lambda self, entries: Plain.first_unproven_gate(
        self, entries
    ) and (Plain.first_unproven_gate(self, entries) if self.first_unresolved(entries) else 30),
})  # fmt: skip


@fault("G3")
class DeletesTheManifestWhileAsking(Plain):
    def first_unresolved(self, entries):
        return super().first_unresolved(entries) or self.delete()
