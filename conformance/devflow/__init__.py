"""dev-flow's ADRs. Each criterion's cases are in `fixtures/cases/devflow/`."""

from pytest_shipmanifest.findings import Criterion

from .change import PROFILE_CHANGE
from .decisions import DECISIONS
from .gate import GATE
from .git import GIT
from .lifecycle import LIFECYCLE
from .profile import PROFILE

DIGEST = Criterion("digest", "of JSON", "dev-flow/digest")  # has cases, and no repo checks

CRITERIA = (DIGEST, PROFILE, DECISIONS, GIT, LIFECYCLE, GATE, PROFILE_CHANGE)
