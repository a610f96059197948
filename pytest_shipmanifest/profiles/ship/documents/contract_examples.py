"""The manifests that the contract document shows."""

import json
import re
from collections.abc import Iterator

from pytest_shipmanifest.errors import Unreadable
from pytest_shipmanifest.findings import Finding, Findings, Target
from pytest_shipmanifest.profiles.ship.documents import loading
from pytest_shipmanifest.readers import packaged, yamltext
from pytest_shipmanifest.readers.markdown import Block
from pytest_shipmanifest.reference.manifest import validate

_ELIDED_DIGEST = r'(sha256"\s*:\s*")[0-9a-f]{0,63}(?:\.\.\.|\u2026)[0-9a-f]{0,63}"'
_STRING_OR_COMMENT = r'("(?:[^"\\\n]|\\.)*+"?)|//.*'
_PLACEHOLDER = r'(?m)":\s*"?<[^<>]+>|" \| "|(^|[\[{,:])\s*(\.\.\.|\u2026)|":\s*"?(string|int\w*)\b'
_FIX = "correct the example: readers copy it"


def invalid(target: Target) -> Findings:
    return loading.judged(target, "contract", _invalid)


def examples(document: loading.Document) -> list[Block]:
    code = dict.fromkeys(each.block for each in document.sentences if each.kind == "code")
    return [block for block in code if block and _shows_a_manifest(block)]


def _invalid(document: loading.Document) -> Iterator[Finding]:
    for number, block in enumerate(examples(document), start=1):
        text = re.sub(_STRING_OR_COMMENT, r"\1", block.text)
        text = re.sub(_ELIDED_DIGEST, rf'\g<1>{"0" * 64}"', text)
        try:
            faults = validate(json.loads(text))
        except json.JSONDecodeError as error:
            message, line = f"the example is not JSON: {error.msg}", block.line + error.lineno - 1
            yield Finding(message, document.path, line, _FIX, str(number))
            continue
        for fault in faults:
            line = _line_of(fault.path, text, block.line)
            about = f"{number}: {fault.field}"
            yield Finding(f"in the example, {fault}", document.path, line, _FIX, about)


def _shows_a_manifest(block: Block) -> bool:
    """Not a schema, nor a sketch with placeholders, nor a snippet that shows a field or two."""
    if re.search(_PLACEHOLDER, re.sub(_STRING_OR_COMMENT, r"\1", block.text)):
        return False
    keys = set(re.findall(r'"(\w+)"\s*:', block.text))
    required = packaged.schema("ship-manifest")["required"]
    shown = len(keys.intersection(required))
    versioned = "manifest_version" in keys and shown > 1 and block.text.lstrip().startswith("{")
    return "properties" not in keys and (versioned or shown * 2 >= len(required))


def _line_of(path: tuple[str | int, ...], text: str, first_line: int) -> int:
    try:
        # JSON is YAML, and that reader keeps lines.
        located = yamltext.load(text.expandtabs(), first_line=first_line)
    except Unreadable:
        return first_line
    return yamltext.line_of(located, *path) or first_line
