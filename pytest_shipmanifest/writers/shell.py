"""Command lines that are safe to paste into this platform's shell."""

import re
import shlex
import sys
from collections.abc import Iterable

_PLAIN_ON_WINDOWS = re.compile(r"[\w+=:./\\-]+")


def shell_line(command: Iterable[str]) -> str:
    """The line that runs `command` when pasted into a POSIX shell or, on Windows, cmd.exe."""
    return " ".join(map(_quote_for_cmd if sys.platform == "win32" else shlex.quote, command))


def _quote_for_cmd(word: str) -> str:
    if _PLAIN_ON_WINDOWS.fullmatch(word):
        return word
    # cmd.exe expands %NAME% even between quotes, but finds no variable named "NAME" with quotes.
    # A backslash before a quote would escape it, unless it is doubled.
    parts = (re.sub(r'(\\+)(?="|\Z)', r"\1\1", part) for part in word.split("%"))
    return "%".join('"' + part.replace('"', '""') + '"' for part in parts)
