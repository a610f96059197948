"""arreio's Work workflow. The cases are in `fixtures/cases/arreio/`."""

from .artifacts import ARTIFACTS
from .change import HISTORY
from .dependencies import DEPENDENCIES
from .gates import GATES
from .index import INDEX
from .inputs import INPUTS
from .logs import LOGS
from .manifests import MANIFESTS
from .plans import PLANS
from .tasks import TASKS

CRITERIA = (TASKS, INDEX, DEPENDENCIES, GATES, ARTIFACTS, INPUTS, MANIFESTS, PLANS, LOGS, HISTORY)
