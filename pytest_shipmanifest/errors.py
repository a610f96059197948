"""The errors that reach users as one line, never as a traceback."""

import re
from collections.abc import Iterable

_MOST_CHOICES = 24


class Refused(Exception):
    """A deliberate refusal. The message says why."""


class Unsupported(Exception):
    """An implementation leaves this decision to its caller."""


class Crashed(Exception):
    """An implementation died, hung or broke the protocol."""


class SetupError(Refused):
    """The settings, the options or the machine keep a run from starting."""


class Unreadable(Refused):
    """A file that cannot be read, with the cause and, where there is one, its line."""

    def __init__(self, cause: str, line: int | None = None) -> None:
        super().__init__(cause)
        self.cause = cause
        self.line = line

    def at(self, path: str) -> str:
        return f"{place(path, self.line)}: {self.cause}"


class NotRun(Exception):
    """Why nothing was judged. Raise it for a whole check; yield it for one file of many."""

    def __init__(self, reason: str, path: str | None = None, *, required: bool = False) -> None:
        super().__init__(reason)
        self.required = required  # whether the verdict is at best `partial` without it
        self.path = path


def place(path: str, line: int | None) -> str:
    return path if line is None else f"{path}:{line}"


def unknown(kind: str, name: object, known: Iterable[object]) -> str:
    """Say that `name` is no known `kind`, and name a near miss or else what is known."""
    choices = list(dict.fromkeys(map(str, known)))
    listed = f"; use one of {', '.join(choices)}" if 0 < len(choices) <= _MOST_CHOICES else ""
    return f"unknown {kind} {name!r}{nearest(name, choices) or listed}"


def nearest(name: object, known: Iterable[str]) -> str:
    """The end of a message about an unknown name. It is empty unless one is spelt much the same."""
    from difflib import get_close_matches

    choices = {choice.lower(): choice for choice in known}
    typed = str(name).lower()
    opposite = re.sub(r"^(not|non|un)[-_ ]?", "", typed)  # `undone` is no misspelling of `done`
    candidates = (choice for choice in choices if choice == typed or choice != opposite)
    found = get_close_matches(typed, candidates, n=1, cutoff=0.8)
    return f"; the nearest is {choices[found[0]]!r}" if found else ""


def printable(text: str) -> str:
    """Spell out line breaks and control characters, so that a repo's text stays text."""
    if text.isprintable():
        return text
    return "".join(c if c.isprintable() else ascii(c)[1:-1] for c in text)


def safe_line(text: str) -> str:
    """One line that neither a terminal nor a CI runner takes for a command.

    Runners obey `::name` at the start of a line, and `##[name]` or `##vso[` anywhere. Those signs
    get JSON's escapes, so that a line of JSON keeps its value.
    """
    line = printable(text)
    if line.lstrip().startswith("::"):
        line = line.replace(":", r"\u003a", 1)
    return re.sub(r"#(?=#\w*\[)", r"\\u0023", line) if "##" in line else line
