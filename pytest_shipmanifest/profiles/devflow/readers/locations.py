"""Where dev-flow keeps its files, under each of the names that it has had."""

from collections.abc import Iterable
from glob import iglob
from pathlib import Path, PurePosixPath
from typing import NamedTuple

from pytest_shipmanifest.git import checkout


class Layout(NamedTuple):
    """Glob patterns, relative to the repo's root."""

    profile: str
    init_state: str
    task_state: str

    @property
    def overlay(self) -> str:
        return self.profile.removesuffix(".yaml") + ".local.yaml"

    @property
    def local(self) -> tuple[str, ...]:
        """What belongs to one checkout, and stays out of git."""
        return self.overlay, self.init_state, self.task_state


_CODEX_STATE = (".codex/project-init/state.yaml", ".codex/tasks/*/state.yaml")

LAYOUTS = {
    "dev-flow": Layout(".codex/dev-flow.project.yaml", *_CODEX_STATE),
    "forgix-in-codex": Layout(".codex/forgix.project.yaml", *_CODEX_STATE),
    "forgix": Layout(".forgix/project.yaml", ".forgix/init/**/*", ".forgix/tasks/*.json"),
}
CONFIGS = (".codex/dev-flow.yaml", ".codex/forgix.yaml", ".forgix/config.yaml")
PROFILES = tuple(layout.profile for layout in LAYOUTS.values())
TASK_STATES = frozenset(layout.task_state for layout in LAYOUTS.values())
LOCAL = frozenset(pattern for layout in LAYOUTS.values() for pattern in layout.local)


def find(root: Path, patterns: Iterable[str]) -> list[str]:
    """The paths that match, with broken links and what a sparse checkout leaves out.

    As in a shell, `*` skips dot-files.
    """
    matches: set[str] = set()
    for pattern in patterns:
        for match in iglob(pattern, root_dir=root, recursive=True):
            if not (pattern.endswith("*") and (root / match).is_dir()):
                matches.add(Path(match).as_posix())
        if "*" not in pattern:  # patterns with `*` name local files, which git does not have
            matches.update(checkout.left_out_paths(root, pattern))
    return sorted(matches)


def example(pattern: str, name: str) -> str:
    """A path that `pattern` matches."""
    return pattern.replace("**/*", f"{name}.json").replace("*", name)


def task_id(path: str) -> str:
    """The id in the path of a task state."""
    file = PurePosixPath(path)
    return file.stem if file.suffix == ".json" else file.parent.name
