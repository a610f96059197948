"""The `must` rulings as a model that writes a generated scenario's expected answers.

It shares no code with the reference, so that the two cannot be wrong together.
"""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

from pytest_shipmanifest.harness.cases import Case
from pytest_shipmanifest.harness.variables import Variables


def _rule(name: str, ruling: str, clause: str, says: str) -> Case:
    return Case(name.replace("/", "/explored/"), says, clause, ruling)


WRITES = _rule("ac2/writes", "W1", "1.2", "A recorded step is on disk, with all before it.")
RESUME = _rule("ac3/resume-point", "R7", "1.3", "A run resumes at its first unproven step.")
EDITED = _rule("ac3/edited-task", "R4", "1.1", "An edited task is done again from step 1.")
REDONE = _rule("ac3/redone-step", "R8", "1.3", "A redone step revives no later step.")
VERSION = _rule("ac4/version", "R3", "1.3", "Another workflow version needs a human.")
QUEUE = _rule("ac5/queue", "Q1", "1.4", "The pick follows priority, date and id.")
ROUTED = _rule("ac7/route-back", "T2", "1.6", "A route-back is counted, and restarts the run.")
GATES = _rule("ac8/gates", "G1", "1.8", "A gate asks until the task's status is past it.")
RULES = (WRITES, RESUME, EDITED, REDONE, VERSION, QUEUE, ROUTED, GATES)

_PAST = {"review_approval": ("ready_to_test", "testing", "done"), "final_acceptance": ("done",)}


@dataclass
class Script:
    """A case's parts, and for each move the rule that a failure there would break."""

    given: dict[str, Any]
    moves: list[dict[str, Any]] = field(default_factory=list)
    rules: list[Case] = field(default_factory=list)

    def add(self, rule: Case, verb: str, **arguments: Any) -> None:
        self.moves.append({verb: arguments})
        self.rules.append(rule)


