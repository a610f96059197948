"""AC2: every step is written down, atomically."""

from pytest_shipmanifest.checks.api import Criterion

AC2 = Criterion("AC2", "atomic writes", "ac2", "ship_ac2")
