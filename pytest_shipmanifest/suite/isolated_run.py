"""Runs the suite in a pytest of its own, which the target's settings and conftest cannot reach."""

import argparse
import contextlib
import gc
import hashlib
import os
import sys
from collections.abc import Iterator, Sequence
from pathlib import Path

import pytest

from pytest_shipmanifest import conformance

SUITE_FOLDER = Path(conformance.__path__[0])
SUITE_INI = SUITE_FOLDER / "suite.ini"
SUITE_MODULE = SUITE_FOLDER / "test_suite.py"

_ASKED = pytest.StashKey[list[str]]()


def is_ours(config: pytest.Config) -> bool:
    return config.inipath == SUITE_INI


def intercept(config: pytest.Config, arguments: list[str]) -> None:
    """Before any conftest is loaded: empty the pytest run that the target has configured."""
    options = config.known_args_namespace
    options.noconftest = True
    if is_ours(config):
        _hide_from_imports([])  # in xdist's workers, which start with the user's path
        return
    typed = list(map(str, config.invocation_params.args))
    # Where the flag itself comes from addopts, so does the rest of what the user asks of us.
    config.stash[_ASKED] = typed if "--ship-conformance" in typed else typed + _spelt_out(options)
    arguments[:] = ["--ship-conformance"]
    # Other plugins act on these before we get to hand over.
    options.pythonwarnings = []
    config.getini("filterwarnings").clear()


def take_over(config: pytest.Config) -> int:
    """Run the suite in the place of a run that was intercepted."""
    asked = config.stash.get(_ASKED, None) or list(config.invocation_params.args)
    return run(asked, config.getini("pythonpath"))


def run(typed: Sequence[str], shadowing: Sequence[Path] = ()) -> int:
    """pytest's exit status. `shadowing` are folders of the target that are on `sys.path`."""
    typed = [str(word) for word in typed if word != "--"]
    ours = [
        *("--ship-conformance", "--noconftest"),
        *("-c", str(SUITE_INI), f"--rootdir={SUITE_FOLDER}"),
        *("-o", f"cache_dir={_cache_folder(typed)}"),
    ]
    if os.environ.get("PYTEST_DISABLE_PLUGIN_AUTOLOAD") or "--disable-plugin-autoload" in typed:
        ours += ["-p", "shipmanifest"]  # only then: it costs another search of every package
    with _shielded(shadowing):
        return int(pytest.main([*typed, *ours]))


def _spelt_out(options: argparse.Namespace) -> list[str]:
    words = []
    for name, value in vars(options).items():
        if name.startswith("ship_") and value is not None and value is not False:
            flag, values = (
                "--" + name.replace("_", "-"),
                value if isinstance(value, list) else [value],
            )
            words += [flag] if value is True else [f"{flag}={each}" for each in values]
    return words


def _hide_from_imports(folders: Sequence[Path]) -> None:
    hidden = {Path.cwd(), *folders}
    sys.path[:] = [entry for entry in sys.path if Path(entry).absolute() not in hidden]


def _cache_folder(typed: Sequence[str]) -> Path:
    """Where `--lf` keeps its notes: outside the target, which a run never changes."""
    parser = argparse.ArgumentParser(add_help=False, allow_abbrev=False)
    parser.add_argument("--ship-target", nargs="?")
    target = f"{os.getcwd()} {parser.parse_known_args(typed)[0].ship_target}"
    home = os.environ.get("XDG_CACHE_HOME") or os.path.expanduser("~/.cache")
    return Path(home, "shipmanifest", hashlib.sha256(os.fsencode(target)).hexdigest()[:16])


@contextlib.contextmanager
def _shielded(shadowing: Sequence[Path]) -> Iterator[None]:
    path, finders, environment = sys.path[:], sys.meta_path[:], dict(os.environ)
    # The first pytest's import hook would compile each of our modules anew to rewrite its asserts.
    sys.meta_path[:] = [finder for finder in finders if not hasattr(finder, "mark_rewrite")]
    _hide_from_imports(shadowing)
    os.environ.pop("PYTEST_ADDOPTS", None)
    gc.freeze()  # spares each collection the objects of the first pytest
    try:
        yield
    finally:
        sys.path[:], sys.meta_path[:] = path, finders
        gc.freeze()
        os.environ.clear()
        os.environ.update(environment)
