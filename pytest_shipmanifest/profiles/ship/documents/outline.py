"""The documents' fixed parts: the version, the chain, the Resume section and the skill's name."""

import re
from collections.abc import Iterator
from contextlib import suppress
from pathlib import PurePosixPath

from pytest_shipmanifest.errors import NotRun, Unreadable
from pytest_shipmanifest.findings import Finding, Findings, Target
from pytest_shipmanifest.profiles.ship.documents import loading, rules, templates
from pytest_shipmanifest.profiles.ship.documents.loading import Document
from pytest_shipmanifest.readers import frontmatter
from pytest_shipmanifest.readers.sentences import Sentence
from pytest_shipmanifest.reference import workflow
from pytest_shipmanifest.reference.shape import BadChain

# The limits of the Agent Skills specification.
_LONGEST_NAME, _LONGEST_DESCRIPTION = 64, 1024


def missing_version(target: Target) -> Findings:
    def judge(document: Document) -> Iterator[Finding]:
        if document.version is None:
            message = "the frontmatter gives no `workflow_version`"
            fix = "add `workflow_version: 1.0.0` between `---` lines at the top of the file"
            yield Finding(message, document.path, document.version_line, fix)

    return loading.judged(target, "workflow", judge)


def chain_faults(target: Target) -> Findings:
    def judge(document: Document) -> Iterator[Finding]:
        try:
            _ = workflow.parse(document.text).shape
        except BadChain as error:
            yield Finding(error.cause, document.path, error.line, "correct `skill_chain`")

    return loading.judged(target, "workflow", judge)


def missing_section(target: Target) -> Findings:
    def judge(document: Document) -> Iterator[Finding]:
        title, heading = rules.section_title(target), section_heading(target, document)
        body = (s.block for s in document.sentences if s.stated and s.kind != "heading")
        if heading is None:
            fix = f'add it, or give your own title as "{rules.SECTION_CHECK}" under [sentences]'
            yield Finding(f'there is no heading "{title}"', document.path, 1, fix)
        elif not any(block and is_in_section(block.headings, title) for block in body):
            fix = "state the staleness rule and the version rule in it"
            yield Finding("the section is empty", document.path, heading.line, fix)

    return loading.judged(target, "workflow", judge)


def skill_faults(target: Target) -> Findings:
    found = loading.read_all(target)
    if faults := list(loading.judged(target, "wrapper", _skill_faults)):
        yield from faults
    elif pointer := found.get(loading.POINTER):
        yield from loading.judged(target, loading.POINTER, _skill_faults)
        if _is_outdated(pointer, found["wrapper"]):
            fix = "delete it, and run `shipmanifest install`"
            yield Finding("its frontmatter is no longer the wrapper's", pointer.path, 1, fix, "old")


def _is_outdated(pointer: Document, wrapper: Document) -> bool:
    """Whether it is what `install` wrote, for other frontmatter than the wrapper has now."""
    with suppress(Unreadable):
        written = templates.pointer_text(wrapper.text, wrapper.path)
        ours, theirs = (frontmatter.split(text).body.split() for text in (written, pointer.text))
        return ours == theirs
    return False


def section_heading(target: Target, document: Document) -> Sentence | None:
    headings = (each for each in document.sentences if each.kind == "heading")
    title = rules.section_title(target)
    return next((each for each in headings if is_in_section((each.stated,), title)), None)


def is_in_section(headings: tuple[str, ...], title: str) -> bool:
    return any(_spaced(title) in _spaced(heading) for heading in headings)


def _spaced(text: str) -> str:
    return " ".join(["", *re.findall(r"[^\W_]+", text.casefold()), ""])


def _skill_faults(document: Document) -> Iterator[Finding]:
    path = PurePosixPath(document.path)
    if path.name != "SKILL.md":
        raise NotRun(f"the wrapper is {path.name}, which is not an Agent Skill")
    fields = frontmatter.fields(document.text)
    name, description = (frontmatter.text_field(fields, key) for key in ("name", "description"))
    faults = {}
    if not name:
        faults["name"] = "the frontmatter gives no `name`"
    elif (
        len(name) > _LONGEST_NAME
        or name != name.lower()
        or not all(map(str.isalnum, name.split("-")))
    ):
        shape = "lower-case letters and digits, with single hyphens between them"
        faults["name"] = f"`name` must be at most {_LONGEST_NAME} {shape}"
    elif path.parent.parent.name == "skills" and name != path.parent.name:
        faults["name"] = f"`name` must be that of the skill's folder, {path.parent.name}"
    if not (description or "").strip():
        faults["description"] = "the frontmatter gives no `description`"
    elif len(str(description).strip()) > _LONGEST_DESCRIPTION:
        faults["description"] = f"`description` is over {_LONGEST_DESCRIPTION} characters long"
    for key, message in faults.items():
        fix = f"correct `{key}` in the frontmatter: agents find the skill by it"
        yield Finding(message, document.path, fields.lines.get(key, 1), fix, key)
