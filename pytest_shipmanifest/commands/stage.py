"""`shipmanifest stage`."""

from argparse import ArgumentParser, Namespace
from pathlib import Path

from pytest_shipmanifest import settings
from pytest_shipmanifest.commands import output
from pytest_shipmanifest.commands.repo import root_of
from pytest_shipmanifest.findings import Target
from pytest_shipmanifest.profiles.ship.agents.scenario import Scenarios
from pytest_shipmanifest.profiles.ship.agents.staged import stage
from pytest_shipmanifest.writers.shell import shell_line


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("folder", metavar="DIR", help="a new or empty folder, outside the repo")


def run(options: Namespace) -> int:
    root, folder = root_of(options), Path(options.folder).expanduser()
    staged = stage(Scenarios(Target(Path(root), settings.load(root))), folder)
    judge = shell_line(["pytest", "--ship-conformance", f"--ship-impl=staged:{folder}"])
    output.answer(
        options.json,
        {"folder": str(folder), "cases": staged},
        f"staged {staged} cases in {folder}",
        "For each <n>, start a new session of your agent in <n>/, and give it <n>.prompt.md.",
        "A scratch repo is no sandbox: the agent can do whatever your account can.",
        f"Then judge them with: {judge}",
    )
    return output.GO_ON
