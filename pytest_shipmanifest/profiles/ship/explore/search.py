"""`--ship-explore`: plays generated scenarios, and shrinks one failure of each kind."""

import json
import tempfile
from collections.abc import Mapping, Sequence
from dataclasses import replace
from math import ceil
from random import Random
from typing import Any

from pytest_shipmanifest.harness.cases import Case
from pytest_shipmanifest.harness.variables import Variables
from pytest_shipmanifest.profiles.api import Exploration, PlayCase
from pytest_shipmanifest.profiles.ship.explore.model import QUEUE, RULES, Script

_DRAWS_FOR_EACH_PLAYED = 32  # many scenarios do not reach a given rule, and cost only their draw


class _BudgetSpent(BaseException):
    """Ends a search. Hypothesis would take an `Exception` for a fault, and shrink it."""


class _Search:
    def __init__(self, seed: int, play: PlayCase) -> None:
        self._seed = seed
        self._play_case = play
        self._broken: dict[str, Case | None] = {}  # by scenario, so that none is played twice
        self.shortest: dict[str, Case | None] = {}  # by rule

    def explore(self, scripts: Any, rules: Sequence[Case], count: int) -> None:
        """Each rule gets its share of the scenarios, so that one fault hides no other."""
        share = ceil(count / len(rules))
        unshrunk = [rule for rule in rules if not self._find_and_shrink(scripts, rule, share)]
        for rule in unshrunk:
            if self.shortest.get(rule.id):  # it broke later, in another rule's scenario
                self._find_and_shrink(scripts, rule, share)

    def _find_and_shrink(self, scripts: Any, rule: Case, share: int) -> bool:
        """Whether a scenario that breaks `rule` was found, and so shrunk."""
        import hypothesis

        limit = len(self._broken) + share

        def breaks_it(script: Script) -> bool:
            if len(self._broken) >= limit and not self.shortest.get(rule.id):
                raise _BudgetSpent
            return rule in script.rules and self._play(script) is rule

        settings = hypothesis.settings(
            max_examples=_DRAWS_FOR_EACH_PLAYED * (share + 10),
            phases=(hypothesis.Phase.generate, hypothesis.Phase.shrink),
            database=None,
            deadline=None,
            derandomize=False,
            verbosity=hypothesis.Verbosity.quiet,
        )
        random = Random(f"{self._seed} {rule.id}")
        try:
            hypothesis.find(scripts, breaks_it, settings=settings, random=random)
        except (_BudgetSpent, hypothesis.errors.NoSuchExample):
            return False
        return True

    def _play(self, script: Script) -> Case | None:
        """The rule that the implementation breaks first in this scenario."""
        key = json.dumps([script.given, script.moves])
        if key not in self._broken:
            outcome = self._play_case(Case("", "", given=script.given, play=script.moves))
            played = {"passed": len(script.moves), "not-run": 0}.get(outcome.kind)
            self._broken[key] = None
            if played is None:
                played = outcome.moves_played or len(script.moves)
                self._broken[key] = rule = script.rules[played - 1]
                failure = replace(rule, given=script.given, play=script.moves[:played])
                earlier = self.shortest.get(rule.id) or failure
                self.shortest[rule.id] = min(earlier, failure, key=_size)
            for reached in script.rules[:played]:
                self.shortest.setdefault(reached.id, None)
        return self._broken[key]


def _size(case: Case) -> tuple[int, int, int]:
    return len(case.play), case.given.get("done_through", 0), len(json.dumps(case.given))


def _search(
    count: int, seed: int, ops: frozenset[str], play: PlayCase, roles: Variables
) -> Mapping[str, Case | None]:
    from hypothesis.configuration import set_hypothesis_home_dir

    search = _Search(seed, play)
    with tempfile.TemporaryDirectory() as home:
        set_hypothesis_home_dir(home)  # or Hypothesis would write into the target
        try:
            from pytest_shipmanifest.profiles.ship.explore import scenarios

            if "resume" in ops:
                search.explore(scenarios.runs(ops, roles), scenarios.rules_of_runs(ops), count)
            if "select" in ops:
                search.explore(scenarios.backlogs(), [QUEUE], count)
        finally:
            set_hypothesis_home_dir(None)
    return search.shortest


EXPLORATION = Exploration(RULES, _search)
