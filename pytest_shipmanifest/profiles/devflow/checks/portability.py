"""Paths on the author's machine, which do not belong in a shared profile (ADR 0027)."""

import re
from collections.abc import Iterator

from pytest_shipmanifest.readers.schema import Fault, FieldPath, shown

_PERSONAL = (
    "home|Users|root|private|Volumes|media|workspaces"
    "|var/home|usr/home|var/folders|run/media|mnt/[a-z]"
)
# These are the same on every machine or container that runs the project.
_SYSTEM = (
    r"/(?:var|etc|usr|opt|srv|tmp|run|dev|proc|sys|bin|mnt|nix|app|workspace|Library|Applications)"
    r"(?:/|$)|[A-Za-z]:[\\/]+(?:Windows|ProgramData|Program(?:\ |%20)Files)\b"
)
_IN_PROSE = re.compile(
    rf"""(?<![\w./~*}}\]>)\\-])          # not the tail of a URL or of a relative path
    (?: /(?:{_PERSONAL})/[\w.]
      | (?!{_SYSTEM})[A-Za-z]:(?:\\\\?|/)\w\w  # a Windows drive
      | \\\\[\w.-]{{2,}}\\\w             # a Windows share
      | file://(?:(?!{_SYSTEM})|/(?:{_PERSONAL})/)
    )[^\s"'`,;)]*""",
    re.VERBOSE,
)
_ROOTED = re.compile(r"/|\\\\|~\w*/|[A-Za-z]:[\\/]")
_LONE_PATH = re.compile(
    rf"(?!/(?:api|v\d+)/|{_SYSTEM})(?:~?/[\w.@-]+/\S*|/(?:{_PERSONAL})|[A-Za-z]:[\\/]\S*)"
)
_PATH_FIELD = re.compile(r"(?:^|[_-]|(?=[A-Z]))(?i:ref|path|dir|directory|root|file)s?$")
_ROUTE_FIELD = re.compile(r"(?i)contract|route|endpoint|url|api$|basepath")


def absolute_paths(value: object, path: FieldPath = ()) -> Iterator[Fault]:
    if isinstance(value, str):
        if found := _absolute_path(value.strip(), [part for part in path if isinstance(part, str)]):
            yield Fault(path, f"holds the absolute path {shown(found)}")
    elif isinstance(value, list):
        for position, item in enumerate(value):
            yield from absolute_paths(item, (*path, position))
    elif isinstance(value, dict):
        for key, item in value.items():
            if _IN_PROSE.search(key):
                yield Fault((*path, key), "this key is an absolute path")
            yield from absolute_paths(item, (*path, key))


def _absolute_path(text: str, fields: list[str]) -> str | None:
    if _ROOTED.match(text) and fields and _is_path(text, fields):
        return text
    found = _IN_PROSE.search(text)
    return found[0] if found else None


def _is_path(text: str, fields: list[str]) -> bool:
    """A value such as `/orders/42` could also be a web route, so its field names decide."""
    if fields[-1].startswith("sourceRef"):
        return True
    if any(map(_ROUTE_FIELD.search, fields)):
        return False
    return bool(_PATH_FIELD.search(fields[-1]) or _LONE_PATH.fullmatch(text))
