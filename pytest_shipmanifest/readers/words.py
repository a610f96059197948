"""Text as its words, numbers and signs: what is left of it once layout is taken away."""

import re
import unicodedata
from collections.abc import Iterator
from typing import NamedTuple

import yaml

from pytest_shipmanifest.errors import Unreadable
from pytest_shipmanifest.readers import yamltext

# Chinese and Japanese are wrapped between any two characters, so each is a word.
_UNSPACED = "\u2e80-\u9fff\uf900-\ufaff"
_WORD = re.compile(
    rf"(?P<option>(?<![\w-])-[A-Za-z]{{1,3}}\b(?!-))|"
    r"(?P<dash>(?<!-)---?(?!\S)|(?<=[\w\"'\u201d\u2019)])---?(?=[\w\"\u201c]))"
    rf"|[^\W{_UNSPACED}]+(?:\.\d+)*|(?P<gap>(?<=[^\w\s])\s+|\s+(?=[^\w\s]))|\S"
)
_TYPOGRAPHY = {
    '"\u2018\u2019\u201a\u201c\u201d\u201e\u00ab\u00bb': ("'",),
    "\u2010\u2011\u2012\u2013\u2014\u2212": ("-",),
    "\u2026": (".", ".", "."),
    "\u2192": ("-", ">"),
    "\u21d2": ("=", ">"),
    "\u2260": ("!", "="),
    "\u2264": ("<", "="),
    "\u2265": (">", "="),
}
_PLAIN = {sign: plain for signs, plain in _TYPOGRAPHY.items() for sign in signs}
_INVISIBLE = re.compile("[\u00ad\u200b\u2060\ufeff]")
# Formatters lay these languages out anew, and add or drop their optional punctuation.
_FREE_FORM = re.compile(r"json[5c]?|[mc]?[jt]sx?|javascript|typescript|s?css|less|graphql")
_OPTIONAL_PUNCTUATION = re.compile(r"(?m);(?=[ \t]*(?:$|\}))|,(?=\s*[)\]}])")
_YAML_NULLS = ("", "~", "null", "Null", "NULL")


class Word(NamedTuple):
    text: str
    line: int


class Entry(NamedTuple):
    """A line of code, or an entry of YAML, as it is written and as it is compared."""

    text: str
    words: list[Word]


def normalised(text: str) -> str:
    if text.isascii():
        return text
    return _INVISIBLE.sub("", unicodedata.normalize("NFC", text)).replace("\u00a0", " ")


def of_text(text: str, line: int, masked: str = "") -> list[Word]:
    """`masked` is the text with a backtick for each character of code, in which spaces count."""
    found, counted = [], 0
    for match in _WORD.finditer(text):
        start, word = match.start(), match[0]
        line, counted = line + text.count("\n", counted, start), start
        if match.lastgroup is None:
            plain = _PLAIN.get(word) or (word.casefold(),)
        elif masked[start : start + 1] == "`":
            plain = (word.strip() or " ",)  # `-d` is not `-D`, nor `--` a dash
        elif match.lastgroup == "option":
            plain = ("-", word[1:].casefold())
        else:
            plain = ("-",) if match.lastgroup == "dash" else ()
        found += [Word(each, line) for each in plain]
    return found


def of_code(code: str, language: str, first_line: int) -> Iterator[Entry]:
    if language in ("yaml", "yml") and _is_yaml(code):
        yield from _of_yaml(code, first_line)
        return
    free_form = _FREE_FORM.fullmatch(language)
    compared = _OPTIONAL_PUNCTUATION.sub("", code) if free_form else code
    indents = [0]
    lines = zip(code.split("\n"), compared.expandtabs(4).split("\n"), strict=True)
    for line, (written, text) in enumerate(lines, start=first_line):
        if text.strip() and free_form:
            comment_end = [Word("<end>", line)] if re.search(r"(?<!:)//", text) else []
            yield Entry(written.strip(), of_text(text, line) + comment_end)
        elif text.strip():
            indent = len(text) - len(text.lstrip())
            indents = [*(each for each in indents if each < indent), indent]
            found = of_text(text.strip(), line, "`" * len(text))
            yield Entry(written.strip(), [Word(f"<line {len(indents)}>", line), *found])


def _is_yaml(text: str) -> bool:
    try:
        yamltext.load(text)
    except Unreadable:
        return False
    return True


def _of_yaml(text: str, first_line: int) -> Iterator[Entry]:
    """An entry for each top-level key, and for each item of its list. Comments count."""
    found: list[Word] = []
    start = end = 0
    open_nodes: list[list[bool]] = []  # for each: whether it is a mapping, and a key comes next
    for event in yaml.parse(text, getattr(yaml, "CBaseLoader", yaml.BaseLoader)):
        assert event.start_mark
        assert event.end_mark
        begins, line = event.start_mark.index, event.start_mark.line + first_line
        for comment in re.finditer(r"#.*", text[end:begins]):
            found += of_text(comment[0], line - text.count("\n", end + comment.start(), begins))
        if isinstance(event, yaml.CollectionEndEvent):
            open_nodes.pop()
            found.append(Word("<end>", found[-1].line))
        elif isinstance(event, yaml.NodeEvent):
            in_mapping, is_key = open_nodes[-1] if open_nodes else (False, False)
            opens_entry = (
                is_key if len(open_nodes) == 1 else len(open_nodes) == 2 and not in_mapping
            )
            if opens_entry and text[start:begins].strip():
                yield Entry(" ".join(text[start:begins].split()).removesuffix(" -"), found)
                found, start = [], begins
            if in_mapping:
                open_nodes[-1][1] = not is_key
            if isinstance(event, yaml.CollectionStartEvent):
                open_nodes.append([isinstance(event, yaml.MappingStartEvent)] * 2)
            found += _of_yaml_node(event, is_key, text[begins : event.end_mark.index], line)
        end = max(end, event.end_mark.index)
    if found:
        yield Entry(" ".join(text[start:].split()), found)


def _of_yaml_node(event: yaml.NodeEvent, is_key: bool, source: str, line: int) -> list[Word]:
    opening = Word(f"<{type(event).__name__} {event.anchor} {getattr(event, 'tag', None)}>", line)
    if not isinstance(event, yaml.ScalarEvent) or (not event.style and event.value in _YAML_NULLS):
        return [opening]
    if is_key:  # programs read keys, so their case counts
        return [opening, Word(event.value, line)]
    if event.style in ("|", ">"):
        header = source.partition("\n")[0]
        if event.style == "|" and re.search(r"(?m)^\s*#", event.value):  # a script, with comments
            code = (word for entry in of_code(event.value, "", line + 1) for word in entry.words)
            return [opening, *of_text(header.partition("#")[2], line), *code]
        return [opening, *of_text(f"{header.partition('#')[2]}\n{event.value}", line)]
    return [opening, *of_text(event.value, line)]
