"""The few options that must be read before, or apart from, pytest's own parsing."""

import argparse
import json
import os
import shlex
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path
from typing import NoReturn

import pytest

AGENT_PREFIXES = ("agent:", "staged:", "agent staged:")

_REPORT_FIELDS = {"report_version", "verdict", "results"}


class _Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        raise pytest.UsageError(message)


def parse(words: Iterable[object]) -> argparse.Namespace:
    """What these words alone say, with no `addopts` and no environment."""
    parser = _Parser(add_help=False, allow_abbrev=False, fromfile_prefix_chars="@")
    for name in ("--ship-target", "--ship-base", "--ship-report"):
        parser.add_argument(name, nargs="?")
    parser.add_argument("--ship-impl", action="append", nargs="?", default=[])
    for name in ("--ship-conformance", "--ship-strict"):
        parser.add_argument(name, action="store_true")
    return parser.parse_known_args(list(map(str, words)))[0]


def from_environment() -> argparse.Namespace:
    return parse(shlex.split(os.environ.get("PYTEST_ADDOPTS", "")))


def stricter_options(options: argparse.Namespace) -> list[str]:
    """The options that only add to what fails. To drop one would be a false pass."""
    base = [] if options.ship_base is None else [f"--ship-base={options.ship_base}"]
    return base + ["--ship-strict"] * options.ship_strict


def as_words(options: argparse.Namespace) -> list[str]:
    """Every `--ship-*` option, as words."""
    words = []
    for name, value in vars(options).items():
        if name.startswith("ship_") and value is not None and value is not False:
            flag = "--" + name.replace("_", "-")
            values = value if isinstance(value, list) else [value]
            words += [flag] if value is True else [f"{flag}={each}" for each in values]
    return words


def discard_old_report(options: argparse.Namespace) -> None:
    """Delete an earlier report, so that a run that ends early leaves no stale verdict."""
    if options.ship_report and not (options.help or options.collectonly or options.markers):
        path = Path(options.ship_report).expanduser().resolve()
        with suppress(OSError, ValueError, TypeError, RecursionError):
            if path.is_file() and dict(json.loads(path.read_bytes())).keys() >= _REPORT_FIELDS:
                path.unlink()


def require_agents_typed(specs: Iterable[str], typed: Iterable[object]) -> None:
    """An agent costs money and runs commands, so no file in the repo may start one."""
    for spec in specs:
        if spec.startswith(AGENT_PREFIXES) and spec not in parse(typed).ship_impl:
            raise pytest.UsageError(
                f"an agent runs only when it is named on the command line: move {spec!r} "
                "from the settings, addopts or PYTEST_ADDOPTS to --ship-impl"
            )
