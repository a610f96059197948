"""How the runner finds the dev-flow profile."""

from pytest_shipmanifest.profiles.api import Profile

PROFILE = Profile("dev-flow", lambda target: False)
