"""What a run needs from the workflow document: its version and its chain."""

import os
from functools import cached_property, lru_cache

from pytest_shipmanifest.errors import Refused, Unreadable
from pytest_shipmanifest.readers import files, frontmatter, spelling, yamltext
from pytest_shipmanifest.reference.contract import PROVEN_BY
from pytest_shipmanifest.reference.shape import BadChain, ChainStep, Shape

_KEYS = ("step", "skill", "gate")
_SAYS_NOTHING = "true false yes no y n on off 0 1 - n/a none always never required mandatory"


class Workflow:
    def __init__(self, fields: yamltext.Mapping) -> None:
        self.fields = fields
        self.version = frontmatter.text_field(fields, "workflow_version")
        frontmatter.require_once(fields, "skill_chain")
        if "skill_chain" not in fields:
            misspelt = spelling.misspellings(fields, "skill_chain")
            spelling.refuse(fields, misspelt, "skill_chain", BadChain)
        listed = fields.get("skill_chain")
        if not isinstance(listed, yamltext.Sequence | None):
            raise BadChain("`skill_chain` must be a list of steps", fields.lines["skill_chain"])
        # As listed; None if the document lists none.
        self.chain = None if listed is None else tuple(map(_step, listed, listed.lines.values()))

    @cached_property
    def shape(self) -> Shape:
        """Raises `BadChain`."""
        return Shape(self.chain, self.fields.lines.get("skill_chain"))


@lru_cache(maxsize=4)
def parse(document: str) -> Workflow:
    """Raises `Unreadable`."""
    return Workflow(frontmatter.fields(document))


def load(root: files.StrPath, path: str) -> Workflow:
    """A workflow that has a version and a sound chain. Raises `Refused`."""
    try:
        found = parse(files.read_text(os.path.join(root, path)))
        _ = found.shape
    except Unreadable as error:
        raise Refused(error.at(path)) from None
    if found.version is None:
        raise Refused(f"{path}: its frontmatter has no workflow_version")
    return found


def _step(entry: object, line: int) -> ChainStep:
    if isinstance(entry, yamltext.Mapping):
        try:
            number, skill, gate = (frontmatter.text_field(entry, key) for key in _KEYS)
        except Unreadable as error:
            raise BadChain(error.cause, error.line) from None
        if not gate:
            name_one = [key for key in entry if key != "skill" and entry[key] in tuple(PROVEN_BY)]
            spelling.refuse(
                entry, spelling.misspellings(entry, "gate") + name_one, "gate", BadChain
            )
        if skill and number and number.isdecimal() and len(number) < 9:
            condition = str(entry.get("condition") or "").strip()
            if condition.lower() in _SAYS_NOTHING.split():
                cause = f"`condition: {condition}` is unclear; say when the step runs, or remove it"
                raise BadChain(cause, line)
            return ChainStep(int(number), skill, condition or None, gate, line)
    raise BadChain("each `skill_chain` entry needs a `step` number and a `skill`", line)
