"""Seeded walks through the command, beside a model of what is proven and what is approved."""

import json
import os
import random
import re
import shlex
from functools import partial
from unittest import mock

import pytest

from pytest_shipmanifest import FakeRepo
from pytest_shipmanifest.errors import Refused
from pytest_shipmanifest.runs import answers
from pytest_shipmanifest.runs.lookup import Runs

TASK = "T-1"
READY = "ready_to_implement"
PAST = {"review_approval": ("ready_to_test", "testing", "done"), "final_acceptance": ("done",)}
# For each step, its gate.
SHAPES = {
    "one step": ["final_acceptance"],
    "no review": [None, None, "final_acceptance"],
    "short": [None, None, "review_approval", None, "final_acceptance"],
    "gates in a row": [None, "review_approval", "final_acceptance"],
    "long gates": [None, *["review_approval"] * 2, None, None, *["final_acceptance"] * 2],
}


class Walk:
    def __init__(self, command, root, gates, seed, approvals):
        chain = [{"skill": f"s{n}", "gate": gate} for n, gate in enumerate(gates)]
        self.repo, self.gates = FakeRepo(root, shape=chain), dict(enumerate(gates, start=1))
        self.task, self.chance = self.repo.add_task(TASK), random.Random(seed)
        self.call = lambda *arguments: command(root, *arguments)
        self.status, self.body, self.serial = READY, 0, 0
        self.approved = set()  # the gates that a human has passed since the work before them
        self.proof = {}  # by step, the text of its report
        self.started = set()  # the steps that were recorded at a later status than READY
        self.proven_body = 0
        self.undo = []
        self.by_terminal = approvals == "terminal"
        document = self.repo.root / self.repo.workflow_doc
        document.write_text(document.read_text().replace("\n", f"\napprovals: {approvals}\n", 1))
        self.seen = {}  # by step, the code that it was recorded on
        self.set_code(0)
        # Reports that are written and never recorded would be code.
        self.repo.write(".gitignore", "reports/\n")
        self.repo.commit("Start")

    def set_code(self, code):
        self.code = code
        self.repo.write("app.py", f"Version {code}.\n")

    def first_stale_by_code(self, step):
        """If the work that leads up to the next gate was done on other code, where it starts."""
        gate = next(self.gates[n] for n in self.gates if n >= step and self.gates[n])
        last = min(n for n in self.gates if self.gates[n] == gate) - 1
        review = [n for n in self.gates if self.gates[n] == "review_approval" != gate]
        if last in self.proof and not self.gates[last] and self.seen[last] != self.code:
            return max(review) + 1 if review else last
        return step

    def passes(self, step):
        """A gate's step has been recorded."""
        assert self.first_stale_by_code(step) == step, "a gate was passed on other code"

    def set_status(self, status):
        self.status = status
        self.repo.set_status(TASK, status)

    def set_body(self, body):
        self.body = body
        self.repo.set_body(TASK, f"Version {body}.\n")

    def report(self, step):
        return self.repo.root / f"reports/{step}.md"

    def first_unproven(self):
        for step, gate in self.gates.items():
            text = self.proof.get(step)  # empty if `approve` wrote the report
            intact = text == "" or (text and self.report(step).read_text() == text)
            if not intact or (gate and self.status not in PAST[gate]):
                return min(step, self.first_stale_by_code(step))
        return None

    def is_rejected(self):
        return self.status == READY and bool(self.started)

    def resume(self):
        ran = self.call("--json", "resume", TASK)
        reply = json.loads(ran.out)
        assert (ran.status == 3 and "gone back" in ran.out) == self.is_rejected()
        if ran.status in (0, 4):
            expected = self.first_unproven()
            if self.body != self.proven_body:
                expected = 1
            assert reply["step"] == expected, "proof was lost, or made up"
            assert (ran.status == 4) == bool(self.gates.get(expected))
        return ran, reply

    def record(self, step):
        self.serial += 1
        text, earlier = f"Work {self.serial}.", self.proof.get(step)
        kept = self.report(step).read_text() if earlier else None
        self.repo.write(self.report(step), text)
        ran = self.call("record", TASK, step, "done", "--artefact", self.report(step))
        if ran.status in (0, 4):
            assert not self.is_rejected(), "rejected work went on"
            assert step == 1 or self.body == self.proven_body
            if self.gates[step]:
                assert not self.by_terminal, "an agent recorded a gate"
                self.passes(step)
            self.seen[step] = self.code
            for other, gate in self.gates.items():
                if gate and other <= step:
                    assert gate in self.approved, "a gate was passed"
                elif gate and gate != self.gates[step]:
                    assert self.status not in PAST[gate], "an old approval covers new work"
                    self.approved.discard(gate)
            self.started = {n for n in self.started if n < step}
            self.started |= {step} if self.status != READY else set()
            self.proof = {n: each for n, each in self.proof.items() if n < step} | {step: text}
            assert sorted(self.proof) == list(range(1, step + 1)), "a step was left out"
            if step == 1:
                self.proven_body = self.body
            self.undo.clear()
        elif kept:
            self.report(step).write_text(kept)
        return ran

    def approve(self, gate):
        self.set_status(PAST[gate][0])
        self.approved |= {each for each in PAST if self.status in PAST[each]}

    def approve_at_a_terminal(self):
        step = self.first_unproven()
        try:
            runs = Runs(str(self.repo.root), self.repo.workflow_doc)
            gate = answers.approve(runs, TASK, lambda question: True)[0].gate
        except Refused:
            return False
        if step == 1:
            self.proven_body = self.body
        assert (self.gates[step], self.body) == (gate, self.proven_body)
        self.passes(step)
        self.approve(gate)
        steps = [n for n in self.gates if self.gates[n] == gate]
        self.proof = {n: text for n, text in self.proof.items() if n < steps[0]}
        self.proof |= dict.fromkeys(steps, "")
        self.started |= set(steps)
        self.undo.clear()
        if gate == "final_acceptance":
            self.forget()
        return True

    def end_attempt(self, *arguments):
        if self.call(*arguments).status in (0, 4):
            self.forget()

    def forget(self):
        self.proof, self.started, self.undo, self.proven_body = {}, set(), [], self.body

    def follow_the_advice(self):
        """One move of an obedient agent, with a human who says yes. True once the run has ended."""
        ran, reply = self.resume()
        said = ran.out + ran.err
        if "is done, and has no run" in said:
            return True
        if "its status is on_hold" in said:
            self.set_status("implementing")
        elif back := re.search(r"(?:set the status back|or set the status) to (\w+)", said):
            self.set_status(back[1])
        elif reply.get("gate") and self.by_terminal:
            assert self.approve_at_a_terminal()
        elif reply.get("action") == "run":
            if reply["gate"]:
                self.approve(reply["gate"])
            assert self.record(reply["step"]).status in (0, 4)
        else:
            words = shlex.split(re.search("`shipmanifest (.*?)`", said)[1])
            assert self.call(*words).status == 0
            self.forget()
        return False

    def do_anything(self):
        self.chance.choice(
            [
                *[self.follow_the_advice] * 9,
                *[lambda: self.record(self.chance.choice(list(self.gates)))] * 3,
                *[self.edit_the_task, self.edit_a_report, self.undo_an_edit, self.resume] * 2,
                lambda: self.approve(self.chance.choice(list(PAST))),
                lambda: self.set_status(self.chance.choice([READY, "reviewing", "on_hold"])),
                *[self.edit_the_code, self.approve_at_a_terminal] * 2,
                lambda: self.repo.commit("Work"),
                self.route_back,
                self.restart,
                self.interrupt,
            ]
        )()

    def edit_the_task(self):
        self.undo.append(partial(self.set_body, self.body))
        self.serial += 1
        self.set_body(self.serial)

    def edit_the_code(self):
        self.undo.append(partial(self.set_code, self.code))
        self.serial += 1
        self.set_code(self.serial)

    def edit_a_report(self):
        if steps := [step for step, text in self.proof.items() if text]:
            path = self.report(self.chance.choice(steps))
            self.undo.append(partial(path.write_text, path.read_text()))
            path.write_text("Edited.")

    def undo_an_edit(self):
        if self.undo:
            self.undo.pop()()

    def route_back(self):
        if self.call("finish", TASK, "route-back").status == 0:
            self.forget()
            self.approved.clear()

    def restart(self):
        how = self.chance.choice(["afresh", "abandon", "tear"])
        if how == "afresh":
            self.end_attempt("resume", TASK, "--afresh")
        elif how == "abandon":
            self.end_attempt("finish", TASK, "abandon")
        elif self.task.manifest_path.exists():
            self.task.manifest_path.write_text("{")
            self.forget()

    def interrupt(self):
        """Ctrl-C just before a command's write takes effect."""
        before = self.task.manifest_path.exists() and self.task.manifest_path.read_bytes()
        arguments = self.chance.choice(
            [("record", TASK, 1, "failed"), ("finish", TASK, "route-back")]
        )
        with mock.patch("os.replace", side_effect=KeyboardInterrupt):
            assert self.call(*arguments).status in (2, 130)
        assert before == (self.task.manifest_path.exists() and self.task.manifest_path.read_bytes())


@pytest.mark.parametrize("seed", range(int(os.environ.get("WALKS", 3))))
@pytest.mark.parametrize("approvals", ["status", "terminal"])
@pytest.mark.parametrize("shape", SHAPES)
def test_no_gate_is_passed_no_proof_lost_and_no_state_a_dead_end(
    command, tmp_path, monkeypatch, shape, approvals, seed
):
    monkeypatch.setattr(os, "fsync", lambda handle: None)
    walk = Walk(command, tmp_path, SHAPES[shape], seed, approvals)
    walk.set_body(0)
    for _ in range(70):
        walk.do_anything()
        if walk.status == "done" and not walk.task.manifest_path.exists():
            walk.set_status(READY)  # a human reopens the task
    assert any(walk.follow_the_advice() for _ in range(14)), "the advice leads nowhere"
