"""A run's results, and the verdict that they add up to."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, Literal

from pytest_shipmanifest.findings import Level, Notice

OutcomeName = Literal["passed", "failed", "crashed", "not-run", "known-failure"]

REPO = "repo"  # the subject of every repo check
REFERENCE = "reference"
NOBODY = "none"  # the subject of a case when there is no implementation
AGENT_ERROR = "agent-error"  # the cause of a case that an error or a time-out cut short

REPORT_VERSION = 1
_REPORTED = (
    *("id", "profile", "criterion", "level", "subject", "outcome", "message", "path", "line"),
    *("clause", "ruling"),
)


@dataclass(frozen=True)
class Result:
    id: str
    profile: str
    criterion: str
    level: Level
    subject: str
    outcome: OutcomeName
    message: str = ""
    path: str | None = None
    line: int | None = None
    clause: str = ""
    ruling: str = ""
    says: str = ""
    fix: str = ""
    details: Sequence[tuple[str, str]] = ()
    rerun: str = ""
    cause: str = ""  # the key of what went wrong in `Report.harms`, if that is not its ruling
    family: str = ""  # the id of the case that it is a variant of
    finding: str = ""  # what tells it from its check's other findings, in a baseline
    can_be_baselined: bool = True
    required: bool = True  # whether the verdict is partial if no subject runs it
    unexpected: bool = False  # it passed, though the baseline says that it fails
    setup_error: bool = False  # it was not run because of a fault in the set-up
    trials: int = 0  # how many times an agent played it

    @property
    def blamed(self) -> str:
        return self.cause or self.ruling

    @property
    def faulty(self) -> bool:
        return self.outcome in ("failed", "crashed", "known-failure")

    def fails_run(self, strict: bool) -> bool:
        if self.outcome in ("failed", "crashed"):
            broken_set_up = self.outcome == "crashed" and not self.can_be_baselined
            return strict or self.level == "must" or broken_set_up
        return self.unexpected


@dataclass(frozen=True)
class Report:
    results: Sequence[Result]
    notices: Sequence[Notice]
    titles: dict[tuple[str, str], str]  # of each profile's criteria, in order
    left_out: int  # pytest items that were planned and did not run
    strict: bool
    failed_tests: int = 0  # as pytest counts them
    harms: Mapping[str, str] = field(default_factory=dict)  # by ruling, the most harmful first
    headlines: Mapping[str, str] = field(default_factory=dict)  # by case, for the verdict to name
    has_agent_cases: bool = False

    @property
    def setup_errors(self) -> list[str]:
        return list(dict.fromkeys(r.message for r in self.results if r.setup_error))

    @property
    def untested(self) -> set[str]:
        """The `must` rules that did not run. The reference counts only if it is judged alone."""
        theirs = {r.profile for r in self.results if r.subject not in (REPO, REFERENCE)}
        judged = (r for r in self.results if r.subject != REFERENCE or r.profile not in theirs)
        cases = [r for r in judged if r.level == "must" and r.required]
        return {r.id for r in cases} - {r.id for r in cases if r.outcome != "not-run"}

    @property
    def surprises(self) -> list[Result]:
        """The failures that no baseline holds, and the passes that one did not expect."""
        return [r for r in self.results if r.outcome in ("failed", "crashed") or r.unexpected]

    @property
    def checked_nothing(self) -> bool:
        return all(result.outcome == "not-run" for result in self.results)

    @property
    def verdict(self) -> str:
        if any(result.faulty and result.level == "must" for result in self.results):
            return "nonconformant"
        partial = self.left_out or self.untested or self.checked_nothing or self.setup_errors
        return "partial" if partial else "conformant"

    def as_json(self) -> dict[str, Any]:
        return {
            "report_version": REPORT_VERSION,
            "verdict": self.verdict,
            "results": [{name: getattr(r, name) for name in _REPORTED} for r in self.results],
            "notices": [
                "\n".join([notice.message, *map(": ".join, notice.details)])
                for notice in self.notices
            ],
        }
