"""A Markdown body as sentences, each with its line and its setting."""

import re
import unicodedata
from collections.abc import Iterator
from typing import Literal, NamedTuple

from pytest_shipmanifest.readers import inline, markdown

_SENTENCE_END = re.compile(
    r"""[.!?](?<!\be\.g\.)(?<!\bi\.e\.)(?<!\bvs\.)(?<!\bcf\.)(?<!\.\.)["')]{0,3}\s|\u3002"""
)
_RUN_IN_LABEL = re.compile(r"(\*\*|__)(?:[^\s*]+\s){0,3}[^\s*]+\.\1\s+\S")
_SIGNIFICANT = re.compile(r"\(#[^\s()]*\)|(\w+(?:[./]\w+)*|->|[<>=+%*\u2264\u2265]|!=)")


class Sentence(NamedTuple):
    """A `label` is the bold opening of a paragraph. It names a topic, as a heading does."""

    text: str
    line: int
    kind: markdown.Kind | Literal["label"]
    headings: tuple[str, ...] = ()
    block: int = 0  # shared by the sentences of one paragraph, item or row
    lead: "Sentence | None" = None  # the lead-in of its list, or the header of its table


class Prose(NamedTuple):
    sentences: tuple[Sentence, ...]
    code: tuple[markdown.Block, ...]


def read(document: str) -> Prose:
    """Raises `Unreadable`."""
    blocks = list(markdown.blocks(document))
    code = tuple(block for block in blocks if block.kind == "code")
    written = [block for block in blocks if block.kind != "code"]
    return Prose(tuple(_sentences(written, document.split("\n"))), code)


def split(text: str) -> Iterator[tuple[int, str]]:
    """The sentences of plain text, each with the number of line breaks before it."""
    start = breaks = 0
    for end in (*(found.end() for found in _SENTENCE_END.finditer(text)), len(text)):
        piece = text[start:end]
        if words := piece.split():
            yield breaks + piece.count("\n", 0, piece.index(words[0])), " ".join(words)
        start, breaks = end, breaks + piece.count("\n")


def wording(text: str) -> tuple[str, ...]:
    """What two sentences share when they differ only in layout, case or punctuation."""
    folded = unicodedata.normalize("NFC", text).casefold()
    return tuple(filter(None, _SIGNIFICANT.findall(folded)))


def _sentences(blocks: list[markdown.Block], lines: list[str]) -> Iterator[Sentence]:
    texts = inline.visible([block.text for block in blocks])
    leads: list[tuple[int, Sentence]] = []  # the open lead-ins, each with its indent
    last: Sentence | None = None
    for number, (block, text) in enumerate(zip(blocks, texts, strict=True)):
        indent = _indent(lines[block.line - 1]) if block.kind in ("item", "row") else -1
        while leads and leads[-1][0] >= indent:
            leads.pop()
        opens_table = block.kind == "row" and not (last and last.kind == "row")
        lead = leads[-1][1] if leads else None
        labelled = _RUN_IN_LABEL.match(block.text)
        pieces = [(0, " ".join(text.split()))] if block.kind == "heading" else split(text)
        for position, (breaks, said) in enumerate(pieces):
            line = block.line + breaks
            last = Sentence(said, line, block.kind, block.headings, number, lead)
            yield last._replace(kind="label") if labelled and not position else last
        if last and last.block == number and (opens_table or last.text.endswith(":")):
            leads.append((-1 if opens_table else indent, last))


def _indent(line: str) -> int:
    return len(line) - len(line.lstrip(" \t>"))
