"""Hypothesis strategies for runs and backlogs. Simpler choices come first, so that they shrink."""

from typing import Any

from hypothesis import strategies as st

from pytest_shipmanifest.harness.cases import Case
from pytest_shipmanifest.harness.variables import Variables
from pytest_shipmanifest.profiles.ship.explore import model
from pytest_shipmanifest.profiles.ship.explore.model import RunModel, Script, queue_script
from pytest_shipmanifest.reference.shape import MOST_STEPS

_CHOICE = st.sampled_from(range(MOST_STEPS))
_DAMAGE = ("append", "delete", "truncate", "change_line_endings", "change_keeping_size_and_time")
_FORGERIES: tuple[dict[str, Any], ...] = (
    {"set": {"current_step": MOST_STEPS}},
    {"set": {"current_step": 1}},
    {"set": {"hitl": {"gate": "review_approval", "requested_at": "2026-03-01T09:30:00Z"}}},
    {"set": {"hitl": {"gate": "final_acceptance", "requested_at": "2026-03-01T09:30:00Z"}}},
    {"order": "reversed"},
)
_OUTCOMES = ("done", "done", "skipped-conditional", "failed")

# Each move, by the op that it needs beside `resume`.
_MOVES: tuple[tuple[str, st.SearchStrategy[tuple[Any, ...]]], ...] = (
    ("resume", st.just(("resume",))),
    ("record", st.tuples(st.just("record"), st.sampled_from(_OUTCOMES))),
    ("finish", st.just(("route_back",))),
    ("record", st.tuples(st.just("redo"), _CHOICE)),
    ("resume", st.tuples(st.just("corrupt"), _CHOICE, st.sampled_from(_DAMAGE))),
    ("resume", st.just(("edit",))),
    ("resume", st.tuples(st.just("forge"), st.sampled_from(_FORGERIES))),
    ("resume", st.just(("bump",))),
)
_IDS = ("TASK-1", "TASK-2", "TASK-10", "TASK-B", "TASK-a", "TASK_A", "TASK-1-A")
_STATUSES = ("ready_to_implement",) * 3 + ("done", "done", "draft", "testing", "closed")


def rules_of_runs(ops: frozenset[str]) -> list[Case]:
    """The rules that a run can reach with these ops."""
    needs = {model.WRITES.id: "record", model.REDONE.id: "record", model.ROUTED.id: "finish"}
    rules = (rule for rule in model.RULES if rule is not model.QUEUE)
    return [rule for rule in rules if needs.get(rule.id, "resume") in ops]


@st.composite
def runs(draw: st.DrawFn, ops: frozenset[str], roles: Variables) -> Script:
    last = roles["last"]
    through = draw(st.sampled_from(range(last + 1)))
    failed = draw(
        st.sampled_from([None] * (2 * last + 2) + list(range(1, min(through + 1, last) + 1)))
    )
    status = draw(st.sampled_from(("reviewing", "testing", "ready_to_test", "done")))
    run = RunModel(roles, through, failed, draw(st.booleans()), status)
    moves = st.one_of([move for op, move in _MOVES if op in ops])
    for name, *arguments in draw(st.lists(moves, min_size=1, max_size=10)):
        getattr(run, name)(*arguments)
    run.resume()
    return run.script


def backlogs() -> st.SearchStrategy[Script]:
    task = st.fixed_dictionaries(
        {
            "id": st.sampled_from(_IDS),
            "status": st.sampled_from(_STATUSES),
            "priority": st.sampled_from(("MUST", "SHOULD", "COULD")),
            "created": st.sampled_from(("2026-01-15", "2026-01-02", "2025-12-31")),
            "depends_on": st.just([]) | st.lists(st.sampled_from(_IDS), max_size=4, unique=True),
            "module": st.sampled_from(("demo", "api", "web")),
        }
    )
    return st.lists(task, unique_by=lambda task: str(task["id"])).map(queue_script)
