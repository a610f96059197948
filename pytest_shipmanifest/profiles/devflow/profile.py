"""How the runner finds and plays the dev-flow profile."""

from pytest_shipmanifest.checks.api import Target
from pytest_shipmanifest.harness.player import Scene
from pytest_shipmanifest.profiles.api import Profile
from pytest_shipmanifest.profiles.devflow.locations import LOCAL, PROFILES, find


def _shows_signs(target: Target) -> bool:
    if find(target.root, (*PROFILES, *LOCAL)):
        return True
    # Deleting the profile must not switch off the gate that would object to it.
    return bool(target.base and target.base.files(*PROFILES))


def _scene() -> type[Scene]:
    from pytest_shipmanifest.profiles.devflow.scene import DevFlowScene

    return DevFlowScene


PROFILE = Profile("dev-flow", _shows_signs, _scene)
