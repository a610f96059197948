"""The repo's installer command, run through the cases of the `install` op."""

import os
import tempfile
from collections.abc import Iterator
from pathlib import Path

from pytest_shipmanifest.errors import NotRun
from pytest_shipmanifest.findings import Finding, Level, Target
from pytest_shipmanifest.git.process import sealed_environment
from pytest_shipmanifest.harness import player
from pytest_shipmanifest.harness.cases import packaged_cases
from pytest_shipmanifest.harness.child import KEPT_STDERR_BYTES
from pytest_shipmanifest.harness.crashes import Errored
from pytest_shipmanifest.harness.one_shot import run_to_end
from pytest_shipmanifest.harness.protocol import Message
from pytest_shipmanifest.harness.subject import NotStarted
from pytest_shipmanifest.profiles.ship.cases.runner import ShipCaseRunner
from pytest_shipmanifest.readers.command_line import words


class _Installer:
    """Answers `install` by running the command in the scratch repo, with a scratch HOME."""

    ops = frozenset({"install"})

    def __init__(self, target: Target, home: str) -> None:
        self._target = target
        self._home = home
        self._output = ""

    def ask(self, op: str, request: Message, file_size_limit: int | None = None) -> Message:
        typed = words(self._target.settings.installer or "")
        command = [self._resolved(word, request["root"]) for word in typed]
        inherited = {k: v for k, v in sealed_environment().items() if not k.startswith("XDG_")}
        own = {"HOME": self._home, "USERPROFILE": self._home, "PWD": request["root"]}
        own["GIT_CONFIG_GLOBAL"] = os.path.join(self._home, ".gitconfig")
        environment = inherited | own | {"PYTHONDONTWRITEBYTECODE": "1"}
        timeout, log = self._target.settings.installer_timeout, Path(f"{self._home}.log")
        try:
            status = run_to_end(command, request["root"], environment, timeout=timeout, output=log)
        except OSError as error:
            raise NotStarted(f"the installer cannot be run: {error}") from None
        self._output = log.read_bytes()[-KEPT_STDERR_BYTES:].decode(errors="replace").strip()
        if status is None:
            raise NotStarted(f"the installer hangs: it did not finish within {timeout:.3g} s")
        if status:
            raise Errored(f"the installer exited with status {status}")
        return {}

    def take_stderr(self) -> str:
        text, self._output = self._output, ""
        return text

    def _resolved(self, word: str, scratch: str) -> str:
        """Make the path of a target's file absolute, and fill in `{target}` and `{repo}`."""
        root = self._target.root
        if {"/", os.sep, "."} & set(word) and os.path.isfile(root / word):
            return str(root / word)
        return word.replace("{target}", str(root)).replace("{repo}", scratch)


def findings(target: Target, level: Level) -> Iterator[Finding | NotRun]:
    cases = [c for c in packaged_cases("ship") if ShipCaseRunner.ops_needed(c) == _Installer.ops]
    for case in (variant for c in cases if c.level == level for variant in c.variants()):
        with tempfile.TemporaryDirectory(prefix="shipmanifest-installer-") as folder:
            os.mkdir(home := os.path.join(folder, "home"))
            root = os.path.join(os.path.realpath(folder), "repo")
            outcome = player.play(case, _Installer(target, home), ShipCaseRunner, root)
        if outcome.kind == "not-run":
            raise NotRun(outcome.message)
        if outcome.kind != "passed":
            yield Finding(
                f"{case.id}: {outcome.message}",
                target.settings.source,
                about=case.id,
                details=tuple(line for line in outcome.details if line[0] != "scratch"),
                can_be_baselined=outcome.can_be_baselined,
            )
        if not outcome.can_be_baselined:
            raise NotRun("the installer could not be put through its other cases")
