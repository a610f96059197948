"""What a run needs from the workflow document: its version and its chain."""

from functools import cached_property, lru_cache

from pytest_shipmanifest.readers import frontmatter, yamltext
from pytest_shipmanifest.reference.shape import BadChain, ChainStep, Shape


class Workflow:
    def __init__(self, fields: yamltext.Mapping) -> None:
        self._fields = fields
        self.version = frontmatter.text_field(fields, "workflow_version")
        self.version_line = fields.lines.get("workflow_version")
        frontmatter.require_once(fields, "skill_chain")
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
        number, skill, gate = (frontmatter.text_field(entry, k) for k in ("step", "skill", "gate"))
        if skill and number and number.isdecimal() and len(number) < 9:
            condition = entry.get("condition")
            return ChainStep(int(number), skill, str(condition) if condition else None, gate, line)
    raise BadChain("each `skill_chain` entry needs a `step` number and a `skill`", line)
