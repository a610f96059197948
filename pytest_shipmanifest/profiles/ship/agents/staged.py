"""An agent with no headless command: its scratch repos are written now, and judged later."""

import hashlib
import json
import os
from pathlib import Path

from pytest_shipmanifest.errors import SetupError, Unreadable
from pytest_shipmanifest.harness import scratch
from pytest_shipmanifest.harness.cases import Case
from pytest_shipmanifest.profiles.ship.agents.agent import ShipAgent, TrialResult
from pytest_shipmanifest.profiles.ship.agents.scenario import Scenarios
from pytest_shipmanifest.readers import files, jsontext

# It holds a seed and a digest. No file in the folder names a case or its answer.
_RECORD = ".stage.json"


def stage(scenarios: Scenarios, folder: Path) -> int:
    """Write `<n>/` and `<n>.prompt.md` for each case that applies, and return how many."""
    if folder.exists() and not (folder.is_dir() and not any(folder.iterdir())):
        raise SetupError(f"{folder} is in use; name a new or empty folder")
    seed = os.urandom(8).hex()
    numbered = _numbered(scenarios, seed)
    for case in (case for case in scenarios.cases if not case.lacks):
        number = numbered[case.id]
        scenarios.build(case, str(folder / str(number)), seed)
        (folder / f"{number}.prompt.md").write_bytes(scenarios.prompt(case).encode())
    (folder / _RECORD).write_text(json.dumps({"seed": seed, "inputs": _digest(scenarios)}) + "\n")
    return len(numbered)


class StagedAgent(ShipAgent):
    def __init__(self, typed: str, scenarios: Scenarios, folders: scratch.Scratch) -> None:
        super().__init__(f"agent staged:{typed}", scenarios, trials=1)
        self._folder = Path(typed).expanduser().absolute()
        self._folders = folders
        try:
            record = jsontext.load(files.read_text(self._folder / _RECORD))
            self._seed, inputs = record["seed"], record["inputs"]
        except (Unreadable, LookupError, TypeError):
            raise SetupError(f"{typed} was not written by `shipmanifest stage`") from None
        if inputs != _digest(scenarios):
            raise SetupError(
                f"{typed} was staged from other documents or settings, or by another release; "
                "judge it from the repo as it was, or stage a new folder"
            )
        self._numbers = _numbered(scenarios, self._seed)

    def trial(self, case: Case, number: int) -> TrialResult:
        played = self._folder / str(self._numbers[case.id])
        if not played.is_dir():
            return TrialResult("not-run", got=f"its scratch repo is gone: {played}")
        rebuilt = self._folders.next_folder()
        trial = self.scenarios.build(case, rebuilt, self._seed, played_at=str(played))
        scratch.remove(rebuilt)
        return self.judged(case, trial)


def _numbered(scenarios: Scenarios, seed: str) -> dict[str, int]:
    """Shuffled, so that a folder's number says nothing of its case."""
    ids = (case.id for case in scenarios.cases if not case.lacks)
    shuffled = sorted(ids, key=lambda name: hashlib.sha256(f"{seed} {name}".encode()).digest())
    return {name: number for number, name in enumerate(shuffled, start=1)}


def _digest(scenarios: Scenarios) -> str:
    """A digest of everything that the scratch repos are built from."""
    built = [(case.id, case.given, case.play[:-1]) for case in scenarios.cases]
    return hashlib.sha256(ascii((sorted(scenarios.files.items()), built)).encode()).hexdigest()
