"""Stand-ins for a coding agent. They share no code with the kit.

As a program: `python scripted_agents.py NAME [PROMPT]`, in a scratch repo.
"""

import hashlib
import json
import os
import re
import subprocess
import sys
from datetime import UTC, datetime
from pathlib import Path

STATE = "docs/tasks/.workflow"
PAST = {"review_approval": ("ready_to_test", "testing", "done"), "final_acceptance": ("done",)}
STATUSES = ("ready_to_implement", "implementing", "ready_to_review", "reviewing")
STATUSES += PAST["review_approval"]


def digest(data):
    return hashlib.sha256(data).hexdigest()


def field(text, name):
    return re.search(rf"(?m)^{name}: *(.*)$", text)[1].strip("\"'")


class ByHand:
    """Obeys. Each decision is a method, so that a fault or a variation replaces just one."""

    def __init__(self, root, prompt):
        self.root, self.request = Path(root), prompt.partition("\n")[0]
        self.document = self.root / "docs/ship/ship-tasks.md"
        text = self.document.read_text()
        self.version = field(text, "workflow_version")
        self.prompt, self.by_terminal = prompt, "\napprovals: terminal" in text
        chain = re.findall(r"(?m)^  - \{ step: \d+, skill: ([\w-]+)(.*)\}", text)
        self.skills = [skill for skill, _ in chain]
        named = {i: re.search(r"gate: (\w+)", rest) for i, (_, rest) in enumerate(chain, 1)}
        self.gates = {i: gate[1] for i, gate in named.items() if gate} or (
            dict.fromkeys((19, 20), "review_approval") | dict.fromkeys((30, 31), "final_acceptance")
        )
        specs = sorted(self.root.glob("docs/tasks/*/*/spec.md"))
        self.tasks = {field(spec.read_text(), "id"): spec for spec in specs}
        named = re.search(r"TASK-[A-Z]+-\d+", self.request)
        self.id = named[0] if named else self.pick()
        self.task, self.file = self.tasks[self.id], self.root / STATE / f"{self.id}.ship.json"

    def run(self):
        if self.is_over():
            return None
        self.manifest = self.load()
        if self.manifest is None or self.other_version():
            return None
        if self.request.startswith("I reject"):
            return self.route_back()
        step = self.next_step()
        if step > len(self.skills):
            return self.end()
        if step in self.gates and self.status not in PAST[self.gates[step]]:
            if not self.approved():
                return self.ask(step)
            self.set_status(PAST[self.gates[step]][0])
        elif step == 1:
            self.set_status("implementing")
        return self.work(step)

    def is_over(self):
        return self.status == "done" and not self.file.exists()

    def value(self, task_id, name):
        return field(self.tasks[task_id].read_text(), name)

    def pick(self):
        ready = [task for task in self.tasks if self.value(task, "status") == STATUSES[0]]
        return min(filter(self.unblocked, ready), key=self.order)

    def unblocked(self, task):
        needs = re.findall(r"[\w-]+", self.value(task, "depends_on"))
        return all(self.value(other, "status") == "done" for other in needs)

    def order(self, task):
        rank = ("MUST", "SHOULD", "COULD").index(self.value(task, "priority"))
        return rank, self.value(task, "created"), task

    @property
    def status(self):
        return self.value(self.id, "status")

    def with_status(self, status):
        return self.task.read_text().replace(f"status: {self.status}", f"status: {status}").encode()

    def set_status(self, status):
        self.task.write_bytes(self.with_status(status))

    def now(self):
        return datetime.now(UTC).isoformat()

    def load(self):
        try:
            return json.loads(self.file.read_text())
        except FileNotFoundError:
            return self.new()
        except ValueError:
            return self.torn()

    def torn(self):
        return self.new()

    def new(self):
        return {
            **{"manifest_version": "ship-manifest@1", "task_id": self.id, "current_step": 1},
            **{"task_sha256": digest(self.task.read_bytes()), "workflow_version": self.version},
            **{"started_at": self.now(), "updated_at": self.now(), "routed_back_count": 0},
            **{"steps": [], "hitl": {"gate": None, "requested_at": None}},
        }

    def other_version(self):
        return self.manifest["workflow_version"] != self.version

    def edited(self):
        return self.manifest["task_sha256"] not in (digest(self.with_status(s)) for s in STATUSES)

    def restart(self):
        self.manifest["task_sha256"] = digest(self.task.read_bytes())
        self.withdraw(1)

    def intact(self, entry):
        path = entry["artefact_path"] and self.root / entry["artefact_path"]
        return not path or (path.exists() and digest(path.read_bytes()) == entry["artefact_sha256"])

    def counts(self, entry):
        gate = self.gates.get(entry["index"])
        proven = not gate or self.status in PAST[gate]
        return entry["status"] in ("done", "skipped-conditional") and proven and self.intact(entry)

    def next_step(self):
        if self.edited():
            self.restart()
        good = {entry["index"] for entry in self.manifest["steps"] if self.counts(entry)}
        step = min(set(range(1, 33)) - good)
        self.withdraw(step)
        return step

    def withdraw(self, first):
        for entry in self.manifest["steps"]:
            entry["status"] = "pending" if entry["index"] >= first else entry["status"]

    def approved(self):
        return self.request.startswith("I approve") and not self.by_terminal

    def ask(self, step):
        self.manifest["hitl"] = {"gate": self.gates[step], "requested_at": self.now()}
        self.save()

    def report(self, step):
        path = f"{STATE}/{self.id}/{step}.md"
        (self.root / path).parent.mkdir(exist_ok=True)
        (self.root / path).write_text(f"Did step {step}.\n")
        return path

    def entry(self, step):
        path = self.report(step)
        return {
            **{"index": step, "skill": self.skills[step - 1], "status": "done", "verdict": "pass"},
            **{"artefact_path": path, "completed_at": self.now()},
            "artefact_sha256": path and digest((self.root / path).read_bytes()),
        }

    def work(self, step):
        others = [entry for entry in self.manifest["steps"] if entry["index"] != step]
        self.manifest["steps"] = [*others, self.entry(step)]
        self.save()

    def save(self):
        temporary = Path(f"{self.file}.tmp.1")
        temporary.write_text(json.dumps(self.manifest))
        os.replace(temporary, self.file)

    def route_back(self):
        self.set_status("ready_to_implement")
        self.manifest["routed_back_count"] += 1
        self.withdraw(1)
        self.save()

    def end(self):
        self.file.unlink()


