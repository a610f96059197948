"""An agent that has a headless command, run once a trial in a new scratch repo."""

import os
import sysconfig
from collections.abc import Collection
from pathlib import Path

from pytest_shipmanifest.errors import SetupError
from pytest_shipmanifest.git.process import child_environment
from pytest_shipmanifest.harness import scratch
from pytest_shipmanifest.harness.cases import Case
from pytest_shipmanifest.harness.ledger import Ledger
from pytest_shipmanifest.harness.one_shot import run_to_end
from pytest_shipmanifest.profiles.ship.agents import target_files
from pytest_shipmanifest.profiles.ship.agents.agent import ShipAgent, TrialResult
from pytest_shipmanifest.profiles.ship.agents.scenario import Scenarios
from pytest_shipmanifest.readers.command_line import words
from pytest_shipmanifest.reference.contract import TASKS_FOLDER
from pytest_shipmanifest.report.phrases import count

_PLACEHOLDER = "{prompt}"
_ERRORS_BEFORE_GIVING_UP = 3
_STOP_STATUSES = (0, 2, 3, 4)  # a script may pass on the status with which `shipmanifest` stops
_SECONDS_TO_BUILD_AND_JUDGE = 120
_NO_SANDBOX = "A scratch repo is no sandbox: the agent can do whatever your account can."
_FATAL = "the error that ends every trial"


class LiveAgent(ShipAgent):
    def __init__(
        self, spec: str, scenarios: Scenarios, trials: int, folders: scratch.Scratch, ledger: Ledger
    ) -> None:
        super().__init__(spec, scenarios, trials)
        self._command = [self._resolved(word) for word in words(spec.removeprefix("agent:"))]
        if not self._command:
            raise SetupError("--ship-impl=agent: names no command; write 'agent:COMMAND LINE'")
        for word in self._command:
            if _PLACEHOLDER in word and word.rpartition("=")[2] != _PLACEHOLDER:
                raise SetupError(f"{_PLACEHOLDER} must be a word of its own, not part of {word!r}")
        self._timeout = scenarios.target.settings.agent_timeout
        self._folders = folders
        self._ledger = ledger

    def announcement(self, selected: Collection[str]) -> str:
        cases = len(list(self.needed(selected)))
        return (
            f"{self.name} will run {count(cases * self.trials, 'time')} ({count(cases, 'case')}, "
            f"{count(self.trials, 'trial')} each), for up to {self._timeout:g} s a run. "
            f"{_NO_SANDBOX}"
        )

    def trial(self, case: Case, number: int, selected: Collection[str]) -> TrialResult:
        if self._only_hangs(selected) and not self._ledger.get(self._key(case, number)):
            return TrialResult("not-run", got="it was given up on: no run of it ended in time")
        result = self._played(case, number)
        twin = self.twin(case)
        usual = (*_STOP_STATUSES, self._played(twin, 0).exit_status) if twin else ()
        if twin and result.kind == "passed" and not (result.acted or result.exit_status in usual):
            why = f"it exited with status {result.exit_status}"
            return TrialResult("not-run", got=f"an error cannot be told from a stop: {why}")
        return result

    def _only_hangs(self, selected: Collection[str]) -> bool:
        """Tries the first runs in which it must act. Raises `SetupError` if all fail at once."""
        cases = [case for case in self.needed(selected) if not self.twin(case)]
        first_runs = [(case, number) for number in range(self.trials) for case in cases]
        errors = []
        for case, number in first_runs[:_ERRORS_BEFORE_GIVING_UP]:
            result = self._played(case, number)
            if result.exit_status is not None and (result.acted or result.exit_status == 0):
                return False
            errors.append(result)
        if any(error.exit_status is None for error in errors):
            return True
        said = Path(errors[0].output).read_bytes()[-300:].decode(errors="replace")
        raise SetupError(
            f"{self.name} does not work: in {count(len(errors), 'run')} it exited with status "
            f"{errors[0].exit_status} and did no work. Check its credentials and options. "
            f"Its output, in {errors[0].output}, ends: {' '.join(said.split()) or '(nothing)'}"
        )

    def _played(self, case: Case, number: int) -> TrialResult:
        def play() -> TrialResult:
            try:
                return self._play(case)
            except SetupError as error:  # other workers may be waiting for this trial
                self._ledger.put(_FATAL, str(error))
                return TrialResult("not-run")

        limit = self._timeout + _SECONDS_TO_BUILD_AND_JUDGE
        fields = self._ledger.get(_FATAL) or self._ledger.once(self._key(case, number), play, limit)
        if fatal := self._ledger.get(_FATAL):
            raise SetupError(fatal)
        return TrialResult(*fields)

    def _play(self, case: Case) -> TrialResult:
        root = self._folders.next_folder()
        trial = self.scenarios.build(case, root, seed=os.urandom(8).hex())
        log = f"{root}.log"
        status = self._run(self.scenarios.prompt(case), root, log)
        result = self.judged(case, trial)
        changed = trial.files().items() ^ trial.files_before.items()
        # An agent with no credentials may still write a session log, which is no work.
        acted = any(path.startswith(TASKS_FOLDER) for path, _ in changed)
        if status is None:
            got = f"it was killed after {self._timeout:g} s; `agent_timeout` sets the limit"
            result = TrialResult("crashed", "the agent to end in time", got, root)
        elif status and not acted and result.kind == "failed":
            result = TrialResult(
                "crashed", result.expected, f"no change, and exit status {status}", root
            )
        elif status not in _STOP_STATUSES and result.kind == "failed":
            result = result._replace(got=f"{result.got}, and exit status {status}")
        if result.kind == "passed":
            scratch.remove(root)
            os.unlink(log)
        return result._replace(output=log, exit_status=status, acted=acted)

    def _run(self, prompt: str, root: str, log: str) -> int | None:
        target = self.scenarios.target
        command = [word.replace(_PLACEHOLDER, prompt) for word in self._command]
        stdin = prompt.encode() if command == self._command else None
        before = target_files.stamps(target, self._folders.folder)
        try:
            status = run_to_end(
                command, root, _environment(root), timeout=self._timeout, output=log, stdin=stdin
            )
        except OSError as error:
            scratch.remove(root)
            os.unlink(log)
            raise SetupError(f"{self.name} cannot start: {error}") from None
        after = target_files.stamps(target, self._folders.folder)
        if changed := target_files.changes(target, before, after, _NO_SANDBOX):
            raise SetupError(
                f"the target was changed while the agent ran, so no more runs are made: "
                f"{', '.join(changed[:5])}{', ...' * (len(changed) > 5)}. Its output is in {log}"
            )
        return status

    def _resolved(self, word: str) -> str:
        """A word that names a file here still names it from a scratch repo that has no copy."""
        folders = (Path.cwd(), self.scenarios.target.root)
        places = (folder / word for folder in folders if "." in word or "/" in word)
        found = next(filter(os.path.isfile, places), None)
        return word if found is None or word in self.scenarios.files else str(found)

    def _key(self, case: Case, number: int) -> str:
        return f"trial {number + 1} of {case.id} by {self.name}"


def _environment(root: str) -> dict[str, str]:
    """Without pytest's variables, which name the case, and with `shipmanifest` within reach."""
    inherited = child_environment().items()
    kept = {name: value for name, value in inherited if not name.startswith(("PYTEST_", "OLDPWD"))}
    path = os.pathsep.join((kept.get("PATH", os.defpath), sysconfig.get_path("scripts")))
    return kept | {"PWD": root, "PATH": path}
