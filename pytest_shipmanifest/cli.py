"""The `shipmanifest` command. An agent calls it after every step, so it imports little."""

import argparse
import gc
import os
import sys
from collections.abc import Sequence
from importlib import import_module
from typing import NoReturn

from pytest_shipmanifest.commands import output
from pytest_shipmanifest.errors import Refused
from pytest_shipmanifest.reference.contract import STEP_STATUSES

_EPILOG = """exit status: 0 go on; 1 nothing eligible; 2 refused or wrong usage; 3 needs a human;
4 a gate awaits approval. `check` returns pytest's."""

# Each command's module in `commands`, and what it does.
_COMMANDS = {
    "install": ("install", "scaffold the ignore file and the documents that the repo lacks"),
    "next": ("queue", "pick the next task"),
    "resume": ("runs", "start or resume a run, and say where and why"),
    "record": ("runs", "record one step"),
    "finish": ("runs", "end a run that is done, or route it back"),
    "status": ("status", "list the runs in flight"),
    "check": ("suite", "run the conformance suite; takes pytest's arguments"),
    "serve": ("suite", "serve the reference over the implementation protocol"),
}


class _Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        raise Refused(f"{message} (see `{self.prog} --help`)")


def program() -> int:
    """`main`, for a process that ends with it."""
    # A command makes no garbage worth collecting, and looking for it costs a tenth of the time.
    if {"check", "serve"}.isdisjoint(sys.argv):
        gc.disable()
    status = main()
    gc.freeze()
    return status


def main(arguments: Sequence[str] | None = None) -> int:
    arguments = sys.argv[1:] if arguments is None else arguments
    try:
        options = _parse(arguments)
        module = import_module(f"pytest_shipmanifest.commands.{_COMMANDS[options.command][0]}")
        status: int = getattr(module, f"run_{options.command}")(options)
        sys.stdout.flush()
    except Refused as error:
        return output.refuse(str(error), as_json="--json" in arguments)
    except BrokenPipeError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return output.REFUSED
    except OSError as error:
        return output.refuse(str(error), as_json="--json" in arguments)
    return status


def _parse(arguments: Sequence[str]) -> argparse.Namespace:
    listing = "\n".join(f"  {name:<9}{purpose}" for name, (_, purpose) in _COMMANDS.items())
    top = _parser("shipmanifest", f"commands:\n{listing}")
    top.add_argument("command", choices=_COMMANDS, metavar="COMMAND", help="one of those above")
    top.add_argument("rest", nargs=argparse.REMAINDER, help=argparse.SUPPRESS).required = False
    options = top.parse_args(arguments)
    if options.command == "check":
        return options
    parser = _parser(f"shipmanifest {options.command}", _COMMANDS[options.command][1])
    add = parser.add_argument
    if options.command == "next":
        add("--explain", action="store_true", help="say why each other ready task lost")
    elif options.command == "resume":
        add("task", nargs="?", metavar="TASK", help="default: the next in the queue")
        add("--dry-run", action="store_true", help="write nothing")
        add("--afresh", action="store_true", help="redo every step under today's workflow")
    elif options.command == "record":
        add("task", metavar="TASK")
        add("step", type=int, metavar="STEP", help="1 to 31")
        add("status", metavar="STATUS", help=", ".join(STEP_STATUSES))
        add("--artefact", "--artifact", metavar="PATH", help="the file that the step produced")
        add("--verdict", metavar="TEXT")
    elif options.command == "finish":
        add("task", metavar="TASK")
        add("outcome", choices=("done", "route-back"))
    return parser.parse_args(options.rest, options)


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
