"""The YAML block between `---` lines at the top of a Markdown file."""

import re
from typing import NamedTuple

from pytest_shipmanifest.errors import Unreadable
from pytest_shipmanifest.readers import yamltext

MAX_FRONTMATTER_CHARACTERS = 256 * 2**10

_OPENING = re.compile(r"\s*---[ \t]*(?:#.*)?\n")
_CLOSING = re.compile(r"\n(?:---|\.\.\.)[ \t]*(?:\n|\Z)")


class Parts(NamedTuple):
    header: str | None
    header_line: int
    body: str
    body_line: int


def split(text: str) -> Parts:
    """Split a document into frontmatter and body, without parsing either."""
    opening = _OPENING.match(text)
    if not opening:
        return Parts(None, 1, text, 1)
    header_line = text.count("\n", 0, opening.end()) + 1
    closing = _CLOSING.search(text, opening.end() - 1)
    if not closing:
        raise Unreadable("the frontmatter has no closing `---` line", header_line - 1)
    header = text[opening.end() : closing.start() + 1]
    return Parts(header, header_line, text[closing.end() :], header_line + header.count("\n") + 1)


def fields(text: str, *, typed: bool = False) -> yamltext.Mapping:
    """A document's frontmatter, empty if it has none. Raises `Unreadable`."""
    header, line, _, _ = split(text)
    if header is None:
        return yamltext.Mapping()
    if len(header) > MAX_FRONTMATTER_CHARACTERS:
        limit = MAX_FRONTMATTER_CHARACTERS // 2**10
        raise Unreadable(f"the frontmatter is larger than the limit of {limit} KiB", line)
    value = yamltext.load(header, typed=typed, first_line=line)
    if value is None:
        return yamltext.Mapping()
    if not isinstance(value, yamltext.Mapping):
        raise Unreadable("the frontmatter is not a list of `name: value` fields", line)
    return value


def text_field(found: yamltext.Mapping, name: str) -> str | None:
    """A field that holds one piece of text, or None if it is absent or empty."""
    require_once(found, name)
    value = found.get(name)
    if not isinstance(value, str | None):
        raise Unreadable(f"`{name}` must be one value, not a list or mapping", found.lines[name])
    return value or None


def require_once(found: yamltext.Mapping, name: str) -> None:
    if name in found.repeats:
        raise Unreadable(f"`{name}` is given twice, with different values", found.repeats[name])
