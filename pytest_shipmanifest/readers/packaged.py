"""The data files that ship with the package."""

import json
import os
from functools import cache
from importlib import import_module
from importlib.machinery import SourceFileLoader
from typing import Any

FOLDER: str = import_module("pytest_shipmanifest.fixtures").__path__[0]


@cache
def text(name: str) -> str:
    # Python's own loader reads past pyfakefs. The package's may be pytest's, which does not.
    path = os.path.join(FOLDER, name)
    data = SourceFileLoader(name, path).get_data(path)
    return data.decode().replace("\r\n", "\n")


@cache
def table(name: str) -> dict[str, Any]:
    import tomllib

    return tomllib.loads(text(f"{name}.toml"))


@cache
def schema(name: str) -> dict[str, Any]:
    parsed: dict[str, Any] = json.loads(text(f"schemas/{name}.schema.json"))
    return parsed
