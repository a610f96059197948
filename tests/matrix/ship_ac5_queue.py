"""Faults in which task is picked, and in the line that says so."""

import re
from datetime import datetime
from math import inf

import yaml

from pytest_shipmanifest.errors import Refused
from tests.matrix.ship_faults import fault, faults
from tests.matrix.ship_plain import Plain
from tests.matrix.ship_plain_files import STATE
from tests.matrix.ship_plain_queue import RANKS
from tests.matrix.ship_plain_runs import TASK_STATUSES


@fault("Q1", each=[status for status in TASK_STATUSES if status != "ready_to_implement"])
class PicksATaskThatIs(Plain):
    def is_ready(self, task):
        return task["status"] == self.it or super().is_ready(task)


@fault("Q1", each=[status for status in TASK_STATUSES if status != "done"])
class TakesForMetADependencyThatIs(Plain):
    def is_met(self, task_id):
        return self.statuses_of(task_id) in ({"done"}, {self.it})


@fault(
    "Q1",
    each={
        "date-then-priority": lambda rank, age, name: (age, rank, name),
        "id-then-date": lambda rank, age, name: (rank, name),
        "no-priority": lambda rank, age, name: (age, name),
        "file-order-for-ties": lambda rank, age, name: (rank, age),
        "newest-first": lambda rank, age, name: (rank, -age, name),
        "lowest-priority-first": lambda rank, age, name: (-rank, age, name),
        "should-as-must": lambda rank, age, name: (max(rank, 1), age, name),
        "could-as-should": lambda rank, age, name: (min(rank, 1), age, name),
        "could-before-should": lambda rank, age, name: ({1: 2, 2: 1}.get(rank, rank), age, name),
        "highest-id-first": lambda rank, age, name: (rank, age, [-ord(c) for c in name]),
    },
)
class OrdersBy(Plain):
    def order(self, task):
        return self.it(*super().order(task))


faults("Q1", "id_order", {
    "sorts-ids-naturally": lambda self, t: re.sub(r"\d+", lambda n: n[0].zfill(9), t["id"]),
    "sorts-ids-without-case": lambda self, task: task["id"].lower(),
    "sorts-ids-without-punctuation": lambda self, task: re.sub(r"[\W_]", "", task["id"]),
    "sorts-by-the-number-alone": lambda self, task: task["id"].rpartition("-")[2],
    "sorts-by-folder-name": lambda self, task: task["path"].parent.name,
    "sorts-short-ids-first": lambda self, task: (len(task["id"]), task["id"]),
})  # fmt: skip
faults("Q1", "id_order", {
    "sorts-ids-as-utf-16": lambda self, task: task["id"].encode("utf-16-be"),
}, level="should")  # fmt: skip
faults("Q1", "age", {
    "compares-only-months": lambda self, created: str(created)[:7],
    "ignores-the-year": lambda self, created: str(created)[5:],
    "compares-days-first": lambda self, created: str(created).split("-")[::-1],
})  # fmt: skip
faults("Q1", "all_met", {
    "ignores-dependencies": lambda self, ids: True,
    "takes-any-dependency-for-unmet": lambda self, ids: not ids,
    "needs-one-dependency": lambda self, ids: not ids or any(map(self.is_met, ids)),
    "checks-the-first-dependency": lambda self, ids: Plain.all_met(self, ids[:1]),
    "checks-the-last-dependency": lambda self, ids: Plain.all_met(self, ids[-1:]),
    "checks-two-dependencies": lambda self, ids: Plain.all_met(self, ids[:2]),
    "checks-the-outer-dependencies": lambda self, ids: Plain.all_met(self, ids[:1] + ids[-1:]),
    "counts-a-repeated-dependency-twice": lambda self, ids: len(ids)
    == len(set(filter(self.is_met, ids))),
})  # fmt: skip
faults("Q1", "is_met", {
    "takes-unknown-for-met": lambda self, name: self.statuses_of(name) <= {"done"},
    "crashes-on-an-unknown-dependency": lambda self, name: max(self.statuses_of(name)) == "done",
    "matches-a-longer-id": lambda self, name: any(
        t["id"].startswith(name) and t["status"] == "done" for t in self.tasks
    ),
    "matches-a-shorter-id": lambda self, name: any(
        name.startswith(t["id"]) and t["status"] == "done" for t in self.tasks
    ),
    "matches-ids-without-case": lambda self, name: Plain.is_met(self, name.upper()),
    "follows-dependencies-of-done-tasks": lambda self, name: Plain.is_met(self, name)
    and all(self.all_met(self.dependencies(t)) for t in self.tasks if t["id"] == name),
})  # fmt: skip
faults("Q1", "is_eligible", {
    "excuses-a-dependency-on-itself": lambda self, task: self.is_ready(task)
    and self.all_met([name for name in self.dependencies(task) if name != task["id"]]),
    "never-picks-could": lambda self, t: Plain.is_eligible(self, t) and self.priority(t) != "COULD",
    "passes-over-a-task-with-a-manifest": lambda self, task: Plain.is_eligible(self, task)
    and not (self.root / STATE / f"{task['id']}.ship.json").exists(),
    "looks-for-dependencies-in-one-module": lambda self, task: Plain.is_eligible(self, task)
    and all(
        other["path"].parents[1] == task["path"].parents[1]
        for other in self.tasks
        if other["id"] in self.dependencies(task)
    ),
})  # fmt: skip
faults("Q1", "order", {
    "prefers-a-task-with-a-manifest": lambda self, task: (
        not (self.root / STATE / f"{task['id']}.ship.json").exists(), Plain.order(self, task)
    ),
    "prefers-fewer-dependencies": lambda self, task: (
        Plain.order(self, task)[:2], len(self.dependencies(task)), task["id"]
    ),
})  # fmt: skip
faults("Q1", "on_nothing_eligible", {
    "crashes-on-an-empty-queue": lambda self: [][0],
    "falls-back-to-a-blocked-task": lambda self: {
        "task_id": next((task["id"] for task in self.tasks if self.is_ready(task)), None)
    },
})  # fmt: skip
faults("Q1", "task_files", {
    "crashes-with-no-tasks-folder": lambda self: [
        *(self.root / "docs/tasks").iterdir(), Plain.task_files(self)
    ][-1],
}, level="should")  # fmt: skip


