"""A Markdown document as sentences, which between them hold every word of it."""

import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from typing import Literal, NamedTuple

from markdown_it.token import Token

from pytest_shipmanifest.errors import Unreadable
from pytest_shipmanifest.readers import frontmatter, markdown, words
from pytest_shipmanifest.readers.markdown import Block, Links
from pytest_shipmanifest.readers.words import Word

_SENTENCE_END = re.compile(
    r"(?i)[.!?](?<!\be\.g\.)(?<!\bi\.e\.)(?<!\bvs\.)(?<!\bcf\.)(?<!\.\.)(?<!^\d\.)(?<!^\d\.\d\.)"
    r"""["')\u2019\u201d]{0,3}\s|\u3002"""
)
_MARKUP = re.compile(r"[`*_~<&\[\\]")
_LAYOUT_TAG = re.compile(r"(?i)</?(?:b|i|em|strong)>")
_BETWEEN_BLOCKS = "\0"  # the parser lets none through
# Comments, struck text and tags are wording, but they state nothing.
_UNSTATED = re.compile(
    r"(?is)<!--.*?(?:-->|\Z)|~~(?=\S)[^\0]*?~~|<(del|s|strike)>.*?(?:</\1>|\Z)"
    r"|</?(?:a|p|br|code|kbd|span|div|details|summary|[uo]l|li|t[rdh])\b[^<>\0]*>"
)
_BLANKED = "\1"


class Sentence(NamedTuple):
    """Also a heading, a table row, a line of code, or an entry of the frontmatter."""

    text: str
    words: Sequence[Word]
    kind: markdown.Kind | Literal["frontmatter", "link"]
    stated: str = ""  # the text, less what is commented out or struck through
    block: Block | None = None

    @property
    def line(self) -> int:
        return self.words[0].line

    @property
    def wording(self) -> tuple[str, ...]:
        return tuple(word.text for word in self.words)


def read(document: str, *, is_quoted: bool = False) -> list[Sentence]:
    """Raises `Unreadable`."""
    document = words.normalised(document)
    header, header_line, _, body_line = frontmatter.split(document)
    opening = document.split("\n", header_line - 1)[header_line - 2] if header is not None else ""
    # A comment may stand on the opening line.
    entries = words.of_code(opening.lstrip("- \t") + "\n" + (header or ""), "yaml", header_line - 1)
    found = [Sentence(*entry, "frontmatter") for entry in entries]
    links: Links = {"used": set()}
    blocks = list(markdown.blocks(document, links))
    rendered = [_render(block, links) for block in blocks]
    # A comment may run on from one block to the next.
    masked = _BETWEEN_BLOCKS.join(mask for _, mask in rendered)
    masked = _UNSTATED.sub(lambda unstated: re.sub(r"[^\0]", _BLANKED, unstated[0]), masked)
    for block, (text, mask), marks in zip(
        blocks, rendered, masked.split(_BETWEEN_BLOCKS), strict=False
    ):
        if block.kind == "code":
            found += _of_code(block, _BLANKED in marks, is_quoted)
        else:
            found += _of_prose(block, text, mask, marks)
    return found + list(_unused_links(links, body_line))


def _render(block: Block, links: Links) -> tuple[str, str]:
    """A block's text without layout, and a copy with a backtick for each character of code."""
    if block.kind == "code":
        return "", "`"
    if block.kind == "html" or not _MARKUP.search(block.text):
        return block.text, block.text.replace("`", "'")
    pieces = list(_pieces(markdown.inline(block.text, links), block.text, links))
    masks = ("`" * len(text) if is_code else text.replace("`", "'") for text, is_code in pieces)
    return "".join(text for text, _ in pieces), "".join(masks)


def _pieces(tokens: Sequence[Token], source: str, links: Links) -> Iterator[tuple[str, bool]]:
    """Each piece of text, and whether it is code."""
    target = ""
    for token in tokens:
        if token.type in ("link_open", "image"):
            links["used"].add(token.meta.get("label"))
            parts = (*token.attrs.values(), token.meta.get("label", "").lower())
            target = "" if token.info == "auto" else f" ({' '.join(map(str, filter(None, parts)))})"
        if token.type == "image":
            yield from _pieces(token.children or (), source, links)
        if token.type in ("link_close", "image"):
            yield target, False
        elif token.type == "code_inline":
            yield _with_line_breaks(token.content, source).strip(), True
        elif token.type in ("softbreak", "hardbreak"):
            yield "\n", False
        elif token.type in ("s_open", "s_close"):
            yield "~~", False
        elif not (token.type == "html_inline" and _LAYOUT_TAG.fullmatch(token.content)):
            yield token.content, False


def _with_line_breaks(code: str, source: str) -> str:
    """The parser makes spaces of them, which would put later words on the wrong line."""
    start = source.replace("\n", " ").find(code) if " " in code and code not in source else -1
    return code if start < 0 else source[start : start + len(code)]


def _of_prose(block: Block, text: str, mask: str, marks: str) -> Iterator[Sentence]:
    whole = block.kind in ("heading", "row")
    ends = [] if whole else [end.end() for end in _SENTENCE_END.finditer(mask)]
    start, line, number = 0, block.line, block.number
    for end in (*ends, len(text)):
        piece = stated = text[start:end]
        found = words.of_text(piece, line, mask[start:end])
        if _BLANKED in marks[start:end]:
            stated = "".join(" " if marks[at] == _BLANKED else text[at] for at in range(start, end))
        if whole:  # where it starts and ends is part of what it says
            found = [Word(f"<{block.kind}{block.info}>", line), *found, Word("<end>", line)]
        if block.number and piece.strip() == f"{number + 1}." and 0 < start < end < len(text):
            number += 1  # the marker of a list item that has run into the paragraph above it
        elif found:
            shown = f"{block.info} {piece}"
            yield Sentence(
                " ".join(shown.split()), found, block.kind, " ".join(stated.split()), block
            )
        start, line = end, line + piece.count("\n")


def _of_code(block: Block, is_withdrawn: bool, is_quoted: bool) -> Iterator[Sentence]:
    opening = [Word("<code>", block.line), *words.of_text(block.info, block.line - 1)]
    yield Sentence(f"```{block.info}", opening, "code", "", block)
    language = block.info.lower().partition(" ")[0]
    entries = list(words.of_code(block.text, language, block.line))
    if language in ("md", "markdown") and not is_quoted:  # formatters lay it out like the rest
        with suppress(Unreadable):
            quoted = read("\n" * (block.line - 1) + block.text, is_quoted=True)
            entries = [words.Entry(each.text, list(each.words)) for each in quoted]
    for text, found in entries:
        yield Sentence(text, found, "code", "" if is_withdrawn else text, block)
    yield Sentence("```", [Word("<end>", block.line + block.text.count("\n"))], "code", "", block)


def _unused_links(links: Links, body_line: int) -> Iterator[Sentence]:
    """Definitions that no link uses, such as `[//]: # (a comment)`. An agent still reads them."""
    defined = links.get("references", {}).items()
    unused = [link | {"label": label} for label, link in defined if label not in links["used"]]
    for link in unused + links.get("duplicate_refs", []):
        text = f"[{link['label'].lower()}]: {link['href']} {link['title']}".strip()
        yield Sentence(text, words.of_text(text, body_line + link["map"][0]), "link")
