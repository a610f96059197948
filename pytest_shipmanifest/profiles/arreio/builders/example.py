"""The content of a healthy work folder and of its run, for `ArreioWork` to write."""

from collections.abc import Sequence
from typing import Any

from pytest_shipmanifest.profiles.arreio.reference import execution, scheduling
from pytest_shipmanifest.profiles.arreio.reference.contract import (
    APPLICABLE_GATES,
    BLOCKED,
    CARRIED,
    COMPLETED,
    FINISHED,
    GATES,
    NOT_STARTED,
    RETRY_LIMIT,
    SKIPPED,
)

Fields = dict[str, Any]

_REASON = "the service is not available yet"


class Example:
    """One run over new tasks. Each task depends on the last finished task before it."""

    def __init__(self, work_id: str, statuses: Sequence[str], mode: str) -> None:
        self.work_id = work_id
        self.mode = mode
        self.tasks: dict[str, Fields] = {}
        dependencies: list[str] = []
        for number, status in enumerate(statuses, 1):
            label = f"T{number:02}"
            self.tasks[label] = {
                "id": f"{work_id}-{label}",
                "title": f"Part {number}",
                "unit": f"U{number}",
                "status": status,
                **({"reason": _REASON} if status in CARRIED else {}),
                "priority": "P1",
                "dependencies": dependencies,
                "files": {"create": [f"src/part{number}.py"], "test": [f"tests/part{number}.py"]},
            }
            if status in FINISHED:
                dependencies = [self.tasks[label]["id"]]

    def task_body(self, label: str) -> str:
        task = self.tasks[label]
        return (
            f"# {task['title']}\n\n## Acceptance Criterion\n\n{_criterion(task)}.\n\n"
            f"## Acceptance Criteria\n\n- {_box(task)} {_criterion(task)}\n"
        )

    def index_body(self) -> str:
        rows = []
        for label, task in self.tasks.items():
            suffix = execution.row_suffix(task["status"], _REASON) or ""
            rows.append(f"- {_box(task)} {label} — {task['title']} {suffix}".rstrip())
        return "# Tasks\n\n" + "\n".join(rows) + "\n"

    def work_input(self) -> Fields:
        header = {"type": "work-input", "timestamp": self._at("09:00"), "source": "user"}
        return header | {"status": "complete", "interactionMode": "smart", "plan-id": self.work_id}

    def manifest(self) -> tuple[Fields, Fields]:
        """The header and the body, as for the plan and the log."""
        header = self._header("09:10", "triage")
        header |= {"work-branch-base": "main", "work-branch-state": "created"}
        tasks = [
            {name: value for name, value in task.items() if name != "reason"}
            | {"status": NOT_STARTED, "acceptance-criterion": _criterion(task)}
            | {"risk": "low", "ready": not task["dependencies"]}
            for task in self.tasks.values()
        ]
        return header, {
            "tasks": tasks,
            "ready-tasks": scheduling.ready(tasks),
            "already-complete-tasks": [],
            "related-learnings": {},
            "dependency-warning": None,
            "work-state": "ready",
        }

    def plan(self) -> tuple[Fields, Fields]:
        tasks = list(self.tasks.values())
        in_waves = self.mode == "parallel"
        listed = {"waves": scheduling.waves(tasks)} if in_waves else scheduling.order(tasks)
        policies = ("resume", "blocked", "skip", "complete", "regression")
        return self._header("09:20", "prepare", "triage") | {"executionMode": self.mode}, {
            "test-environment": {"runner": "pytest", "packageManager": None},
            "baseline": {"state": "green", "known-failing-snapshot": []},
            "execution-list": {self.mode: listed} if in_waves else listed,
            "upstream-skipped": False,
            "applicable-gates": list(APPLICABLE_GATES),
            "retry-limit": RETRY_LIMIT,
            "policy": dict.fromkeys(policies, "as the task execution rules define it"),
            "work-state": "ready",
        }

    def log(self) -> tuple[Fields, Fields]:
        header = self._header("11:00", "execute", "prepare", "triage")
        statuses = [task["status"] for task in self.tasks.values()]
        counts = {
            name: statuses.count(name) for name in (COMPLETED, *CARRIED, *sorted(set(statuses)))
        }
        unticked = [t["id"] for t in self.tasks.values() if not execution.is_ticked(t["status"])]
        return header | {"executionMode": self.mode}, {
            "results": [self._result(task) for task in self.tasks.values()],
            "aggregators": {"total": len(statuses), **counts, "in-progress-left": 0},
            "regression-detection": {"baseline-state": "green", "new-regressions": []},
            "final-index-state": {
                "checklist-matches-task-files": True,
                "uncompleted-rows": unticked,
            },
        }

    def results_in_prose(self) -> str:
        results = (f"### {task['id']}: {task['status']}\n" for task in self.tasks.values())
        return "## Results\n\n" + "\n".join(results)

    def _header(self, time: str, *phases: str) -> Fields:
        return {f"{phase}-id": f"{self.work_id}-{phase}" for phase in phases} | {
            "work-id": self.work_id,
            "work-branch": "work/sample",
            "input-shape": "plan-based",
            "interactionMode": "smart",
            "status": "complete",
            "timestamp": self._at(time),
        }

    def _result(self, task: Fields) -> Fields:
        gates_passed = {SKIPPED: 0, BLOCKED: 1}.get(task["status"], len(GATES))
        return {
            "task-id": task["id"],
            "outcome": task["status"],
            "gate-trace": {
                gate: {"passed": number < gates_passed, "at": self._at(f"10:{number}0")}
                for number, gate in enumerate(GATES)
            },
            "retries-used": RETRY_LIMIT if task["status"] == BLOCKED else 0,
            "reason": task.get("reason"),
            "index-checkbox-flipped": execution.is_ticked(task["status"]),
        }

    def _at(self, time: str) -> str:
        return f"2026-01-15T{time}:00Z"


def _criterion(task: Fields) -> str:
    return f"{task['title']} answers its caller"


def _box(task: Fields) -> str:
    return "[x]" if execution.is_ticked(task["status"]) else "[ ]"
