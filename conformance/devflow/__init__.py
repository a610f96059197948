"""dev-flow's ADRs. Each criterion's cases are in `fixtures/cases/devflow/`."""

from .change import PROFILE_CHANGE
from .decisions import DECISIONS
from .digest import DIGEST
from .gate import GATE
from .git import GIT
from .lifecycle import LIFECYCLE
from .profile import PROFILE

CRITERIA = (DIGEST, PROFILE, DECISIONS, GIT, LIFECYCLE, GATE, PROFILE_CHANGE)
