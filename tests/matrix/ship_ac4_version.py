"""Faults in holding a run to its workflow version."""

import re

import yaml

from pytest_shipmanifest.errors import Refused
from tests.matrix.ship_faults import fault, faults
from tests.matrix.ship_plain import Plain
from tests.matrix.ship_plain_runs import NEEDS_HUMAN


def numbers(version):
    return [int(number) for number in re.findall(r"\d+", version)]


@fault(
    "R3",
    each={
        "always": lambda pinned, now: True,
        "same-major": lambda pinned, now: numbers(pinned)[:1] == numbers(now)[:1],
        "same-minor": lambda pinned, now: numbers(pinned)[:2] == numbers(now)[:2],
        "same-but-major": lambda pinned, now: numbers(pinned)[1:] == numbers(now)[1:],
        "newer": lambda pinned, now: numbers(pinned) > numbers(now),
        "older": lambda pinned, now: numbers(pinned) < numbers(now),
        "a-prefix": lambda pinned, now: now.startswith(pinned),
        "an-extension": lambda pinned, now: pinned.startswith(now),
        "same-but-zeros": lambda pinned, now: pinned.rstrip("0") == now.rstrip("0"),
        "same-when-padded": lambda pinned, now: now == f"{pinned}.0" or pinned == f"{now}.0",
        "same-but-v": lambda pinned, now: pinned.lstrip("v") == now.lstrip("v"),
        "same-but-pre-release": lambda pinned, now: pinned.split("-")[0] == now.split("-")[0],
        "same-but-build": lambda pinned, now: pinned.split("+")[0] == now.split("+")[0],
        "same-but-case": lambda pinned, now: pinned.lower() == now.lower(),
        "empty": lambda pinned, now: not pinned,
    },
)
class TakesAPinThatIs(Plain):
    def is_current(self, pinned):
        return super().is_current(pinned) or self.it(pinned, self.version() or "?")


@fault(
    "R3",
    each={"keeps-a-carriage-return": r"""(?m)^workflow_version: *["']?([^"' \n]+)"""},
    level="should",
)
@fault(
    "R3",
    each={
        "keeps-double-quotes": r"(?m)^workflow_version: *'?([^\s']+)",
        "keeps-single-quotes": r'(?m)^workflow_version: *"?([^\s"]+)',
        "keeps-a-comment": r"""(?m)^workflow_version: *["']?([^"'\r\n]+)""",
        "takes-the-first-mention": r"""workflow_version: *["']?([^"'\s]+)""",
        "takes-the-last-line": r"""(?ms).*^workflow_version: *["']?([^"'\s]+)""",
        "takes-only-digits": r"""(?m)^workflow_version: *["']?([\d.]+)""",
    },
)
class ReadsTheVersionByAPatternThat(Plain):
    def version(self):
        found = re.search(self.it, (self.root / self.request["workflow_doc"]).read_bytes().decode())
        return found and found[1]


@fault("R3")
class ReadsTheVersionAsANumber(Plain):
    def parse_header(self, header):
        return yaml.safe_load(header)

    def version(self):
        return str(super().version())


@fault("R3")
class LooksForTheWorkflowInAFixedPlace(Plain):
    def version(self):
        return self.frontmatter(self.root / "docs/ship/ship-tasks.md").get("workflow_version")


@fault(
    "R3",
    each={
        "the-task-changed": lambda self, m: self.task_changed(m["task_sha256"]),
        "an-artefact-is-stale": lambda self, m: self.first_stale(self.entries(m)),
        "nothing-is-recorded": lambda self, m: not m["steps"],
        "all-is-resolved": lambda self, m: not self.first_unresolved(self.entries(m)),
        "it-is-parked": lambda self, m: m["hitl"]["gate"],
        "it-was-routed-back": lambda self, m: m["routed_back_count"],
        "a-step-failed": lambda self, m: any(s["status"] == "failed" for s in m["steps"]),
    },
)
class OverlooksTheVersionIf(Plain):
    def on_another_version(self, manifest):
        return self.carry_on(manifest) if self.it(self, manifest) else NEEDS_HUMAN


@fault(
    "R3",
    each={
        "pins-the-version": lambda self, m: self.store(m | {"workflow_version": self.version()}),
        "stamps-the-time": lambda self, m: self.store(m | {"updated_at": self.now()}),
        "deletes-the-manifest": lambda self, m: self.delete(),
        "pins-the-task": lambda self, m: self.task_changed(m["task_sha256"]) and self.pin_anew(m),
        "invalidates": lambda self, m: self.carry_on(m),
    },
)
class HaltsBut(Plain):
    def on_another_version(self, manifest):
        self.it(self, manifest)
        return NEEDS_HUMAN


@fault("R3")
class RefusesInPlaceOfAsking(Plain):
    def on_another_version(self, manifest):
        raise Refused("another version")


faults("R3", "on_another_version", {"restarts-in-silence": lambda self, manifest: self.run_at(1)})
