"""`shipmanifest check`. It declares no arguments, as they all go to pytest."""

from argparse import Namespace

from pytest_shipmanifest.errors import Refused
from pytest_shipmanifest.suite import isolated_run


def run(options: Namespace) -> int:
    if options.json:
        raise Refused("`check` writes JSON to a file: pass --ship-report=FILE after it")
    target = [] if options.root is None else [f"--ship-target={options.root}"]
    return isolated_run.run([*target, *options.rest])
