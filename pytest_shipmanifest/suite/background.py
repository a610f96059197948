"""Plays the packaged cases on another core, from the last towards the first.

The run takes whatever has finished there, and plays the rest itself. Only implementations that
are known to be safe to run in parallel are played there.
"""

import gc
import json
import sys
from collections.abc import Sequence
from itertools import count, groupby
from pathlib import Path

from pytest_shipmanifest import settings
from pytest_shipmanifest.findings import Target
from pytest_shipmanifest.git.process import child_environment
from pytest_shipmanifest.harness import player
from pytest_shipmanifest.harness.cases import Case
from pytest_shipmanifest.harness.child import Child
from pytest_shipmanifest.harness.player import Outcome
from pytest_shipmanifest.harness.scratch import remove
from pytest_shipmanifest.harness.subject import Launch, Subject
from pytest_shipmanifest.profiles.api import profile_named
from pytest_shipmanifest.profiles.protocol import PROTOCOL

_LOG = "outcomes.jsonl"


class BackgroundRunner:
    def __init__(self, launches: Sequence[Launch], profiles: list[str], target: Path, folder: str):
        """`folder` does not exist yet."""
        self._folder = Path(folder)
        self._folder.mkdir()
        self._log = open(self._folder / _LOG, "a+b", buffering=0)  # noqa: SIM115
        self._unread = b""
        self._outcomes: dict[tuple[str, str], Outcome] = {}
        self._evidence: set[str] = set()
        command = (sys.executable, "-P", "-m", __name__, folder, json.dumps([launches, profiles]))
        # The child gets killed, so its temporary files must go where we will remove them.
        temporary = dict.fromkeys(("TMPDIR", "TEMP", "TMP"), folder)
        self._child = Child(command, target, child_environment() | temporary)

    def outcome(self, launch: Launch, case: Case) -> Outcome | None:
        """How the case went there, if it has been played."""
        *lines, self._unread = (self._unread + self._log.read()).split(b"\n")
        for label, case_id, fields in map(json.loads, lines):
            self._outcomes[label, case_id] = Outcome(*fields)
        if outcome := self._outcomes.get((launch.label, case.id)):
            self._child.stop()  # the run has reached the cases that the child has played
            self._evidence.add(dict(outcome.details).get("scratch", ""))
        return outcome

    def close(self) -> None:
        """Keep only the scratch repos that a reported failure names."""
        self._child.stop()
        self._log.close()
        for path in self._folder.iterdir():
            if not path.is_dir():
                path.unlink()
            elif str(path) not in self._evidence:
                remove(str(path))
        if not any(self._folder.iterdir()):
            self._folder.rmdir()


def _play_backwards(folder: Path, launches: list[Launch], profiles: list[str]) -> None:
    target = Target(Path.cwd(), settings.load("."))
    subjects = [Subject(launch, target.root, target.settings, PROTOCOL) for launch in launches]
    turns = [
        (subject, profile.runner_for(target), case)
        for profile in map(profile_named, profiles)
        for _, of_one_file in groupby(profile.cases(target), lambda case: case.source)
        for cases in [list(of_one_file)]
        for subject in subjects
        for case in cases
    ]
    for subject in subjects:
        subject.greet()
    roots = (str(folder / str(number)) for number in count())
    with open(folder / _LOG, "ab", buffering=0) as log:
        for subject, runner, case in reversed(turns):
            for variant in reversed(list(case.variants())):
                outcome = player.play(variant, subject, runner, next(roots))
                log.write(json.dumps([subject.launch.label, variant.id, outcome]).encode() + b"\n")


if __name__ == "__main__":
    gc.disable()
    _launches, _profiles = json.loads(sys.argv[2])
    _play_backwards(Path(sys.argv[1]), [Launch(*fields) for fields in _launches], _profiles)
