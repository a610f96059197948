"""The order of workflow versions: numbers by value, and a pre-release before its release."""

import re
from typing import NamedTuple

_VERSION = re.compile(
    r"[vV]?(?P<release>[0-9]{1,18}(?:\.[0-9]{1,18})*)"
    r"(?:(?:-|\.?(?=a|b|rc|dev))(?P<pre>[0-9A-Za-z.-]{1,64}))?(?:\+[0-9A-Za-z.-]+)?"
)


class Rank(NamedTuple):
    release: tuple[int, ...]
    is_final: bool
    pre_release: tuple[tuple[int, int | str], ...]  # as in SemVer, numbers come before words


def rank(version: str | None) -> Rank | None:
    """None if the text is no version number."""
    parsed = _VERSION.fullmatch(version or "")
    if not parsed:
        return None
    release = [int(number) for number in parsed["release"].split(".")]
    while release and not release[-1]:
        release.pop()
    parts = re.findall(r"[0-9]+|[a-z]+", (parsed["pre"] or "").lower())
    pre_release = tuple((0, int(part)) if part.isdigit() else (1, part) for part in parts)
    return Rank(tuple(release), not pre_release, pre_release)


def following(version: str | None) -> str:
    """A version to write in place of this one."""
    parsed = _VERSION.fullmatch(version or "")
    if not parsed:
        return "1.0.0"
    prefix = parsed.string[: parsed.start("release")]
    if parsed["pre"]:
        return prefix + parsed["release"]
    numbers = parsed["release"].split(".")
    raised = min(1, len(numbers) - 1)
    numbers[raised:] = [str(int(numbers[raised]) + 1), *("0" for _ in numbers[raised + 1 :])]
    return prefix + ".".join(numbers)


def is_higher(new: str | None, old: str | None) -> bool:
    """Any version is higher than none. Two that cannot be ordered are not."""
    after, before = rank(new), rank(old)
    return after is not None and (old is None or (before is not None and after > before))


def is_another_name(new: str | None, old: str | None) -> bool:
    """Whether the versions differ and cannot be ordered, as `spring` and `summer` cannot."""
    return new != old and None in (rank(new), rank(old))
