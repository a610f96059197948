"""The child process that serves the reference, a user's Python object or an adapter.

Run as `python -P -m pytest_shipmanifest.profiles.host MODULE:FUNCTION [ARGUMENT ...]`.
"""

import gc
import importlib.util
import os
import re
import sys
from collections.abc import Callable
from functools import partial
from types import ModuleType
from typing import Any

from pytest_shipmanifest.errors import SetupError
from pytest_shipmanifest.harness import protocol, server
from pytest_shipmanifest.profiles.protocol import PROTOCOL


def import_file(path: str) -> ModuleType:
    """Import one file, without the package around it."""
    name = os.path.splitext(os.path.basename(path))[0]
    spec = importlib.util.spec_from_file_location(name, os.path.abspath(path))
    if not (spec and spec.loader and os.path.isfile(path)):
        raise FileNotFoundError(f"there is no Python file at {os.path.abspath(path)}")
    module = importlib.util.module_from_spec(spec)
    # Always listed, because pyfakefs patches only the modules that it finds there.
    sys.modules[f"{name} at {spec.origin}" if name in sys.modules else name] = module
    spec.loader.exec_module(module)
    return module


def python_object(source: str, attribute: str) -> tuple[str, server.Ops]:
    """A class or object with one method for each op, which takes the request as keywords."""
    sys.path.insert(0, os.getcwd())
    if source.endswith(".py"):
        sys.path.insert(0, os.path.dirname(os.path.abspath(source)))
        module = import_file(source)
    else:
        module = importlib.import_module(source)
    served = getattr(module, attribute)
    if isinstance(served, type):
        served = served()
    methods = {op: getattr(served, re.sub("[.-]", "_", op), None) for op in PROTOCOL.ops}
    ops = {op: partial(_call, method) for op, method in methods.items() if callable(method)}
    if not ops:
        raise TypeError(f"{attribute} has no method named after an op, such as `resume`")
    name = getattr(served, "name", None)
    return name if isinstance(name, str) else f"{source}:{attribute}", ops


def _call(method: Callable[..., Any], request: protocol.Message) -> Any:
    return method(**request)


def load(entry: str, *arguments: str) -> tuple[str, server.Ops]:
    """The name and ops that the function `MODULE:FUNCTION` gives. Raises `SetupError`."""
    module, function = entry.split(":")
    try:
        name, ops = getattr(importlib.import_module(module), function)(*arguments)
    except (Exception, SystemExit) as error:
        raise SetupError(f"{type(error).__name__}: {error}") from None
    return name, ops


def _load_or_exit() -> tuple[str, server.Ops]:
    try:
        loaded = load(*sys.argv[1:])
    except SetupError as error:
        sys.exit(str(error))
    gc.freeze()  # the garbage collector can then skip the objects of those imports
    return loaded


if __name__ == "__main__":
    server.serve(_load_or_exit)
