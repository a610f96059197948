"""Keys that people misspell. Ignoring one could silently drop a gate or a dependency."""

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
    wanted, lookalike = meant.replace("_", ""), _LOOKALIKES.get(meant, "(?!)")
    plain = {key: re.sub("[-_ ]", "", key.lower()) for key in keys if key != meant}
    return [
        key
        for key, word in plain.items()
        if word == wanted
        or (loosely and (_is_a_typo(word, wanted) or re.fullmatch(lookalike, word)))
    ]


def _is_a_typo(word: str, wanted: str) -> bool:
    """Whether two letters changed places, or one was added, dropped or (if long) mistyped."""
    if abs(len(word) - len(wanted)) > 1:
        return False
    shorter = [{each[:n] + each[n + 1 :] for n in range(len(each))} for each in (word, wanted)]
    if len(word) != len(wanted):
        return wanted in shorter[0] or word in shorter[1]
    return bool(shorter[0] & shorter[1]) and (len(word) > 7 or sorted(word) == sorted(wanted))


def refuse(
    fields: yamltext.Mapping, keys: Iterable[str], meant: str, error: type[Unreadable] = Unreadable
) -> None:
    """Raise `error` at the first of `keys`, if there is one."""
    for key in keys:
        raise error(f"`{key}` is not read; spell it `{meant}`", fields.lines[key])
