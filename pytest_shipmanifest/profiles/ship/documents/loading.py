"""The target's four documents, each read once, and what to say when one cannot be."""

from collections.abc import Callable
from contextlib import suppress
from functools import lru_cache, wraps
from typing import NamedTuple

from pytest_shipmanifest.errors import NotRun, Unreadable
from pytest_shipmanifest.findings import Finding, Findings, Judge, Target
from pytest_shipmanifest.git import worktree
from pytest_shipmanifest.profiles.ship import layout
from pytest_shipmanifest.profiles.ship.cyberos.layouts import awaits_cyberos
from pytest_shipmanifest.profiles.ship.layout import LAYOUTS
from pytest_shipmanifest.readers import files


class Document(NamedTuple):
    path: str
    text: str


DocumentJudge = Callable[[Target, Document], Findings]


@lru_cache(maxsize=1)
def paths(target: Target) -> dict[str, str]:
    """By role. A layout may have no contract."""
    chosen = layout.choose(target.settings, lambda path: worktree.exists(target.root / path))
    return chosen.documents.by_role()


@lru_cache(maxsize=4)
def read(target: Target, role: str) -> Document:
    """Raises `Unreadable`, or `NotRun` in a layout that has no such document."""
    if role not in paths(target):
        raise NotRun(f"{layout.of(target).source} ships no {role} document")
    path = paths(target)[role]
    return Document(path, files.decode(worktree.read_bytes(target.root / path)))


def if_readable(target: Target, role: str) -> Document | None:
    with suppress(Unreadable, NotRun):
        return read(target, role)
    return None


def judges(role: str) -> Callable[[DocumentJudge], Judge]:
    """Make a check of one document. A document that cannot be read is its finding."""

    def decorate(judge: DocumentJudge) -> Judge:
        @wraps(judge)
        def check(target: Target) -> Findings:
            try:
                yield from judge(target, read(target, role))
            except Unreadable as error:
                yield unreadable(target, role, error)

        return check

    return decorate


def unreadable(target: Target, role: str, error: Unreadable) -> Finding:
    path = paths(target)[role]
    if not isinstance(error, files.Missing):
        return Finding(error.cause, path, error.line, "fix the file", "unreadable")
    fix = f"`shipmanifest install` makes it; or name yours as `documents.{role}` in the settings"
    if uninstalled := awaits_cyberos(str(target.root)):
        fix = "install CyberOS first: .gitignore lists .cyberos/, and this checkout has none"
    message = f"there is no {role} document; looked for {', '.join(_places(target, role))}"
    return Finding(message, path, fix=fix, about="missing", can_be_baselined=not uninstalled)


def _places(target: Target, role: str) -> list[str]:
    """A layout is chosen by its workflow document, so without one all of them were tried."""
    if target.settings.documents or worktree.exists(target.root / paths(target)["workflow"]):
        return [paths(target)[role]]
    return list(filter(None, (getattr(each, role) for each in LAYOUTS.values())))
