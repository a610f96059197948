"""Finding an artifact's fields in its text.

The template is one YAML document. Agents write it as frontmatter, in a fenced block or bare; most
often they write a header, and then prose with some of the sections in fenced blocks.
"""

import re
from collections.abc import Iterator
from typing import Any

from pytest_shipmanifest.errors import Unreadable
from pytest_shipmanifest.profiles.arreio.readers.artifact import INPUT, MANIFEST, Artifact, Kind
from pytest_shipmanifest.profiles.arreio.reference import shapes
from pytest_shipmanifest.readers import frontmatter, markdown, schema, yamltext

_INPUT_TYPE = re.compile(r"""^["']?type["']?: *["']?work-input\b""", re.MULTILINE)


def is_input(text: str) -> bool:
    """Recognise a Work Input by its `type` or, in case that is wrong, by its other fields."""
    has_fields = all(_has_key(text, *names) for names in (["source"], ["status"], shapes.SHAPES))
    return bool(_INPUT_TYPE.search(text)) or (has_fields and not _has_key(text, MANIFEST.id_field))


def parse_into(artifact: Artifact, text: str) -> None:
    """Fill in the artifact's fields, blocks and prose sections. Raises `Unreadable`."""
    kind = artifact.kind
    candidates = []
    if artifact.path.lower().endswith(".md"):
        header, header_line, _, _ = frontmatter.split(text)
        artifact.blocks = list(markdown.blocks(text))
        candidates = [(header, header_line)] if header else []
        candidates += [(fence.text, fence.line) for fence in _fences(artifact)]
    marked = (found for found in candidates or [(text, 1)] if _is_header(kind, found[0]))
    chosen = next(marked, candidates[0] if candidates else None)
    if chosen is None:
        raise Unreadable(f"it has no YAML header, so it is not a valid {kind.title}", 1)
    artifact.fields = _mapping(*chosen)
    in_header = set(artifact.fields)
    broken = []
    for fence in _fences(artifact):
        try:
            _add_sections(artifact, fence)
        except Unreadable as problem:
            broken.append((fence, problem))
    # In prose, a block that does not parse is an illustration, perhaps with `...` in it.
    strict = kind.required_sections if _has_yaml_list(artifact) else set()
    for fence, unreadable in broken:
        if _has_key(fence.text, kind.main_list, *strict - artifact.fields.keys()):
            raise unreadable
    artifact.in_prose = _in_prose(artifact, in_header)


def quoted_inputs(manifest: Artifact) -> Iterator[Artifact]:
    for fence in _fences(manifest):
        if is_input(fence.text):
            try:
                fields = _mapping(fence.text, fence.line)
            except Unreadable:
                continue  # a paraphrase, which counts as prose
            yield Artifact(INPUT, manifest.path, manifest.work, fields, quoted_in=manifest)


def _is_header(kind: Kind, text: str) -> bool:
    return is_input(text) if kind is INPUT else _has_key(text, kind.id_field)


def _in_prose(artifact: Artifact, in_header: set[str]) -> set[str]:
    """The required sections that count as written in prose, and not as left out.

    docs/reference/arreio.md has these rules as a table.
    """
    main_list, required = artifact.kind.main_list, artifact.kind.required_sections
    others, absent = required - {main_list}, required - artifact.fields.keys()
    if not required:
        return set()
    if not _has_yaml_list(artifact):
        if others <= in_header:
            return set()
        texts = (fence.text for fence in _fences(artifact))
        if not any(all(_has_key(text, name) for name in others) for text in texts):
            return absent | {main_list}  # prose, as agents write it
    elif main_list in in_header:
        if len(required & in_header) > len(required) / 2:
            return set()
    elif len(absent) >= len(required) / 2:
        return absent  # prose, with its list fenced
    return _named_in_prose(artifact, absent)


def _named_in_prose(artifact: Artifact, sections: set[str]) -> set[str]:
    fences = _fences(artifact)
    prose = "\n".join(block.text for block in artifact.blocks if block not in fences).lower()
    named = {name for name in sections if re.search(name.replace("-", "[- ]"), prose)}
    return named | (sections & {artifact.kind.main_list} if re.search(r"\bt\d\d", prose) else set())


def _has_yaml_list(artifact: Artifact) -> bool:
    return isinstance(artifact.get(artifact.kind.main_list), list | dict)


def _add_sections(artifact: Artifact, fence: markdown.Block) -> None:
    """Take the sections that a block names, or the one that the heading above it names."""
    sections = artifact.kind.part("body")["properties"]
    heading = fence.headings[-1] if fence.headings else ""
    title = "-".join(re.findall("[a-z]+", heading.lower().partition("(")[0]))
    value = _load(fence.text, fence.line)
    keys = value.lines if isinstance(value, yamltext.Mapping) else {}
    found = [(name, value[name], keys[name]) for name in sections if name in keys]
    if not found and title in sections and _could_be_section(artifact.kind, title, value):
        found = [(title, value, fence.line)]
    for name, section, line in found:
        artifact.fields.setdefault(name, section)
        artifact.fields.lines.setdefault(name, line)


def _could_be_section(kind: Kind, section: str, value: object) -> bool:
    """Under `## Results` there may be any YAML, so a main list must also have the right form."""
    if section != kind.main_list:
        return isinstance(value, dict | list)
    faults = schema.faults({section: value}, kind.schema_name, "body")
    return bool(value) and all(fault.path[0] != section for fault in faults)


def _fences(artifact: Artifact) -> list[markdown.Block]:
    return [block for block in artifact.blocks if block.info.lower() in ("yaml", "yml")]


def _has_key(text: str, *names: str) -> bool:
    """Whether any of them is a top-level key, in YAML that need not parse."""
    return any(re.search(rf"""^["']?{name}["']? *:""", text, re.MULTILINE) for name in names)


def _mapping(text: str, line: int) -> yamltext.Mapping:
    value = _load(text, line)
    if not isinstance(value, yamltext.Mapping):
        raise Unreadable("the YAML is not a list of `name: value` fields", line)
    return value


def _load(text: str, line: int) -> Any:
    value = yamltext.load(text, typed=True, first_line=line)
    yamltext.require_no_repeats(value)
    return value