class RunModel:
    """Each public method is a move. One whose outcome no ruling decides is left out."""

    def __init__(
        self, roles: Variables, through: int, failed: int | None, skips: bool, status: str
    ) -> None:
        """`roles` gives the workflow's shape."""
        gates = (roles["first_gate"], roles["final"])
        self._gate = {step: gate["name"] for gate in gates for step in gate["steps"]}
        self._first_gate = roles["first_gate"]["name"]
        self._conditional = roles["conditional"]
        self._end = roles["last"] + 1
        skipped = [s for s in self._conditional if skips and s <= through and s != failed]
        given = {"done_through": through, "failed_at": failed, "skipped": skipped or None}
        self.script = Script({k: v for k, v in given.items() if v is not None} | {"status": status})
        self._status = status
        self._resolved = set(range(1, through + 1)) - {failed}
        self._with_artefact = self._resolved - set(skipped)
        self._damaged: set[int] = set()
        self._count = 0
        self._edited = False  # since the last resume
        self._bumped = False
        self._disturbed = False  # whether anything recorded has ever changed
        self._cause = RESUME  # of the latest loss of proof
        self._found_stale = False
        self._next: int | None = None  # the step that the agent believes is next

    def corrupt(self, choice: int, how: str) -> None:
        if intact := sorted((self._resolved & self._with_artefact) - self._damaged):
            self._damaged.add(step := intact[choice % len(intact)])
            self.script.add(RESUME, "corrupt", step=step, how=how)

    def edit(self) -> None:
        self._edited = True
        self.script.add(EDITED, "edit_task")

    def bump(self) -> None:
        self._bumped = True
        self.script.add(VERSION, "bump")

    def forge(self, edit: dict[str, Any]) -> None:
        self.script.add(WRITES, "forge", **edit)

    def route_back(self) -> None:
        if not self._bumped:
            self._set_status("ready_to_implement")
            self._count += 1
            self._lose_proof_from(1, ROUTED)
            self._next = None
            self.script.add(ROUTED, "finish", outcome="route_back")
            self.script.add(ROUTED, "manifest", has={"routed_back_count": self._count})

    def record(self, status: str) -> None:
        if self._next is None or self._edited:
            self.resume()
        step = self._next
        if self._bumped or step is None or step == self._end or self._unproven(step):
            return
        if self._damaged & self._resolved or any(other >= step for other in self._resolved):
            return  # an implementation may keep later steps or reset them, and may refuse
        if status == "skipped-conditional" and step not in self._conditional:
            status = "done"
        later = (name for other, name in self._gate.items() if other > step)
        ahead = next((name for name in later if name != self._gate.get(step)), None)
        is_approved = ahead is not None and self._status in _PAST[ahead]
        if is_approved or self._status == "ready_to_implement":
            # New work needs a new approval, so a real run first sets the status back.
            self._set_status("implementing" if ahead == self._first_gate else "testing")
        self.script.add(WRITES, "record", index=step, status=status, leaves=["the-step"])
        self._damaged.discard(step)
        self._with_artefact -= {step}
        self._with_artefact |= {step} if status == "done" else set()
        if status != "failed":
            self._resolved.add(step)
            self._next = step + 1
            self._cause = REDONE if self._found_stale else self._cause

    def redo(self, choice: int) -> None:
        self.corrupt(choice, "append")
        self.resume()
        self.record("done")
        self.resume()

    def resume(self) -> None:
        if self._bumped:
            self.script.add(VERSION, "resume", expect={"action": "needs_human"})
            return
        undisturbed = not self._disturbed
        stale = 1 if self._edited else min(self._damaged & self._resolved, default=self._end)
        unproven = min(filter(self._unproven, self._resolved), default=self._end)
        step = min(stale, unproven, min(set(range(1, self._end + 1)) - self._resolved))
        expect: dict[str, Any] = {"step": step, "gate": self._gate.get(step)}
        if step == unproven and step in self._gate:
            expect["step"] = {
                "one_of": [other for other in self._gate if self._gate[other] == self._gate[step]]
            }
        elif undisturbed and (step == stale or not self._damaged):
            expect["stale_from"] = step if step == stale else None
        if stale < self._end and step == stale and step != unproven:
            self._lose_proof_from(step, EDITED if self._edited else RESUME)
        self._disturbed |= bool(self._damaged)
        self._edited, self._next = False, step
        if step == self._end:
            self.script.add(
                GATES, "resume", expect=[{"action": "complete"}, {"gate": "final_acceptance"}]
            )
        else:
            self.script.add(GATES if step in self._gate else self._cause, "resume", expect=expect)

    def _set_status(self, status: str) -> None:
        if self._edited:
            self.resume()  # or the new pin would hide the edit
        self._status = status
        self.script.add(WRITES, "set_status", to=status, pinned=True)

    def _lose_proof_from(self, first: int, cause: Case) -> None:
        self._resolved = {step for step in self._resolved if step < first}
        self._cause, self._found_stale, self._disturbed = cause, cause is RESUME, True

    def _unproven(self, step: int) -> bool:
        return step in self._gate and self._status not in _PAST[self._gate[step]]


def queue_script(tasks: Sequence[dict[str, Any]]) -> Script:
    done = {task["id"] for task in tasks if task["status"] == "done"}
    eligible = sorted(
        (("MUST", "SHOULD", "COULD").index(task["priority"]), task["created"], task["id"], task)
        for task in tasks
        if task["status"] == "ready_to_implement" and done.issuperset(task["depends_on"])
    )
    expect: dict[str, Any] = {"task_id": None}
    if eligible:
        first = eligible[0][-1]
        reason = f"priority={first['priority']}, created={first['created']}"
        line = (
            f"queue: picked {first['id']} ({reason}) over {len(eligible) - 1} other eligible tasks"
        )
        expect = {"task_id": first["id"], "line": line}
    script = Script({"tasks": list(tasks)})
    script.add(QUEUE, "select", expect=expect)
    return script
