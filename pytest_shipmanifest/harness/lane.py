"""A second player, on another core, that works from the last case towards the first.

The run takes from it whatever it has finished, and plays the rest itself. Only implementations
that are known to bear two copies at once are played there.
"""

import pickle
import shutil
import sys
from collections.abc import Sequence
from pathlib import Path

from pytest_shipmanifest.harness import player
from pytest_shipmanifest.harness.cases import Case
from pytest_shipmanifest.harness.child import Child
from pytest_shipmanifest.harness.player import Outcome, Scene
from pytest_shipmanifest.harness.subject import Launch, Subject
from pytest_shipmanifest.settings import Settings
from pytest_shipmanifest.vcs import child_environment

Task = tuple[Launch, type[Scene], Case]


class Lane:
    def __init__(self, tasks: Sequence[Task], target: Path, settings: Settings, folder: str):
        """`folder` is private, and does not exist yet."""
        self._folder = Path(folder)
        self._folder.mkdir()
        (self._folder / "tasks").write_bytes(pickle.dumps((tasks, settings)))
        self._log = open(self._folder / "outcomes", "a+b", buffering=0)  # noqa: SIM115
        self._unread = b""
        self._outcomes: dict[tuple[str, str], Outcome] = {}
        self._evidence: set[str] = set()
        command = (sys.executable, "-P", "-m", __name__, folder)
        self._child = Child(command, target, child_environment())

    def outcome(self, launch: Launch, case: Case) -> Outcome | None:
        """How the case went there, if it has been played."""
        *lines, self._unread = (self._unread + self._log.read()).split(b"\n")
        self._outcomes.update(pickle.loads(bytes.fromhex(line.decode())) for line in lines)
        if outcome := self._outcomes.get((launch.label, case.id)):
            self._child.stop()  # the two players have met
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
                shutil.rmtree(path, ignore_errors=True)
        if not any(self._folder.iterdir()):
            self._folder.rmdir()


def _play_backwards(folder: Path) -> None:
    tasks, settings = pickle.loads((folder / "tasks").read_bytes())
    subjects = {launch: Subject(launch, Path.cwd(), settings) for launch in {t[0] for t in tasks}}
    for subject in subjects.values():
        subject.greet()
    with open(folder / "outcomes", "ab", buffering=0) as log:
        for number, (launch, scene, case) in enumerate(reversed(tasks)):
            for part, variant in enumerate(reversed(list(case.variants()))):
                root = str(folder / f"{number}.{part}.repo")
                outcome = player.play(variant, subjects[launch], scene, root)
                log.write(
                    pickle.dumps(((launch.label, variant.id), outcome)).hex().encode() + b"\n"
                )


if __name__ == "__main__":
    _play_backwards(Path(sys.argv[1]))
