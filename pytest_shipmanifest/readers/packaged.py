"""The data files that ship with the package."""

import json
import os
from functools import cache
from importlib import import_module
from typing import Any

_FIXTURES = import_module("pytest_shipmanifest.fixtures")

FOLDER: str = _FIXTURES.__path__[0]


@cache
def text(name: str) -> str:
    # The loader reads past pyfakefs, and spares the command line `importlib.resources`.
    loader: Any = _FIXTURES.__loader__
    data: bytes = loader.get_data(os.path.join(FOLDER, name))
    return data.decode().replace("\r\n", "\n")


@cache
def schema(name: str) -> dict[str, Any]:
    parsed: dict[str, Any] = json.loads(text(f"schemas/{name}.schema.json"))
    return parsed
