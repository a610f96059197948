"""AC3: a resume skips proven work, and only proven work."""

from pytest_shipmanifest.checks.api import Criterion

AC3 = Criterion("AC3", "resume", "ac3", "ship_ac3")
