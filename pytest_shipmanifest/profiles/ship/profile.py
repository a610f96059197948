"""How the runner finds and plays the ship profile."""

from pytest_shipmanifest.checks.api import Target
from pytest_shipmanifest.harness.player import Scene
from pytest_shipmanifest.harness.subject import Launch, hosted
from pytest_shipmanifest.profiles.api import Exploration, Profile
from pytest_shipmanifest.profiles.ship.advice import ADVICE
from pytest_shipmanifest.reference.contract import STATE_FOLDER
from pytest_shipmanifest.settings import LAYOUTS, awaits_cyberos

_ADAPTERS = {
    "modules/cuo/cuo/ship_manifest.py": "cyberos_python",
    "tools/install/docs-tools/ship-manifest.mjs": "cyberos_node",
    ".cyberos/docs-tools/ship-manifest.mjs": "cyberos_node",
}


def _shows_signs(target: Target) -> bool:
    signs = (target.settings.documents.workflow, STATE_FOLDER)
    found = target.settings.source or any((target.root / sign).exists() for sign in signs)
    # Deleting the documents must not switch off the gate that would object to it.
    was_there = target.base and target.base.files(*(layout.workflow for layout in LAYOUTS.values()))
    return bool(found or was_there) or awaits_cyberos(str(target.root))


def _detect(target: Target) -> list[Launch]:
    return [
        hosted(path, f"profiles.ship.{adapter}:adapt", path, twice_at_once=True)
        for path, adapter in _ADAPTERS.items()
        if (target.root / path).is_file()
    ]


def _header(target: Target) -> list[str]:
    return [f"workflow: {target.settings.documents.workflow} ({target.settings.documents_source})"]


def _scene() -> type[Scene]:
    from pytest_shipmanifest.profiles.ship.scene import ShipScene

    return ShipScene


def _exploration() -> Exploration:
    from pytest_shipmanifest.profiles.ship.explore import EXPLORATION

    return EXPLORATION


def _vet(target: Target) -> None:
    from pytest_shipmanifest.checks.prose.rules import vet_settings

    vet_settings(target)


PROFILE = Profile("ship", _shows_signs, _scene, _detect, _header, _exploration, ADVICE, _vet)
