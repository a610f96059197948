"""Sentences that call the manifest the record of truth."""

from collections.abc import Iterator
from typing import get_args

from pytest_shipmanifest.errors import NotRun
from pytest_shipmanifest.findings import Finding, Notice, Target
from pytest_shipmanifest.profiles.ship import layout
from pytest_shipmanifest.profiles.ship.documents import loading
from pytest_shipmanifest.profiles.ship.documents.passage import Reading
from pytest_shipmanifest.profiles.ship.documents.terms import Terms
from pytest_shipmanifest.profiles.ship.documents.vocabulary import MANIFEST

_TRUTH = Terms(
    "record of truth, source of truth, system of record, ground truth, is authoritative, "
    "the authoritative record, the canonical record, is the authority"
)
_OTHERS = Terms("frontmatter, front matter, backlog, task file, spec, git, document, contract, md")
_LINKING_VERBS = frozenset(("is", "are", "be", "as", "becomes", "remains", "remain", ",", "("))
_PRONOUN = Terms("^ it, ^ this, ^ that")
_JOINED = Terms("manifest and")


def misplaced(target: Target) -> Iterator[Finding | NotRun | Notice]:
    for role in get_args(loading.Role):
        if getattr(layout.of(target).documents, role) is not None:
            yield from loading.judged(target, role, _claims)


def _claims(document: loading.Document) -> Iterator[Finding]:
    for position, reading in enumerate(document.readings):
        previous = document.readings[position - 1] if position else None
        claims = (at for at in reading.find(_TRUTH) if not reading.stances[at].negated)
        if any(_is_of_the_manifest(reading, at, previous) for at in claims):
            text, line = reading.sentence.text, reading.sentence.line
            message = "this calls the manifest the record of truth"
            fix = "say that the manifest is a cache, and the task's frontmatter the record"
            yield Finding(message, document.path, line, fix, text, (("text", text),))


def _is_of_the_manifest(reading: Reading, claim: int, previous: Reading | None) -> bool:
    """The claim is of the thing named just before it; failing that, just after."""
    written = reading.words.written
    complement = {"is", "are", ":", "|"} & set(written[claim + 3 : claim + 4])
    if not (complement or _LINKING_VERBS.intersection(written[max(claim - 4, 0) : claim + 1])):
        return False
    named = _named(reading)
    before = [is_manifest for at, is_manifest in named if at < claim]
    after = [is_manifest for at, is_manifest in named if at > claim]
    if after and (complement or not (before or reading.find(_PRONOUN))):
        return after[0]
    if before:
        return before[-1] or any(0 < claim - at < 9 for at in reading.find(_JOINED))
    antecedents = _named(previous) if previous and reading.find(_PRONOUN) else []
    return bool(antecedents) and antecedents[0][1]


def _named(reading: Reading) -> list[tuple[int, bool]]:
    """Where things are named, not in the negative, and whether each is the manifest."""
    return sorted(
        (at, terms is MANIFEST)
        for terms in (MANIFEST, _OTHERS)
        for at in reading.find(terms)
        if not reading.stances[at].negated
    )
