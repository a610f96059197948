"""`shipmanifest check` and `shipmanifest serve`."""

from argparse import Namespace

from pytest_shipmanifest.errors import Refused


def run_check(options: Namespace) -> int:
    from pytest_shipmanifest.suite import isolated_run

    if options.json:
        raise Refused("`check` writes JSON to a file: pass --ship-report=FILE after it")
    target = [] if options.root is None else [f"--ship-target={options.root}"]
    return isolated_run.run([*target, *options.rest])


def run_serve(options: Namespace) -> int:
    from pytest_shipmanifest.harness import server
    from pytest_shipmanifest.profiles.protocol import validating_reference

    server.serve(validating_reference)
    return 0
