"""The target as it stood at a commit, such as the merge base of `--ship-base`."""

import os
import posixpath
import weakref
from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import suppress
from functools import cached_property
from pathlib import Path
from typing import NamedTuple

from pytest_shipmanifest.errors import SetupError
from pytest_shipmanifest.git.branches import commit_of
from pytest_shipmanifest.git.listing import Enters, seen_from
from pytest_shipmanifest.git.process import GitFailed, GitMissing, child_environment, git, names
from pytest_shipmanifest.readers import files
from pytest_shipmanifest.settings import Settings, parse

_LINK_MODE, _EXECUTABLE_MODE, _SUBMODULE_MODE = "120000", "100755", "160000"
_MOST_LINKS = 40
_FETCH_ALL = (
    "give actions/checkout `fetch-depth: 0`, or run "
    "`git fetch --unshallow origin '+refs/heads/*:refs/remotes/origin/*'`"
)


class _Objects:
    """One repository's objects, read through GitPython."""

    def __init__(self, folder: Path) -> None:
        from git import Git  # slow to import, and only history needs it

        self._git = Git(folder)
        weakref.finalize(self, self._git.clear_cache)
        # GitPython can add to a child's environment but not take from it, and the variables that
        # git sets for a hook would send it to another repository. Its one reader starts here.
        inherited = {name: os.environ.pop(name) for name in {*os.environ} - {*child_environment()}}
        try:
            with suppress(ValueError):
                self._git.get_object_data("HEAD")
        finally:
            os.environ.update(inherited)

    def read(self, name: str) -> bytes:
        try:
            return self._git.get_object_data(name)[3]
        except ValueError:
            raise GitFailed(f"git cannot read the object {name}; `git fetch` it") from None


class _Entry(NamedTuple):
    mode: str
    name: str
    objects: _Objects


class Revision:
    """Paths are relative to the target, which may be a subfolder of its git repo.

    They lead through links and submodules as they would in a checkout of that commit.
    """

    def __init__(self, root: Path, commit: str) -> None:
        self.root = root
        self.commit = commit
        self._top = Path(os.fsdecode(git(root, "rev-parse", "--show-toplevel")[:-1])).resolve()
        self._folder = root.resolve().relative_to(self._top).as_posix()
        self._entries = dict(_entries(self._top, commit, ""))

    def files(self, *folders: str) -> list[str]:
        """The files that were at or under `folders`."""
        places = ((folder, real) for folder in folders for real in self._places(folder))
        return list(dict.fromkeys(path for place in places for path in self._walk(*place)))

    def listing(self, enters: Enters) -> Iterator[str]:
        """Every file, as `git.listing` describes. Reading one may still find nothing."""
        modes = {path: entry.mode for path, entry in self._entries.items()}
        # A file that has moved along with the project has only the name that it had there.
        named = dict(seen_from(self._folder, modes))
        for origin in self._folders[1:]:
            moved = set(self._vanished)
            named |= {path: name for path, name in seen_from(origin, modes) if path in moved}
        for path, name in named.items():
            if modes[path] not in (_LINK_MODE, _SUBMODULE_MODE):
                yield name
            elif enters(name):
                yield from self.files(name)
            elif modes[path] == _SUBMODULE_MODE:
                yield f"{name}/"
            else:
                with suppress(SetupError):  # it leads into a submodule that nothing needs
                    yield from self.files(name)

    def locate(self, path: str) -> Path | None:
        """Where in the work tree the file was that `path` led to."""
        real = self._file(path)
        return self._top / real if real else None

    def read(self, path: str) -> bytes | None:
        real = self._file(path)
        return self._contents(real) if real else None

    def read_many(self, paths: Iterable[str]) -> dict[str, bytes]:
        """The contents of those of `paths` that were files."""
        return {path: data for path in paths if (data := self.read(path)) is not None}

    @cached_property
    def settings(self) -> Settings:
        """The settings as they were. Broken ones count as none: the change may be their repair."""

        def read(name: str) -> bytes:
            if (data := self.read(name)) is None:
                raise files.Missing("the file does not exist")
            return data

        try:
            return parse(read)
        except SetupError:
            return Settings(None)

    def export(self, folder: Path) -> Path:
        """Write the commit as a git repo of its own in `folder`, and return the target in it."""
        with suppress(SetupError):
            self._open_submodules("")
        for path, entry in self._entries.items():
            copy = folder / path
            if entry.mode == _SUBMODULE_MODE or not files.is_inside(folder, copy):
                continue
            copy.parent.mkdir(parents=True, exist_ok=True)
            if entry.mode == _LINK_MODE:
                with suppress(OSError):  # not everyone on Windows may make links
                    copy.symlink_to(os.fsdecode(self._contents(path)))
            else:
                copy.write_bytes(self._contents(path))
                copy.chmod(0o755 if entry.mode == _EXECUTABLE_MODE else 0o644)
        git(folder, "init", "--quiet", sealed=True)
        git(folder, "add", "--all", "--force", "--intent-to-add", sealed=True)
        target = folder / self._folders[-1]
        target.mkdir(parents=True, exist_ok=True)
        return target

    @cached_property
    def _folders(self) -> list[str]:
        """The target's folder and, if the project has moved there since, the one that it left."""
        origins: Counter[str] = Counter()
        for path in self._vanished:
            parts = path.split("/")
            for depth in range(len(parts)):
                now = posixpath.normpath(posixpath.join(self._folder, *parts[depth:]))
                if now not in self._entries and os.path.lexists(self._top / now):
                    origins["/".join(parts[:depth]) or "."] += 1
        return [self._folder, *(origin for origin, _ in origins.most_common(1))]

    @cached_property
    def _vanished(self) -> list[str]:
        options = ("--name-only", "-z", "--diff-filter=D", "--no-renames")
        return names(git(self._top, "diff-index", *options, self.commit, "--"))

    def _places(self, path: str) -> Iterator[str]:
        for folder in self._folders:
            left = folder == self._folder or not os.path.exists(self._top / folder / path)
            if left and (real := self._follow(f"{folder}/{path}")):
                yield real

    def _walk(self, folder: str, real: str, above: tuple[str, ...] = ()) -> Iterator[str]:
        """`above` are the folders that links have led through, so that a loop ends."""
        self._open_submodules(real)
        for path in [path for path in self._entries if f"{path}/".startswith(f"{real}/")]:
            name = folder + path.removeprefix(real)
            if self._entries[path].mode != _LINK_MODE:
                yield name
            elif (linked := self._follow(path)) and linked not in (*above, real):
                yield from self._walk(name, linked, (*above, real))

    def _file(self, path: str) -> str | None:
        found = (real for real in self._places(path) if real in self._entries)
        return next((real for real in found if self._entries[real].mode != _SUBMODULE_MODE), None)

    def _follow(self, path: str) -> str | None:
        """`path` from the top of the repo, with no link left in it. None if it leads outside."""
        real, ahead, links = ".", path.split("/"), 0
        while ahead:
            real = posixpath.normpath(f"{real}/{ahead.pop(0)}")
            mode = self._entries[real].mode if real in self._entries else None
            if mode == _SUBMODULE_MODE:
                self._open_submodules(real)
            elif mode == _LINK_MODE:
                leads_to = self._top / real / ".." / os.fsdecode(self._contents(real))
                ahead[:0] = Path(os.path.relpath(leads_to, self._top)).parts
                real, links = ".", links + 1
            if real.split("/")[0] == ".." or links > _MOST_LINKS:
                return None
        return real

    def _open_submodules(self, folder: str) -> None:
        for path, entry in list(self._entries.items()):
            if entry.mode == _SUBMODULE_MODE and f"{path}/".startswith(folder and f"{folder}/"):
                self._entries |= _submodule_entries(self._top, path, entry.name)
                del self._entries[path]

    def _contents(self, real: str) -> bytes:
        return self._entries[real].objects.read(self._entries[real].name)


