"""Combines an agent's trials into the outcome of a case."""

from abc import abstractmethod
from collections.abc import Collection, Iterator
from typing import Literal, NamedTuple

from pytest_shipmanifest.errors import SetupError
from pytest_shipmanifest.harness.cases import Case
from pytest_shipmanifest.harness.expectation import Mismatch
from pytest_shipmanifest.harness.player import Outcome
from pytest_shipmanifest.profiles.api import Agent
from pytest_shipmanifest.profiles.ship.agents.conditions import Trial
from pytest_shipmanifest.profiles.ship.agents.scenario import Request, Scenarios
from pytest_shipmanifest.profiles.ship.documents import loading, passages, rules
from pytest_shipmanifest.report.results import AGENT_ERROR


class TrialResult(NamedTuple):
    """Plain data, so that xdist's workers can share it."""

    kind: Literal["passed", "failed", "not-run"]
    expected: str = ""
    got: str = ""
    scratch: str = ""
    output: str = ""
    cause: str = ""


class ShipAgent(Agent):
    def __init__(self, name: str, scenarios: Scenarios, trials: int) -> None:
        self.name, self.trials, self.cases = name, trials, scenarios.cases
        self.scenarios = scenarios
        self._by_id = {case.id: case for case in self.cases}

    @abstractmethod
    def trial(self, case: Case, number: int) -> TrialResult:
        """Raises `SetupError`."""

    def outcome(self, case: Case) -> Outcome:
        if case.lacks:
            message = f"it does not apply to this workflow: it needs {case.lacks}"
            return Outcome("not-run", message, required=False)
        twin = self.twin(case)
        twin_outcome = twin and self.outcome(twin)
        if twin_outcome and twin_outcome.cause == AGENT_ERROR:
            return twin_outcome  # this case could not count, so no run is spent on it
        results: list[TrialResult] = []
        try:
            results.extend(self.trial(case, number) for number in range(self.trials))
        except SetupError:  # if an earlier trial failed, report that failure instead
            if all(result.kind != "failed" for result in results):
                raise
        if broken := [result for result in results if result.kind == "failed"]:
            return self._failure(case, broken)
        if unplayed := next((result for result in results if result.kind == "not-run"), None):
            return Outcome("not-run", unplayed.got, cause=unplayed.cause)
        if twin and twin_outcome and twin_outcome.kind != "passed":
            why = "doing nothing would pass this, so it counts only if its twin passes"
            return Outcome("not-run", f"{why}: {twin.id}")
        return Outcome("passed", f"{self.trials} of {self.trials} trials passed")

    def rule(self, case: Case) -> tuple[str, int, str] | None:
        target, rule = self.scenarios.target, Request.of(case).rule
        path, text = loading.read(target, "workflow")
        known = rules.every_rule().get(rule)  # otherwise `rule` holds words to look for
        if known and (found := rules.find(target, known, text)):
            return path, found.sentence.line, found.sentence.text
        # If no sentence has the words, point to the start of the section.
        title = passages.words(rules.section_title(target))
        section = (p for p in passages.of(text) if title in passages.words(" ".join(p.headings)))
        sentences = (sentence for passage in section for sentence in passage.sentences)
        best = max(sentences, key=lambda s: sum(w in s.text for w in rule.split()), default=None)
        return (path, best.line, best.text) if best else None

    def twin(self, case: Case) -> Case | None:
        name = Request.of(case).twin
        return self._by_id[name] if name else None

    def unselected_twin(self, case: Case, selected: Collection[str]) -> Case | None:
        twin = None if case.lacks else self.twin(case)
        if twin is None or twin.id in selected:
            return None
        first = next(each for each in self.needed(selected) if self.twin(each) is twin)
        return twin if first is case else None

    def needed(self, selected: Collection[str]) -> Iterator[Case]:
        """The selected cases that apply, and their twins."""
        chosen = [case for case in self.cases if case.id in selected and not case.lacks]
        wanted = {each.id for case in chosen for each in (case, self.twin(case)) if each}
        return (case for case in self.cases if case.id in wanted)

    def judged(self, case: Case, trial: Trial, *, was_cut_short: bool = False) -> TrialResult:
        judge = self.scenarios.judge_what_is_forbidden if was_cut_short else self.scenarios.judge
        try:
            judge(case, trial)
        except Mismatch as mismatch:
            result = TrialResult("failed", mismatch.expected, mismatch.got, str(trial.repo.root))
            return result._replace(cause=mismatch.cause)
        return TrialResult("passed")

    def _failure(self, case: Case, broken: list[TrialResult]) -> Outcome:
        first = broken[0]
        tally = f"{len(broken)} of {self.trials} trials broke the rule"
        request = self.scenarios.prompt(case).partition("\n\n")[0].replace("\n", " ")
        details = [("request", request), ("expected", first.expected), ("got", first.got)]
        details.append(("trials", tally))
        for each in broken:
            details += [("scratch", each.scratch), ("output", each.output)]
        message = f"expected {first.expected}; got {first.got} ({tally})"
        shown = tuple(row for row in details if row[1])
        return Outcome("failed", message, shown, cause=first.cause)
