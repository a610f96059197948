"""AC8: a human gate asks again on every resume."""

from pytest_shipmanifest.checks.api import Criterion

AC8 = Criterion("AC8", "human gates", "ac8", "ship_ac8")
