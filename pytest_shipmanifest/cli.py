"""The `shipmanifest` command. An agent calls it after every step, so it imports little."""

import argparse
import os
import sys
from collections.abc import Sequence
from importlib import import_module
from typing import NoReturn

from pytest_shipmanifest.commands import output, startup
from pytest_shipmanifest.errors import Refused

_EPILOG = """exit status: 0 go on; 1 nothing eligible; 2 refused or wrong usage; 3 needs a human;
4 a gate awaits approval. `check` returns pytest's."""

# Each is the module of that name in `commands`, with `add_arguments(parser)` and `run(options)`.
_COMMANDS = {
    "install": "scaffold the ignore file and the documents that the repo lacks",
    "next": "pick the next task",
    "resume": "start or resume a run, and say where and why",
    "record": "record one step, and say what comes next",
    "finish": "end a run that is done, route it back, or set it aside",
    "status": "list the runs in flight",
    "confirm": "show what changed in the documents, and record their wording",
    "stage": "write the agent cases as scratch repos and prompts",
    "check": "run the conformance suite; takes pytest's arguments",
    "pre-commit": "run the suite as the pre-commit hook; takes pytest's arguments",
    "serve": "serve the reference over the implementation protocol",
}
_SHORT_COMMANDS = {"next", "resume", "record", "finish", "status"}


class _Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        raise Refused(f"{message} (see `{self.prog} --help`)")


def program() -> int:
    """`main`, for a process that ends with it."""
    named = [word for word in sys.argv[1:] if word in _COMMANDS]
    if not named or not _SHORT_COMMANDS.issuperset(named):
        return main()
    try:
        startup.import_quickly(f"pytest_shipmanifest.commands.{named[0]}")
        os._exit(main())  # all output is flushed, and Python's own tidying up takes a while
    except KeyboardInterrupt:
        return output.INTERRUPTED


def main(arguments: Sequence[str] | None = None) -> int:
    arguments = sys.argv[1:] if arguments is None else arguments
    try:
        return _run(arguments)
    except (Refused, OSError) as error:
        return output.refuse(str(error), as_json="--json" in arguments)
    except KeyboardInterrupt:
        output.note("shipmanifest: interrupted; `shipmanifest status` shows what is on disk")
        return output.INTERRUPTED


def _run(arguments: Sequence[str]) -> int:
    listing = "\n".join(f"  {name:<12}{purpose}" for name, purpose in _COMMANDS.items())
    top = _parser("shipmanifest", f"commands:\n{listing}")
    top.add_argument("command", choices=_COMMANDS, metavar="COMMAND", help="one of those above")
    top.add_argument("rest", nargs=argparse.REMAINDER, help=argparse.SUPPRESS).required = False
    options = top.parse_args(arguments)
    if arguments[-len(options.rest) - 1] == "--":  # argparse drops it, and a task's id may need it
        options.rest.insert(0, "--")
    command = import_module(f"pytest_shipmanifest.commands.{options.command.replace('-', '_')}")
    if hasattr(command, "add_arguments"):  # one without it gets them unparsed, in `options.rest`
        parser = _parser(f"shipmanifest {options.command}", _COMMANDS[options.command])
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
