"""Moved to `readers/`."""

from pytest_shipmanifest.readers.command_line import shell_line, words

__all__ = ["shell_line", "words"]
