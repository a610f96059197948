"""How the runner finds and plays the ship profile."""

from functools import cache

from pytest_shipmanifest.errors import Unreadable
from pytest_shipmanifest.findings import Target
from pytest_shipmanifest.harness.player import CaseRunner
from pytest_shipmanifest.profiles.api import Exploration, Profile
from pytest_shipmanifest.profiles.ship import layout
from pytest_shipmanifest.profiles.ship.cases.advice import ADVICE
from pytest_shipmanifest.profiles.ship.cyberos.detection import detect
from pytest_shipmanifest.profiles.ship.cyberos.layouts import awaits_cyberos
from pytest_shipmanifest.profiles.ship.layout import LAYOUTS
from pytest_shipmanifest.readers import files
from pytest_shipmanifest.reference import workflow
from pytest_shipmanifest.reference.contract import STATE_FOLDER


def _is_detected(target: Target) -> bool:
    signs = (layout.of(target).documents.workflow, STATE_FOLDER)
    found = target.settings.source or any((target.root / sign).exists() for sign in signs)
    # Deleting the documents must not switch off the gate that would object to it.
    was_there = target.base and target.base.files(*(each.workflow for each in LAYOUTS.values()))
    return bool(found or was_there) or awaits_cyberos(str(target.root))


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


PROFILE = Profile(
    "ship",
    _is_detected,
    _runner,
    detect,
    _header,
    _exploration,
    ADVICE,
    _validate_settings,
    _fitted_runner,
)
