"""Which files the lock tracks, in the work tree or at a commit."""

import posixpath
import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from functools import cached_property, lru_cache, partial
from itertools import filterfalse
from typing import Literal
from urllib.parse import unquote

from pytest_shipmanifest.errors import Unreadable
from pytest_shipmanifest.findings import Target
from pytest_shipmanifest.git import listing, worktree
from pytest_shipmanifest.git.history import Revision
from pytest_shipmanifest.profiles.ship import layout
from pytest_shipmanifest.profiles.ship.documents import digests, loading
from pytest_shipmanifest.readers import files, frontmatter
from pytest_shipmanifest.reference import task_files
from pytest_shipmanifest.reference.contract import BACKLOG_INDEX, TASKS_FOLDER
from pytest_shipmanifest.settings import Settings

Group = Literal["workflow", "instructions"]

LOCK_FILE = "shipmanifest.lock"

# The files that coding clients read of their own accord, in any folder.
_READ_BY_CLIENTS = re.compile(
    r"(?s)(^|/)("
    r"(AGENTS|AGENTS\.override|CLAUDE|CLAUDE\.local|GEMINI|GROK|QWEN)\.md"
    r"|\.[^/.]+/rules/.+|\.(cursor|windsurf)rules"
    r"|\.github/(copilot-instructions\.md|instructions/.+)"
    r"|\.[^/.]+/skills?/.+/SKILL\.md"
    r")\Z"
)
_IMPORT = re.compile(rb"(?i)(?<![\w`/@])@((?:\\ |[^\s`]){1,1024}?\.(?:md|markdown|mdc))\b")
# In a monorepo, clients also read the folders above the project, and the hidden folders in those.
_OF_ANOTHER_PROJECT = re.compile(r"(?:\.\./)++[^./][^/]*/")
_GLOB_SIGNS = {"**/": "(.*/)?", "**": ".*", "*": "[^/]*", "?": "[^/]"}


