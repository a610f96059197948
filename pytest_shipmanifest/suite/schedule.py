"""Which jobs a run has."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cached_property
from importlib.util import find_spec

import pytest

from pytest_shipmanifest.errors import SetupError, unknown
from pytest_shipmanifest.findings import CHANGE, Criterion
from pytest_shipmanifest.harness.cases import Case, read_folder
from pytest_shipmanifest.profiles import PACKAGES
from pytest_shipmanifest.profiles.api import Profile, profile_named
from pytest_shipmanifest.profiles.protocol import PROTOCOL
from pytest_shipmanifest.report.baseline import Baseline
from pytest_shipmanifest.suite.jobs import CriterionJobs, Job, exploring
from pytest_shipmanifest.suite.setup import Setup

_KEY = pytest.StashKey["Schedule"]()


class Schedule:
    """The constructor raises `SetupError` for any mistake that shows before the jobs run."""

    def __init__(self, setup: Setup) -> None:
        self.setup = setup
        _ = setup.starting, setup.background  # they load while the cases are read
        self._cases = {profile.name: self._cases_of(profile) for profile in setup.profiles}
        for profile in setup.profiles:
            profile.validate_settings(setup.target)
        if setup.baseline:
            self._validate_ids(setup.baseline)
        explorable = any(profile.exploration for profile in setup.profiles)
        if setup.option.ship_explore and not (setup.subjects and explorable):
            raise SetupError("--ship-explore needs the ship profile and an implementation")
        if setup.option.ship_explore and not find_spec("hypothesis"):
            raise SetupError("--ship-explore needs Hypothesis: install the `explore` extra")
        if setup.option.ship_trials is not None and not setup.agents:
            raise SetupError("--ship-trials needs an agent: --ship-impl='agent:COMMAND LINE'")
        self.jobs = [job for profile in setup.profiles for job in self._jobs(profile)]

    @classmethod
    def of(cls, config: pytest.Config) -> "Schedule":
        if _KEY not in config.stash:
            config.stash[_KEY] = cls(Setup.of(config))
        return config.stash[_KEY]

    def _jobs(self, profile: Profile) -> Iterator[Job]:
        setup = self.setup
        agents = setup.agents if profile.agent else ()
        for criterion in setup.criteria(profile):
            jobs = CriterionJobs(setup, profile, criterion)
            yield from map(jobs.check, criterion.checks)
            cases = [case for case in self._cases[profile.name] if _owns(criterion, case)]
            for subject in setup.subjects:
                yield from (jobs.case(case, subject) for case in cases)
            for agent in agents:
                owned = (case for case in agent.cases if _owns(criterion, case))
                yield from (jobs.agent_case(case, agent) for case in owned)
            if cases and not (setup.subjects or agents):
                yield jobs.unplayed(cases)
        if setup.option.ship_explore and profile.exploration:
            exploration = profile.exploration()
            owners = [
                CriterionJobs(setup, profile, criterion)
                for rule in exploration.rules
                for criterion in profile.criteria
                if _owns(criterion, rule)
            ]
            for subject in setup.subjects:
                yield exploring(exploration, owners, subject, f"{profile.name}/explore")

    def _cases_of(self, profile: Profile) -> list[Case]:
        runner = profile.runner_for(self.setup.target)
        own = [
            replace(case, variables=runner.variables)
            for case in self._own_cases
            if _belongs(case, profile)
        ]
        cases = profile.cases(self.setup.target) + own
        for case in own:
            try:
                for variant in case.variants():
                    runner.validate_case(variant, PROTOCOL)
            except (ValueError, TypeError) as error:
                raise SetupError(f"{case.source}: {case.id}: {error}") from None
        uses = Counter(_ids(profile, cases)) if own else {}
        for case in own:
            if not case.ids or any(uses[variant_id] > 1 for variant_id in case.ids):
                raise SetupError(f"{case.source}: the id {case.id} is used twice, or by no variant")
        return cases

    @cached_property
    def _own_cases(self) -> list[Case]:
        folder = self.setup.settings.cases
        cases = list(read_folder(self.setup.target.root, folder)) if folder else []
        for case in cases:
            if not any(_belongs(case, profile) for profile in _every_profile()):
                prefixes = (c.prefix for p in _every_profile() for c in p.criteria)
                problem = unknown("criterion", case.id.rpartition("/")[0], prefixes)
                raise SetupError(f"{case.source}: an id starts with its criterion: {problem}")
        return cases

    @cached_property
    def _every_id(self) -> set[str]:
        return {
            result_id
            for profile in _every_profile()
            for result_id in (*_ids(profile, self._cases_of(profile)), *profile.agent_case_ids())
        }

    def _validate_ids(self, baseline: Baseline) -> None:
        planned = {i for p in self.setup.profiles for i in _ids(p, self._cases[p.name])}
        for key, line in baseline.keys.items():
            where = f"{baseline.path}:{line}"
            if key.id.startswith(f"{CHANGE}/"):
                problem = "a result of the change gate cannot be baselined"
                raise SetupError(f"{where}: {key.id}: {problem}")
            # `planned` comes first, because `_every_id` loads every profile.
            if key.id not in planned and key.id not in self._every_id:
                raise SetupError(f"{where}: {unknown('id', key.id, self._every_id)}")


def _every_profile() -> Iterator[Profile]:
    return map(profile_named, PACKAGES)


def _owns(criterion: Criterion, case: Case) -> bool:
    return criterion.name != CHANGE and case.id.startswith(f"{criterion.prefix}/")


def _belongs(case: Case, profile: Profile) -> bool:
    return any(_owns(criterion, case) for criterion in profile.criteria)


def _ids(profile: Profile, cases: Sequence[Case]) -> Iterator[str]:
    yield from (check.id for criterion in profile.criteria for check in criterion.checks)
    yield from (variant_id for case in cases for variant_id in case.ids)
    if profile.exploration:
        yield from (rule.id for rule in profile.exploration().rules)
