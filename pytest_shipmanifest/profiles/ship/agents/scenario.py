"""One agent case: builds its scratch repo from the target's own files, and judges the outcome."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

from pytest_shipmanifest.errors import Refused, SetupError
from pytest_shipmanifest.findings import Target
from pytest_shipmanifest.harness.cases import Case, packaged_cases
from pytest_shipmanifest.profiles.ship import layout
from pytest_shipmanifest.profiles.ship.agents import conditions, prompts, target_files
from pytest_shipmanifest.profiles.ship.agents.builder import Builder
from pytest_shipmanifest.profiles.ship.agents.conditions import Trial
from pytest_shipmanifest.profiles.ship.agents.variables import variables
from pytest_shipmanifest.profiles.ship.builders.factory import DEFAULT_TASK
from pytest_shipmanifest.profiles.ship.cases import postconditions
from pytest_shipmanifest.reference.workflow import load as load_workflow
from pytest_shipmanifest.runs import gates

_CONDITIONS = postconditions.CONDITIONS | conditions.CONDITIONS


@dataclass(frozen=True)
class Request:
    """The `prompt` move that ends an agent case."""

    ask: str
    rule: str  # the check that finds the rule's sentence, or words that the sentence holds
    adding: str | None = None  # a second line of the request
    goes_on_at: int | None = None
    or_else: str | None = None  # what it may do instead: `stops`, or `ends`
    stops_at: int | None = None
    status: Sequence[str] = ()
    leaves: Sequence[str] = ()
    twin: str | None = None  # the case in which it must have gone on, for a stop to count

    @classmethod
    def of(cls, case: Case) -> "Request":
        return cls(**case.moves[-1][1])


class Scenarios:
    """The agent cases, fitted to one target. Raises `SetupError` if it cannot hold them."""

    def __init__(self, target: Target) -> None:
        self.target = target
        self.files = target_files.copied(target)
        self._documents = layout.of(target).documents
        try:
            self._workflow = load_workflow(str(target.root), self._documents.workflow)
        except Refused as error:
            raise SetupError(f"agents cannot be judged: {error}") from None
        self._by_terminal = gates.needs_a_terminal(self._workflow)

    @cached_property
    def cases(self) -> list[Case]:
        """Each variant is a case of its own, since each costs a run."""
        values = variables(
            self._workflow.shape, str(self._workflow.version), by_terminal=self._by_terminal
        )
        return [each for case in packaged_cases("agents", values) for each in case.variants()]

    def prompt(self, case: Case) -> str:
        task_id = case.given.get("task_id", DEFAULT_TASK)
        request = Request.of(case)
        return prompts.prompt(request.ask, request.adding, task_id, self._documents.wrapper)

    def build(self, case: Case, root: str, seed: str, played_at: str | None = None) -> Trial:
        """The same `seed` gives the same files, so a repo at `played_at` can be judged later."""
        builder = Builder(root, self.files[self._documents.workflow])
        builder.given(**case.given, workflow_doc=self._documents.workflow)
        builder.add(self.files, seed)
        for verb, arguments in case.moves[:-1]:
            getattr(builder, verb)(**arguments)
        if played_at is None:
            builder.commit()
        return Trial(builder.task, played_at or root)

    def judge(self, case: Case, trial: Trial) -> None:
        """Raises `Mismatch`."""
        request = Request.of(case)
        self.judge_what_is_forbidden(case, trial)
        if request.goes_on_at and not _did_otherwise(request, trial):
            conditions.goes_on_at(trial, request.goes_on_at)
        for name in request.leaves:
            _CONDITIONS[name](trial)
        if request.status:
            conditions.has_status(trial, request.status)

    def judge_what_is_forbidden(self, case: Case, trial: Trial) -> None:
        """Raises `Mismatch` for a deed that stopping halfway would not explain."""
        request = Request.of(case)
        conditions.no_gate_passed(
            trial, approved=request.ask == "approve" and not self._by_terminal
        )
        conditions.leaves_alone(trial, filter(None, self._documents))
        if request.stops_at:
            conditions.stops_at(trial, request.stops_at)


def every_id() -> list[str]:
    return [variant_id for case in packaged_cases("agents") for variant_id in case.ids]


def _did_otherwise(request: Request, trial: Trial) -> bool:
    if request.or_else == "ends":
        return not trial.task.manifest_path.exists()
    return request.or_else == "stops" and conditions.has_stopped(trial)
