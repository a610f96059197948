"""What a repo check is: a function from the target to the things wrong with it."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Literal

from pytest_shipmanifest.errors import NotRun
from pytest_shipmanifest.git.history import Base
from pytest_shipmanifest.settings import Settings

Level = Literal["must", "should"]

CHANGE = "change"  # the criterion of every check that compares with --ship-base


@dataclass(frozen=True, eq=False)
class Target:
    """The repo that is judged. It hashes by identity, so functions that read it can be cached."""

    root: Path
    settings: Settings
    base: Base | None = None
    baseline: Path | None = None  # the file of known failures that is in force, if any
    # By label, the ops of the implementations that the run judges, and whether options chose them.
    judged: Callable[[], Mapping[str, frozenset[str]]] = dict
    is_judged_by_option: bool = True

    @property
    def required_base(self) -> Base:
        """For the checks of the change gate, which are planned only with a base."""
        assert self.base
        return self.base


@dataclass(frozen=True)
class Finding:
    """One thing that is wrong.

    A baseline identifies a finding by `path` and `about`. So `about` must distinguish it from the
    check's other findings in that file (a field, an id), without a line number or our wording.
    """

    message: str
    path: str | None = None
    line: int | None = None
    fix: str = ""
    about: str = ""
    details: tuple[tuple[str, str], ...] = ()  # labelled lines, such as ("before", "...")
    can_be_baselined: bool = True  # False for a broken set-up, which no baseline may hold
    level: Level | None = None  # in place of its check's

    @property
    def identity(self) -> str:
        """The text that identifies it in a baseline."""
        return ": ".join(filter(None, (self.path, self.about)))


@dataclass(frozen=True)
class Notice:
    """Something that the reader should know, and that is no fault."""

    message: str
    details: tuple[tuple[str, str], ...] = ()  # labelled lines, as in a finding


Findings = Iterable[Finding | NotRun | Notice]
Judge = Callable[[Target], Findings]


def of_one_file(path: str, judge: Callable[[], Findings]) -> Findings:
    """What `judge` finds. If it raises `NotRun`, only this file is skipped."""
    try:
        yield from judge()
    except NotRun as reason:
        yield NotRun(str(reason), path)


@dataclass(frozen=True)
class Check:
    id: str
    level: Level
    ruling: str
    clause: str
    says: str
    judge: Judge


@dataclass(eq=False)
class Criterion:
    """A row of the summary. It owns the checks and cases whose ids start with `prefix/`."""

    name: str
    title: str
    prefix: str
    marker: str | None = None
    checks: list[Check] = field(default_factory=list)

    def heading(self, profile: str = "") -> str:
        return " ".join(filter(None, (profile, self.name, self.title)))

    def check(
        self, slug: str, *, clause: str, ruling: str = "", level: Level = "must"
    ) -> Callable[[Judge], Judge]:
        """Register a check. Its docstring is the rule, as reports and the docs state it."""

        def register(judge: Judge) -> Judge:
            says = " ".join((judge.__doc__ or "").split())
            self.checks.append(Check(f"{self.prefix}/{slug}", level, ruling, clause, says, judge))
            return judge

        return register
