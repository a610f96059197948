"""What a run needs from the workflow document: its version and its chain."""

import re
from functools import cached_property, lru_cache

from pytest_shipmanifest.errors import Unreadable
from pytest_shipmanifest.readers import frontmatter, yamltext
from pytest_shipmanifest.reference.contract import PROVEN_BY
from pytest_shipmanifest.reference.shape import BadChain, ChainStep, Shape

_KEYS = ("step", "skill", "gate")


class Workflow:
    def __init__(self, fields: yamltext.Mapping) -> None:
        self._fields = fields
        self.version = frontmatter.text_field(fields, "workflow_version")
        self.version_line = fields.lines.get("workflow_version")
        frontmatter.require_once(fields, "skill_chain")
        if "skill_chain" not in fields:
            _require_spelt(fields, "skill_chain", r"skills?[-_ ]?chains?")
        listed = fields.get("skill_chain")
        if not isinstance(listed, yamltext.Sequence | None):
            raise BadChain("`skill_chain` must be a list of steps", fields.lines["skill_chain"])
        # As listed; None if the document lists none.
        self.chain = None if listed is None else tuple(map(_step, listed, listed.lines.values()))

    @cached_property
    def shape(self) -> Shape:
        """Raises `BadChain`."""
        return Shape(self.chain, self._fields.lines.get("skill_chain"))


@lru_cache(maxsize=4)
def parse(document: str) -> Workflow:
    """Raises `Unreadable`."""
    return Workflow(frontmatter.fields(document))


def _step(entry: object, line: int) -> ChainStep:
    if isinstance(entry, yamltext.Mapping):
        try:
            number, skill, gate = (frontmatter.text_field(entry, key) for key in _KEYS)
        except Unreadable as error:
            raise BadChain(error.cause, error.line) from None
        if not gate:
            _require_spelt(entry, "gate", "gates?")
        if skill and number and number.isdecimal() and len(number) < 9:
            condition = entry.get("condition")
            return ChainStep(int(number), skill, str(condition) if condition else None, gate, line)
    raise BadChain("each `skill_chain` entry needs a `step` number and a `skill`", line)


def _require_spelt(fields: yamltext.Mapping, meant: str, pattern: str) -> None:
    """Passing over a misspelt key would remove a gate in silence."""
    for key, value in fields.items():
        names_a_gate = meant == "gate" and key != "skill" and value in tuple(PROVEN_BY)
        if key != meant and (names_a_gate or re.fullmatch(pattern, key, re.IGNORECASE)):
            raise BadChain(f"`{key}` is not read; spell it `{meant}`", fields.lines[key])
