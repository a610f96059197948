"""The target as it stood at the merge base of `--ship-base`."""

from functools import cached_property
from pathlib import Path

from pytest_shipmanifest.errors import SetupError
from pytest_shipmanifest.git.process import GitFailed, GitMissing, git, names
from pytest_shipmanifest.readers.files import Missing
from pytest_shipmanifest.settings import Settings, parse

_FETCH_ALL = (
    "give actions/checkout `fetch-depth: 0`, or run "
    "`git fetch --unshallow origin '+refs/heads/*:refs/remotes/origin/*'`"
)


class Base:
    """Paths are relative to the target, which may be a subfolder of its git repo."""

    def __init__(self, root: Path, revision: str) -> None:
        """Raises `SetupError`, with the cause and the cure, if there is no merge base."""
        self.root = root
        self.revision = revision
        try:
            self.commit = self._merge_base()
        except (GitFailed, GitMissing) as error:
            raise self._problem(f"the gate needs the repo's git history: {error}") from None

    def files(self, *folders: str) -> list[str]:
        """The files that were there, under `folders` or anywhere."""
        listing = ("ls-tree", "-r", "-z", "--name-only", self.commit, "--", *folders)
        return names(git(self.root, "--literal-pathspecs", *listing))

    def read(self, path: str) -> bytes | None:
        return self.read_many([path]).get(path)

    def read_many(self, paths: list[str]) -> dict[str, bytes]:
        """The contents of those of `paths` that were files, or links to files."""
        paths = [path for path in paths if "\n" not in path]
        wanted = "".join(f"{self.commit}:./{path}\n" for path in paths)
        stdin = wanted.encode(errors="surrogateescape")
        batch = ("cat-file", "--follow-symlinks", "--batch=%(objecttype) %(objectsize)")
        output = git(self.root, *batch, stdin=stdin)
        contents, start = {}, 0
        for path in paths:
            end = output.index(b"\n", start)
            kind, _, size = output[start:end].rpartition(b" ")
            start = end + 1
            if size.isdigit():
                if kind == b"blob":
                    contents[path] = output[start : start + int(size)]
                start += int(size) + 1
        return contents

    @cached_property
    def settings(self) -> Settings:
        """The settings as they were. Broken ones count as none: the change may be their repair."""

        def read(name: str) -> bytes:
            if (data := self.read(name)) is None:
                raise Missing("the file does not exist")
            return data

        try:
            return parse(read)
        except SetupError:
            return Settings(None)

    @cached_property
    def renames(self) -> dict[str, str]:
        """The earlier path of each tracked file that git sees as renamed since."""
        options = ("--relative", "--name-status", "-z", "--diff-filter=R", "-M30%", "-l0")
        fields = names(git(self.root, "diff-index", *options, self.commit, "--"))
        return dict(zip(fields[2::3], fields[1::3], strict=True))

    def vanished(self) -> list[str]:
        """The files that were there, and that the work tree no longer has."""
        options = ("--relative", "--name-only", "-z", "--diff-filter=D", "--no-renames")
        return names(git(self.root, "diff-index", *options, self.commit, "--"))

    def last_change(self, path: str) -> str:
        """The commit that made a file what it was."""
        search = ("rev-list", "--max-count=1", self.commit, "--", path)
        return git(self.root, "--literal-pathspecs", *search).decode().strip()

    def ignores(self, path: str) -> bool:
        """Whether a file is untracked, and hidden from `git add`."""
        return bool(git(self.root, "check-ignore", "--", f"./{path}", accept=(0, 1)))

    def _merge_base(self) -> str:
        shallow = git(self.root, "rev-parse", "--is-shallow-repository").strip() == b"true"
        lookup = ("--verify", "--quiet", "--end-of-options", f"{self.revision}^{{commit}}")
        tip = git(self.root, "rev-parse", *lookup, accept=(0, 1)).decode().strip()
        if not tip and self.revision == "HEAD":
            raise self._problem("the repo has no commit yet; make the first one without the gate")
        if not tip and shallow:
            raise self._problem(f"this shallow clone lacks that revision; {_FETCH_ALL}")
        if not tip:
            raise self._problem("git knows no such revision; check its name, or `git fetch` it")
        common = git(self.root, "merge-base", tip, "HEAD", accept=(0, 1)).decode().strip()
        if not common and shallow:
            raise self._problem(f"this shallow clone ends before the merge base; {_FETCH_ALL}")
        if not common:
            raise self._problem("it shares no history with HEAD; name the branch you merge into")
        return common

    def _problem(self, text: str) -> SetupError:
        return SetupError(f"--ship-base={self.revision}: {text}")
