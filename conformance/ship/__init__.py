"""ship-manifest@1. Each criterion's cases are in `fixtures/cases/ship/`."""

from .ac1_schema import AC1
from .ac2_writes import AC2
from .ac3_resume import AC3
from .ac4_version import AC4
from .ac5_queue import AC5
from .ac6_ignoring import AC6
from .ac7_ending import AC7
from .ac8_gates import AC8
from .change import GATE
from .documents import DOCUMENTS

CRITERIA = (AC1, AC2, AC3, AC4, AC5, AC6, AC7, AC8, DOCUMENTS, GATE)