@fault("Q1")
class TakesTheIdFromTheFolder(Plain):
    def read_tasks(self):
        named = ((t, re.match(r".*?-\d+", t["path"].parent.name)) for t in super().read_tasks())
        return [task | {"id": found[0]} if found else task for task, found in named]


@fault("Q1")
class BelievesTheBacklog(Plain):
    def is_ready(self, task):
        backlog = self.root / "docs/tasks/BACKLOG.md"
        is_struck = backlog.exists() and f"[done] {task['id']}" in backlog.read_text()
        return super().is_ready(task) and not is_struck


@fault("Q1")
class ClaimsThePickedTask(Plain):
    def queue_line(self, task, others):
        file = task["path"]
        file.write_bytes(file.read_bytes().replace(b"ready_to_implement", b"implementing"))
        return super().queue_line(task, others)


faults("Q2", "others", {
    "counts-the-winner": lambda self, eligible: len(eligible),
    "counts-blocked-tasks": lambda self, eligible: sum(map(self.is_ready, self.tasks)) - 1,
    "counts-every-task": lambda self, eligible: len(self.tasks) - 1,
    "counts-only-its-priority": lambda self, eligible: sum(
        self.priority(task) == self.priority(eligible[0]) for task in eligible[1:]
    ),
})  # fmt: skip


@fault(
    "Q2",
    each={
        "singular": ("1 other eligible tasks", "1 other eligible task"),
        "no-for-0": ("over 0", "over no"),
        "lower-case": ("=MUST", "=must"),
        "priority-None": ("priority=none", "priority=None"),
        "created-undefined": ("created=none", "created=undefined"),
        "date-as-timestamp": (r"(=\d{4}-\d\d-\d\d)\)", r"\1T00:00:00.000Z)"),
        "timestamp-as-date": (r"(=\d{4}-\d\d-\d\d)[^)]+", r"\1"),
        "zone-spelt-anew": (r"Z\)", "+00:00)"),
        "p0-as-must": ("=p0", "=MUST"),
        "final-newline": ("$", "\n"),
    },
)
class Misprints(Plain):
    def queue_line(self, task, others):
        return re.sub(*self.it, super().queue_line(task, others))


@fault(
    "Q3",
    level="should",
    each={
        "capital-null": (": (Null|NULL)", ": nothing"),
        "quoted-keys": (r"""(?m)^["']\w+["']:.*\n""", ""),
        "space-before-the-colon": (r"(?m)^\w+ +:.*\n", ""),
        "folded-scalars": (r"[>|]-\n +", "x"),
        "aliases": (r"\*\w+", "nothing"),
    },
)
@fault(
    "Q3",
    each={
        "block-lists": (r"(?m)^ +- .*\n", ""),
        "unindented-lists": (r"(?m)^- .*\n", ""),
        "lists-at-four-spaces": (r"(?m)^ {3,}- .*\n", ""),
        "flow-lists": (r"(?m)^depends_on: \[.+\]", ""),
        "flow-lists-over-lines": (r"(?m)^depends_on: \[[^]]*\n[^]]*\]", ""),
        "flow-lists-on-the-next-line": (r"(?m)^depends_on:\n +\[.*\]", ""),
        "items-after-a-comment": (r"(?m)^ *#.*\n( *- .*\n)+", ""),
        "items-after-a-blank-line": (r"(?m)^\n( *- .*\n)+", ""),
        "commas-with-no-space": (r",(?=\w)", "_"),
        "a-trailing-comma": (r",\s*\]", ", nothing]"),
        "a-spaced-empty-list": (r"\[ +\]", "[nothing]"),
        "tilde": (": ~", ": nothing"),
        "null": (": null", ": nothing"),
        "an-empty-value": (r"depends_on:\n(?![ #\n-])", "depends_on: nothing\n"),
        "nested-keys": (r"(?m)^ +(?=status:)", ""),
        "quoted-items": (r"""(?<=[-,[]) ?["']([\w-]+)["']""", r" x\1"),
        "comments-on-items": (r"(?m)^( *- \S+) +#", r"\1_"),
        **{
            f"{what}-{field}": (rf"(?m)^({field}: ){pattern}", r"\1x\2")
            for field in ("id", "status", "priority", "created")
            for what, pattern in {
                "double-quoted": '"(.*)"',
                "single-quoted": "'(.*)'",
                "commented": r"(\S+) +#.*",
            }.items()
        },
    },
)
class Misreads(Plain):
    def parse_header(self, header):
        return super().parse_header(re.sub(*self.it, header))


