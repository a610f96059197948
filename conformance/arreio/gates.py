"""Resume, the three gates, transitions and regressions. These are behaviour, so all are cases."""

from pytest_shipmanifest.findings import Criterion

GATES = Criterion("gates", "", "arreio/gates")