class TrackedFiles:
    """`documents` has the paths of the four documents, by role."""

    def __init__(
        self,
        settings: Settings,
        documents: dict[str, str],
        list_files: Callable[[listing.Enters], Iterable[str]],
        read: Callable[[str], bytes | None],
    ) -> None:
        self.documents = documents
        self.faults: dict[str, Unreadable] = {}  # of the files that have been read
        self._settings = settings
        self._list_files = list_files
        self._read = read
        self._contents: dict[str, bytes | None] = {}

    def read(self, path: str) -> bytes | None:
        """None if there is no such file. One that cannot be read is empty, and is in `faults`."""
        if path not in self._contents:
            try:
                self._contents[path] = data = self._read(path)
                if data and digests.is_markdown(path):
                    files.decode(data)
            except Unreadable as error:
                self._contents.setdefault(path, b"")
                self.faults[path] = error
        return self._contents[path]

    def digest(self, path: str) -> str | None:
        return None if (data := self.read(path)) is None else digests.of_file(path, data)

    @cached_property
    def workflow_fields(self) -> dict[str, object]:
        """The workflow document's frontmatter, which is empty if it cannot be read."""
        with suppress(Unreadable):
            return frontmatter.fields(files.decode(self.read(self.documents["workflow"]) or b""))
        return {}

    @cached_property
    def groups(self) -> dict[str, Group]:
        """Each tracked file that exists, and its group."""
        workflow = {*self.documents.values(), *self._wanted(self._in_skill_folders())}
        workflow |= self._wanted(link for path in workflow for link in self._links(path))
        tracks = _glob_matcher(self._settings.track)
        others = self._wanted(filter(_READ_BY_CLIENTS.search, self._own_files))
        others |= self._wanted(filter(tracks, self._files if self._settings.track else ()))
        unread = others | workflow
        while imported := self._wanted(i for path in unread for i in self._imports(path)) - others:
            others |= imported
            unread = imported
        existing = (path for path in sorted(workflow | others) if self.read(path) is not None)
        return {path: "workflow" if path in workflow else "instructions" for path in existing}

    def under(self, settings: Settings) -> "TrackedFiles":
        """The same files, as other `track` and `untrack` settings would choose them."""
        if (settings.track, settings.untrack) == (self._settings.track, self._settings.untrack):
            return self
        return TrackedFiles(settings, self.documents, self._list_files, self._read)

    def unmatched_globs(self) -> list[str]:
        return [
            glob
            for glob in self._settings.track
            if not any(map(_glob_matcher([glob]), self._files))
        ]

    @cached_property
    def _own_files(self) -> list[str]:
        return list(filterfalse(_OF_ANOTHER_PROJECT.match, self._files))

    @cached_property
    def _files(self) -> set[str]:
        named = (*self.documents.values(), *self._settings.track)

        def enters(submodule: str) -> bool:
            is_a_clients = any(part[0] == "." and part != ".." for part in submodule.split("/"))
            is_a_clients &= not _OF_ANOTHER_PROJECT.match(submodule)
            return is_a_clients or any(f"{path}/".startswith(f"{submodule}/") for path in named)

        return set(self._list_files(enters))

    def _in_skill_folders(self) -> Iterator[str]:
        chain = self.workflow_fields.get("skill_chain")
        steps = (
            [step for step in chain if isinstance(step, dict)] if isinstance(chain, list) else []
        )
        skills = {"ship-tasks", *(str(step.get("skill")) for step in steps)}
        if own := re.search(r"(?:^|/)skills?/([^/]+)/SKILL\.md\Z", self.documents["wrapper"]):
            skills.add(own[1])
        endings = tuple(f"/{skill}/SKILL.md" for skill in skills)
        folders = tuple(
            p.removesuffix("SKILL.md") for p in self._own_files if f"/{p}".endswith(endings)
        )
        return (path for path in self._files if path.startswith(folders))

    def _wanted(self, paths: Iterable[str]) -> set[str]:
        """Those that git does not ignore, and that are no task, no report and not untracked."""
        untracks = _glob_matcher(self._settings.untrack)
        submodules = tuple(path for path in self._files if path.endswith("/"))
        return {
            path
            for path in paths
            if (path in self._files or path.startswith(submodules))
            and not (path.endswith("/") or path == LOCK_FILE or untracks(path))
            and not self._is_of_a_task(path)
        }

    def _is_of_a_task(self, path: str) -> bool:
        """Other files at the top of the tasks' folder, such as a definition of done, are not."""
        if not path.startswith(f"{TASKS_FOLDER}/") or _READ_BY_CLIENTS.search(path):
            return False
        is_at_the_top = (
            posixpath.dirname(path) == TASKS_FOLDER
            and path != BACKLOG_INDEX
            and digests.is_markdown(path)
        )
        return not is_at_the_top or task_files.guess_id(self.read(path) or b"") is not None

    def _named_in(self, path: str, name: str) -> str:
        """The file beside `path` or, as people and agents also read a path, the one at the root."""
        beside = posixpath.normpath(posixpath.join(posixpath.dirname(path), name))
        from_root = posixpath.normpath(name.lstrip("/"))
        return from_root if beside not in self._files and from_root in self._files else beside

    def _links(self, path: str) -> Iterator[str]:
        for link in digests.links_in(self._markdown(path)):
            yield self._named_in(path, unquote(re.split("[#?]", link)[0]))

    def _imports(self, path: str) -> Iterator[str]:
        for name in _IMPORT.findall(self._markdown(path)):
            yield self._named_in(path, name.decode(errors="replace").replace("\\ ", " "))

    def _markdown(self, path: str) -> bytes:
        return (self.read(path) or b"") if digests.is_markdown(path) else b""


@lru_cache(maxsize=1)
def in_work_tree(target: Target) -> TrackedFiles:
    root, documents = target.root, loading.paths(target)

    def read(path: str) -> bytes | None:
        is_link = (root / path).is_symlink() and path not in documents.values()
        if is_link and not listing.is_kept_by_git(root, path):
            return None  # another checkout would not have it
        with suppress(files.Missing):
            return worktree.read_bytes(root / path)
        return None

    return TrackedFiles(target.settings, documents, partial(listing.in_work_tree, root), read)


@lru_cache(maxsize=4)
def at(revision: Revision) -> TrackedFiles:
    chosen = layout.choose(revision.settings, lambda path: revision.locate(path) is not None)
    documents = chosen.documents.by_role()
    return TrackedFiles(revision.settings, documents, revision.listing, revision.read)


def _glob_matcher(globs: Sequence[str]) -> Callable[[str], object]:
    """A glob is a path from the root. One that names a folder matches all that is in it."""
    patterns = []
    for glob in globs:
        pieces = re.split(r"(\*\*/?|[*?])", posixpath.normpath(glob.replace("\\", "/")).lstrip("/"))
        patterns.append("".join(_GLOB_SIGNS.get(piece, re.escape(piece)) for piece in pieces))
    return re.compile(f"(?s)({'|'.join(patterns) or '(?!)'})(/.*)?").fullmatch
