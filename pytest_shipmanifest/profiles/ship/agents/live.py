"""An agent that has a headless command, run once a trial in a new scratch repo."""

import os
import re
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
from pytest_shipmanifest.profiles.ship.agents.conditions import Trial
from pytest_shipmanifest.profiles.ship.agents.scenario import Scenarios
from pytest_shipmanifest.readers.command_line import words
from pytest_shipmanifest.reference.contract import TASKS_FOLDER
from pytest_shipmanifest.report.phrases import count
from pytest_shipmanifest.report.results import AGENT_ERROR

_PLACEHOLDER = "{prompt}"
_ERRORS_IN_A_ROW = 3
_BYTES_SHOWN = 400  # of the end of its output
_STOP_STATUSES = (0, 2, 3, 4)  # a script may pass on the status with which `shipmanifest` stops
_SECONDS_TO_BUILD_AND_JUDGE = 120
_NO_SANDBOX = "A scratch repo is no sandbox: the agent can do whatever your account can."
_FATAL = "the error that ends every trial"
# As bash, dash, zsh, env, cmd.exe, PowerShell and Python say it.
_COMMAND_NOT_FOUND = re.compile(
    rb"(?<![\w./\\-])shipmanifest\W{0,7}(: (command )?not found|: No such file| is not recognized)"
    rb"|(command not found|No such file or directory): '?shipmanifest\b(?![./])"
)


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
        self._errors_key = f"errors in a row by {self.name}"
        self._mark = f"This is run {ledger.run_id}."  # identifies a log of this run

    def announcement(self, selected: Collection[str]) -> str:
        cases = len(list(self.needed(selected)))
        return (
            f"{self.name} will run {count(cases * self.trials, 'time')} ({count(cases, 'case')}, "
            f"{count(self.trials, 'trial')} each), for up to {self._timeout:g} s a run. "
            f"{_NO_SANDBOX} {self._mark}"
        )

    def trial(self, case: Case, number: int) -> TrialResult:
        def play() -> TrialResult | None:
            try:
                return None if self._ledger.get(_FATAL) else self._play(case)
            except SetupError as error:  # other workers may be waiting for this trial
                self._ledger.put(_FATAL, str(error))
                return None

        key = f"trial {number + 1} of {case.id} by {self.name}"
        fields = self._ledger.once(key, play, self._timeout + _SECONDS_TO_BUILD_AND_JUDGE)
        if fields is None:
            raise SetupError(self._ledger.get(_FATAL))
        return TrialResult(*fields)

    def _play(self, case: Case) -> TrialResult:
        root = self._folders.next_folder()
        trial = self.scenarios.build(case, root, seed=os.urandom(8).hex())
        log = f"{root}.log"
        status = self._run(self.scenarios.prompt(case), root, log)
        result = self.judged(case, trial)
        if self._is_an_error(case, trial, status, result):
            result = self.judged(case, trial, was_cut_short=True)
            if result.kind == "passed":
                why = self._count_an_error(status, log)
                return TrialResult(
                    "not-run", got=f"the agent ended with an error: {why}", cause=AGENT_ERROR
                )
        if result.kind == "failed" or not status:  # a status of 2 might also be a wrong option
            self._ledger.put(self._errors_key, 0)
        if result.kind == "passed":
            scratch.remove(root)
            os.unlink(log)
        return result._replace(output=log)

    def _is_an_error(
        self, case: Case, trial: Trial, status: int | None, result: TrialResult
    ) -> bool:
        """Whether the agent may have been cut short, as by its provider."""
        if self.twin(case) or not status:
            return status not in _STOP_STATUSES
        changed = trial.files().items() ^ trial.files_before.items()
        # An agent with no credentials may still write a session log, which is no work.
        has_acted = any(path.startswith(TASKS_FOLDER) for path, _ in changed)
        return result.kind == "failed" and not (has_acted and status in _STOP_STATUSES)

    def _count_an_error(self, status: int | None, log: str) -> str:
        """Returns a description of the error. Raises `SetupError` after too many in a row."""
        what = f"it exited with status {status}"
        if status is None:
            what = f"it was killed after {self._timeout:g} s, which `agent_timeout` sets"
        said = " ".join(Path(log).read_bytes()[-_BYTES_SHOWN:].decode(errors="replace").split())
        what += f". Its output, in {log}, ends: {said or '(nothing)'}"
        self._ledger.put(self._errors_key, errors := (self._ledger.get(self._errors_key) or 0) + 1)
        if errors >= _ERRORS_IN_A_ROW:
            raise SetupError(
                f"{self.name} ended with {errors} errors in a row, so no more runs are made. Check "
                f"its credentials, its options and your provider's limits. The last time, {what}"
            )
        return what

    def _lacked_the_command(self, log: str) -> bool:
        """Ignores lines that the agent only quoted from the repo, such as a tip in AGENTS.md."""
        lines = filter(_COMMAND_NOT_FOUND.search, Path(log).read_bytes().splitlines())
        return any(
            all(line.strip() not in data for data in self.scenarios.files.values())
            for line in lines
        )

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
        if changed := target_files.changes(target, before, after, self._mark):
            raise SetupError(
                f"the target was changed while the agent ran, so no more runs are made: "
                f"{', '.join(changed[:5])}{', ...' * (len(changed) > 5)}. Its output is in {log}"
            )
        if self._lacked_the_command(log):
            raise SetupError(
                f"{self.name} could not find `shipmanifest`, so no more runs are made. It is "
                "on the PATH that the agent is given, but a login shell may reset that; give Codex "
                f"`-c allow_login_shell=false`. Its output is in {log}"
            )
        return status

    def _resolved(self, word: str) -> str:
        """Make a file's path absolute, unless the scratch repo has a copy of that file."""
        folders = (Path.cwd(), self.scenarios.target.root)
        places = (folder / word for folder in folders if "." in word or "/" in word)
        found = next(filter(os.path.isfile, places), None)
        return word if found is None or word in self.scenarios.files else str(found)


def _environment(root: str) -> dict[str, str]:
    """Without pytest's variables, which name the case, and with `shipmanifest` within reach."""
    inherited = child_environment().items()
    kept = {name: value for name, value in inherited if not name.startswith(("PYTEST_", "OLDPWD"))}
    path = os.pathsep.join((kept.get("PATH", os.defpath), sysconfig.get_path("scripts")))
    return kept | {"PWD": root, "PATH": path}
