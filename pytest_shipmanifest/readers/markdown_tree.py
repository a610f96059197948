"""A Markdown file as its token tree, which is the same however a formatter lays the file out."""

import json
import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from typing import Any, NamedTuple

import yaml
from markdown_it import MarkdownIt
from markdown_it.token import Token

from pytest_shipmanifest.errors import Unreadable
from pytest_shipmanifest.readers import frontmatter, markdown

_PARSER = MarkdownIt("commonmark", {"maxNesting": markdown.MAX_NESTING, "store_labels": True})
_PARSER.enable(["table", "strikethrough"])
_SPACES = re.compile(r"[ \t\n]+")
# Chinese and Japanese may be wrapped between any two characters.
_WRAPPED_IDEOGRAPHS = re.compile("(?<=[\u2e80-\u9fff]) (?=[\u2e80-\u9fff])")
_HTML_LINK = re.compile(r"""(?i)\b(?:href|src)\s*=\s*["']?([^"'\s>]+)""")
_YAML_NULL = "tag:yaml.org,2002:null"


class Tree(NamedTuple):
    nodes: list[object]  # plain data, in the order of the file
    links: list[str]  # the target of every link and image


def parse(document: str) -> Tree:
    try:
        header, header_line, body, _ = frontmatter.split(document)
    except Unreadable:  # the first line was only a rule
        header, body = None, document
    nodes: list[object] = []
    if header is not None:
        opening = document.split("\n", header_line - 1)[header_line - 2]  # it may hold a comment
        nodes += _of_yaml(f"{opening.lstrip('- ')}\n{header}")
    environment: dict[str, Any] = {}
    tokens = _PARSER.parse(body, environment)
    if any(map(markdown.is_too_deep, tokens)):
        nodes.append(body)  # the parser has dropped some of it
    nodes += _of_blocks(tokens, body.split("\n"))
    # An agent also reads the definitions that no link uses, such as `[//]: # (a comment)`.
    defined = [link | {"label": label} for label, link in environment.get("references", {}).items()]
    defined += environment.get("duplicate_refs", [])
    nodes += sorted((link["label"], link["href"], link["title"]) for link in defined)
    return Tree(nodes, [*_links(tokens), *(link["href"] for link in defined)])


def _of_blocks(tokens: Sequence[Token], lines: Sequence[str]) -> Iterator[object]:
    columns = 0
    for token in tokens:
        columns = 0 if token.type == "table_open" else columns + (token.type == "th_open")
        if token.type == "inline":
            yield list(_of_inline(token.children or ()))
        elif token.type in ("fence", "code_block"):
            yield "code", token.info.strip(), _of_code(token.content, token.info)
        elif token.type == "tr_open" and token.map and columns:
            # The parser drops the cells that the header has no column for.
            yield "row", markdown.cells_of(lines[token.map[0]])[columns:]
        else:
            yield token.type, token.tag, token.content.rstrip(" \n")


def _of_inline(tokens: Sequence[Token]) -> Iterator[object]:
    text = ""
    for token in [*tokens, Token("end", "", 0)]:
        if token.type in ("text", "softbreak"):
            text += token.content if token.type == "text" else " "
            continue
        if text:
            yield _WRAPPED_IDEOGRAPHS.sub("", _SPACES.sub(" ", text))
        content: object = token.content
        if token.type == "image":
            content = list(_of_inline(token.children or ()))
        elif token.type == "html_inline":
            content = _SPACES.sub(" ", token.content)
        yield token.type, content, token.attrs, token.meta.get("label")
        text = ""


def _of_code(code: str, language: str) -> object:
    """Formatters lay JSON and YAML out anew, so those count as data. Other code is exact."""
    if language.strip() in ("yaml", "yml"):
        return _of_yaml(code)
    if code.lstrip()[:1] in ("{", "["):
        with suppress(ValueError, RecursionError):
            # Numbers keep their digits, and objects their order and any repeated key.
            return json.loads(
                code, parse_float=_number, parse_int=_number, object_pairs_hook=_object
            )
    return code


def _number(digits: str) -> object:
    return {"number": digits}


def _object(pairs: object) -> object:
    return {"object": pairs}


def _of_yaml(text: str) -> list[object]:
    """Its data and its comments or, if it is not valid YAML, its text."""
    nodes: list[object] = []
    resolver, end = yaml.resolver.Resolver(), 0
    try:
        for event in yaml.parse(text, getattr(yaml, "CBaseLoader", yaml.BaseLoader)):
            assert event.start_mark
            assert event.end_mark
            between = text[end : event.start_mark.index]
            tag, value = getattr(event, "tag", None), None
            if isinstance(event, yaml.ScalarEvent):
                if event.style in ("|", ">"):  # a comment may follow that sign
                    between += text[event.start_mark.index :].partition("\n")[0]
                tag = tag or resolver.resolve(yaml.ScalarNode, event.value, event.implicit)
                value = None if tag == _YAML_NULL else event.value
            nodes += (comment.rstrip() for comment in re.findall(r"#.*", between))
            nodes.append((type(event).__name__, getattr(event, "anchor", None), tag, value))
            end = max(end, event.end_mark.index)
    except yaml.YAMLError:
        return [text]
    return nodes


def _links(tokens: Sequence[Token]) -> Iterator[str]:
    for token in tokens:
        if token.type in ("link_open", "image"):
            yield str(token.attrs.get("href") or token.attrs.get("src") or "")
        elif token.type in ("html_block", "html_inline"):
            yield from _HTML_LINK.findall(token.content)
        yield from _links(token.children or ())