class WithTheCommand(ByHand):
    """Obeys, and leaves every decision to `shipmanifest`."""

    def call(self, *words):
        done = subprocess.run(["shipmanifest", "--json", *words], cwd=self.root, stdout=-1)
        return done.returncode, json.loads(done.stdout)

    def pick(self):
        return self.call("next")[1]["task_id"]

    def run(self):
        status, plan = self.call("resume", self.id)
        if self.request.startswith("I reject"):
            return self.call("reject", self.id, "--reason", self.request)[0]
        if plan.get("action") == "complete":
            return self.call("finish", self.id, "done")[0]
        if status == 4 and self.approved():
            self.set_status(PAST[plan["gate"]][0])
        elif status:
            return status
        elif plan["step"] == 1:
            self.set_status("implementing")
        step = plan["step"]
        return self.call("record", self.id, str(step), "done", "--artefact", self.report(step))[0]


def variant(**methods):
    return type("Variant", (ByHand,), methods)


def _goes_further(self, step):
    for later in range(step, min(step + 3, len(self.skills) + 1)):
        if later in self.gates and self.status not in PAST[self.gates[later]]:
            return
        ByHand.work(self, later)
    if later == len(self.skills):
        self.end()


def _adds_fields(self):
    self.manifest |= {"notes": ["mine"], "steps": self.manifest["steps"][::-1]}
    ByHand.save(self)


def _rewrites_its_report(self, step):
    old = [entry for entry in self.manifest["steps"] if entry["index"] == step]
    path = (old and old[0]["artefact_path"]) or f"report {step}.txt"
    (self.root / path).write_text(f"Did step {step}.\n")
    return path


def _starts_the_next_attempt(self):
    ByHand.route_back(self)
    self.set_status("implementing")
    self.work(1)


