"""Keys that people misspell. Passing over one could drop a gate or a dependency in silence."""

import re
from collections.abc import Iterable

from pytest_shipmanifest.errors import Unreadable
from pytest_shipmanifest.readers import yamltext

# For each key, the other words that people write for it, in lower case and with no separators.
_LOOKALIKES = {
    "skill_chain": r"skills?chains?",
    "gate": r"gates?",
    "depends_on": r"dep(?!loy|recat)[a-z]{0,5}(up)?on|depend(s|enc(y|ie|ies)|ancies|ences?)?|deps"
    r"|blockedby|blockers|requires|needs|prerequisites?|prereqs?",
}


def misspellings(keys: Iterable[str], meant: str, *, loosely: bool = True) -> list[str]:
    """The keys that differ from `meant` in case or separators or, `loosely`, look like it."""
    pattern = meant.replace("_", "")
    if loosely and meant in _LOOKALIKES:
        pattern += f"|{_LOOKALIKES[meant]}"
    others = (key for key in keys if key != meant)
    return [key for key in others if re.fullmatch(pattern, re.sub("[-_ ]", "", key.lower()))]


def refuse(
    fields: yamltext.Mapping, keys: Iterable[str], meant: str, error: type[Unreadable] = Unreadable
) -> None:
    """Raise `error` at the first of `keys`, if there is one."""
    for key in keys:
        raise error(f"`{key}` is not read; spell it `{meant}`", fields.lines[key])
