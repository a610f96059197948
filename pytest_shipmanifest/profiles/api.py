"""The interface between the suite and a profile."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass, field
from importlib import import_module

from pytest_shipmanifest.errors import SetupError, unknown
from pytest_shipmanifest.findings import Criterion, Target
from pytest_shipmanifest.harness.cases import Case, packaged_cases
from pytest_shipmanifest.harness.ledger import Ledger
from pytest_shipmanifest.harness.player import CaseRunner, Outcome
from pytest_shipmanifest.harness.scratch import Scratch
from pytest_shipmanifest.harness.subject import Launch
from pytest_shipmanifest.harness.variables import Variables
from pytest_shipmanifest.profiles import PACKAGES

PlayCase = Callable[[Case], Outcome]


@dataclass(frozen=True)
class Exploration:
    """Generated scenarios.

    `search(count, seed, ops offered, play, the runner's variables)` maps the id of each rule that
    it tested to the shortest case that breaks it, or to None.
    """

    rules: Sequence[Case]  # without moves
    search: Callable[[int, int, frozenset[str], PlayCase, Variables], Mapping[str, Case | None]]


class Agent(ABC):
    """A coding agent as a subject. `selected` is always the ids of the cases that the run plays."""

    name: str  # in reports, and as a value of --ship-impl
    label = "agent"  # in the names of pytest's items
    trials: int
    cases: Sequence[Case]

    @abstractmethod
    def outcome(self, case: Case) -> Outcome:
        """Raises `SetupError`."""

    @abstractmethod
    def rule(self, case: Case) -> tuple[str, int, str] | None:
        """The path, line and text of the sentence that told it what to do."""

    @abstractmethod
    def unselected_twin(self, case: Case, selected: Collection[str]) -> Case | None:
        """The twin that is played only for this case. A shared twin goes to the first case."""

    def announcement(self, selected: Collection[str]) -> str | None:
        """The text to print before the agent runs."""
        return None


@dataclass(frozen=True)
class Profile:
    """Its cases are in `fixtures/cases/<package>/`, its ops' schemas in `<package>-protocol`."""

    name: str
    is_detected: Callable[[Target], bool]
    runner: Callable[[], type[CaseRunner]] = lambda: CaseRunner
    detect: Callable[[Target], Sequence[Launch]] = lambda target: ()
    helper_files: Collection[str] = ()  # those that `detect` looks for
    header: Callable[[Target], Sequence[str]] = lambda target: ()
    exploration: Callable[[], Exploration] | None = None
    # By id, the most harmful first. Each has the keys `harm` and `advice`.
    rulings: Callable[[], Mapping[str, Mapping[str, str]]] = dict
    headlines: Mapping[str, str] = field(default_factory=dict)  # by case, for the verdict to name
    validate_settings: Callable[[Target], None] = lambda target: None
    fitted_runner: Callable[[Target], type[CaseRunner]] | None = None
    # From a value of --ship-impl, the target, the number of trials, and where to work.
    agent: Callable[[str, Target, int, Scratch, Ledger], Agent] | None = None
    agent_case_ids: Callable[[], Sequence[str]] = tuple

    def runner_for(self, target: Target) -> type[CaseRunner]:
        """The runner, with the scratch repos and variables that fit this target."""
        return self.fitted_runner(target) if self.fitted_runner else self.runner()

    def cases(self, target: Target) -> list[Case]:
        return packaged_cases(self.package, self.runner_for(target).variables)

    @property
    def package(self) -> str:
        return PACKAGES[self.name]

    @property
    def criteria(self) -> Sequence[Criterion]:
        suite = import_module(f"pytest_shipmanifest.conformance.{self.package}")
        return tuple(suite.CRITERIA)


def profile_named(name: str) -> Profile:
    if name not in PACKAGES:
        raise SetupError(unknown("profile", name, PACKAGES))
    module = import_module(f"pytest_shipmanifest.profiles.{PACKAGES[name]}.profile")
    profile: Profile = module.PROFILE
    return profile
