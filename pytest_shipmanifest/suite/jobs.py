"""Turns checks and cases into results. A job is what one pytest item does."""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Any

from pytest_shipmanifest.errors import NotRun, Refused
from pytest_shipmanifest.findings import CHANGE, Check, Criterion, Finding, Notice
from pytest_shipmanifest.harness import player
from pytest_shipmanifest.harness.cases import Case, as_yaml
from pytest_shipmanifest.harness.subject import Subject
from pytest_shipmanifest.profiles.api import Exploration, Profile
from pytest_shipmanifest.report.phrases import NO_IMPLEMENTATION
from pytest_shipmanifest.report.results import NOBODY, REPO, Outcome, Result
from pytest_shipmanifest.suite.setup import Setup

Yield = Iterator[Result | Notice]


@dataclass(frozen=True, eq=False)
class Job:
    name: str
    ids: Sequence[str]  # of the results that it can give, for -k
    markers: Sequence[str]
    run: Callable[[], Yield]


@dataclass(frozen=True)
class CriterionJobs:
    """One criterion of one profile, with what its jobs need."""

    setup: Setup
    profile: Profile
    criterion: Criterion

    def check(self, check: Check) -> Job:
        return self._job(check.id, [check.id], lambda: self._judge(check))

    def case(self, case: Case, subject: Subject) -> Job:
        def run() -> Yield:
            for variant in case.variants():
                yield self.played(variant, subject, family=case.id)

        return self._job(f"{case.id}[{subject.name}]", case.ids, run)

    def unplayed(self, cases: Sequence[Case]) -> Job:
        """With no implementation, one item stands for all of the criterion's cases."""

        def run() -> Yield:
            for case in cases:
                result = self._result(case, NOBODY, "not-run", message=NO_IMPLEMENTATION)
                yield from (replace(result, id=variant_id) for variant_id in case.ids)

        ids = [variant_id for case in cases for variant_id in case.ids]
        return self._job(f"{self.criterion.prefix}/cases[{NOBODY}]", ids, run)

    def played(self, case: Case, subject: Subject, *flags: str, family: str = "") -> Result:
        outcome = play(self.setup, self.profile, case, subject)
        result = self._result(
            case, subject.name, outcome.kind, message=outcome.message, required=outcome.required
        )
        if not result.faulty:
            return result
        advice = outcome.advice or self.profile.advice.get(case.ruling, "")
        return replace(
            result,
            details=outcome.details,
            can_be_baselined=outcome.can_be_baselined,
            family=family,
            fix=advice if outcome.can_be_baselined else "",
            rerun=self.setup.rerun(case.id, subject, *flags),
        )

    def explored(self, rule: Case, failure: Case | None, played: bool, subject: Subject) -> Result:
        if failure is None and played:
            return self._result(rule, subject.name, "passed")
        if failure is None:
            reason = "no generated scenario that it can play reached this rule"
            return self._result(rule, subject.name, "not-run", message=reason, required=False)
        option = self.setup.option
        flags = (f"--ship-explore={option.ship_explore}", f"--ship-seed={option.ship_seed}")
        result = self.played(failure, subject, *flags)
        if not result.faulty:
            result = replace(result, outcome="failed", message="it failed once, and not on replay")
        pasteable = as_yaml(replace(failure, id=failure.id.replace("/explored/", "/found/")))
        return replace(result, details=(*result.details, ("case", pasteable)))

    def _judge(self, check: Check) -> Yield:
        said: list[Finding | NotRun | Notice] = []
        try:
            for item in check.judge(self.setup.target):
                said.append(item)  # one by one: what it found before it raised still counts
        except NotRun as reason:
            said.append(reason)
        except Exception as error:
            why = error if isinstance(error, Refused) else f"{type(error).__name__}: {error}"
            message = f"the check could not finish: {why}"
            yield self._result(check, REPO, "crashed", message=message, can_be_baselined=False)
            said = [item for item in said if isinstance(item, Finding)]
        else:
            if all(isinstance(item, Notice) for item in said):
                yield self._result(check, REPO, "passed")
        base = self.setup.target.base
        flags = [f"--ship-base={base.revision}"] if base and self.criterion.name == CHANGE else []
        rerun = self.setup.rerun(check.id, None, *flags)
        seen: Counter[str] = Counter()
        for item in said:
            if isinstance(item, Notice):
                yield item
            elif isinstance(item, NotRun):
                yield self._result(
                    check,
                    REPO,
                    "not-run",
                    message=str(item),
                    path=item.path,
                    required=item.required,
                )
            else:
                identity = ": ".join(filter(None, (item.path, item.about)))
                seen[identity] += 1
                yield self._result(
                    check,
                    REPO,
                    "failed",
                    **{k: getattr(item, k) for k in ("message", "path", "line", "fix", "details")},
                    finding=identity if seen[identity] == 1 else f"{identity} ({seen[identity]})",
                    can_be_baselined=item.can_be_baselined and self.criterion.name != CHANGE,
                    rerun=rerun,
                    level=item.level,
                )

    def _result(self, rule: Check | Case, subject: str, outcome: Outcome, **more: Any) -> Result:
        level = more.pop("level", None) or rule.level
        where = (rule.id, self.profile.name, self.criterion.name, level, subject, outcome)
        return Result(*where, clause=rule.clause, ruling=rule.ruling, says=rule.says, **more)

    def _job(self, name: str, ids: Sequence[str], run: Callable[[], Yield]) -> Job:
        return Job(name, ids, [self.criterion.marker] if self.criterion.marker else [], run)


def play(setup: Setup, profile: Profile, case: Case, subject: Subject) -> player.Outcome:
    played = setup.background and setup.background.outcome(subject.launch, case)
    runner = profile.runner_for(setup.target)
    return played or player.play(case, subject, runner, setup.scratch.next_folder())


def exploring(
    exploration: Exploration, owners: Sequence[CriterionJobs], subject: Subject, name: str
) -> Job:
    """`owners` has the jobs of each of the exploration's rules."""
    setup, profile = owners[0].setup, owners[0].profile

    def run() -> Yield:
        def trial(case: Case) -> player.Outcome:
            outcome = play(setup, profile, case, subject)
            setup.scratch.discard_last()
            return outcome

        count, seed = setup.option.ship_explore, setup.option.ship_seed
        variables = profile.runner_for(setup.target).variables
        found = exploration.search(count, seed, subject.ops, trial, variables)
        for rule, jobs in zip(exploration.rules, owners, strict=True):
            yield jobs.explored(rule, found.get(rule.id), rule.id in found, subject)

    markers = dict.fromkeys(jobs.criterion.marker for jobs in owners)
    ids = [rule.id for rule in exploration.rules]
    return Job(f"{name}[{subject.name}]", ids, list(filter(None, markers)), run)
