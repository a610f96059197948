"""A quick start for a process that runs one short command: most of its time goes to imports."""

import gc
import re
from functools import partial
from importlib import import_module
from typing import Any

_compile = re.compile


class _PatternOnDemand:
    """Stands in for a regular expression, and compiles it when it is first used."""

    def __init__(self, *arguments: Any, **keywords: Any) -> None:
        self._pattern = partial(_compile, *arguments, **keywords)

    def __getattr__(self, name: str) -> Any:
        setattr(self, name, value := getattr(self._pattern(), name))
        return value


def import_quickly(*modules: str) -> None:
    """Import these commands. Half of PyYAML's import goes to patterns that we never use."""
    gc.disable()  # a short command makes no garbage worth looking for
    re.compile = _PatternOnDemand  # type: ignore[assignment]
    try:
        for module in modules:
            import_module(f"{__package__}.{module}")
    finally:
        re.compile = _compile
