"""The code as part of a run's proof: which steps note it, and which a change makes stale."""

from functools import cached_property
from typing import TYPE_CHECKING

from pytest_shipmanifest.errors import Refused
from pytest_shipmanifest.readers import files
from pytest_shipmanifest.reference import manifest as manifests
from pytest_shipmanifest.reference.contract import BACKLOG_INDEX, RESOLVED
from pytest_shipmanifest.reference.manifest import ManifestData, Step
from pytest_shipmanifest.reference.shape import Shape
from pytest_shipmanifest.runs import gates

if TYPE_CHECKING:
    from pytest_shipmanifest.runs.code import Code

BASE_COMMIT = "base_commit"  # an extra field of a manifest
CODE, COMMAND = "code", "command"  # extra fields of a step's entry

_MOST_NAMED = 10


class CodeChecks:
    """`new_report` is the artefact of the step that is being recorded."""

    def __init__(self, root: str, task_file: str, *, uses_git: bool) -> None:
        self.new_report: str | None = None
        self._root, self._task_file, self._uses_git = root, task_file, uses_git

    @cached_property
    def code(self) -> "Code | None":
        if not self._uses_git:
            return None
        from pytest_shipmanifest.runs.code import Code  # slow to import, and only gates need it

        return Code.of(self._root)

    @cached_property
    def task_files(self) -> set[str]:
        """They hold the status, and links may lead them out of the tasks' folder."""
        return {files.resolve(self._root, path) for path in (self._task_file, BACKLOG_INDEX)}

    def not_code(self, manifest: ManifestData) -> set[str]:
        """The task's files, and the reports, each of which is hashed as an artefact instead."""
        steps = manifests.resolved(manifest).values()
        paths = set(filter(None, (self.new_report, *(step["artefact_path"] for step in steps))))
        return self.task_files | paths | {files.resolve(self._root, path) for path in paths}

    def note(self, manifest: ManifestData, step: Step, shape: Shape) -> None:
        """Add the code to the entry of a step that has just been recorded, if it needs that."""
        entry = next(each for each in manifest["steps"] if each["index"] == step["index"])
        for name in {CODE, COMMAND} - step.keys():
            entry.pop(name, None)  # it is of the work that this step replaces
        is_last = gates.is_before_a_gate(step["index"], shape)
        if step["status"] in RESOLVED and (is_last or COMMAND in step) and self.code:
            entry[CODE] = self.code.snapshot(self.not_code(manifest), with_names=is_last)

    def first_stale(
        self, manifest: ManifestData, shape: Shape, step: int
    ) -> tuple[int, str] | None:
        """A step before `step` that must be redone for the next gate, and why."""
        resting = _resting_on_the_code(shape, step)
        last = manifests.resolved(manifest).get(resting[-1], {}) if resting else {}
        if CODE not in last or resting[0] >= step:
            return None
        if self.code is None:
            raise Refused(f"step {resting[-1]} noted the code, which cannot be checked without git")
        if (changed := self.code.changed_since(last[CODE], self.not_code(manifest))) == []:
            return None
        why = "the code has changed"
        if changed:
            why += f": {', '.join(changed[:_MOST_NAMED])}"
            why += f" and {len(changed) - _MOST_NAMED} more" * (len(changed) > _MOST_NAMED)
        if new := next((path for path in changed or () if path in self.code.untracked), None):
            why += f"; if {new} is generated, have git ignore it"
        return resting[0], why

    def require_a_plain_report(self, step: Step) -> None:
        """A gate's artefact is no code, so it must not be able to excuse a change to the code."""
        paths = (step["artefact_path"], files.resolve(self._root, step["artefact_path"]))
        for path in (path for path in paths if not path.lower().endswith(".md")):
            if self.code and path in self.code.now:
                raise Refused(
                    f"{path} is part of the code, so it cannot be the artefact of a gate; use a "
                    "Markdown file, a file under docs/tasks, or none"
                )


def without_code(step: Step) -> Step:
    return {name: value for name, value in step.items() if name != CODE}


def _resting_on_the_code(shape: Shape, step: int) -> range:
    """The steps that lead up to the gate at or after `step`. A review approval stands."""
    ahead = next(gate for gate in shape.gates if step <= gate.steps[-1])
    if ahead != shape.gates[0]:
        return range(shape.gates[0].steps[-1] + 1, ahead.steps[0])
    return range(max(ahead.steps[0] - 1, 1), ahead.steps[0])
