"""The target's four documents, each read once, and what to say when one cannot be."""

from collections.abc import Callable, Iterator
from functools import cached_property, lru_cache
from typing import Literal

from pytest_shipmanifest.errors import NotRun, Unreadable
from pytest_shipmanifest.findings import Finding, Findings, Notice, Target
from pytest_shipmanifest.profiles.ship import layout
from pytest_shipmanifest.profiles.ship.cyberos.layouts import awaits_cyberos
from pytest_shipmanifest.profiles.ship.documents import passage
from pytest_shipmanifest.profiles.ship.layout import LAYOUTS
from pytest_shipmanifest.readers import files, inline, prose

Role = Literal["workflow", "contract", "discipline", "wrapper"]

RESUME_SECTION = "Resume semantics"
SECTION_CHECK = "ac3/workflow-has-resume-semantics"


class Document:
    def __init__(self, path: str, text: str) -> None:
        self.path = path
        self.text = text

    @cached_property
    def prose(self) -> prose.Prose:
        return prose.read(self.text)

    @cached_property
    def readings(self) -> list[passage.Reading]:
        return passage.readings(self.prose.sentences)


class Section:
    """The Resume semantics section, under the title that the team gives it."""

    def __init__(self, title: str | None) -> None:
        self.title = (title or "").lstrip("# ") or RESUME_SECTION
        self._verdicts: dict[str, bool] = {}

    @classmethod
    def of(cls, target: Target) -> "Section":
        return cls(target.settings.sentences.get(SECTION_CHECK))

    def holds(self, headings: tuple[str, ...]) -> bool:
        return any(map(self._is_title, headings))

    def heading(self, document: Document) -> prose.Sentence | None:
        headings = (each for each in document.prose.sentences if each.kind == "heading")
        return next((each for each in headings if self._is_title(each.headings[-1])), None)

    def _is_title(self, heading: str) -> bool:
        if heading not in self._verdicts:
            title, shown = map(prose.wording, inline.visible([self.title, heading]))
            self._verdicts[heading] = f" {' '.join(title)} " in f" {' '.join(shown)} "
        return self._verdicts[heading]


@lru_cache(maxsize=4)
def read(target: Target, role: Role) -> Document:
    """Raises `Unreadable`, or `NotRun` in a layout that has no such document."""
    path = getattr(layout.of(target).documents, role)
    if path is None:
        raise NotRun(f"{layout.of(target).source} ships no {role} document")
    return Document(path, files.read_text(target.root / path))


def judged(
    target: Target, role: Role, judge: Callable[[Document], Findings]
) -> Iterator[Finding | NotRun | Notice]:
    """What `judge` finds in the document, or why it cannot be read."""
    try:
        yield from judge(read(target, role))
    except Unreadable as error:
        yield unreadable(target, role, error)


def unreadable(target: Target, role: Role, error: Unreadable) -> Finding:
    path = getattr(layout.of(target).documents, role)
    if not isinstance(error, files.Missing):
        return Finding(error.cause, path, error.line, "fix the file", "unreadable")
    fix = f"`shipmanifest install` makes it; or name yours as `documents.{role}` in the settings"
    if uninstalled := awaits_cyberos(str(target.root)):
        fix = "install CyberOS first: .gitignore lists .cyberos/, and this checkout has none"
    message = f"there is no {role} document; looked for {', '.join(_places(target, role))}"
    return Finding(message, path, fix=fix, about="missing", can_be_baselined=not uninstalled)


def _places(target: Target, role: Role) -> list[str]:
    """A layout is chosen by its workflow document, so without one all of them were tried."""
    chosen = layout.of(target).documents
    settled = layout.of(target).source not in LAYOUTS
    if settled or (target.root / chosen.workflow).exists():
        return [getattr(chosen, role)]
    return list(filter(None, (getattr(each, role) for each in LAYOUTS.values())))