@fault("Q3")
class CrashesWithNoDependsOn(Plain):
    def dependencies(self, task):
        return super().dependencies({"depends_on": task["depends_on"]})


@fault("Q3")
class ReadsOnIntoTheBody(Plain):
    def header(self, text):
        statuses = re.findall(r"(?m)^status: \w+\n", text[len(super().header(text)) :])
        return super().header(text) + "".join(statuses)


@fault("Q3")
class CrashesOnQuotedAndBareDates(Plain):
    def read_tasks(self):
        tasks = super().read_tasks()
        headers = (self.header(self.decode(task["path"].read_bytes())) for task in tasks)
        sorted(fields["created"] for fields in map(yaml.safe_load, headers) if "created" in fields)
        return tasks


faults("Q3", "header", {
    "splits-at-any-three-dashes": lambda self, text: [*text.split("---"), ""][1],
    "reads-only-the-first-4-kib": lambda self, text: Plain.header(self, text[:4096]),
})  # fmt: skip

faults("Q4", "rank", {
    "knows-no-p-numbers": lambda self, p: inf if str(p)[0] in "pP" else Plain.rank(self, p),
    "minds-the-case": lambda self, p: Plain.rank(self, p) if str(p).isupper() else inf,
    "ranks-unknown-first": lambda self, p: RANKS.get(str(p).lower(), -1),
    "ranks-unknown-as-wont": lambda self, p: min(Plain.rank(self, p), 3),
    "ranks-wont-as-could": lambda self, p: {3: 2}.get(Plain.rank(self, p), Plain.rank(self, p)),
})  # fmt: skip
faults("Q4", "created", {
    "ignores-created-at": lambda self, t: Plain.created(self, t | {"created_at": None}),
    "prefers-created-at": lambda self, t: t.get("created_at") or Plain.created(self, t),
})  # fmt: skip
faults("Q4", "age", {
    "compares-dates-as-text": lambda self, created: created or "~",
    "ranks-undated-first": lambda self, created: Plain.age(self, created) if created else -inf,
    "drops-the-zone": lambda self, created: Plain.age(self, str(created)[:19]),
    "drops-the-time": lambda self, created: Plain.age(self, str(created)[:10]),
    "crashes-on-a-bad-date": lambda self, created: Plain.age(
        self, created and datetime.fromisoformat(created)
    ),
})  # fmt: skip
faults("Q4", "decode", {
    "trips-on-a-byte-order-mark": lambda self, data: data.decode().replace("\r\n", "\n"),
    "trips-on-crlf": lambda self, data: data.decode("utf-8-sig"),
})  # fmt: skip
faults("Q4", "dependencies", {
    "ignores-a-lone-dependency": lambda self, task: Plain.dependencies(self, task)
    if isinstance(task.get("depends_on"), list)
    else [],
    "spells-out-a-lone-dependency": lambda self, task: Plain.dependencies(self, task)
    and list(task["depends_on"]),
})  # fmt: skip


@fault("Q4")
class ReadsIdsAsNumbers(Plain):
    def read_tasks(self):
        return [task | {"id": str(yaml.safe_load(task["id"]))} for task in super().read_tasks()]


@fault("Q5")
class StopsAtAnUnreadableTask(Plain):
    def on_unreadable(self, path):
        if path.name == "spec.md":
            raise Refused(f"cannot read {path}")
        return {}


faults("Q5", "once_each", {"counts-an-id-twice": lambda self, tasks: tasks})
faults("Q5", "is_met", {"needs-one-done-copy": lambda self, name: "done" in self.statuses_of(name)})
faults("Q5", "is_hidden", {"reads-the-archive": lambda self, folders: False})
faults("Q5", "is_artefact", {
    "reads-artefacts-as-tasks": lambda self, path: False,
    "misses-lone-files": lambda self, path: path.name != "spec.md",
})  # fmt: skip


@fault("Q5", each={"first": -1, "last": 1})
class KeepsOnlyOneCopy(Plain):
    def read_tasks(self):
        return list({task["id"]: task for task in super().read_tasks()[:: self.it]}.values())
