"""How the runner finds and plays the dev-flow profile."""

from pytest_shipmanifest.findings import Target
from pytest_shipmanifest.profiles.api import Profile
from pytest_shipmanifest.profiles.devflow.cases.runner import DevFlowCaseRunner
from pytest_shipmanifest.profiles.devflow.readers.locations import CONFIGS, LOCAL, PROFILES, find


def _is_detected(target: Target) -> bool:
    if find(target.root, (*CONFIGS, *PROFILES, *LOCAL)):
        return True
    # Deleting the profile must not switch off the gate that would object to it.
    return bool(target.base and target.base.files(*PROFILES))


PROFILE = Profile("dev-flow", _is_detected, lambda: DevFlowCaseRunner)
