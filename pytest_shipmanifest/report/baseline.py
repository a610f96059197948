"""The failures that a repo already knows of.

A line is `SUBJECT ID [FINDING]`, quoted as in a shell. A comment belongs to the entry on its
line, or else to the next entry.
"""

import shlex
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from pytest_shipmanifest.errors import Refused, SetupError, Unreadable, printable
from pytest_shipmanifest.readers import files
from pytest_shipmanifest.report.phrases import count
from pytest_shipmanifest.report.results import REPO, Result
from pytest_shipmanifest.writers.atomic import write_atomic

DEFAULT_FILE = "shipmanifest-baseline.txt"

_FORMAT = ["baseline-version", "1"]
_HEADING = [
    "# Known failures: subject, result id and, for a repo check, the finding.",
    "# `pytest --ship-conformance --ship-update-baseline` rewrites this file, and keeps comments.",
    " ".join(_FORMAT),
]


class Key(NamedTuple):
    subject: str
    id: str
    finding: str = ""

    @classmethod
    def of(cls, result: Result) -> "Key":
        return cls(printable(result.subject), result.id, printable(result.finding))

    def __str__(self) -> str:
        return shlex.join(filter(None, self))


class Baseline:
    def __init__(
        self, path: Path, *, may_be_missing: bool = False, data: bytes | None = None
    ) -> None:
        """If `data` is given, it is parsed and the file is not read."""
        self.path = path
        self._heading = _HEADING
        self._entries: dict[Key, list[str]] = {}
        self.keys: dict[Key, int] = {}  # each with its line
        self._tail: list[str] = []
        try:
            self._parse(files.read_text(path) if data is None else files.decode(data))
        except files.Missing:
            if not may_be_missing:
                cure = "--ship-update-baseline writes it"
                raise SetupError(f"the baseline {path} does not exist; {cure}") from None
        except Unreadable as error:
            raise SetupError(error.at(str(path))) from None

    def applied(self, results: Sequence[Result]) -> list[Result]:
        """One pytest item's results, with known failures and unexpected passes marked."""
        marked = [as_known_failure(r) if Key.of(r) in self._entries else r for r in results]
        for key, result in self._now_passing(results):
            what = f"the finding `{key.finding}` is gone" if key.finding else "this passes now"
            surprise = Result(
                *(result.id, result.profile, result.criterion, result.level, result.subject),
                outcome="passed",
                message=f"unexpected pass: {what}, but {self.path.name} still lists it",
                fix="delete its line there, or run with --ship-update-baseline",
                finding=key.finding,
                unexpected=True,
            )
            marked = [r for r in marked if r is not result or r.faulty] + [surprise]
        return marked

    def update(self, results: Sequence[Result]) -> list[str]:
        """Rewrite the entries that ran, and keep the rest. Returns lines that say what changed."""
        entries = dict(self._entries)
        for key, _ in self._now_passing(results):
            del entries[key]
        for key in (Key.of(result) for result in results if result.outcome == "known-failure"):
            entries.setdefault(key, [str(key)])
        body = [line for key in sorted(entries) for line in entries[key]]
        text = "\n".join([*self._heading, *body, *self._tail, ""])
        path = self.path.resolve()
        try:
            write_atomic(path.parent, path.name, text.encode(errors="backslashreplace"))
        except Refused as error:
            raise SetupError(str(error)) from None
        added = sorted(f"added: {key}" for key in entries.keys() - self._entries)
        removed = sorted(f"removed: {key}" for key in self._entries.keys() - entries)
        return [*added, *removed, f"{self.path} now lists {count(len(entries), 'known failure')}"]

    def _now_passing(self, results: Iterable[Result]) -> Iterator[tuple[Key, Result]]:
        """The entries that ran in full and did not fail, each with a result of its check."""
        by_check: dict[tuple[str, str], list[Result]] = {}
        for result in results:
            by_check.setdefault(Key.of(result)[:2], []).append(result)
        still_failing = {Key.of(r) for ran in by_check.values() for r in ran if r.faulty}
        for key in self._entries:
            ran = by_check.get(key[:2], [])
            if ran and key not in still_failing and not any(_unjudged(r, key) for r in ran):
                yield key, ran[0]

    def _parse(self, text: str) -> None:
        comments: list[str] = []
        for number, line in enumerate(text.split("\n"), start=1):
            try:
                words = shlex.split(line, comments=True)
            except ValueError as error:
                raise Unreadable(f"cannot read this line: {error}", number) from None
            if line.strip():
                comments.append(line.rstrip())
            if not words:
                continue
            if words == _FORMAT:
                self._heading = comments
            elif words[0] == _FORMAT[0]:
                raise Unreadable("a newer pytest-shipmanifest wrote this baseline", number)
            elif len(words) in (2, 3):
                self._entries.setdefault(Key(*words), []).extend(comments)
                self.keys[Key(*words)] = number
            else:
                raise Unreadable("write SUBJECT ID [FINDING], quoting any with a space", number)
            comments = []
        self._tail = comments


def as_known_failure(result: Result) -> Result:
    if result.outcome in ("failed", "crashed") and result.can_be_baselined:
        return replace(result, outcome="known-failure")
    return result


def _unjudged(result: Result, key: Key) -> bool:
    """Whether `result` shows that the entry's finding was not looked for."""
    if result.outcome == "not-run":
        return result.path is None or key.finding.startswith(result.path)
    return result.outcome == "crashed" and result.subject == REPO
