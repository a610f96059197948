"""`shipmanifest serve`."""

from argparse import ArgumentParser, Namespace

from pytest_shipmanifest.harness import server
from pytest_shipmanifest.profiles.protocol import validating_reference


def add_arguments(parser: ArgumentParser) -> None:
    """It has none of its own."""


def run(options: Namespace) -> int:
    server.serve(validating_reference)
    return 0
