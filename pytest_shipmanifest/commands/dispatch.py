"""From a command line to a command's exit status."""

import argparse
from collections.abc import Mapping, Sequence
from importlib import import_module
from typing import NoReturn

from pytest_shipmanifest.commands import output
from pytest_shipmanifest.errors import Refused

_EPILOG = """exit status: 0 go on; 1 nothing eligible; 2 refused or wrong usage; 3 needs a human;
4 a gate awaits approval. `check` returns pytest's."""


class _Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        raise Refused(f"{message} (see `{self.prog} --help`)")


class _Version(argparse.Action):
    def __call__(self, parser: argparse.ArgumentParser, *_: object) -> None:
        from importlib.metadata import version  # slow to import

        output.answer(False, None, f"shipmanifest {version('pytest-shipmanifest')}")
        parser.exit()


def run(arguments: Sequence[str], commands: Mapping[str, str]) -> int:
    """`commands` gives the purpose of each."""
    try:
        return _run(arguments, commands)
    except (Refused, OSError) as error:
        return output.refuse(str(error), as_json="--json" in arguments)
    except KeyboardInterrupt:
        output.note("shipmanifest: interrupted; `shipmanifest status` shows what is on disk")
        return output.INTERRUPTED


def _run(arguments: Sequence[str], commands: Mapping[str, str]) -> int:
    listing = "\n".join(f"  {name:<12}{purpose}" for name, purpose in commands.items())
    top = _parser("shipmanifest", f"commands:\n{listing}")
    top.add_argument("--version", action=_Version, nargs=0, help="show the release, and exit")
    top.add_argument("command", choices=commands, metavar="COMMAND", help="one of those above")
    top.add_argument("rest", nargs=argparse.REMAINDER, help=argparse.SUPPRESS).required = False
    options = top.parse_args(arguments)
    if arguments[-len(options.rest) - 1] == "--":  # argparse drops it, and a task's id may need it
        options.rest.insert(0, "--")
    command = import_module(f"pytest_shipmanifest.commands.{options.command.replace('-', '_')}")
    if hasattr(command, "add_arguments"):  # one without it gets them unparsed, in `options.rest`
        parser = _parser(f"shipmanifest {options.command}", commands[options.command])
        command.add_arguments(parser)
        parser.parse_args(options.rest, options)
    status: int = command.run(options)
    return status


def _parser(name: str, description: str) -> _Parser:
    def formatter(prog: str) -> argparse.HelpFormatter:
        # A given width spares argparse the import of shutil.
        return argparse.RawDescriptionHelpFormatter(prog, width=80)

    parser = _Parser(
        name, None, description, _EPILOG, formatter_class=formatter, allow_abbrev=False
    )
    parser.add_argument("--root", metavar="DIR", help="the repo (default: the nearest one)")
    parser.add_argument("--json", action="store_true", help="answer in JSON")
    return parser
