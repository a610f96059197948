"""How the runner finds and plays the ship profile."""

import re
from contextlib import suppress
from functools import cache

from pytest_shipmanifest.errors import SetupError, Unreadable
from pytest_shipmanifest.findings import Target
from pytest_shipmanifest.git.history import Base
from pytest_shipmanifest.harness.ledger import Ledger
from pytest_shipmanifest.harness.player import CaseRunner
from pytest_shipmanifest.harness.scratch import Scratch
from pytest_shipmanifest.harness.subject import Launch
from pytest_shipmanifest.profiles.api import Agent, Exploration, Profile
from pytest_shipmanifest.profiles.launches import COMMAND
from pytest_shipmanifest.profiles.ship import layout
from pytest_shipmanifest.profiles.ship.cyberos import detection
from pytest_shipmanifest.profiles.ship.cyberos.layouts import awaits_cyberos
from pytest_shipmanifest.profiles.ship.layout import LAYOUTS
from pytest_shipmanifest.readers import files, packaged
from pytest_shipmanifest.reference import workflow
from pytest_shipmanifest.reference.contract import STATE_FOLDER

# A `should` case whose failure matters so much that the verdict names it.
_HEADLINES = {
    "ac3/whole-run-survives-interruptions": "cannot carry an interrupted task to its end without "
    "redoing proven work",
}
_RUNS_THE_COMMAND = re.compile(rb"\bshipmanifest\s+(resume|record)\b")


def _is_detected(target: Target) -> bool:
    signs = (layout.of(target).documents.workflow, STATE_FOLDER)
    found = target.settings.source or any((target.root / sign).exists() for sign in signs)
    # Deleting the documents must not switch off the change gate that would object to it.
    was_there = target.base and _was_detected(target.base)
    return bool(found or was_there) or awaits_cyberos(str(target.root))


def _was_detected(base: Base) -> bool:
    from pytest_shipmanifest.profiles.ship.documents.tracking import LOCK_FILE

    workflows = (each.workflow for each in LAYOUTS.values())
    return bool(base.settings.documents or base.files(LOCK_FILE, *workflows))


def _implementations(target: Target) -> list[Launch]:
    """CyberOS's programs, and our command if the documents tell the agent to run it."""
    documents, found = layout.of(target).documents, detection.detect(target)
    for path in (documents.wrapper, documents.workflow, documents.discipline):
        with suppress(Unreadable):
            if _RUNS_THE_COMMAND.search(files.read_bytes(target.root / path)):
                return [*found, COMMAND]
    return found


def _header(target: Target) -> list[str]:
    return [f"workflow: {layout.of(target).documents.workflow} ({layout.of(target).source})"]


def _runner() -> type[CaseRunner]:
    from pytest_shipmanifest.profiles.ship.cases.runner import ShipCaseRunner

    return ShipCaseRunner


@cache
def _fitted_runner(target: Target) -> type[CaseRunner]:
    from pytest_shipmanifest.profiles.ship.cases.runner import ShipCaseRunner

    try:
        document = files.read_text(target.root / layout.of(target).documents.workflow)
        return ShipCaseRunner.for_shape(workflow.parse(document).shape)
    except Unreadable:
        return ShipCaseRunner  # the repo's checks report it


def _exploration() -> Exploration:
    from pytest_shipmanifest.profiles.ship.explore.search import EXPLORATION

    return EXPLORATION


def _validate_settings(target: Target) -> None:
    from pytest_shipmanifest.profiles.ship.documents.rules import validate_settings

    validate_settings(target)


def _agent(spec: str, target: Target, trials: int, folders: Scratch, ledger: Ledger) -> Agent:
    from pytest_shipmanifest.profiles.ship.agents import live, scenario, staged

    if spec.startswith("agent:"):
        return live.LiveAgent(spec, scenario.Scenarios(target), trials, folders, ledger)
    if trials > 1:
        raise SetupError("a staged folder holds one trial; for more, stage and name more folders")
    return staged.StagedAgent(spec.partition(":")[2], scenario.Scenarios(target), folders)


def _agent_case_ids() -> list[str]:
    from pytest_shipmanifest.profiles.ship.agents.scenario import every_id

    return every_id()


PROFILE = Profile(
    "ship",
    _is_detected,
    runner=_runner,
    fitted_runner=_fitted_runner,
    detect=_implementations,
    helper_files=detection.ADAPTERS,
    header=_header,
    exploration=_exploration,
    rulings=lambda: packaged.table("rulings"),
    headlines=_HEADLINES,
    validate_settings=_validate_settings,
    agent=_agent,
    agent_case_ids=_agent_case_ids,
)
