"""`shipmanifest check`. It declares no arguments, as they all go to pytest."""

from argparse import Namespace

import pytest

from pytest_shipmanifest.commands import output
from pytest_shipmanifest.errors import Refused
from pytest_shipmanifest.suite import isolated_run


def run(options: Namespace) -> int:
    if options.json:
        raise Refused("`check` writes JSON to a file: pass --ship-report=FILE after it")
    target = [] if options.root is None else [f"--ship-target={options.root}"]
    try:
        return isolated_run.run([*target, *options.rest])
    except pytest.UsageError as error:
        output.note(f"ERROR: {error}")
        return pytest.ExitCode.USAGE_ERROR
