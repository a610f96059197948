"""Where a repo keeps its four documents."""

import os
from collections.abc import Callable
from typing import TYPE_CHECKING, NamedTuple

from pytest_shipmanifest.profiles.ship.cyberos import layouts as cyberos
from pytest_shipmanifest.readers.files import StrPath
from pytest_shipmanifest.settings import Settings

if TYPE_CHECKING:
    from pytest_shipmanifest.findings import Target


class Documents(NamedTuple):
    """Paths from the repo's root. `contract` is None in a layout that does not ship one."""

    workflow: str
    contract: str | None
    discipline: str
    wrapper: str

    def by_role(self) -> dict[str, str]:
        return {role: path for role, path in self._asdict().items() if path}


class Layout(NamedTuple):
    documents: Documents
    source: str  # the name of a known layout, or the settings file


DEFAULT_LAYOUT = Documents(
    "docs/ship/ship-tasks.md",
    "docs/ship/SHIP-MANIFEST.md",
    "docs/ship/EXECUTION-DISCIPLINE.md",
    ".agents/skills/ship-tasks/SKILL.md",
)
POINTER = ".claude/skills/ship-tasks/SKILL.md"  # leads Claude Code to the wrapper
DEFAULT_NAME = "the default layout"
LAYOUTS = {DEFAULT_NAME: DEFAULT_LAYOUT}
LAYOUTS |= {name: Documents(*paths) for name, paths in cyberos.LAYOUTS.items()}


def of(target: "Target") -> Layout:
    return find(target.root, target.settings)


def find(root: StrPath, settings: Settings) -> Layout:
    return choose(settings, lambda path: os.path.exists(os.path.join(root, path)))


def awaited_installer(root: str, found: Layout) -> str | None:
    """If another project's installer supplies the documents, a message that says so."""
    if found.source == DEFAULT_NAME and cyberos.awaits_cyberos(root):
        return "this repo takes its documents from .cyberos/: install CyberOS first"
    return None


def choose(settings: Settings, exists: Callable[[str], bool]) -> Layout:
    """The first layout whose workflow exists, with the paths that the settings name instead."""
    name = next((name for name, paths in LAYOUTS.items() if exists(paths.workflow)), DEFAULT_NAME)
    source = str(settings.source) if settings.documents else name
    return Layout(LAYOUTS[name]._replace(**settings.documents), source)
