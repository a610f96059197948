"""`shipmanifest install`."""

from argparse import ArgumentParser, Namespace

from pytest_shipmanifest import settings
from pytest_shipmanifest.commands import output
from pytest_shipmanifest.commands.repo import root_of
from pytest_shipmanifest.errors import Refused
from pytest_shipmanifest.profiles.ship import layout
from pytest_shipmanifest.profiles.ship.cyberos.layouts import awaits_cyberos
from pytest_shipmanifest.profiles.ship.documents import templates
from pytest_shipmanifest.reference import scaffold
from pytest_shipmanifest.reference.contract import IGNORE_FILE


def add_arguments(parser: ArgumentParser) -> None:
    """It has none of its own."""


def run(options: Namespace) -> int:
    root = root_of(options)
    found = layout.find(root, settings.load(root))
    if found.source == layout.DEFAULT_NAME and awaits_cyberos(root):
        raise Refused("this repo takes its documents from .cyberos/: install CyberOS first")
    written = [IGNORE_FILE] if scaffold.ignore_file(root) else []
    written += templates.write_missing(root, found.documents)
    lines = [f"wrote {path}" for path in written] or ["nothing to do: every file is in place"]
    output.answer(options.json, {"written": written}, *lines)
    return output.GO_ON
