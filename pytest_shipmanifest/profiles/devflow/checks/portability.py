"""Absolute paths, which tie a shared profile to one machine (ADR 0027).

`/orders/42` could be a path or a web route. A value that is nothing else counts as a path, unless
its field or its first segment says route. In prose, only the roots of real file systems count.
"""

import re
from collections.abc import Iterator

from pytest_shipmanifest.readers.schema import Fault, FieldPath, shown

_ROOTS = (
    "home|Users|root|tmp|var|opt|usr|etc|srv|mnt|private|Volumes|Applications|Library|nix"
    "|workspace|workspaces"
)
_IN_PROSE = re.compile(
    rf"""(?<![\w./~*}}\]>)\\-])          # not the tail of a URL or of a relative path
    (?: /(?:{_ROOTS})/[\w.]
      | [A-Za-z]:(?:\\\\?|/)\w\w         # a Windows drive
      | \\\\[\w.-]{{2,}}\\\w             # a Windows share
      | file://
    )[^\s"'`,;)]*""",
    re.VERBOSE,
)
_ROOTED = re.compile(r"/|\\\\|~\w*/|[A-Za-z]:[\\/]")
_LONE_PATH = re.compile(rf"(?!/(?:api|v\d+)/)~?/[\w.@-]+/\S*|/(?:{_ROOTS})|[A-Za-z]:[\\/]\S*")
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
    if fields[-1].startswith("sourceRef"):
        return True
    if any(map(_ROUTE_FIELD.search, fields)):
        return False
    return bool(_PATH_FIELD.search(fields[-1]) or _LONE_PATH.fullmatch(text))
