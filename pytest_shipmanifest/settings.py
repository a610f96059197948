"""A repo's settings, and where its root is."""

import os
import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import suppress
from functools import partial
from typing import Any, NamedTuple

from pytest_shipmanifest.errors import SetupError, Unreadable
from pytest_shipmanifest.readers import files, quick_schema

SETTINGS_FILE = "shipmanifest.toml"
PYPROJECT = "pyproject.toml"

Reader = Callable[[str], bytes]  # from the name of a file at the root; raises `Unreadable`


class Settings(NamedTuple):
    source: str | None  # the file that they came from
    documents: Mapping[str, str] = {}  # only those that the settings name
    profiles: Sequence[str] = ()
    implementations: Sequence[str] | None = None
    installer: str | None = None
    baseline: str | None = None
    cases: str | None = None
    timeout: float = 10
    startup_timeout: float = 20
    installer_timeout: float = 120
    agent_timeout: float = 600
    agent_files: Sequence[str] = ()
    track: Sequence[str] = ()
    untrack: Sequence[str] = ()
    removed: Sequence[str] = ()
    step_commands: Mapping[str, str] = {}
    sentences: Mapping[str, str] = {}
    waivers: Mapping[str, str] = {}


def choose_root(named: str | None, folder: str) -> str:
    """The repo that an option names, from `folder`; with no option, the one around `folder`."""
    if named is None:
        return find_root(folder)
    return os.path.abspath(os.path.join(folder, os.path.expanduser(named)))


def find_root(start: str) -> str:
    """The nearest project from `start` upward; else the nearest git repo; else `start`.

    A project has settings or `docs/tasks`. The search leaves a submodule, but no other repo.
    """
    start, repo = os.path.abspath(start), None
    for folder in _upward(start):
        read = partial(_read_from, folder)
        if os.path.exists(f"{folder}/{SETTINGS_FILE}") or _pyproject_table(read) is not None:
            return folder
        if os.path.exists(tasks := f"{folder}/docs/tasks"):
            # If an outer folder links to these tasks, they are that project's.
            outer = (
                up
                for up in _upward(folder)
                if os.path.islink(f"{up}/docs") or os.path.islink(f"{up}/docs/tasks")
            )
            same = (
                up
                for up in outer
                if os.path.realpath(f"{up}/docs/tasks") == os.path.realpath(tasks)
            )
            return next(same, folder)
        if files.is_repo(folder):
            repo = repo or folder
            if not _is_a_submodule(folder):
                break
    return repo or start


def _upward(folder: str) -> Iterator[str]:
    yield folder
    while folder != (folder := os.path.dirname(folder)):
        yield folder


def _is_a_submodule(folder: str) -> bool:
    for outer in _upward(os.path.dirname(folder)):
        with suppress(Unreadable):
            path = re.escape(files.from_root(outer, os.path.realpath(folder)))
            if re.search(
                rf'(?m)^\s*path\s*=\s*"?{path}"?\s*$', files.read_text(f"{outer}/.gitmodules")
            ):
                return True
    return False


def load(root: str) -> Settings:
    return parse(partial(_read_from, root))


def parse(read: Reader) -> Settings:
    """The settings in a work tree or a commit. Raises `SetupError`."""
    source, table = _read_table(read)
    if source and (faults := quick_schema.faults(table, "settings")):
        raise SetupError(f"{source}: {faults[0]}")
    named = table.get("documents", {})
    for role, path in named.items():
        named[role] = path = os.path.normpath(path.replace("\\", "/")).replace(os.sep, "/")
        if os.path.isabs(path) or path.split("/")[0] == "..":
            raise SetupError(f"{source}: documents.{role}: give a path inside the repo, not {path}")
    return Settings(source, **table)


def _read_from(folder: str, name: str) -> bytes:
    return files.read_bytes(os.path.join(folder, name))


def _read_table(read: Reader) -> tuple[str | None, Any]:
    in_pyproject = _pyproject_table(read)
    try:
        data = read(SETTINGS_FILE)
    except files.Missing:
        return (None, {}) if in_pyproject is None else (PYPROJECT, in_pyproject)
    except Unreadable as error:
        raise SetupError(error.at(SETTINGS_FILE)) from None
    if in_pyproject is not None:
        raise SetupError(f"both {SETTINGS_FILE} and {PYPROJECT} hold settings; keep one")
    return SETTINGS_FILE, _parse_toml(data, SETTINGS_FILE)


def _pyproject_table(read: Reader) -> Any:
    """A pyproject.toml that does not name us is not parsed: it may be slow to, or broken."""
    try:
        data = read(PYPROJECT)
    except Unreadable:
        return None
    if not re.search(rb"""(?m)^[^#=\n]*(?<![\w-])shipmanifest["' ]*[].=]""", data):
        return None
    tools = _parse_toml(data, PYPROJECT).get("tool")
    return tools.get("shipmanifest") if isinstance(tools, dict) else None


def _parse_toml(data: bytes, name: str) -> dict[str, Any]:
    import tomllib

    try:
        return tomllib.loads(files.decode(data))
    except Unreadable as error:
        raise SetupError(error.at(name)) from None
    except (tomllib.TOMLDecodeError, RecursionError) as error:
        raise SetupError(f"{name}: not valid TOML: {error}") from None
