"""Runs the suite in a pytest of its own, which the target's settings and conftest cannot reach."""

import atexit
import contextlib
import gc
import os
import sys
from collections.abc import Iterator, Sequence
from importlib.machinery import BuiltinImporter, FrozenImporter, PathFinder
from pathlib import Path

import pytest

from pytest_shipmanifest import conformance
from pytest_shipmanifest.suite import arguments, cache

SUITE_FOLDER = Path(conformance.__path__[0])
SUITE_INI = SUITE_FOLDER / "suite.ini"
SUITE_MODULE = SUITE_FOLDER / "test_suite.py"

_PYTHONS_FINDERS: Sequence[object] = (BuiltinImporter, FrozenImporter, PathFinder)
_ASKED = pytest.StashKey[list[str]]()


def is_ours(config: pytest.Config) -> bool:
    return config.inipath == SUITE_INI


def intercept(config: pytest.Config, words: list[str]) -> None:
    """Before any conftest is loaded: empty the pytest run that the target has configured."""
    options = config.known_args_namespace
    options.noconftest = True
    if is_ours(config):
        _hide_from_imports([])  # in xdist's workers, which start with the user's path
        return
    typed = list(map(str, config.invocation_params.args))
    if arguments.parse(typed).ship_conformance:
        config.stash[_ASKED] = arguments.stricter_options(options) + typed
    else:  # the flag itself comes from addopts, and so does the rest of what is asked of us
        arguments.require_agents_typed(options.ship_impl, typed)
        config.stash[_ASKED] = typed + arguments.as_words(options)
    words[:] = ["--ship-conformance"]
    # Other plugins act on these before we get to hand over.
    options.pythonwarnings = []
    config.getini("filterwarnings").clear()


def take_over(config: pytest.Config) -> int:
    """Run the suite in the place of a run that was intercepted."""
    asked = config.stash.get(_ASKED, None) or list(config.invocation_params.args)
    return run(asked, config.getini("pythonpath"), config.invocation_params.plugins or ())


def run(
    typed: Sequence[str], shadowing: Sequence[Path] = (), plugins: Sequence[object] = ()
) -> int:
    """pytest's exit status. `shadowing` are folders of the target that are on `sys.path`."""
    typed = [str(word) for word in typed if word != "--"]
    notes = cache.folder_for(arguments.parse(typed).ship_target)
    ours = [
        *("--ship-conformance", "--noconftest"),
        *("-c", str(SUITE_INI), "--rootdir=."),
        *("-o", f"cache_dir={notes}"),
    ]
    if os.environ.get("PYTEST_DISABLE_PLUGIN_AUTOLOAD") or "--disable-plugin-autoload" in typed:
        ours += ["-p", "shipmanifest"]  # only then: it costs another search of every package
    inherited = arguments.stricter_options(arguments.from_environment())
    with _isolated(shadowing):
        status = pytest.main([*inherited, *typed, *ours], plugins)
    cache.prune(notes)
    return int(status)


def _hide_from_imports(folders: Sequence[Path]) -> None:
    hidden = {Path.cwd(), *folders}
    sys.path[:] = [entry for entry in sys.path if Path(entry).absolute() not in hidden]


@contextlib.contextmanager
def _isolated(shadowing: Sequence[Path]) -> Iterator[None]:
    path, finders, environment = sys.path[:], sys.meta_path[:], dict(os.environ)
    # Python's own finders go first. The first pytest's would compile each of our modules anew, to
    # rewrite its asserts.
    sys.meta_path.sort(key=lambda finder: finder not in _PYTHONS_FINDERS)
    _hide_from_imports(shadowing)
    os.environ.pop("PYTEST_ADDOPTS", None)
    if may_freeze := not gc.get_freeze_count():  # the caller's own freeze could not be put back
        gc.freeze()  # the garbage collector can then skip the objects of the first pytest
    try:
        yield
    finally:
        sys.path[:], sys.meta_path[:] = path, finders
        if may_freeze:
            gc.unfreeze()
        atexit.register(gc.freeze)  # skips Python's garbage collection at exit
        os.environ.clear()
        os.environ.update(environment)
