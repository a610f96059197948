"""arreio's Work workflow. The cases are in `fixtures/cases/arreio/`."""

from pytest_shipmanifest.findings import Criterion

from .artifacts import ARTIFACTS
from .change import HISTORY
from .dependencies import DEPENDENCIES
from .index import INDEX
from .inputs import INPUTS
from .logs import LOGS
from .manifests import MANIFESTS
from .plans import PLANS
from .tasks import TASKS

GATES = Criterion("gates", "", "arreio/gates")  # has cases, and no repo checks

CRITERIA = (TASKS, INDEX, DEPENDENCIES, GATES, ARTIFACTS, INPUTS, MANIFESTS, PLANS, LOGS, HISTORY)
