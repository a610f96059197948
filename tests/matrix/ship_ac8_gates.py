"""Faults in asking for a human's approval."""

import re

from tests.matrix.ship_chain import DEFAULT_GATES, FINAL, REVIEW, Chain
from tests.matrix.ship_faults import fault, faults, has_review
from tests.matrix.ship_plain import Plain
from tests.matrix.ship_plain_runs import NEEDS_HUMAN, PROVEN_BY, TASK_STATUSES

# A gate step's number here stands for the step that does its job: see `Chain.like`.
EITHER_GATE = {"review": 19, "final": 30}


def has_that_gate(chain, it):
    return chain.like(it[0] if isinstance(it, tuple) else it)


def goes_on_after_a_gate(chain, it):
    return chain.first_gate < chain.last


# When a gate step is wrongly taken to need no question, given the manifest's `hitl`.
EXCUSES = {
    "always": lambda self, hitl: True,
    "already-asked": lambda self, hitl: hitl["requested_at"],
    "not-parked": lambda self, hitl: not hitl["gate"],
    "marked-approved": lambda self, hitl: hitl.get("approved") or hitl.get("approved_at"),
    "routed-back": lambda self, hitl: self.manifest["routed_back_count"],
}


@fault(
    "G1",
    each={f"{n}-{why}": (n, holds) for n in DEFAULT_GATES for why, holds in EXCUSES.items()},
    needs=has_that_gate,
)
class DoesNotAskAt(Plain):
    def gate_at(self, step):
        is_excused = step == self.chain.like(self.it[0]) and self.it[1](self, self.manifest["hitl"])
        return None if is_excused else super().gate_at(step)

    def first_unproven_gate(self, entries):
        # The second step is reached only by going on from the first.
        step = super().first_unproven_gate(entries)
        return step and self.latest_to_ask(step, entries)


@fault("G1", each=[1, 13, 17, 18, 21, 22, 27, 28, 29], needs=lambda chain, it: it in chain.work)
class AlsoAsksAt(Plain):
    def gate_at(self, step):
        is_wrong = step == self.it and step in self.chain.work
        return (REVIEW if step < 25 else FINAL) if is_wrong else super().gate_at(step)


@fault("G1", each=list(DEFAULT_GATES), needs=has_that_gate)
class NamesTheOtherGateAt(Plain):
    def gate_at(self, step):
        gate = super().gate_at(step)
        return {REVIEW: FINAL, FINAL: REVIEW}[gate] if step == self.chain.like(self.it) else gate


faults("G1", "gate_at", {
    "asks-wherever-hitl-says": lambda self, step: self.chain.gate_at.get(step)
    or (step > 1 and self.manifest["hitl"]["gate"]) or None,
    "names-the-gate-from-hitl": lambda self, step: self.chain.gate_at.get(step)
    and (self.manifest["hitl"]["gate"] or self.chain.gate_at[step]),
    "does-not-ask-once-the-status-is-past": lambda self, step: None
    if self.task_status() in PROVEN_BY.get(self.chain.gate_at.get(step), ())
    else self.chain.gate_at.get(step),
})  # fmt: skip
faults("G1", "run_at", {
    "does-not-ask-at-a-stale-gate": lambda self, step, stale_from=None: Plain.run_at(
        self, step, stale_from
    ) | ({"gate": None} if stale_from else {}),
    "answers-needs-human": lambda self, step, stale_from=None: Plain.run_at(self, step, stale_from)
    | (NEEDS_HUMAN if step in self.chain.gate_at else {}),
})  # fmt: skip


@fault("G1")
class AsksOnlyOnce(Plain):
    def gate_at(self, step):
        if step not in self.chain.gate_at or self.manifest.get("asked_at_step") == step:
            return None
        self.store(self.manifest | {"asked_at_step": step})
        return self.chain.gate_at[step]


@fault("G1", each=EITHER_GATE, needs=has_that_gate)
class DoesNotAskAfterAFailed(Plain):
    def gate_at(self, step):
        is_at = self.chain.gate_at.get(step) == DEFAULT_GATES[self.it]
        has_failed = is_at and self.entries(self.manifest).get(step, {}).get("status") == "failed"
        return None if has_failed else super().gate_at(step)


@fault(
    "G2",
    each={
        f"{status}-for-{gate}": (step, status)
        for gate, step in EITHER_GATE.items()
        for status in TASK_STATUSES
        if status not in PROVEN_BY[DEFAULT_GATES[step]]
        and (gate == "review" or status in PROVEN_BY[REVIEW])
    },
    needs=has_that_gate,
)
class Takes(Plain):
    def is_proven(self, step, entries):
        is_taken = (step, self.task_status()) == (self.chain.like(self.it[0]), self.it[1])
        return is_taken or super().is_proven(step, entries)


@fault("G2", each=PROVEN_BY[REVIEW], needs=has_review)
class AsksForTheReviewAgainWhen(Plain):
    def is_proven(self, step, entries):
        is_doubted = step in self.chain.review and self.task_status() == self.it
        return not is_doubted and super().is_proven(step, entries)


