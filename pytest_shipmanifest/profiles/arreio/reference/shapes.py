"""The three shapes that a Work Input can have."""

import re
from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

from pytest_shipmanifest.errors import Refused
from pytest_shipmanifest.profiles.arreio.reference.contract import (
    INDEX,
    LABEL,
    TASKS_FOLDER,
    WORK_ID,
)

SHAPES = {"plan-id": "plan-based", "task-file": "task-file", "ad-hoc": "ad-hoc"}

Plans = Mapping[str, Sequence[str]]  # the names of the non-empty files in each work folder


class Resolved(NamedTuple):
    shape: str
    work_id: str | None = None  # an ad-hoc run gets one in Triage
    task_file: str | None = None


def given_fields(work_input: Mapping[str, Any]) -> list[str]:
    return [name for name in SHAPES if str(work_input.get(name) or "").strip()]


def resolve(work_input: Mapping[str, Any], plans: Plans) -> Resolved:
    given = given_fields(work_input)
    if len(given) != 1:
        found = " and ".join(given) or "none"
        raise Refused(f"exactly one of plan-id, task-file and ad-hoc must be set; found {found}")
    shape, value = SHAPES[given[0]], str(work_input[given[0]]).strip()
    if shape == "ad-hoc":
        return Resolved(shape)
    if shape == "task-file":
        return Resolved(shape, *_task_file(value, plans))
    if not re.fullmatch(WORK_ID, value):
        raise Refused(f"the plan-id {value} is not of the form YYYY-MM-DD-NNN")
    if INDEX not in plans.get(value, ()):
        raise Refused(f"{TASKS_FOLDER}/{value}/{INDEX} is missing or empty")
    return Resolved(shape, value)


def label_of(file_name: str) -> str | None:
    """`T02a` for `T02a-name.md`."""
    found = re.match(rf"{LABEL}(?![a-zA-Z0-9])", file_name)
    return found[0] if found else None


def _task_file(value: str, plans: Plans) -> tuple[str, str]:
    matches = []
    if named := re.fullmatch(rf"({WORK_ID})-({LABEL})", value):
        matches = [name for name in plans.get(named[1], ()) if label_of(name) == named[2]]
    elif named := re.fullmatch(rf"(?:\./)?{TASKS_FOLDER}/({WORK_ID})/(.+)", value):
        matches = [name for name in plans.get(named[1], ()) if name == named[2] != INDEX]
    if not named or len(matches) != 1:
        raise Refused(f"{value} names {len(matches)} task files, not one")
    return named[1], f"{TASKS_FOLDER}/{named[1]}/{matches[0]}"
