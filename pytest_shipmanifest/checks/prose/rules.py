"""Every rule that a document must state in prose."""

from pytest_shipmanifest.checks.api import Target
from pytest_shipmanifest.checks.prose import shelf
from pytest_shipmanifest.checks.prose.rules_of_companions import LOOK_FIRST, pointer_to
from pytest_shipmanifest.checks.prose.rules_of_ending import DONE_DELETES, ROUTE_BACK_KEEPS
from pytest_shipmanifest.checks.prose.rules_of_gates import GATES_ASK_AGAIN, REQUEST_IS_NO_APPROVAL
from pytest_shipmanifest.checks.prose.rules_of_resuming import REHASHING, STALENESS, VERSION_RULE
from pytest_shipmanifest.checks.prose.rules_of_the_queue import QUEUE_ORDER
from pytest_shipmanifest.checks.prose.rules_of_writing import ATOMIC_WRITES, WRITE_POINTS
from pytest_shipmanifest.errors import SetupError, unknown

RULES = (
    *(WRITE_POINTS, ATOMIC_WRITES, REHASHING, STALENESS, VERSION_RULE, QUEUE_ORDER),
    *(DONE_DELETES, ROUTE_BACK_KEEPS, GATES_ASK_AGAIN, REQUEST_IS_NO_APPROVAL),
    *(pointer_to(shelf.RESUME_SECTION), LOOK_FIRST),
)


def vet_settings(target: Target) -> None:
    """Raises `SetupError` for a key under `[sentences]` that names no check of a sentence."""
    known = [shelf.SECTION_CHECK, *(rule.check_id for rule in RULES)]
    for key in target.settings.sentences:
        if key not in known:
            raise SetupError(f"{target.settings.source}: sentences: {unknown('key', key, known)}")