# What is wrongly taken for proof, given the entries of the gate's first and last steps.
PROOFS = {
    "done-steps": lambda self, a, b: a.get("status") == b.get("status") == "done",
    "skipped-steps": lambda self, a, b: "skip" in a.get("status", "") and b,
    "an-approving-verdict": lambda self, a, b: "approve" in str(b.get("verdict")),
    "an-artefact": lambda self, a, b: a.get("artefact_path") and b.get("artefact_path"),
    "a-request": lambda self, a, b: b and self.manifest["hitl"]["requested_at"],
    "a-cleared-hitl": lambda self, a, b: b and not self.manifest["hitl"]["gate"],
    "an-approved-field": lambda self, a, b: self.manifest["hitl"].get("approved"),
}


@fault(
    "G2",
    each={f"{what}-{g}": (n, p) for g, n in EITHER_GATE.items() for what, p in PROOFS.items()},
    needs=has_that_gate,
)
class TakesForProof(Plain):
    def is_proven(self, step, entries):
        ends = (entries.get(self.chain.gate_of(step)[end], {}) for end in (0, -1))
        is_taken = step == self.chain.like(self.it[0]) and self.it[1](self, *ends)
        return is_taken or super().is_proven(step, entries)


faults("G2", "is_proven", {
    "takes-later-work-for-proof": lambda self, step, entries: self.chain.gate_of(step)[-1] + 1
    in entries or Plain.is_proven(self, step, entries),
}, needs=has_review)  # fmt: skip
faults("G2", "is_proven", {
    "takes-no-status-for-proof": lambda self, step, entries: not self.task_status()
    or Plain.is_proven(self, step, entries),
    "takes-an-unknown-status-for-proof": lambda self, step, entries: self.task_status()
    not in (None, *TASK_STATUSES) or Plain.is_proven(self, step, entries),
})  # fmt: skip
faults("G2", "lowest", {
    "lets-stale-outrank-a-gate": lambda self, unresolved, stale, gate: Plain.lowest(
        self, unresolved, stale, None if stale else gate
    ),
}, criteria="ac3 ac8", needs=has_review)  # fmt: skip
faults("G2", "lowest", {
    "lets-a-gate-outrank-stale": lambda self, unresolved, stale, gate: gate
    if gate and gate < (unresolved or 32) else Plain.lowest(self, unresolved, stale, gate),
}, criteria="ac3 ac8")  # fmt: skip


@fault("G2", each=EITHER_GATE, needs=has_that_gate)
class TakesTheStatusForTheStepsOf(Plain):
    def first_unresolved(self, entries):
        step = self.chain.like(self.it)
        passed = self.chain.gate_of(step) if step and self.is_proven(step, {}) else ()
        return super().first_unresolved(entries | {each: {"status": "done"} for each in passed})


# G3 lets the last step ask once more, so whether a skip of it counts cannot show.
@fault("G2", each=[19, 20, 30], needs=lambda chain, it: chain.like(it) not in (None, chain.last))
class NeverCountsASkipOf(Plain):
    def may_skip(self, index):
        return index != self.chain.like(self.it) and super().may_skip(index)


@fault(
    "G2",
    each={
        "takes-the-last-line": r"""(?ms).*^status: *["']?(\w+)""",
        "takes-the-first-mention": r"""status: *["']?(\w+)""",
    },
)
@fault(
    "G2",
    needs=goes_on_after_a_gate,
    each={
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


@fault("G2", needs=has_review)
class ApprovesTheTaskItself(Plain):
    def gate_at(self, step):
        if step in self.chain.gate_at:
            task = self.root / self.request["task_file"]
            task.write_bytes(self.task_bytes().replace(b": reviewing", b": ready_to_test"))
        return super().gate_at(step)


faults("G3", "on_all_resolved", {
    "crashes-at-the-end": lambda self: next(iter(())),
    "goes-past-the-last-step": lambda self: self.run_at(self.chain.last + 1),
    "starts-over-at-the-end": lambda self: self.run_at(1),
    "redoes-the-last-step-unasked": lambda self: self.run_at(self.chain.last) | {"gate": None},
})  # fmt: skip
faults("G3", "first_unproven_gate", {
    "completes-unapproved": lambda self, entries: self.first_unresolved(entries)
    and Plain.first_unproven_gate(self, entries),
})  # fmt: skip
faults("G3", "first_unproven_gate", {
    "asks-only-the-last-gate-at-the-end": lambda self, entries: Plain.first_unproven_gate(
        self, entries
    ) and (
        Plain.first_unproven_gate(self, entries) if self.first_unresolved(entries)
        else self.chain.final[0]
    ),
}, needs=has_review)  # fmt: skip


@fault("G3")
class DeletesTheManifestWhileAsking(Plain):
    def first_unresolved(self, entries):
        return super().first_unresolved(entries) or self.delete()


@fault("R7", criteria="ac3 ac8", needs=lambda chain, it: chain.last != 31)
class IsWiredToTheDefaultChain(Plain):
    chain = Chain(None)

    def may_skip(self, index):
        return True
