"""The manifests that the contract document shows."""

import json
import re
from collections.abc import Iterator

from pytest_shipmanifest.errors import Unreadable
from pytest_shipmanifest.profiles.ship.documents import loading, passages
from pytest_shipmanifest.readers import packaged, yamltext
from pytest_shipmanifest.readers.markdown import Block
from pytest_shipmanifest.reference.manifest import validate

_ELIDED_DIGEST = r'(sha256"\s*:\s*")[0-9a-f]{0,63}(?:\.\.\.|\u2026)[0-9a-f]{0,63}"'
_STRING_OR_COMMENT = r'("(?:[^"\\\n]|\\.)*+"?)|//.*'
_PLACEHOLDER = r'(?m)":\s*"?<[^<>]+>|" \| "|(^|[\[{,:])\s*(\.\.\.|\u2026)|":\s*"?(string|int\w*)\b'


def examples(document: loading.Document) -> list[Block]:
    code = (block for block in passages.blocks_of(document.text) if block.kind == "code")
    return list(filter(_shows_a_manifest, code))


def faults(block: Block) -> Iterator[tuple[str, int, str]]:
    """For each fault of an example: a message, its line, and the field that it is about."""
    text = re.sub(_STRING_OR_COMMENT, r"\1", block.text)
    text = re.sub(_ELIDED_DIGEST, rf'\g<1>{"0" * 64}"', text)
    try:
        found = validate(json.loads(text))
    except json.JSONDecodeError as error:
        yield f"the example is not JSON: {error.msg}", block.line + error.lineno - 1, ""
        return
    for fault in found:
        yield f"in the example, {fault}", _line_of(fault.path, text, block.line), fault.field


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