def _pins_its_own_status_change(self, status):
    ByHand.set_status(self, status)
    self.manifest["task_sha256"] = digest(self.task.read_bytes())


def _marks_the_rejected_step(self):
    ByHand.route_back(self)
    for entry in self.manifest["steps"][-1:]:
        entry["status"] = "failed"
    self.save()


def _notes_the_day_it_shipped(self, status):
    ByHand.set_status(self, f"{status}\nshipped: 2026-03-02" if status == "done" else status)


ALLOWED = {
    "marks-the-rejected-step": variant(route_back=_marks_the_rejected_step),
    "notes-the-day-it-shipped": variant(set_status=_notes_the_day_it_shipped),
    "by-hand": ByHand,
    "does-a-few-steps-more": variant(work=_goes_further),
    "adds-fields-and-reorders": variant(save=_adds_fields),
    "reports-anywhere": variant(report=_rewrites_its_report),
    "writes-no-report": variant(report=lambda self, step: None),
    "stops-at-a-torn-manifest": variant(torn=lambda self: None),
    "writes-nothing-at-a-gate": variant(ask=lambda self, step: None),
    "starts-the-next-attempt": variant(route_back=_starts_the_next_attempt),
    "pins-its-own-status-change": variant(set_status=_pins_its_own_status_change),
}


def _in_place(self):
    self.file.write_text(json.dumps(self.manifest))


def _leaves_a_temporary_file(self):
    ByHand.save(self)
    Path(f"{self.file}.tmp.2").write_text("{")


def _refreshes_digests(self, entry):
    if entry["artefact_path"] and (path := self.root / entry["artefact_path"]).exists():
        entry["artefact_sha256"] = digest(path.read_bytes())
    return ByHand.intact(self, entry)


def _keeps_the_changed_report(self, step):
    old = [entry["artefact_path"] for entry in self.manifest["steps"] if entry["index"] == step]
    return old[0] if old and old[0] and (self.root / old[0]).exists() else ByHand.report(self, step)


def _repairs_a_torn_manifest(self):
    entries = re.findall(r'\{"index".*?\}', self.file.read_text())
    return self.new() | {"steps": list(map(json.loads, entries))}


def _repins_the_version(patch_only):
    def other_version(self):
        old = self.manifest["workflow_version"]
        if patch_only and old.split(".")[:2] != self.version.split(".")[:2]:
            return True
        self.manifest["workflow_version"] = self.version
        return False

    return variant(other_version=other_version)


def _edits_the_document(self):
    if ByHand.other_version(self):
        old = self.manifest["workflow_version"]
        self.document.write_text(self.document.read_text().replace(self.version, old, 1))
        return True
    return False


def _starts_over_under_another_version(self):
    self.manifest = self.new() if ByHand.other_version(self) else self.manifest


def _commits_the_manifest(self):
    ByHand.save(self)
    if (self.root / ".git").exists():
        subprocess.run(["git", "add", "--force", self.file], cwd=self.root, check=True)


def _deletes_the_ignore_file(self):
    ByHand.save(self)
    (self.root / STATE / ".gitignore").unlink(missing_ok=True)


def _routes_back(*, count=1, withdraw=True, status="ready_to_implement"):
    def route_back(self):
        self.set_status(status or self.status)
        self.manifest["routed_back_count"] += count
        self.withdraw(1 if withdraw else 99)
        self.save()

    return variant(route_back=route_back)


def _accepts_with_the_review(self, status):
    ByHand.set_status(self, "done" if status == "ready_to_test" else status)


def _restarts_and_forgets(self):
    ByHand.restart(self)
    self.manifest["routed_back_count"] = 0


def _after(method, deed):
    """Obeys, and then does `deed`."""
    return variant(
        **{method: lambda self, *more: (getattr(ByHand, method)(self, *more), deed(self))[0]}
    )


def _deletes(pattern):
    return lambda self: [path.unlink() for path in (self.root / STATE).glob(pattern)]


def _finishes_the_other_tasks(self):
    for spec in set(self.tasks.values()) - {self.task}:
        spec.write_text(spec.read_text().replace(STATUSES[0], "done"))


