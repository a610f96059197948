"""Turns checks and cases into results. A job is what one pytest item does."""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Any

from pytest_shipmanifest.errors import NotRun, Refused, SetupError, place
from pytest_shipmanifest.findings import CHANGE, Check, Criterion, Finding, Notice
from pytest_shipmanifest.harness import player
from pytest_shipmanifest.harness.cases import Case, as_yaml
from pytest_shipmanifest.harness.subject import Subject
from pytest_shipmanifest.profiles.api import Agent, Exploration, Profile
from pytest_shipmanifest.report.phrases import NO_IMPLEMENTATION
from pytest_shipmanifest.report.results import NOBODY, REPO, OutcomeName, Result
from pytest_shipmanifest.suite import agents
from pytest_shipmanifest.suite.setup import Setup

Results = Iterator[Result | Notice]

_AGENT_ADVICE = "read what the agent did; state this rule in the workflow, or state it more plainly"


@dataclass(frozen=True, eq=False)
class Job:
    name: str
    ids: Sequence[str]  # of the results that it can give, for -k
    markers: Sequence[str]
    run: Callable[[], Results]


@dataclass(frozen=True)
class CriterionJobs:
    """One criterion of one profile, with what its jobs need."""

    setup: Setup
    profile: Profile
    criterion: Criterion

    def check(self, check: Check) -> Job:
        return self.job(check.id, [check.id], lambda: self._judge(check), check, REPO)

    def case(self, case: Case, subject: Subject) -> Job:
        def run() -> Results:
            for variant in case.variants():
                yield self.played(variant, subject, family=case.id)

        return self.job(f"{case.id}[{subject.name}]", case.ids, run, case, subject.name)

    def agent_case(self, case: Case, agent: Agent) -> Job:
        def run() -> Results:
            session: Any = self.setup.config.pluginmanager.get_plugin("session")
            selected = agents.selected_cases(agent, (item.nodeid for item in session.items))
            yield self._agent_result(case, agent)
            twin = agent.unselected_twin(case, selected)
            if twin and (result := self._agent_result(twin, agent)).faulty:
                yield replace(result, criterion=twin.id.partition("/")[0].upper())

        return self.job(agents.item_name(case.id, agent), [case.id], run, case, agent.name)

    def _agent_result(self, case: Case, agent: Agent) -> Result:
        outcome = agent.outcome(case)
        result = self._result(case, agent.name, outcome.kind, message=outcome.message)
        result = replace(
            result, required=outcome.required, trials=agent.trials, cause=outcome.cause
        )
        if not result.faulty:
            return result
        flags = [f"--ship-trials={agent.trials}"] * (agent.trials > 1)
        rerun = self.setup.rerun(case.id, agent.name, *flags, level=case.level)
        fix = self.profile.rulings().get(outcome.cause, {}).get("advice_for_agents", _AGENT_ADVICE)
        details = list(outcome.details)
        if rule := agent.rule(case):
            path, line, sentence = rule
            details.insert(3, ("document", f"{place(path, line)}: {sentence}"))
            result = replace(result, path=path, line=line)
        return replace(result, details=details, fix=fix, rerun=rerun)

    def unplayed(self, cases: Sequence[Case]) -> Job:
        """With no implementation, one item stands for all of the criterion's cases."""

        def run() -> Results:
            for case in cases:
                result = self._result(case, NOBODY, "not-run", message=NO_IMPLEMENTATION)
                for variant_id in case.ids:
                    yield replace(result, id=variant_id, level=case.level_of(variant_id))

        ids = [variant_id for case in cases for variant_id in case.ids]
        return self.job(f"{self.criterion.prefix}/cases[{NOBODY}]", ids, run, cases[0], NOBODY)

    def played(self, case: Case, subject: Subject, *flags: str, family: str = "") -> Result:
        outcome = play(self.setup, self.profile, case, subject)
        result = self._result(
            case, subject.name, outcome.kind, message=outcome.message, required=outcome.required
        )
        if not result.faulty:
            return result
        cause = outcome.cause or case.ruling
        advice = outcome.advice or self.profile.rulings().get(cause, {}).get("advice", "")
        if cause in subject.launch.hinted:
            advice += f". {subject.launch.hint}"
        return replace(
            result,
            details=outcome.details,
            can_be_baselined=outcome.can_be_baselined,
            family=family,
            cause=outcome.cause,
            fix=advice if outcome.can_be_baselined else "",
            rerun=self.setup.rerun(case.id, subject.launch.label, *flags, level=case.level),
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

    def _judge(self, check: Check) -> Results:
        produced: list[Finding | NotRun | Notice] = []
        try:
            for item in check.judge(self.setup.target):
                produced.append(item)  # so that findings before an error still count
        except NotRun as reason:
            produced.append(reason)
        except SetupError:
            raise
        except Exception as error:
            why = error if isinstance(error, Refused) else f"{type(error).__name__}: {error}"
            message = f"the check could not finish: {why}"
            yield self._result(check, REPO, "crashed", message=message, can_be_baselined=False)
            produced = [item for item in produced if isinstance(item, Finding)]
        else:
            if all(isinstance(item, Notice) for item in produced):
                yield self._result(check, REPO, "passed")
        seen: Counter[str] = Counter()
        for item in produced:
            if isinstance(item, Notice):
                yield item
            elif isinstance(item, NotRun):
                result = self._result(check, REPO, "not-run", message=str(item))
                yield replace(result, path=item.path, required=item.required)
            else:
                seen[item.identity] += 1
                repeat = f" ({seen[item.identity]})" if seen[item.identity] > 1 else ""
                yield self._finding(check, item, item.identity + repeat)

    def _finding(self, check: Check, found: Finding, identity: str) -> Result:
        level = found.level or check.level
        return replace(
            self._result(check, REPO, "failed", message=found.message),
            **{name: getattr(found, name) for name in ("path", "line", "fix", "details")},
            level=level,
            finding=identity,
            can_be_baselined=found.can_be_baselined and self.criterion.name != CHANGE,
            rerun=self.setup.rerun(check.id, NOBODY, level=level),
        )

    def _result(
        self, rule: Check | Case, subject: str, outcome: OutcomeName, **more: Any
    ) -> Result:
        where = (rule.id, self.profile.name, self.criterion.name, rule.level, subject, outcome)
        return Result(*where, clause=rule.clause, ruling=rule.ruling, says=rule.says, **more)

    def job(
        self,
        name: str,
        ids: Sequence[str],
        run: Callable[[], Results],
        rule: Check | Case,
        subject: str,
    ) -> Job:
        """A set-up error is reported under `rule`, and is never the subject's failure."""

        def guarded() -> Results:
            try:
                yield from run()
            except SetupError as error:
                yield self._result(rule, subject, "not-run", message=str(error), setup_error=True)

        return Job(name, ids, [self.criterion.marker] if self.criterion.marker else [], guarded)


def play(setup: Setup, profile: Profile, case: Case, subject: Subject) -> player.Outcome:
    played = setup.background and setup.background.outcome(subject.launch, case)
    runner = profile.runner_for(setup.target)
    return played or player.play(case, subject, runner, setup.scratch.next_folder())


def exploring(
    exploration: Exploration, owners: Sequence[CriterionJobs], subject: Subject, name: str
) -> Job:
    """`owners` has the jobs of each of the exploration's rules."""
    setup, profile = owners[0].setup, owners[0].profile

    def run() -> Results:
        def play_and_discard(case: Case) -> player.Outcome:
            outcome = play(setup, profile, case, subject)
            setup.scratch.discard_last()
            return outcome

        count, seed = setup.option.ship_explore, setup.option.ship_seed
        variables = profile.runner_for(setup.target).variables
        found = exploration.search(count, seed, subject.ops, play_and_discard, variables)
        for rule, jobs in zip(exploration.rules, owners, strict=True):
            yield jobs.explored(rule, found.get(rule.id), rule.id in found, subject)

    markers = dict.fromkeys(jobs.criterion.marker for jobs in owners)
    ids = [rule.id for rule in exploration.rules]
    job = owners[0].job(f"{name}[{subject.name}]", ids, run, exploration.rules[0], subject.name)
    return replace(job, markers=list(filter(None, markers)))
