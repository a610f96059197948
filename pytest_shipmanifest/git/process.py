"""Running git, in the target or in a scratch repo."""

import os
import subprocess

from pytest_shipmanifest.errors import SetupError
from pytest_shipmanifest.readers.files import StrPath

# Git sets these for its hooks. Inherited, they send every git call to the user's real repo.
_REPO_VARIABLES = frozenset(
    f"GIT_{name}"
    for name in (
        *("DIR", "WORK_TREE", "IMPLICIT_WORK_TREE", "COMMON_DIR", "INDEX_FILE", "PREFIX", "CONFIG"),
        *("OBJECT_DIRECTORY", "ALTERNATE_OBJECT_DIRECTORIES", "QUARANTINE_PATH", "NAMESPACE"),
        *("GRAFT_FILE", "SHALLOW_FILE"),
    )
)
# A path below a file can be neither read nor written. The null device would not do: git for
# Windows refuses it as an ignore file, and `git config --global`, run by root, renames over it.
_NO_FILE = os.path.join(os.path.abspath(__file__), "none")
_SEALED_CONFIGURATION = {
    "core.excludesFile": _NO_FILE,  # ~/.config/git/ignore applies even with no global config
    "core.attributesFile": _NO_FILE,
    "init.defaultBranch": "main",
    "user.name": "shipmanifest",
    "user.email": "shipmanifest@example.invalid",
}


class GitMissing(SetupError):
    def __init__(self) -> None:
        super().__init__("git is not installed, or not on PATH")


class GitFailed(SetupError):
    """git ran and refused. The message is its own."""


def child_environment() -> dict[str, str]:
    """Ours, for a child that must touch no repo but the one it is given."""
    kept = {name: value for name, value in os.environ.items() if name not in _REPO_VARIABLES}
    return kept | {"PYTHONDONTWRITEBYTECODE": "1"}


def sealed_environment() -> dict[str, str]:
    """An environment in which git sees nothing of the user's configuration."""
    sealed = {name: value for name, value in os.environ.items() if not name.startswith("GIT_")}
    sealed |= {
        "GIT_CONFIG_GLOBAL": _NO_FILE,
        "GIT_CONFIG_NOSYSTEM": "1",
        "GIT_TEMPLATE_DIR": "",
        "GIT_CONFIG_COUNT": str(len(_SEALED_CONFIGURATION)),
    }
    for number, (key, value) in enumerate(_SEALED_CONFIGURATION.items()):
        sealed |= {f"GIT_CONFIG_KEY_{number}": key, f"GIT_CONFIG_VALUE_{number}": value}
    return sealed


def git(
    folder: StrPath,
    *arguments: str,
    sealed: bool = False,
    stdin: bytes = b"",
    accept: tuple[int, ...] = (0,),
    index: str | None = None,
) -> bytes:
    """git's output. Raises `GitMissing`, or `GitFailed` on an exit status outside `accept`."""
    environment = sealed_environment() if sealed else child_environment()
    environment |= {"GIT_OPTIONAL_LOCKS": "0", "LC_ALL": "C"}
    environment |= {"GIT_INDEX_FILE": index} if index else {}
    command = ["git", "-C", os.fspath(folder), "-c", "core.fsmonitor=false", *arguments]
    try:
        done = subprocess.run(command, input=stdin, capture_output=True, env=environment)
    except FileNotFoundError:
        raise GitMissing from None
    if done.returncode not in accept:
        raise GitFailed(" ".join((done.stderr or done.stdout).decode(errors="replace").split()))
    return done.stdout


def init_blank(folder: StrPath) -> None:
    """Make the least that git takes for a repo, in far less time than `git init`."""
    for name in ("objects", "refs"):
        os.makedirs(os.path.join(folder, ".git", name))
    with open(os.path.join(folder, ".git", "HEAD"), "wb") as head:
        head.write(b"ref: refs/heads/main\n")


def names(output: bytes) -> list[str]:
    """The entries of a `-z` listing."""
    return [name for name in os.fsdecode(output).split("\0") if name]
