"""Workflow documents for scratch repos."""

import re
from collections.abc import Iterable, Mapping
from functools import cache, lru_cache

from pytest_shipmanifest.errors import Unreadable, unknown
from pytest_shipmanifest.profiles.ship.documents import templates
from pytest_shipmanifest.readers import files
from pytest_shipmanifest.reference import workflow
from pytest_shipmanifest.reference.shape import ChainStep, Shape
from pytest_shipmanifest.writers import yamlwriter

# Each step is its skill's name, or an entry of `skill_chain`, whose `step` may be left out.
Chain = Iterable[str | Mapping[str, object] | ChainStep]

DEFAULT_VERSION = "2.3.1"

_VERSION_LINE = re.compile(rb"(?m)^workflow_version:[^\r\n]*")
_ENTRY_KEYS = ("step", "skill", "condition", "gate")
_TEMPLATE = """\
---
workflow_id: ship-tasks
workflow_version: {version}
skill_chain:
{entries}---

# Ship tasks

## Tasks

Each task goes through the steps of `skill_chain`, in order.
"""


def with_version(document: bytes, version: str) -> bytes:
    line = f"workflow_version: {version}".encode()
    return _VERSION_LINE.sub(lambda _: line, document, count=1)


@cache
def default_document() -> bytes:
    return with_version(templates.workflow_text(approvals="status").encode(), DEFAULT_VERSION)


@lru_cache(maxsize=32)
def parse(document: bytes) -> workflow.Workflow:
    return workflow.parse(files.decode(document))


def shape_of(document: bytes) -> Shape:
    return parse(document).shape


def document_for(shape: Shape | Chain | None) -> bytes:
    """Raises `ValueError` for a chain that could not be run."""
    chain = shape.chain if isinstance(shape, Shape) else shape
    if chain is None:
        return default_document()
    if isinstance(chain, str | Mapping) or not isinstance(chain, Iterable):
        example = '["build", {"skill": "accept", "gate": "final_acceptance"}]'
        raise ValueError(f"shape must be a list of steps, such as {example}, not {chain!r}")
    entries = "".join(_entry(number, step) for number, step in enumerate(chain, start=1))
    document = _TEMPLATE.format(version=DEFAULT_VERSION, entries=entries or "  []\n").encode()
    try:
        shape_of(document)
    except Unreadable as error:
        raise ValueError(f"shape: {error}") from None
    return document


def _entry(number: int, step: object) -> str:
    if isinstance(step, ChainStep):
        step = {"skill": step.skill, "condition": step.condition, "gate": step.gate}
    fields = {"step": number, **(step if isinstance(step, Mapping) else {"skill": step})}
    if strays := fields.keys() - _ENTRY_KEYS:
        raise ValueError(f"shape: {unknown('key', min(strays), _ENTRY_KEYS)}")
    pairs = (f"{k}: {yamlwriter.line(v)}" for k, v in fields.items() if v is not None)
    return f"  - {{ {', '.join(pairs)} }}\n"
