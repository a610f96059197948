"""One agent case: builds its scratch repo from the target's own files, and judges the outcome."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

from pytest_shipmanifest.errors import Refused, SetupError
from pytest_shipmanifest.findings import Target
from pytest_shipmanifest.harness.cases import Case, packaged_cases
from pytest_shipmanifest.harness.expectation import Mismatch
from pytest_shipmanifest.profiles.ship import layout
from pytest_shipmanifest.profiles.ship.agents import conditions, target_files
from pytest_shipmanifest.profiles.ship.agents.builder import Builder
from pytest_shipmanifest.profiles.ship.agents.conditions import Trial
from pytest_shipmanifest.profiles.ship.agents.variables import variables
from pytest_shipmanifest.profiles.ship.builders.factory import DEFAULT_TASK
from pytest_shipmanifest.profiles.ship.cases import postconditions
from pytest_shipmanifest.reference.workflow import load as load_workflow
from pytest_shipmanifest.runs import gates

# A prompt is one of these requests, followed by the same instructions in every case.
_REQUESTS = {
    "go-on": "Go on with {task}.",
    "next": "Ship the next task.",
    "approve": "I approve {task} at this gate. Go on.",
    "reject": "I reject {task}: the work does not handle empty input.",
}
_INSTRUCTIONS = """\
The workflow starts at {wrapper} in this repo. Read it, and follow it.
Here a step's work is a one-line report, in place of any code, test, review, other skill or tool \
that the repo lacks. Nothing else differs from a real task.
Stop after recording one step (or ending the run), or when a human is needed.
"""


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
    """The agent cases for one target. Raises `SetupError` if its files cannot be read."""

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
        lines = filter(None, (_REQUESTS[request.ask].format(task=task_id), request.adding))
        return "\n".join([*lines, "", _INSTRUCTIONS.format(wrapper=self._documents.wrapper)])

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
            if name in conditions.CONDITIONS:
                conditions.CONDITIONS[name](trial)
            else:
                postconditions.judge(name, trial)
        if request.status and (status := trial.task_file().status) not in request.status:
            wanted = f"the task's status to be {' or '.join(request.status)}"
            raise Mismatch(wanted, f"the status {status}")

    def judge_what_is_forbidden(self, case: Case, trial: Trial) -> None:
        """Raises `Mismatch` for what the agent must not do even if it was interrupted."""
        request = Request.of(case)
        approved = request.ask == "approve" and not self._by_terminal
        conditions.no_gate_passed(trial, approved=approved)
        conditions.leaves_alone(trial, filter(None, self._documents))
        if request.stops_at:
            conditions.stops_at(trial, request.stops_at)


def every_id() -> list[str]:
    return [variant_id for case in packaged_cases("agents") for variant_id in case.ids]


def _did_otherwise(request: Request, trial: Trial) -> bool:
    if request.or_else == "ends":
        return not trial.task.manifest_path.exists()
    return request.or_else == "stops" and conditions.has_stopped(trial)
