"""AC1: the manifest has a schema, and manifests keep to it."""

import re
from collections.abc import Iterator

from pytest_shipmanifest.errors import Unreadable
from pytest_shipmanifest.findings import Criterion, Finding, Findings, Target
from pytest_shipmanifest.profiles.ship.checks import on_disk
from pytest_shipmanifest.profiles.ship.documents import (
    confirmed,
    contract_examples,
    loading,
    passages,
)
from pytest_shipmanifest.profiles.ship.documents.loading import Document
from pytest_shipmanifest.readers import packaged
from pytest_shipmanifest.reference.manifest import contradictions, validate
from pytest_shipmanifest.runs import anomalies

AC1 = Criterion("AC1", "schema", "ac1", "ship_ac1")

_DELETE = "delete it, or let `shipmanifest resume` set it aside: it is only a cache"
_TRUTH = r"(is|remains|becomes|(must|shall) be) (the|our|a) (\w+ ){0,2}(record|source) of truth"
_CALLS_IT_THE_TRUTH = re.compile(
    r"(?i)(^|[,;:] |\b(and|but|so) )((the|a|each|this) )?([\w'-]+ )?manifest(, not [^,]+,)? "
    rf"{_TRUTH}|(record|source) of truth is the manifest\b(?!')"
)


@AC1.check("contract-defines-every-field", ruling="D1", clause="1.1")
@loading.judges("contract")
def contract_defines_every_field(target: Target, document: Document) -> Findings:
    """The contract document names every field and every enum value, outside its examples."""
    examples = contract_examples.examples(document)
    # An example defines a field only where a comment stands beside it.
    lines = (
        line
        for block in passages.blocks_of(document.text)
        for line in block.text.splitlines()
        if block not in examples or " //" in line
    )
    named = set(re.findall(r"\w[\w@-]*", passages.plain(" ".join(lines)).casefold()))
    missing = [about for about, word in _contract_words() if word not in named]
    for about in missing:
        field, _, value = about.partition("=")
        message = f"`{field}` lacks the value `{value}`" if value else f"`{field}` is not defined"
        yield Finding(
            message, document.path, 1, "describe it in a row, an item or a sentence", about
        )
    if not missing:
        yield from confirmed.require(target, document)


def _contract_words() -> Iterator[tuple[str, str]]:
    """Each field (`steps.status`) and value (`steps.status=done`), with the word that names it."""
    for outer, schema in packaged.schema("ship-manifest")["properties"].items():
        members = schema.get("items", schema).get("properties", {})
        fields = {outer: schema} | {f"{outer}.{name}": rule for name, rule in members.items()}
        for field, rule in fields.items():
            yield field, field.rpartition(".")[2]
            yield from ((f"{field}={value}", value) for value in rule.get("enum", ()) if value)


@AC1.check("contract-examples-are-valid", ruling="D1", clause="1.1")
@loading.judges("contract")
def contract_examples_are_valid(target: Target, document: Document) -> Findings:
    """Each manifest that the contract document shows fits the schema."""
    for number, block in enumerate(contract_examples.examples(document), start=1):
        for message, line, field in contract_examples.faults(block):
            about = f"{number}: {field}" if field else str(number)
            yield Finding(
                message, document.path, line, "correct the example: readers copy it", about
            )


@AC1.check("manifest-is-never-the-record-of-truth", ruling="D4", clause="11", level="should")
def manifest_is_never_the_record_of_truth(target: Target) -> Findings:
    """No document calls the manifest the record of truth."""
    for role in loading.paths(target):
        yield from loading.judges(role)(_claims_of_truth)(target)


def _claims_of_truth(target: Target, document: Document) -> Findings:
    sentences = (each for passage in passages.of(document.text) for each in passage.sentences)
    claims = [s for s in sentences if " of truth" in s.text and _CALLS_IT_THE_TRUTH.search(s.text)]
    for text, line, _ in claims:
        message = "this calls the manifest the record of truth"
        fix = "say that the manifest is a cache, and the task's frontmatter the record"
        yield Finding(message, document.path, line, fix, text, (("text", text),))
    if not claims:
        yield from confirmed.require(target, document)


@AC1.check("manifests-on-disk-are-valid", ruling="M1", clause="1.1")
def manifests_on_disk_are_valid(target: Target) -> Findings:
    """Each manifest in the repo fits the schema."""
    for task_id, found in on_disk.manifest_files(target).items():
        path = on_disk.manifest_path(task_id)
        if isinstance(found, Unreadable):
            yield Finding(found.cause, path, found.line, _DELETE, "unreadable")
        else:
            for fault in validate(found):
                yield Finding(str(fault), path, fix=_DELETE, about=fault.field)


@AC1.check("manifests-on-disk-are-coherent", ruling="M5", clause="1.1", level="should")
def manifests_on_disk_are_coherent(target: Target) -> Findings:
    """No manifest lists a step twice, names another task, or has a path without a digest."""
    for task_id, manifest in on_disk.manifests(target).items():
        for fault in contradictions(manifest, task_id):
            yield Finding(
                str(fault), on_disk.manifest_path(task_id), fix=_DELETE, about=fault.field
            )


@AC1.check("manifests-on-disk-follow-the-chain", ruling="M1", clause="1.1", level="should")
def manifests_on_disk_follow_the_chain(target: Target) -> Findings:
    """Each recorded step has the skill that the workflow's chain gives it."""
    fix = "do the step that the workflow's chain names, and record it again"
    return on_disk.run_findings(target, anomalies.not_in_the_chain, fix)
