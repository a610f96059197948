"""A Markdown body as a flat list of blocks, each with its line and the headings above it."""

from collections.abc import Iterator
from typing import Literal, NamedTuple

from markdown_it import MarkdownIt

from pytest_shipmanifest.readers import frontmatter

Kind = Literal["heading", "paragraph", "item", "row", "code", "html"]

# Inline parsing is most of the parser's cost, and few readers need it.
_PARSER = MarkdownIt("commonmark").enable("table").disable(["inline", "text_join"])


class Block(NamedTuple):
    """`text` is the source with inline markup left in. A row's cells are joined by ` | `."""

    kind: Kind
    text: str
    line: int
    headings: tuple[str, ...]  # outermost first; a heading's own text is the last
    info: str = ""  # a code block's language


def blocks(document: str) -> Iterator[Block]:
    """The blocks after the frontmatter. An `item` is the first paragraph of a list item."""
    _, _, body, first_line = frontmatter.split(document)
    tokens = _PARSER.parse(body)
    outline: dict[str, str] = {}
    cells: list[str] = []
    line = first_line
    for position, token in enumerate(tokens):
        if token.map:
            line = token.map[0] + first_line
        opener = tokens[position - 1]
        if token.type == "inline" and opener.type == "heading_open":
            outline = {tag: text for tag, text in outline.items() if tag < opener.tag}
            outline[opener.tag] = token.content
            yield Block("heading", token.content, line, tuple(outline.values()))
        elif token.type == "inline" and opener.type == "paragraph_open":
            leads_item = tokens[position - 2].type == "list_item_open"
            kind: Kind = "item" if leads_item else "paragraph"
            yield Block(kind, token.content, line, tuple(outline.values()))
        elif token.type == "inline":
            cells.append(token.content)
        elif token.type == "tr_close":
            yield Block("row", " | ".join(cells), line, tuple(outline.values()))
            cells = []
        elif token.type in ("fence", "code_block"):
            start = line + (token.type == "fence")
            yield Block("code", token.content, start, tuple(outline.values()), token.info.strip())
        elif token.type == "html_block":
            yield Block("html", token.content, line, tuple(outline.values()))
