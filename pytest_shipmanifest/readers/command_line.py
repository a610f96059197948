"""Splitting a command line into words, by the rules of this platform."""

import shlex
import sys

from pytest_shipmanifest.errors import SetupError


def words(command_line: str) -> list[str]:
    """Split as a POSIX shell would, except that on Windows a backslash is part of a path."""
    lexer = shlex.shlex(command_line, posix=True)
    lexer.whitespace_split, lexer.commenters = True, ""
    if sys.platform == "win32":
        lexer.escape = ""
    try:
        return list(lexer)
    except ValueError as error:
        raise SetupError(f"cannot read the command {command_line!r}: {error}") from None
