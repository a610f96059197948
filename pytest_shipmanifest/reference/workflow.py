"""What a run needs from the workflow document: its version and its chain."""

from functools import lru_cache
from typing import NamedTuple

from pytest_shipmanifest.documents import frontmatter, yamltext
from pytest_shipmanifest.errors import Unreadable


class ChainStep(NamedTuple):
    index: int  # type: ignore[assignment]  # the contract's name, though tuples have it too
    skill: str
    condition: str | None
    line: int


class Workflow(NamedTuple):
    version: str | None
    version_line: int | None
    chain: tuple[ChainStep, ...] | None  # as listed; None if the document lists none

    def step(self, index: int) -> ChainStep | None:
        return next((step for step in self.chain or () if step.index == index), None)

    def skill(self, index: int) -> str:
        step = self.step(index)
        return step.skill if step else f"step-{index}"

    def may_skip(self, index: int) -> bool:
        step = self.step(index)
        return step is None or step.condition is not None


@lru_cache(maxsize=4)
def parse(document: str) -> Workflow:
    """Raises `Unreadable`."""
    fields = frontmatter.fields(document)
    version = frontmatter.text_field(fields, "workflow_version")
    frontmatter.require_once(fields, "skill_chain")
    listed = fields.get("skill_chain")
    if not isinstance(listed, yamltext.Sequence | None):
        raise Unreadable("`skill_chain` must be a list of steps", fields.lines["skill_chain"])
    chain = None if listed is None else tuple(map(_chain_step, listed, listed.lines.values()))
    return Workflow(version, fields.lines.get("workflow_version"), chain)


def _chain_step(entry: object, line: int) -> ChainStep:
    if isinstance(entry, yamltext.Mapping):
        number, skill = (frontmatter.text_field(entry, name) for name in ("step", "skill"))
        if skill and number and number.isdecimal() and len(number) < 9:
            condition = entry.get("condition")
            return ChainStep(int(number), skill, str(condition) if condition else None, line)
    raise Unreadable("each `skill_chain` entry needs a `step` number and a `skill`", line)
