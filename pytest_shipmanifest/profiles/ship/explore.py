"""`--ship-explore`: plays generated scenarios, and shrinks one failure of each kind."""

import contextlib
import json
import tempfile
from collections.abc import Callable, Iterator, Mapping
from dataclasses import replace
from random import Random
from typing import Any

from pytest_shipmanifest.harness.cases import Case
from pytest_shipmanifest.profiles.api import Exploration, Trial
from pytest_shipmanifest.profiles.ship.model import RULES, Script


class _Search:
    def __init__(self, count: int, seed: int, trial: Trial) -> None:
        self._count = count
        self._seed = seed
        self._trial = trial
        self._broken: dict[str, Case | None] = {}  # by scenario, so that none is played twice
        self.shortest: dict[str, Case | None] = {}  # by rule

    def explore(self, scripts: Any) -> None:
        """Search again after each fault, so that one kind hides no other."""
        shrunk: list[Case] = []
        while rule := self._shrink_a_new_fault(scripts, shrunk):
            shrunk.append(rule)

    def _shrink_a_new_fault(self, scripts: Any, known: list[Case]) -> Case | None:
        found: Case | None = None

        def shows_it(script: Script) -> bool:
            nonlocal found
            if found:
                return found in script.rules and self._play(script) is found
            if (rule := self._play(script)) not in known:
                found = rule
            return found is not None

        self._find(scripts, shows_it)
        return found

    def _play(self, script: Script) -> Case | None:
        """The rule that the implementation breaks first in this scenario."""
        key = json.dumps([script.given, script.moves])
        if key not in self._broken:
            outcome = self._trial(Case("", "", given=script.given, play=script.moves))
            played = {"passed": len(script.moves), "not-run": 0}.get(outcome.kind)
            self._broken[key] = None
            if played is None:
                played = outcome.moves_played or len(script.moves)
                self._broken[key] = rule = script.rules[played - 1]
                self._keep(replace(rule, given=script.given, play=script.moves[:played]))
            for reached in script.rules[:played]:
                self.shortest.setdefault(reached.id, None)
        return self._broken[key]

    def _keep(self, failure: Case) -> None:
        rivals = [case for case in (self.shortest.get(failure.id), failure) if case]
        self.shortest[failure.id] = min(rivals, key=_size)

    def _find(self, scripts: Any, wanted: Callable[[Script], bool]) -> None:
        import hypothesis

        settings = hypothesis.settings(
            max_examples=self._count,
            phases=(hypothesis.Phase.generate, hypothesis.Phase.shrink),
            database=None,
            deadline=None,
            derandomize=False,
            verbosity=hypothesis.Verbosity.quiet,
        )
        with contextlib.suppress(hypothesis.errors.NoSuchExample):
            hypothesis.find(scripts, wanted, settings=settings, random=Random(self._seed))


def _size(case: Case) -> tuple[int, int, int]:
    return len(case.play), len(json.dumps(case.given)), case.given.get("done_through", 0)


@contextlib.contextmanager
def _hypothesis_kept_out_of_the_target() -> Iterator[None]:
    from hypothesis.configuration import set_hypothesis_home_dir

    with tempfile.TemporaryDirectory() as home:
        set_hypothesis_home_dir(home)
        try:
            yield
        finally:
            set_hypothesis_home_dir(None)


def _search(count: int, seed: int, ops: frozenset[str], trial: Trial) -> Mapping[str, Case | None]:
    search = _Search(count, seed, trial)
    with _hypothesis_kept_out_of_the_target():
        from pytest_shipmanifest.profiles.ship import scenarios

        if "resume" in ops:
            search.explore(scenarios.runs(ops))
        if "select" in ops:
            search.explore(scenarios.backlogs())
    return search.shortest


EXPLORATION = Exploration(RULES, _search)
