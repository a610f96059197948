"""Where the contract document defines the manifest's fields, and which it leaves out."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from pytest_shipmanifest.findings import Finding, Findings, Target
from pytest_shipmanifest.profiles.ship.documents import loading
from pytest_shipmanifest.readers import packaged
from pytest_shipmanifest.readers.prose import Sentence
from pytest_shipmanifest.readers.schema import Schema
from pytest_shipmanifest.reference.contract import STEPS

_NAME = r"[a-z][\w.\[\]]*+"
# A definition opens with the names that it defines. A mention further on defines nothing.
_OPENING = re.compile(
    rf"(?:\d+ \| )?(?:(?:The|Its|An?|Each) )?(?:[Ff]ield )?({_NAME}(?:(?: ?/ ?|, | and ){_NAME})*)"
    r"(?: fields?| array| list| object)?"
    r"(?:$| ?[|:(=,]| - | (?:is|are|must|MUST|has|holds?|records?|gives?|names?|lists?|counts?"
    r"|says|contains?|stores?|identifies|pins|tracks|takes)\b)"
)
_INVENTORY = re.compile(r"\b(?:fields|keys|entry|entries)\b")
_RANGE = re.compile(r"(\d{1,4}) ?(?:\.\.|-|to|through) ?(\d{1,4})")


class Field(NamedTuple):
    name: str
    parent: str | None
    rule: Schema

    def __str__(self) -> str:
        return f"{self.parent}.{self.name}" if self.parent else self.name


class Definition(NamedTuple):
    names: frozenset[str]
    text: str
    line: int
    headings: tuple[str, ...]


def undefined(target: Target) -> Findings:
    return loading.judged(target, "contract", _undefined)


def fields() -> Iterator[Field]:
    for name, rule in packaged.schema("ship-manifest")["properties"].items():
        yield Field(name, None, rule)
        for inner, inner_rule in rule.get("items", rule).get("properties", {}).items():
            yield Field(inner, name, inner_rule)


def definitions(document: loading.Document) -> list[Definition]:
    """Rows, items, sections and sentences that open with a name, and JSON Schemas."""
    sentences = document.prose.sentences
    known = {field.name for field in fields()}
    found = []
    for position, sentence in enumerate(sentences):
        if opening := _OPENING.match(sentence.text):
            paths = re.split(r" ?/ ?|, | and ", opening[1])
            names = {path.rstrip("[].").rpartition(".")[2] for path in paths}
        else:
            names = _words(sentence.text) & known if _INVENTORY.search(sentence.text) else set()
            names = names if len(names) > len(known) // 4 else set()
        if names and not _is_header(sentences, position):
            text = " ".join(each.text for each in _extent(sentences, position))
            found.append(Definition(frozenset(names), text, sentence.line, sentence.headings))
    for block in document.prose.code:
        if '"properties"' in block.text:
            names = set(re.findall(r'"(\w+)"\s*:\s*\{', block.text))
            found.append(Definition(frozenset(names), block.text, block.line, block.headings))
    return found


def _is_header(sentences: Sequence[Sentence], position: int) -> bool:
    row, following = sentences[position], sentences[position + 1 : position + 2]
    return row.kind == "row" and any(each.lead is row for each in following)


def _extent(sentences: Sequence[Sentence], position: int) -> Iterator[Sentence]:
    """A definition runs to the end of its block or its list; under a heading, of the section."""
    first = sentences[position]
    yield first
    for later in range(position + 1, len(sentences)):
        sentence = sentences[later]
        if first.kind == "heading":
            belongs = sentence.headings == first.headings
        elif sentence.block == first.block:
            belongs = not _OPENING.match(sentence.text)
        else:
            belongs = sentence.lead is not None and sentence.lead.block == first.block
        if not belongs:
            return
        yield sentence


def _undefined(document: loading.Document) -> Iterator[Finding]:
    defined = definitions(document)
    known = {field.name for field in fields()}
    first_line = next((each.line for each in defined if each.names & known), 1)
    for field in fields():
        parents = (each for each in defined if field.parent in each.names)
        inside_parent = (each for each in parents if field.name in _words(each.text))
        if own := [each for each in defined if field.name in each.names] or list(inside_parent):
            for message, fix, about in _faults(field, own, document):
                yield Finding(message, document.path, own[0].line, fix, about)
        else:
            fix = "add a table row or list item that opens with its name, and gives its type"
            yield Finding(f"`{field}` is not defined", document.path, first_line, fix, str(field))


def _faults(
    field: Field, own: Sequence[Definition], document: loading.Document
) -> Iterator[tuple[str, str, str]]:
    """What the field's definitions get wrong, how to fix it, and what it is about."""
    if "enum" in field.rule:
        given = _words(" ".join(each.text for each in own)) | _listed_apart(field, document)
        for value in (value or "null" for value in field.rule["enum"]):
            if value not in given:
                yield f"`{field}` lacks the value `{value}`", "add it there", f"{field}={value}"
    span = _RANGE.search(own[0].text) if "maximum" in field.rule else None
    if span and len(own[0].names) == 1 and span.groups() != (str(STEPS[0]), str(STEPS[-1])):
        fix = f"write {STEPS[0]} to {STEPS[-1]}"
        yield f"`{field}` is given the range {span[0]}", fix, f"{field}={span[0]}"


def _listed_apart(field: Field, document: loading.Document) -> set[str]:
    """The first words of the items and rows under a lead-in or heading that names the field."""
    return {
        sentence.text.partition(" ")[0].rstrip(":,.")
        for sentence in document.prose.sentences
        if sentence.kind in ("item", "row")
        and field.name in f"{sentence.headings[-1:]} {sentence.lead and sentence.lead.text}".lower()
    }


def _words(text: str) -> set[str]:
    return set(re.findall(r"\w[\w@-]*", text))
