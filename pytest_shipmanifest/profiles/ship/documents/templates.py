"""The documents that `shipmanifest install` writes."""

import os

from pytest_shipmanifest.errors import Refused, Unreadable
from pytest_shipmanifest.profiles.ship.layout import DEFAULT_LAYOUT, POINTER, Documents
from pytest_shipmanifest.readers import files, frontmatter, packaged
from pytest_shipmanifest.writers.atomic import write_atomic


def write_missing(root: str, paths: Documents, workflow: str) -> list[str]:
    """Write those documents that the repo lacks, and return their paths."""
    written = []
    for ours, path in zip(DEFAULT_LAYOUT, paths, strict=True):
        if ours and path and not os.path.lexists(os.path.join(root, path)):
            text = workflow if ours == DEFAULT_LAYOUT.workflow else _packaged(ours)
            for default, actual in zip(DEFAULT_LAYOUT, paths, strict=True):
                text = text.replace(default, actual) if default and actual else text
            write_atomic(root, path, text.encode())
            written.append(path)
    return written


def write_pointer(root: str, wrapper: str) -> list[str]:
    """Lead Claude Code to the wrapper. A link would not survive a checkout on Windows."""
    if os.path.lexists(os.path.join(root, POINTER)):
        return []
    try:
        text = pointer_text(files.read_text(os.path.join(root, wrapper)), wrapper)
    except Unreadable as error:
        raise Refused(error.at(wrapper)) from None
    write_atomic(root, POINTER, text.encode())
    return [POINTER]


def pointer_text(wrapper_text: str, wrapper_path: str) -> str:
    """The wrapper's frontmatter, by which an agent chooses a skill, and where the rest is."""
    ours = frontmatter.split(_packaged(DEFAULT_LAYOUT.wrapper)).header
    body = f"Read `{wrapper_path}`, from the repo's root, and follow it."
    return f"---\n{frontmatter.split(wrapper_text).header or ours}---\n\n{body}\n"


def is_outdated_pointer(pointer: str, wrapper_text: str, wrapper_path: str) -> bool:
    """Whether it is what `install` wrote, for other frontmatter than the wrapper has now."""
    texts = (pointer, pointer_text(wrapper_text, wrapper_path))
    bodies = {tuple(frontmatter.split(text).body.split()) for text in texts}
    return len(bodies) == 1 and frontmatter.fields(texts[0]) != frontmatter.fields(texts[1])


def workflow_text(*, short: bool = False, approvals: str = "terminal") -> str:
    """The packaged workflow, in which each variant replaces one section."""
    header, _, body, _ = frontmatter.split(_packaged(DEFAULT_LAYOUT.workflow))
    sections = [packaged.text("documents/status-gates.md")] * (approvals == "status")
    if short:
        header, _, steps, _ = frontmatter.split(packaged.text("documents/short-steps.md"))
        sections.append(steps.lstrip())
    for section in sections:
        start = body.index(section.partition("\n")[0])
        body = body[:start] + section + body[body.index("\n## ", start) :]
    return f"---\n{header}---\n{body}".replace("approvals: terminal", f"approvals: {approvals}", 1)


def _packaged(default_path: str) -> str:
    return packaged.text(f"documents/{os.path.basename(default_path)}")
