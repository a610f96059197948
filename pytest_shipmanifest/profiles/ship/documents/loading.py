"""The target's documents, each read once, and what to say when one cannot be."""

from collections.abc import Callable
from contextlib import suppress
from functools import cached_property, lru_cache

from pytest_shipmanifest.errors import NotRun, Unreadable
from pytest_shipmanifest.findings import Finding, Findings, Target
from pytest_shipmanifest.git import worktree
from pytest_shipmanifest.profiles.ship import layout
from pytest_shipmanifest.profiles.ship.cyberos.layouts import awaits_cyberos
from pytest_shipmanifest.profiles.ship.documents import templates
from pytest_shipmanifest.profiles.ship.documents.wording import Wording
from pytest_shipmanifest.profiles.ship.layout import LAYOUTS, Documents
from pytest_shipmanifest.readers import files, frontmatter, sentences

# Claude Code's copy of the wrapper. It counts as a document once it says anything of its own.
POINTER = "pointer"
ROLES = (*Documents._fields, POINTER)


class Document:
    def __init__(self, path: str, text: str) -> None:
        """Raises `Unreadable`."""
        self.path = path
        self.text = text
        self.sentences = _sentences_of(text)

    @cached_property
    def wording(self) -> Wording:
        return Wording.of(self.sentences)

    @property
    def version(self) -> str | None:
        """Raises `Unreadable`."""
        given = frontmatter.text_field(frontmatter.fields(self.text), "workflow_version")
        return (given or "").strip() or None

    @property
    def version_line(self) -> int:
        return frontmatter.fields(self.text).lines.get("workflow_version", 1)


_sentences_of = lru_cache(maxsize=16)(sentences.read)


@lru_cache(maxsize=1)
def paths(target: Target) -> dict[str, str]:
    """By role. A layout may have no contract."""
    chosen = layout.choose(target.settings, lambda path: worktree.exists(target.root / path))
    return paths_in(chosen.documents)


def paths_in(documents: Documents) -> dict[str, str]:
    listed = documents._asdict() | {POINTER: layout.POINTER}
    return {role: path for role, path in listed.items() if path}


@lru_cache(maxsize=len(ROLES))
def read(target: Target, role: str) -> Document:
    """Raises `Unreadable`, or `NotRun` in a layout that has no such document."""
    if role not in paths(target):
        raise NotRun(f"{layout.of(target).source} ships no {role} document")
    path = paths(target)[role]
    document = Document(path, files.decode(worktree.read_bytes(target.root / path)))
    if role == POINTER and only_points_to(document, _if_readable(target, "wrapper")):
        raise files.Missing("it says nothing of its own")
    return document


@lru_cache(maxsize=1)
def read_all(target: Target) -> dict[str, Document]:
    """Those that can be read, by role."""
    return {role: found for role in paths(target) if (found := _if_readable(target, role))}


def version_of(target: Target) -> str | None:
    with suppress(Unreadable):
        return read(target, "workflow").version
    return None


def only_points_to(pointer: Document, wrapper: Document | None) -> bool:
    """Whether it is the wrapper over again, or just what `install` writes."""
    if wrapper is None:
        return False
    if pointer.wording.digest == wrapper.wording.digest:
        return True
    written = Document(pointer.path, templates.pointer_text(wrapper.text, wrapper.path))
    # Letter case is layout, but a path in another case may lead to another file.
    return pointer.wording.digest == written.wording.digest and wrapper.path in pointer.text


def judged(target: Target, role: str, judge: Callable[[Document], Findings]) -> Findings:
    """What `judge` finds in the document, or why it cannot be read."""
    try:
        yield from judge(read(target, role))
    except Unreadable as error:
        yield unreadable(target, role, error)


def unreadable(target: Target, role: str, error: Unreadable) -> Finding:
    path = paths(target)[role]
    if not isinstance(error, files.Missing):
        return Finding(error.cause, path, error.line, "fix the file", "unreadable")
    fix = f"`shipmanifest install` makes it; or name yours as `documents.{role}` in the settings"
    if uninstalled := awaits_cyberos(str(target.root)):
        fix = "install CyberOS first: .gitignore lists .cyberos/, and this checkout has none"
    message = f"there is no {role} document; looked for {', '.join(_places(target, role))}"
    return Finding(message, path, fix=fix, about="missing", can_be_baselined=not uninstalled)


def _if_readable(target: Target, role: str) -> Document | None:
    with suppress(Unreadable):
        return read(target, role)
    return None


def _places(target: Target, role: str) -> list[str]:
    """A layout is chosen by its workflow document, so without one all of them were tried."""
    if target.settings.documents or worktree.exists(target.root / paths(target)["workflow"]):
        return [paths(target)[role]]
    return list(filter(None, (getattr(each, role) for each in LAYOUTS.values())))
