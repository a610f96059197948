"""A repo's settings, and where its documents are when it has none."""

import os
import re
from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

from pytest_shipmanifest.documents import files, packaged, schema
from pytest_shipmanifest.errors import SetupError, Unreadable

SETTINGS_FILE = "shipmanifest.toml"
PYPROJECT = "pyproject.toml"


class Documents(NamedTuple):
    """Paths from the repo's root. `contract` is None in a layout that does not ship one."""

    workflow: str
    contract: str | None
    discipline: str
    wrapper: str


OUR_LAYOUT = Documents(
    "docs/ship/ship-tasks.md",
    "docs/ship/SHIP-MANIFEST.md",
    "docs/ship/EXECUTION-DISCIPLINE.md",
    ".agents/skills/ship-tasks/SKILL.md",
)
LAYOUTS = {
    "the default layout": OUR_LAYOUT,
    "the CyberOS layout": Documents(
        "modules/cuo/chief-technology-officer/workflows/ship-tasks.md",
        "modules/skill/contracts/task/SHIP-MANIFEST.md",
        "modules/cuo/EXECUTION-DISCIPLINE.md",
        "tools/install/plugin/skills/ship-tasks/SKILL.md",
    ),
    "the installed CyberOS layout": Documents(
        ".cyberos/cuo/ship-tasks.md",
        None,
        ".cyberos/cuo/EXECUTION-DISCIPLINE.md",
        ".cyberos/plugin/skills/ship-tasks/SKILL.md",
    ),
}


class Settings(NamedTuple):
    source: str | None  # the file that they came from
    documents: Documents
    documents_source: str
    profiles: Sequence[str] = ()
    implementations: Sequence[str] | None = None
    installer: str | None = None
    baseline: str | None = None
    cases: str | None = None
    timeout: float = 10
    startup_timeout: float = 20
    installer_timeout: float = 120
    sentences: Mapping[str, str] = {}
    waivers: Mapping[str, str] = {}


def choose_root(named: str | None, folder: str) -> str:
    """The repo that an option names, from `folder`; with no option, the one around `folder`."""
    if named is None:
        return find_root(folder)
    return os.path.abspath(os.path.join(folder, os.path.expanduser(named)))


def find_root(start: str) -> str:
    """The nearest folder, from `start` upward, that looks like a repo; else `start`."""
    folder = start = os.path.abspath(start)
    while True:
        signs = (os.path.join(folder, sign) for sign in (SETTINGS_FILE, "docs/tasks", ".git"))
        if any(map(os.path.exists, signs)) or _pyproject_table(folder) is not None:
            return folder
        if folder == os.path.dirname(folder):
            return start
        folder = os.path.dirname(folder)


def load(root: str) -> Settings:
    source, table = _read_table(root)
    if source and (faults := schema.faults(table, packaged.schema("settings"))):
        raise SetupError(f"{source}: {faults[0]}")
    named = table.pop("documents", {})
    for role, path in named.items():
        named[role] = path = tidy_path(path)
        if os.path.isabs(path) or path.split("/")[0] == "..":
            raise SetupError(f"{source}: documents.{role}: give a path inside the repo, not {path}")
    layout_name, layout = _layout(root)
    documents_source = source if source and named else layout_name
    return Settings(source, layout._replace(**named), documents_source, **table)


def tidy_path(typed: str) -> str:
    return os.path.normpath(typed.replace("\\", "/")).replace(os.sep, "/")


def awaits_cyberos(root: str) -> bool:
    """Whether this is a checkout of a repo that installs CyberOS, made before installing it."""
    try:
        ignored = files.read_bytes(os.path.join(root, ".gitignore"))
    except Unreadable:
        return False
    listed = re.search(rb"(?m)^(?:\xef\xbb\xbf)?(?:\*\*)?/?\.cyberos(?:/\**)?\s*$", ignored)
    return bool(listed) and not os.path.exists(os.path.join(root, ".cyberos"))


def _layout(root: str) -> tuple[str, Documents]:
    for name, layout in LAYOUTS.items():
        if os.path.exists(os.path.join(root, layout.workflow)):
            return name, layout
    return next(iter(LAYOUTS.items()))


def _read_table(root: str) -> tuple[str | None, Any]:
    in_pyproject = _pyproject_table(root)
    if not os.path.lexists(os.path.join(root, SETTINGS_FILE)):
        return (None, {}) if in_pyproject is None else (PYPROJECT, in_pyproject)
    if in_pyproject is not None:
        raise SetupError(f"both {SETTINGS_FILE} and {PYPROJECT} hold settings; keep one")
    return SETTINGS_FILE, _read_toml(root, SETTINGS_FILE)


def _pyproject_table(folder: str) -> Any:
    """A pyproject.toml that does not name us is not parsed: it may be slow to, or broken."""
    try:
        data = files.read_bytes(os.path.join(folder, PYPROJECT))
    except Unreadable:
        return None
    if not re.search(rb"""(?m)^[^#=\n]*(?<![\w-])shipmanifest["' ]*[].=]""", data):
        return None
    tools = _read_toml(folder, PYPROJECT).get("tool")
    return tools.get("shipmanifest") if isinstance(tools, dict) else None


def _read_toml(folder: str, name: str) -> dict[str, Any]:
    import tomllib

    try:
        return tomllib.loads(files.read_text(os.path.join(folder, name)))
    except Unreadable as error:
        raise SetupError(error.at(name)) from None
    except (tomllib.TOMLDecodeError, RecursionError) as error:
        raise SetupError(f"{name}: not valid TOML: {error}") from None
