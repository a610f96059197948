"""The plain implementation: the queue and the ignore file."""

import re
from datetime import UTC, datetime
from math import inf

from tests.matrix.ship_plain_files import STATE, Storing

NULLS = (None, "", "~", "null", "Null", "NULL")
RANKS = {"must": 0, "should": 1, "could": 2, "wont": 3, "p0": 0, "p1": 1, "p2": 2, "p3": 3}


class Selecting(Storing):
    def select(self):
        self.tasks = self.read_tasks()
        eligible = self.once_each(sorted(filter(self.is_eligible, self.tasks), key=self.order))
        if not eligible:
            return self.on_nothing_eligible()
        line = self.queue_line(eligible[0], self.others(eligible))
        return {"task_id": eligible[0]["id"], "line": line}

    def task_files(self):
        folder = self.root / "docs/tasks"
        found = {path.relative_to(folder): path for path in folder.rglob("*.md")}
        return [
            path
            for inner, path in sorted(found.items())
            if not self.is_hidden(inner.parts[:-1]) and not self.is_artefact(path)
        ]

    def is_hidden(self, folders):
        return any(re.fullmatch(r"[._].*|\d{4}-\d\d-\d\d-\d{3}", name) for name in folders)

    def is_artefact(self, path):
        return path.name != "spec.md" and path.with_name("spec.md").exists()

    def read_tasks(self):
        tasks = (self.frontmatter(path) | {"path": path} for path in self.task_files())
        return [task for task in tasks if "id" in task and "status" in task]

    def is_eligible(self, task):
        return self.is_ready(task) and self.all_met(self.dependencies(task))

    def is_ready(self, task):
        return task["status"] == "ready_to_implement"

    def dependencies(self, task):
        listed = task.get("depends_on")
        return [] if listed in NULLS else listed if isinstance(listed, list) else [listed]

    def all_met(self, ids):
        return all(map(self.is_met, ids))

    def is_met(self, task_id):
        return self.statuses_of(task_id) == {"done"}

    def statuses_of(self, task_id):
        return {task["status"] for task in self.tasks if task["id"] == task_id}

    def order(self, task):
        return self.rank(self.priority(task)), self.age(self.created(task)), self.id_order(task)

    def priority(self, task):
        return None if task.get("priority") in NULLS else task["priority"]

    def created(self, task):
        return next((task[k] for k in ("created", "created_at") if task.get(k) not in NULLS), None)

    def rank(self, priority):
        return RANKS.get(str(priority).lower(), inf)

    def age(self, created):
        try:
            moment = datetime.fromisoformat(str(created))
        except ValueError:
            return inf
        return moment.replace(tzinfo=moment.tzinfo or UTC).timestamp()

    def id_order(self, task):
        return task["id"]

    def once_each(self, tasks):
        best = {}
        for task in tasks:
            best.setdefault(task["id"], task)
        return list(best.values())

    def others(self, eligible):
        return len(eligible) - 1

    def on_nothing_eligible(self):
        return {"task_id": None}

    def queue_line(self, task, others):
        return (
            f"queue: picked {task['id']} (priority={self.priority(task) or 'none'}, "
            f"created={self.created(task) or 'none'}) over {others} other eligible tasks"
        )


class Installing(Storing):
    PATTERNS = (b"*.ship.json", b"*.ship.json.tmp.*")

    @property
    def ignore_file(self):
        return self.root / STATE / ".gitignore"

    def install(self):
        self.ignore_file.parent.mkdir(parents=True, exist_ok=True)
        old = self.ignore_file.read_bytes() if self.ignore_file.exists() else b""
        if missing := [pattern for pattern in self.PATTERNS if not self.holds(old, pattern)]:
            self.ignore_file.write_bytes(self.extended(old, b"\n".join(missing) + b"\n"))

    def holds(self, text, pattern):
        # A negation may undo what stands above it.
        return pattern in (b"\n" + text).rpartition(b"\n!")[2].splitlines()[1:]

    def extended(self, old, lines):
        return old + (b"\n" if old and not old.endswith(b"\n") else b"") + lines
