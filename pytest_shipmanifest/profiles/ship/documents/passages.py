"""A document as the passages in which it may state a rule."""

import re
from functools import lru_cache
from typing import NamedTuple

from pytest_shipmanifest.readers import markdown
from pytest_shipmanifest.readers.markdown import Block

# Code spans come first, so that a sign inside one starts nothing.
_STATES_NOTHING = re.compile(
    r"(?is)(`[^`\n]*`)|<!--.*?-->|~~(?!~)[^~]{1,2000}~~|<(del|s|strike)>.{0,2000}?</\2>"
)
_SENTENCE_END = re.compile(r"(?<=[.!?;])(?<!e\.g\.)(?<!i\.e\.)[*_]*\s+")
_MARKUP = re.compile(r"[*`\\]|(?<!\w)_+|_+(?!\w)")


class Sentence(NamedTuple):
    text: str
    line: int
    block: int  # which of its passage's paragraphs, items or rows it stands in


class Passage(NamedTuple):
    """A paragraph together with the list, table or code block that it introduces."""

    sentences: list[Sentence]
    headings: tuple[str, ...]

    @property
    def text(self) -> str:
        return " ".join(sentence.text for sentence in self.sentences)


@lru_cache(maxsize=8)
def blocks_of(document: str) -> list[Block]:
    """The blocks, without text that is commented out or struck through. Raises `Unreadable`."""
    stated = _STATES_NOTHING.sub(lambda found: found[1] or "\n" * found[0].count("\n"), document)
    return list(markdown.blocks(stated))


@lru_cache(maxsize=8)
def of(document: str) -> list[Passage]:
    found: list[Passage] = []
    is_introduced = False
    for number, block in enumerate(blocks_of(document)):
        is_paragraph = block.kind == "paragraph" and block.depth == 0
        if block.kind != "heading":
            if is_paragraph or not is_introduced:
                found.append(Passage([], tuple(map(plain, block.headings))))
            found[-1].sentences.extend(_sentences(block, number))
        is_introduced = block.kind != "heading"
    return [passage for passage in found if passage.sentences]


def plain(text: str) -> str:
    """On one line, and without the signs of emphasis and code."""
    return " ".join(_MARKUP.sub("", text).split())


def words(text: str) -> str:
    """Only its words, in lower case, so that one text can be looked for in another."""
    return " ".join(["", *re.findall(r"[^\W_]+", text.casefold()), ""])


def _sentences(block: Block, number: int) -> list[Sentence]:
    found, start = [], 0
    for end in (*(each.end() for each in _SENTENCE_END.finditer(block.text)), len(block.text)):
        if text := plain(block.text[start:end]):
            found.append(Sentence(text, block.line + block.text.count("\n", 0, start), number))
        start = end
    return found
