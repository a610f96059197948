"""A Markdown body as a flat list of blocks, each with its line and the headings above it."""

import re
from collections.abc import Iterator
from typing import Literal, NamedTuple

from markdown_it import MarkdownIt
from markdown_it.token import Token

from pytest_shipmanifest.errors import Unreadable
from pytest_shipmanifest.readers import frontmatter

Kind = Literal["heading", "paragraph", "item", "row", "code", "html"]

MAX_NESTING = 40  # a quote counts once, a list twice; the parser drops what lies deeper

# Inline parsing is most of the parser's cost, and few readers need it.
_BLOCKS = MarkdownIt("commonmark", {"maxNesting": MAX_NESTING})
_BLOCKS.enable("table").disable(["inline", "text_join"])


class Block(NamedTuple):
    """`text` is the source with inline markup left in. A row's cells are joined by ` | `."""

    kind: Kind
    text: str
    line: int
    headings: tuple[str, ...]  # outermost first; a heading's own text is the last
    info: str = ""  # a code block's language, or a heading's `#` signs
    depth: int = 0  # greater inside a list, a quote or a table's body


def blocks(document: str) -> Iterator[Block]:
    """The blocks after the frontmatter. An `item` is the first paragraph of a list item."""
    _, _, body, first_line = frontmatter.split(document)
    tokens, lines = _BLOCKS.parse(body), body.split("\n")
    outline: dict[str, str] = {}
    line = first_line
    for position, token in enumerate(tokens):
        if token.map:
            line = token.map[0] + first_line
        if is_too_deep(token):
            raise Unreadable(f"lists and quotes nest deeper than the limit of {MAX_NESTING}", line)
        opener, headings = tokens[position - 1], tuple(outline.values())
        if token.type == "inline" and opener.type == "heading_open":
            outline = {tag: text for tag, text in outline.items() if tag < opener.tag}
            outline[opener.tag] = token.content
            signs = "#" * int(opener.tag[1])
            yield Block("heading", token.content, line, tuple(outline.values()), signs)
        elif token.type == "inline" and opener.type == "paragraph_open":
            kind: Kind = "item" if tokens[position - 2].type == "list_item_open" else "paragraph"
            yield Block(kind, token.content, line, headings, depth=opener.level)
        elif token.type == "tr_open":
            depth = token.level + (opener.type != "thead_open")
            yield Block(
                "row", " | ".join(cells_of(lines[line - first_line])), line, headings, depth=depth
            )
        elif token.type in ("fence", "code_block"):
            start = line + (token.type == "fence")
            yield Block("code", token.content, start, headings, token.info.strip())
        elif token.type == "html_block":
            yield Block("html", token.content, line, headings)


def is_too_deep(token: Token) -> bool:
    return token.type in ("blockquote_open", "list_item_open") and token.level >= MAX_NESTING - 1


def cells_of(row: str) -> list[str]:
    """From the source, because the parser drops cells that the header has no column for."""
    row = re.sub(r"^(?:[\s>]|[-*+]\s|\d+[.)]\s)*\|?", "", row).rstrip()
    cells = [cell.strip().replace("\\|", "|") for cell in re.split(r"(?<!\\)\|", row)]
    while cells and not cells[-1]:
        cells.pop()
    return cells
