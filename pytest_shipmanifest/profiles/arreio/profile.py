"""How the runner finds the arreio profile."""

from pytest_shipmanifest.profiles.api import Profile

PROFILE = Profile("arreio", lambda target: False)
