"""The parts of the documents that a run in flight relies on, in a form that can be compared."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from pytest_shipmanifest.profiles.ship.checks.change_gate import obligations
from pytest_shipmanifest.profiles.ship.documents import contract_fields, own_sentences
from pytest_shipmanifest.profiles.ship.documents.loading import Document, Section
from pytest_shipmanifest.readers import frontmatter, inline, prose, yamltext
from pytest_shipmanifest.readers.prose import Sentence, wording
from pytest_shipmanifest.reference import workflow


class Provision(NamedTuple):
    """Two with one `key` say the same."""

    key: tuple[str, ...]
    text: str
    line: int


def version(document: Document) -> Iterator[Provision]:
    parsed = workflow.parse(document.text)
    if parsed.version:
        yield Provision(("version", parsed.version), parsed.version, parsed.version_line or 1)


def chain(document: Document) -> Iterator[Provision]:
    for step in workflow.parse(document.text).chain or ():
        condition = " ".join((step.condition or "").split())
        text = f"step {step.index}: {step.skill}" + (f", if {condition}" if condition else "")
        yield Provision(
            (f"step {step.index}", step.skill, *condition.split()), text, step.line or 1
        )


def resume_semantics(document: Document, section: Section) -> Iterator[Provision]:
    for sentence in document.prose.sentences:
        if sentence.kind != "heading" and section.holds(sentence.headings):
            yield from _verbatim(sentence)
    for line in _code_lines(document):
        if section.holds(line.headings):
            yield from _verbatim(line)


def other_obligations(
    document: Document, section: Section, own: Sequence[str]
) -> Iterator[Provision]:
    """`own` are the team's sentences, which are obligations in any language."""
    sentences = [each for each in document.prose.sentences if not section.holds(each.headings)]
    named = {each for text in own for each in own_sentences.matching(sentences, text)}
    step_rows = {each.block for each in sentences if obligations.opens_a_steps_row(each)}
    for sentence in sentences:
        if sentence in named or obligations.is_explicit(sentence.text):
            yield from _verbatim(sentence)
        elif sentence.block in step_rows or obligations.is_implied(sentence):
            # Such sentences are often half narrative, so a file that moved is no change.
            yield from _verbatim(sentence, obligations.without_paths(sentence.text))
    for line in _code_lines(document):
        if not section.holds(line.headings) and obligations.has_keyword(line.text):
            yield from _verbatim(line)
    for sentence in _frontmatter_sentences(frontmatter.fields(document.text)):
        if obligations.is_explicit(sentence.text):
            yield from _verbatim(sentence)


def fields(document: Document) -> Iterator[Provision]:
    """Each definition, of a new field too, and each obligation that speaks of fields."""
    known = {field.name for field in contract_fields.fields()}
    defined = contract_fields.definitions(document)
    homes = {each.headings for each in defined if each.names & known}
    for each in defined:
        if each.names & known or each.headings in homes:
            yield Provision(wording(each.text), each.text, each.line)
    lines = {each.line for each in defined}
    for sentence in document.prose.sentences:
        of_fields = re.search(r"(?i)\bfields?\b", sentence.text) and sentence.line not in lines
        if of_fields and obligations.is_explicit(sentence.text):
            yield from _verbatim(sentence)


def _verbatim(sentence: Sentence, compared: str | None = None) -> Iterator[Provision]:
    # An item means something else once it moves from under "MUST:" to under "MUST NOT:".
    force = obligations.keywords(sentence.lead.text) if sentence.lead else ()
    if key := wording(compared or sentence.text):
        yield Provision((*force, *key), sentence.text, sentence.line)


def _code_lines(document: Document) -> Iterator[Sentence]:
    for block in document.prose.code:
        for offset, line in enumerate(block.text.split("\n")):
            yield Sentence(line.strip(), block.line + offset, "code", block.headings)


def _frontmatter_sentences(node: yamltext.Mapping | yamltext.Sequence) -> Iterator[Sentence]:
    values = node.values() if isinstance(node, dict) else node
    for (name, line), value in zip(node.lines.items(), values, strict=True):
        if isinstance(value, yamltext.Mapping | yamltext.Sequence):
            yield from _frontmatter_sentences(value)
        elif value and name not in ("skill", "condition", "workflow_version"):
            label = f"{name}: " if isinstance(name, str) else ""
            for _, text in prose.split(inline.visible([value.replace("\0", "")])[0]):
                yield Sentence(label + text, line, "paragraph")
