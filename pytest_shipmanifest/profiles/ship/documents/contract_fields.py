"""The fields and values of a manifest that the contract document surely leaves out."""

import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from typing import NamedTuple

from pytest_shipmanifest.errors import Unreadable
from pytest_shipmanifest.findings import Finding, Findings, Target
from pytest_shipmanifest.profiles.ship.documents import confirming, contract_examples, loading
from pytest_shipmanifest.readers import packaged
from pytest_shipmanifest.readers.schema import Schema
from pytest_shipmanifest.readers.sentences import Sentence
from pytest_shipmanifest.reference import workflow
from pytest_shipmanifest.reference.shape import MOST_STEPS

# The names that a row, an item or a heading opens with, such as `a / b` or `steps[].index`.
_OPENING = re.compile(r"(?:\[.\] |\d+ \| )?([\w.\[\]]+(?:(?: ?/ ?|, | and )[\w.\[\]]+)*)")
_RANGE = re.compile(r"\b([01]) ?(?:\.\.|-|\u2013|to|through) ?(\d{1,4})\b")
_TYPE = re.compile(
    r"(?i)\b(?:string|text|integer|number|timestamp|iso|null|always|hex|object)\b|@1"
)


class Field(NamedTuple):
    name: str
    parent: str | None
    schema: Schema

    def __str__(self) -> str:
        return f"{self.parent}.{self.name}" if self.parent else self.name


def undefined(target: Target) -> Findings:
    return confirming.judged(target, "contract", lambda document: _undefined(target, document))


def _fields() -> Iterator[Field]:
    for name, schema in packaged.schema("ship-manifest")["properties"].items():
        yield Field(name, None, schema)
        for inner, inner_schema in schema.get("items", schema).get("properties", {}).items():
            yield Field(inner, name, inner_schema)


def _undefined(target: Target, document: loading.Document) -> Iterator[Finding]:
    # An example defines a field only where a comment stands beside it.
    examples = contract_examples.examples(document)
    sentences = [
        s for s in document.sentences if s.stated and (s.block not in examples or " //" in s.stated)
    ]
    fields = list(_fields())
    opened = [(sentence, _opened_with(sentence)) for sentence in sentences]
    entries = {f.name: [s for s, names in opened if f.name in names] for f in fields}
    first_line = min((s.line for found in entries.values() for s in found), default=1)
    for field in fields:
        own = entries[field.name]
        mentions = [
            s
            for s in sentences
            if field.name in s.stated.casefold() and field.name in _words(s.stated)
        ]
        # Where all of its siblings have an entry, a passing mention is no definition.
        siblings = [f for f in fields if f.parent == field.parent and f.name != field.name]
        is_listed = len(siblings) > 1 and all(entries[each.name] for each in siblings)
        is_container = field.schema.get("type") in ("array", "object")
        if is_listed and not (own or is_container):
            mentions = [s for s in mentions if _TYPE.search(s.stated) and s.kind != "row"]
        if not mentions:
            fix = "add a table row or list item that opens with its name, and gives its type"
            yield Finding(f"`{field}` is not defined", document.path, first_line, fix, str(field))
            continue
        line = (own or mentions)[0].line
        for value in _missing_values(field, sentences, own):
            message = f"`{field}` lacks the value `{value}`"
            yield Finding(message, document.path, line, "add it there", f"{field}={value}")
        span = _RANGE.search(own[0].stated) if own and "maximum" in field.schema else None
        if span and (span[1] != "1" or int(span[2]) not in (MOST_STEPS, _last_step(target))):
            message, fix = f"`{field}` is given the range {span[0]}", f"write 1 to {MOST_STEPS}"
            yield Finding(message, document.path, line, fix, f"{field}={span[0]}")


def _missing_values(
    field: Field, sentences: Sequence[Sentence], own: Sequence[Sentence]
) -> list[str]:
    """Words such as `done` are common, so a row or section that lists all but one lacks it."""
    values = {value for value in field.schema.get("enum", ()) if value}
    if not values:
        return []
    by_section: dict[tuple[str, ...], set[str]] = {}
    for sentence in sentences:
        headings = sentence.block.headings if sentence.block else ()
        by_section.setdefault(headings, set()).update(values & _words(sentence.stated))
    in_rows = values & _words(" ".join(each.stated for each in own if each.kind == "row"))
    for listed in (in_rows, max(by_section.values(), key=len)):
        if len(listed) == len(values) - 1 > 1:
            return list(values - listed)
    return sorted(values.difference(*by_section.values()))


def _last_step(target: Target) -> int:
    with suppress(Unreadable):
        return workflow.parse(loading.read(target, "workflow").text).shape.last
    return MOST_STEPS


def _opened_with(sentence: Sentence) -> set[str]:
    opening = sentence.kind in ("row", "item", "heading") and _OPENING.match(
        sentence.stated.casefold()
    )
    paths = re.split(r" ?/ ?|, | and ", opening[1]) if opening else ()
    return {path.rstrip("[].").rpartition(".")[2] for path in paths}


def _words(text: str) -> set[str]:
    return set(re.findall(r"\w[\w@-]*", text.casefold()))
