"""Finds the parts of a ship case that would have no effect where they stand."""

from collections.abc import Iterable, Mapping
from typing import Any

from pytest_shipmanifest.errors import unknown
from pytest_shipmanifest.harness.cases import Case
from pytest_shipmanifest.harness.validation import require_arguments, require_sound_matchers
from pytest_shipmanifest.profiles.ship.builders.factory import DEFAULT_TASK
from pytest_shipmanifest.profiles.ship.builders.repo import FakeRepo
from pytest_shipmanifest.profiles.ship.cases import postconditions
from pytest_shipmanifest.profiles.ship.cases.roles import named_steps
from pytest_shipmanifest.reference.shape import MOST_STEPS

_PROGRESS = ("done_through", "parked_at", "failed_at")
_PLACE_OF_A_TASK = {"id": "", "module": "demo", "slug": "sample"}


def validate(case: Case) -> None:
    """Raises `ValueError`. The names and types of the case's arguments are known to be right."""
    _validate_given(case.given)
    for verb, arguments in case.moves:
        _validate_move(verb, arguments)
        if case.given.get("repo") == "none" and verb != "validate":
            raise ValueError(f"`{verb}` needs a repo; drop `repo: none`")
    for step in named_steps(case):
        if isinstance(step, int) and not 0 <= step <= MOST_STEPS:
            raise ValueError(f"no workflow has a step {step}")


def _validate_given(given: Mapping[str, Any]) -> None:
    repo = given.get("repo", "installed")
    if repo == "none":
        _refuse(given, given.keys() - {"repo"}, "with `repo: none`")
    if repo == "empty":
        _refuse(given, ["version"], "with `repo: empty`")
    tasks = given.get("tasks")
    if all(given.get(name) is None for name in _PROGRESS):
        without = "without `done_through`, `parked_at` or `failed_at`"
        _refuse(given, ["skipped", "routed_back", "artefacts"], without)
        if repo == "empty" or tasks is not None or "task_text" in given:
            _refuse(given, ["status"], f"here, {without}")
    else:
        _validate_run(given)
    places = []
    for task in tasks or ():
        require_arguments("tasks", task, FakeRepo.add_task)
        if task.get("text") is not None:
            _refuse(task, task.keys() - {"text", *_PLACE_OF_A_TASK}, "beside a task's `text`")
        places.append([task.get(name, usual) for name, usual in _PLACE_OF_A_TASK.items()])
        if places.count(places[-1]) > 1:
            raise ValueError(f"`tasks` lists {task['id']} twice; give one copy another `module`")


def _validate_run(given: Mapping[str, Any]) -> None:
    skipped, failed = given.get("skipped", ()), given.get("failed_at")
    if failed in skipped:
        raise ValueError(f"step {failed} is in `skipped`, and is `failed_at` too")
    for task in given.get("tasks") or ():
        is_the_runs = task.get("id") == given.get("task_id", DEFAULT_TASK)
        if is_the_runs and task.get("status", given.get("status")) != given.get("status"):
            raise ValueError(f"the run sets the status of {task['id']}; put `status` in `given`")


def _validate_move(verb: str, arguments: Mapping[str, Any]) -> None:
    leaves = arguments.get("leaves", ())
    if strays := set(leaves) - postconditions.CONDITIONS.keys():
        raise ValueError(unknown("`leaves` condition", min(strays), postconditions.CONDITIONS))
    require_sound_matchers(arguments.get("has"))
    if "harmless-temp-name" in leaves and arguments.get("writes") != "watched":
        raise ValueError("`harmless-temp-name` needs `writes: watched`")
    if len(arguments.get("replace", ())) not in (0, 2):
        raise ValueError(f"`{verb}`: `replace` takes the old text and the new, as [old, new]")
    if verb == "corrupt" and (arguments.get("how") == "swap") == (arguments.get("other") is None):
        raise ValueError("`corrupt`: `how: swap` and `other` go together")


def _refuse(fields: Mapping[str, Any], names: Iterable[str], where: str) -> None:
    for name in sorted(names):
        if fields.get(name):
            raise ValueError(f"`{name}` would have no effect {where}")
