"""Every rule that a document must state in prose."""

from pytest_shipmanifest.errors import SetupError, unknown
from pytest_shipmanifest.findings import Target
from pytest_shipmanifest.profiles.ship.documents import loading
from pytest_shipmanifest.profiles.ship.documents.rules_of_companions import LOOK_FIRST, pointer_to
from pytest_shipmanifest.profiles.ship.documents.rules_of_ending import (
    DONE_DELETES,
    ROUTE_BACK_KEEPS,
)
from pytest_shipmanifest.profiles.ship.documents.rules_of_gates import (
    GATES_ASK_AGAIN,
    REQUEST_IS_NO_APPROVAL,
)
from pytest_shipmanifest.profiles.ship.documents.rules_of_resuming import (
    REHASHING,
    STALENESS,
    VERSION_RULE,
)
from pytest_shipmanifest.profiles.ship.documents.rules_of_the_queue import QUEUE_ORDER
from pytest_shipmanifest.profiles.ship.documents.rules_of_writing import ATOMIC_WRITES, WRITE_POINTS

RULES = (
    *(WRITE_POINTS, ATOMIC_WRITES, REHASHING, STALENESS, VERSION_RULE, QUEUE_ORDER),
    *(DONE_DELETES, ROUTE_BACK_KEEPS, GATES_ASK_AGAIN, REQUEST_IS_NO_APPROVAL),
    *(pointer_to(loading.RESUME_SECTION), LOOK_FIRST),
)


def validate_settings(target: Target) -> None:
    """Raises `SetupError` for a key under `[sentences]` that names no check of a sentence."""
    known = [loading.SECTION_CHECK, *(rule.check_id for rule in RULES)]
    for key in target.settings.sentences:
        if key not in known:
            raise SetupError(f"{target.settings.source}: sentences: {unknown('key', key, known)}")
