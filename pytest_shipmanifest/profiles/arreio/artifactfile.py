"""Finding an artifact's fields in its text.

The template is one YAML document. Agents write it as frontmatter, in a fenced block or bare; most
often they write a header, and then prose with some of the sections in fenced blocks.
"""

import re
from collections.abc import Iterator
from typing import Any

from pytest_shipmanifest.documents import frontmatter, markdown, yamltext
from pytest_shipmanifest.errors import Unreadable
from pytest_shipmanifest.profiles.arreio import validation
from pytest_shipmanifest.profiles.arreio.artifact import INPUT, Artifact, Kind

INPUT_MARK = re.compile(r"""^["']?type["']?: *["']?work-input\b""", re.MULTILINE)


def fill(artifact: Artifact, text: str) -> None:
    """Raises `Unreadable`."""
    kind = artifact.kind
    if artifact.path.lower().endswith(".md"):
        header, header_line, _, _ = frontmatter.split(text)
        artifact.blocks = list(markdown.blocks(text))
        candidates = [(header, header_line)] if header else []
        candidates += [(fence.text, fence.line) for fence in _fences(artifact)]
    else:
        candidates = []
    mark = INPUT_MARK if kind is INPUT else _key(kind.id_field)
    marked = (found for found in candidates or [(text, 1)] if mark.search(found[0]))
    chosen = next(marked, candidates[0] if candidates else None)
    if chosen is None:
        raise Unreadable(f"it has no YAML header, so it is no {kind.title}", 1)
    artifact.fields = _mapping(*chosen)
    artifact.all_yaml = _follows_template(kind, artifact.fields)
    for fence in _fences(artifact):
        _adopt_sections(artifact, fence)


def quoted_inputs(manifest: Artifact) -> Iterator[Artifact]:
    for fence in _fences(manifest):
        if INPUT_MARK.search(fence.text):
            try:
                fields = _mapping(fence.text, fence.line)
            except Unreadable:
                continue  # a loose retelling, which is prose like the rest
            yield Artifact(
                INPUT, manifest.path, manifest.work, fields, all_yaml=True, quoted_in=manifest
            )


def _follows_template(kind: Kind, fields: yamltext.Mapping) -> bool:
    """Either sign will do, so that leaving out one section cannot pass for prose."""
    others = set(kind.part("body")["required"]) - {kind.main_list}
    return isinstance(fields.get(kind.main_list), list | dict) or others <= fields.keys()


def _adopt_sections(artifact: Artifact, fence: markdown.Block) -> None:
    """Take the sections that a block names, or the one that the heading above it names."""
    sections = artifact.kind.part("body")["properties"]
    heading = fence.headings[-1] if fence.headings else ""
    title = "-".join(re.findall("[a-z]+", heading.lower().partition("(")[0]))
    try:
        value = _load(fence.text, fence.line)
    except Unreadable:
        if _key(artifact.kind.main_list).search(fence.text):
            raise
        return  # an illustration, perhaps with `...` in it
    found = [(name, value[name], value.lines[name]) for name in sections if _has(value, name)]
    if not found and title in sections and _may_be(artifact.kind, title, value):
        found = [(title, value, fence.line)]
    for name, section, line in found:
        artifact.fields.setdefault(name, section)
        artifact.fields.lines.setdefault(name, line)


def _may_be(kind: Kind, section: str, value: object) -> bool:
    """Under `## Results` any YAML may stand, so a main list is known by its form as well."""
    if section != kind.main_list:
        return isinstance(value, dict | list)
    faults = validation.faults({section: value}, kind.schema_name, "body")
    return bool(value) and all(fault.path[0] != section for fault in faults)


def _fences(artifact: Artifact) -> list[markdown.Block]:
    return [block for block in artifact.blocks if block.info.lower() in ("yaml", "yml")]


def _has(value: object, name: str) -> bool:
    return isinstance(value, yamltext.Mapping) and name in value


def _key(name: str) -> re.Pattern[str]:
    return re.compile(rf"""^["']?{name}["']? *:""", re.MULTILINE)


def _mapping(text: str, line: int) -> yamltext.Mapping:
    value = _load(text, line)
    if not isinstance(value, yamltext.Mapping):
        raise Unreadable("the YAML is not a list of `name: value` fields", line)
    return value


def _load(text: str, line: int) -> Any:
    value = yamltext.load(text, typed=True, first_line=line)
    yamltext.require_no_repeats(value)
    return value
