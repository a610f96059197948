"""A slip in a task or a workflow is named, and never read as something harmless."""

import subprocess
import sys
from importlib.metadata import version

import pytest

from tests.cli.team import SPEC, TASK, spec

WORKFLOW = "docs/ship/ship-tasks.md"


@pytest.mark.parametrize(
    "line",
    [
        "depends_no: [X]",
        "dpends_on: [X]",
        "depends_om: [X]",
        "priorty: MUST",
        "craeted: 2026-01-01",
    ],
)
def test_a_mistyped_key_is_refused(team, line):
    team.write({SPEC: spec(TASK, more=f"{line}\n")})
    ran = team.ship("next")
    assert (ran.status, f"`{line.partition(':')[0]}` is not read" in ran.err) == (1, True)


def test_other_keys_are_left_alone(team):
    team.write({SPEC: spec(TASK, more="creates: [a]\ncreated_by: me\ndeploys_on: x\nprior: y\n")})
    assert team.ship("next").status == 0


@pytest.mark.parametrize("value", ["false", "No", "true", "never", "required"])
def test_a_condition_must_say_when(team, value):
    text = (team.root / WORKFLOW).read_text()
    team.write({WORKFLOW: text.replace("skill: test }", f"skill: test, condition: {value} }}")})
    assert f"`condition: {value}` is unclear" in team.resume().err


@pytest.mark.parametrize(
    ("status", "advice"),
    [
        ("To Do", "use one of draft, ready_to_implement,"),
        ("not_ready_to_implement", "use one of"),
        ("ready-to-implement", "the nearest is 'ready_to_implement'"),
    ],
)
def test_only_a_near_miss_is_suggested(team, status, advice):
    team.write({SPEC: spec(TASK, status)})
    assert f"unknown status '{status}'; {advice}" in team.resume().err


def test_the_version_is_printed():
    said = subprocess.check_output([sys.executable, "-m", "pytest_shipmanifest", "--version"])
    assert said.decode().split() == ["shipmanifest", version("pytest-shipmanifest")]
