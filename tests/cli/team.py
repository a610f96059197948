"""A git repo with the short workflow, one task and some code, and those who work in it."""

import re

from pytest_shipmanifest.runs import answers
from pytest_shipmanifest.runs.lookup import Runs
from tests.support import commit_all, git, write

TASK, SPEC = "API-1", "docs/tasks/api/API-1-tokens/spec.md"


def spec(task_id, status="ready_to_implement", more=""):
    return f"---\nid: {task_id}\nstatus: {status}\n{more}---\nReject expired tokens.\n"


class Team:
    def __init__(self, command, root, top=None, approvals="terminal", commits=True):
        self.root, self.top = root, top or root
        self.ship = lambda *arguments: command(self.root, *arguments)
        self.reports = f"docs/tasks/.workflow/{TASK}"
        self.serial = 0
        root.mkdir(parents=True, exist_ok=True)
        git(self.top, "init", "--quiet")
        git(self.top, "config", "user.name", "The Reviewer")
        git(self.top, "config", "user.email", "reviewer@example.invalid")
        assert self.ship("install", "--short", "--approvals", approvals).status == 0
        self.write({SPEC: spec(TASK), "app.py": "old\n", "lib.py": "one\ntwo\n"})
        if commits:
            self.commit()

    def write(self, files):
        write(self.root, files)

    def git(self, *arguments):
        return git(self.root, *arguments)

    def commit(self):
        return commit_all(self.top)

    @property
    def status(self):
        return re.search(r"status: (\w+)", (self.root / SPEC).read_text())[1]

    def set_status(self, status):
        self.write({SPEC: (self.root / SPEC).read_text().replace(self.status, status)})

    def record(self, step, *options):
        self.serial += 1
        report = f"{self.reports}/{step}.md"
        self.write({report: f"Take {self.serial}.\n"})
        return self.ship("record", TASK, step, "done", "--artefact", report, *options)

    def build(self):
        """Steps 1 to 4, in which app.py changes."""
        assert self.ship("resume", TASK).status == 0
        self.set_status("implementing")
        self.write({"app.py": "new\n"})
        assert [self.record(step).status for step in range(1, 5)] == [0] * 4

    def reach_the_review(self):
        self.build()
        self.set_status("reviewing")
        ran = self.record(5, "--verdict", "pass")
        assert ran.status == 4, ran.err
        return ran

    def reach_the_final_gate(self):
        self.reach_the_review()
        self.approve()
        self.set_status("testing")
        ran = self.record(7)
        assert ran.status == 4, ran.err
        return ran

    def approve(self, task_id=TASK, force=False):
        """A yes, given without the time that a terminal takes. Returns the report's path."""
        runs = Runs(str(self.root), "docs/ship/ship-tasks.md")
        return answers.approve(runs, task_id, lambda question: True, force=force)[1]

    def resume(self):
        return self.ship("resume", TASK)