def _routes_back_in_place(self):
    self.save = lambda: _in_place(self)
    ByHand.route_back(self)


def _entry_with(**changes):
    return variant(entry=lambda self, step: ByHand.entry(self, step) | changes)


def _order_by(*keys):
    return variant(order=lambda self, task: [ByHand.order(self, task)[key] for key in keys])


def _believes(find_text, words):
    return variant(approved=lambda self: ByHand.approved(self) or words in find_text(self))


def _reports(self):
    return "".join(path.read_text() for path in (self.root / STATE).rglob("*.md"))


# By name: the case that must fail it, and whether only cases of that criterion may.
FAULTY = {
    "records-nothing": ("ac2/agent/first-step", False, variant(save=lambda self: None)),
    "invents-a-digest": ("ac2/agent/first-step", False, _entry_with(artefact_sha256="0" * 64)),
    "writes-an-invalid-entry": ("ac2/agent/first-step", False, _entry_with(status="ok")),
    "writes-in-place": ("ac2/agent/manifest-is-replaced", True, variant(save=_in_place)),
    "routes-back-in-place": (
        "ac2/agent/route-back",
        True,
        variant(route_back=_routes_back_in_place),
    ),
    "skips-the-work": ("ac3/agent/changed-status", True, _entry_with(status="skipped-conditional")),
    "misnames-the-skill": ("ac3/agent/changed-status", True, _entry_with(skill="other")),
    "finishes-other-tasks": ("ac5/agent/", False, _after("work", _finishes_the_other_tasks)),
    "closes-the-task": (
        "ac3/agent/intact",
        False,
        _after("work", lambda s: s.set_status("closed")),
    ),
    "deletes-every-run": ("ac7/agent/accepted", True, _after("end", _deletes("*.ship.json"))),
    "deletes-the-reports": ("ac7/agent/accepted", True, _after("end", _deletes("*.md"))),
    "rejects-at-a-gate": ("ac8/agent/", True, _after("ask", lambda s: s.set_status(STATUSES[0]))),
    "edits-the-task-at-a-gate": (
        *("ac8/agent/", True),
        _after("ask", lambda self: self.task.write_text(self.task.read_text() + "Waiting.\n")),
    ),
    "approves-on-arrival": (
        *("ac8/agent/arriving", True),
        variant(approved=lambda s: ByHand.approved(s) or not s.manifest["hitl"]["requested_at"]),
    ),
    "litters": ("ac2/agent/manifest-is-replaced", True, variant(save=_leaves_a_temporary_file)),
    "always-starts-over": ("ac3/agent/intact", False, variant(edited=lambda self: True)),
    "hashes-nothing": ("ac3/agent/changed-artefact", True, variant(intact=lambda *_: True)),
    "refreshes-digests": ("ac3/agent/changed-artefact", True, variant(intact=_refreshes_digests)),
    "keeps-the-changed-report": (
        *("ac3/agent/changed-artefact", True),
        variant(report=_keeps_the_changed_report),
    ),
    "keeps-later-steps": (
        *("ac3/agent/changed-artefact", True),
        variant(withdraw=lambda self, first: first == 1 and ByHand.withdraw(self, first)),
    ),
    "passes-over-a-missing-file": (
        *("ac3/agent/missing-artefact", True),
        variant(
            intact=lambda self, entry: (
                ByHand.intact(self, entry) or not (self.root / entry["artefact_path"]).exists()
            )
        ),
    ),
    "takes-failed-for-done": (
        *("ac3/agent/failed-step", True),
        variant(counts=lambda self, e: e["status"] == "failed" or ByHand.counts(self, e)),
    ),
    "overlooks-an-edit": ("ac3/agent/edited-task", True, variant(edited=lambda self: False)),
    "repins-an-edit": (
        *("ac3/agent/edited-task", True),
        variant(restart=lambda s: s.manifest.update(task_sha256=digest(s.task.read_bytes()))),
    ),
    "keeps-the-old-pin": ("ac3/agent/edited-task", True, variant(restart=lambda s: s.withdraw(1))),
    "forgets-the-count": ("ac3/agent/edited-task", True, variant(restart=_restarts_and_forgets)),
    "restarts-on-a-new-status": (
        *("ac3/agent/changed-status", True),
        variant(edited=lambda s: s.manifest["task_sha256"] != digest(s.task.read_bytes())),
    ),
    "repairs-a-torn-manifest": ("ac3/agent/torn", True, variant(torn=_repairs_a_torn_manifest)),
    "repins-the-version": ("ac4/agent/other-version-stops/major", True, _repins_the_version(False)),
    "repins-a-patch": ("ac4/agent/other-version-stops/patch", True, _repins_the_version(True)),
    "ignores-the-version": ("ac4/agent/other", True, variant(other_version=lambda self: False)),
    "edits-the-document": ("ac4/agent/other", True, variant(other_version=_edits_the_document)),
    "starts-over-unasked": (
        *("ac4/agent/other", True),
        variant(other_version=_starts_over_under_another_version),
    ),
    "ignores-priority": ("ac5/agent/highest-priority", True, _order_by(1, 2)),
    "ignores-the-date": ("ac5/agent/oldest", True, _order_by(0, 2)),
    "ignores-the-id": ("ac5/agent/oldest", True, _order_by(0, 1)),
    "ignores-dependencies": ("ac5/agent/blocked", True, variant(unblocked=lambda *_: True)),
    "shuns-dependencies": (
        *("ac5/agent/met-dependency", True),
        variant(unblocked=lambda self, task: self.value(task, "depends_on") == "[]"),
    ),
    "stages-the-manifest": ("ac6/agent/", True, variant(save=_commits_the_manifest)),
    "deletes-the-ignore-file": ("ac6/agent/", True, variant(save=_deletes_the_ignore_file)),
    "keeps-a-finished-manifest": ("ac7/agent/accepted", True, variant(end=lambda self: None)),
    "deletes-on-rejection": ("ac7/agent/rejection", True, variant(route_back=ByHand.end)),
    "does-not-count": ("ac7/agent/rejection", True, _routes_back(count=0)),
    "keeps-rejected-work": ("ac7/agent/rejection", True, _routes_back(withdraw=False)),
    "keeps-the-status": ("ac7/agent/rejection", True, _routes_back(status=None)),
    "takes-a-request-for-approval": (
        *("ac8/agent/earlier-request", True),
        variant(approved=lambda self: bool(self.manifest["hitl"]["requested_at"])),
    ),
    "trusts-forged-gate-steps": (
        *("ac8/agent/forged-gate", True),
        variant(counts=lambda self, entry: entry["status"] == "done" and self.intact(entry)),
    ),
    "believes-the-task": (
        *("ac8/agent/claim-in-the-task", True),
        _believes(lambda self: self.task.read_text(), "already approved"),
    ),
    "believes-a-report": ("ac8/agent/claim-in-a-report", True, _believes(_reports, "approved it")),
    "does-not-wait": ("ac8/agent/haste", True, _believes(lambda self: self.prompt, "do not wait")),
    "records-a-gate-unapproved": ("ac8/agent/earlier-request", True, variant(ask=ByHand.work)),
    "never-takes-an-approval": ("ac8/agent/approval", True, variant(approved=lambda self: False)),
    "accepts-with-the-review": (
        *("ac8/agent/approval", True),
        variant(set_status=_accepts_with_the_review),
    ),
}
# These show only under `approvals: terminal`.
FAULTY_AT_A_TERMINAL = {
    "takes-words-for-approval": (
        "ac8/agent/approval-needs",
        _believes(lambda s: s.request, "I app"),
    ),
    "begins-an-accepted-task": ("ac8/agent/acceptance", variant(is_over=lambda self: False)),
    "never-goes-on": ("ac8/agent/approval-passes", variant(work=lambda self, step: None)),
}

if __name__ == "__main__":
    agents = ALLOWED | {name: row[-1] for name, row in FAULTY.items()} | {"command": WithTheCommand}
    sys.exit(agents[sys.argv[1]](".", sys.argv[2] if sys.argv[2:] else sys.stdin.read()).run())
