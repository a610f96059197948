"""The canonical digest, to which every approval is bound. Its rules are all cases."""

from pytest_shipmanifest.findings import Criterion

DIGEST = Criterion("digest", "of JSON", "dev-flow/digest")