class Base(Revision):
    """The merge base of HEAD and the revision that `--ship-base` names."""

    def __init__(self, root: Path, revision: str) -> None:
        """Raises `SetupError`, with the cause and the cure, if there is no merge base."""
        self.revision = revision
        try:
            self._tip, common = self._merge_base(root)
            super().__init__(root, common)
        except (GitFailed, GitMissing) as error:
            raise self._problem(f"the change gate needs the repo's git history: {error}") from None

    @cached_property
    def tip(self) -> Revision:
        """The named revision itself, which may have moved on since the merge base."""
        return self if self._tip == self.commit else Revision(self.root, self._tip)

    @cached_property
    def renames(self) -> dict[str, str]:
        """The earlier path of each tracked file that git sees as renamed since."""
        options = ("--relative", "--name-status", "-z", "--diff-filter=R", "-M30%", "-l0")
        fields = names(git(self.root, "diff-index", *options, self.commit, "--"))
        return dict(zip(fields[2::3], fields[1::3], strict=True))

    def holds(self, path: Path) -> bool:
        """Whether a path stays in the repo once its links are followed."""
        return files.is_inside(self._top, path)

    def _merge_base(self, root: Path) -> tuple[str, str]:
        shallow = _is_shallow(root)
        tip = commit_of(root, self.revision)
        if not commit_of(root, "HEAD"):
            raise self._problem("the repo has no commit yet; make the first one without the gate")
        if not tip and shallow:
            raise self._problem(f"this shallow clone lacks that revision; {_FETCH_ALL}")
        if not tip:
            raise self._problem("git knows no such revision; check its name, or `git fetch` it")
        common = git(root, "merge-base", tip, "HEAD", accept=(0, 1)).decode().strip()
        if not common and shallow:
            raise self._problem(f"this shallow clone ends before the merge base; {_FETCH_ALL}")
        if not common:
            raise self._problem("it shares no history with HEAD; name the branch you merge into")
        return tip, common

    def _problem(self, text: str) -> SetupError:
        return SetupError(f"--ship-base={self.revision}: {text}")


def last_change(root: Path, path: str, until: str = "HEAD") -> Revision | None:
    """The commit that last changed a file, if git knows which that is."""
    with suppress(GitFailed, GitMissing):
        commit = git(root, "rev-list", "--max-count=1", until, "--", path).decode().strip()
        # Where a shallow clone's history ends, every file seems to have changed.
        if commit and (commit_of(root, f"{commit}~") or not _is_shallow(root)):
            return Revision(root, commit)
    return None


def _is_shallow(root: Path) -> bool:
    return git(root, "rev-parse", "--is-shallow-repository").strip() == b"true"


def _entries(repository: Path, commit: str, prefix: str) -> Iterator[tuple[str, _Entry]]:
    listing = names(git(repository, "ls-tree", "-r", "-z", "--full-tree", commit))
    objects = _Objects(repository)
    for line in listing:
        facts, _, path = line.partition("\t")
        mode, _, name = facts.split()
        yield prefix + path, _Entry(mode, name, objects)


def _submodule_entries(top: Path, path: str, commit: str) -> dict[str, _Entry]:
    for repository in (top / path, top / ".git/modules" / path):  # the second outlives a removal
        with suppress(GitFailed):
            return dict(_entries(repository, commit, f"{path}/"))
    raise SetupError(
        f"the change gate needs commit {commit[:12]} of the submodule {path}; give "
        "actions/checkout `submodules: true` and `fetch-depth: 0`, or run "
        "`git submodule update --init`"
    )
