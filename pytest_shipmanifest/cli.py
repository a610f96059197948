"""The `shipmanifest` command. An agent calls it after every step, so it imports little."""

import gc
import os
import sys
from collections.abc import Sequence

# Each is the module of that name in `commands`, with `add_arguments(parser)` and `run(options)`.
_COMMANDS = {
    "install": "scaffold the ignore file and the documents that the repo lacks",
    "next": "pick the next task",
    "resume": "start or resume a run, and say where and why",
    "record": "record one step, and say what comes next",
    "approve": "show a person the work at a gate, and ask for approval",
    "reject": "send a task back to the start, with a reason",
    "finish": "end a run that is done, route it back, or set it aside",
    "status": "list the runs in flight",
    "confirm": "show what changed in the agent's instructions, and record it in the lock",
    "stage": "write the agent cases as scratch repos and prompts",
    "check": "run the conformance suite; takes pytest's arguments",
    "pre-commit": "run the suite as the pre-commit hook; takes pytest's arguments",
    "serve": "serve the reference over the implementation protocol",
}
_SHORT_COMMANDS = {"next", "resume", "record", "finish", "status"}


def program() -> int:
    """`main`, for a process that ends with it."""
    named = [word for word in sys.argv[1:] if word in _COMMANDS]
    try:
        if not named or not _SHORT_COMMANDS.issuperset(named):
            return main()
        gc.disable()  # a short command makes no garbage worth looking for
        os._exit(main())  # all output is flushed, and Python's own tidying up takes a while
    except KeyboardInterrupt:  # during the imports
        return 130


def main(arguments: Sequence[str] | None = None) -> int:
    from pytest_shipmanifest.commands import dispatch

    return dispatch.run(sys.argv[1:] if arguments is None else arguments, _COMMANDS)
