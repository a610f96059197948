"""The gate summary: what a person needs in order to decide."""

import os
from collections.abc import Iterator

from pytest_shipmanifest.reference import manifest as manifests
from pytest_shipmanifest.reference.manifest import ManifestData, Step
from pytest_shipmanifest.reference.shape import Gate
from pytest_shipmanifest.runs import gates
from pytest_shipmanifest.runs.code_checks import BASE_COMMIT, CODE, COMMAND
from pytest_shipmanifest.runs.guarded_run import GuardedRun
from pytest_shipmanifest.writers.shell import shell_line

_MOST_LISTED = 100


class Summary:
    """`changed` has each file of the diff, with its blob id unless it was deleted."""

    def __init__(self, run: GuardedRun, manifest: ManifestData, gate: Gate) -> None:
        self._run, self._gate = run, gate
        recorded = manifests.recorded(manifest)
        self._steps = {index: step for index, step in recorded.items() if index < gate.steps[0]}
        self._code, self._not_code = run.code_checks.code, run.code_checks.not_code(manifest)
        self.changed: dict[str, str | None] = {}
        self.lines = [f"Gate {gate.name} of {run.task_id} ({run.task_file})"]
        self.lines += self._step_lines()
        pin = manifest.get("task_sha256", run.task.sha256)
        if manifest.get(gates.WAS_EDITED) or not run.task.matches(pin):
            self.lines += ["Warning: the task file was edited during the run."]
        self.lines += self._code_lines(manifest.get(BASE_COMMIT))
        code = self._code and self._code.digest(self._not_code)
        self.evidence = (gate, run.task.sha256, self._steps, code)  # all that a yes covers

    def _step_lines(self) -> Iterator[str]:
        yield "Steps:" if self._steps else "No step is recorded."
        warned: dict[str, list[str]] = {}
        for index, step in self._steps.items():
            verdict = f", verdict {step['verdict']}" if step["verdict"] else ""
            yield f"  {index:>2} {step['skill']}: {step['status']}{verdict}"
            labelled = (("report", step["artefact_path"]), ("proved by", step.get(COMMAND)))
            yield from (f"       {label}: {text}" for label, text in labelled if text)
            for warning in self._warnings(step) if step["status"] == "done" else ():
                warned.setdefault(warning, []).append(str(index))
        for warning, steps in warned.items():
            yield f"Warning: {warning} (step{'s' * (len(steps) > 1)} {', '.join(steps)})."

    def _warnings(self, step: Step) -> Iterator[str]:
        if gates.is_failing(step["verdict"]):
            yield "the verdict is a failure"
        report = os.path.join(self._run.root, step["artefact_path"] or "")
        if not os.path.isfile(report):
            if not self._run.workflow.shape.gate_at(step["index"]):
                yield "there is no report"
        elif not os.path.getsize(report):
            yield "the report is empty"
        if step.get(COMMAND) and self._is_of_older_code(step):
            yield "the command ran on older code"

    def _is_of_older_code(self, step: Step) -> bool:
        if not (self._code and CODE in step):
            return False
        return self._code.changed_since(step[CODE], self._not_code) != []

    def _code_lines(self, began_at: object) -> Iterator[str]:
        """Reports outside the tasks' folder are listed, as a step may name any file as one."""
        hidden = self._run.code_checks.task_files
        if (code := self._code) is None:
            yield "The code is not checked, because there is no git repo or no git."
            return
        base = code.base(began_at)
        if base is None:
            yield "The base of the diff is unknown, so committed work is not listed below."
            base = code.last_commit()
        now = code.now
        self.changed = {path: now.get(path) for path in code.changed_from(base.files, hidden)}
        labelled = []
        for path, blob in self.changed.items():
            kind = "deleted" if blob is None else "edited" if path in base.files else "added"
            labelled.append(f"{'untracked' if path in code.untracked else kind:<10}{path}")
        yield from _listed(f"since {base.description}", labelled)
        if base.commit and self.changed:
            diff = shell_line(["git", "diff", base.commit[:12]])
            unseen = not self.changed.keys().isdisjoint(code.untracked)
            yield f"`{diff}` shows the diff{', but not the untracked files' * unseen}."
        review = self._run.workflow.shape.gates[0]
        if review != self._gate:
            reviewed = self._steps.get(review.steps[0] - 1, {})
            if CODE not in reviewed:
                yield "What changed after the review is unknown."
            elif (later := code.changed_since(reviewed[CODE], hidden)) is None:
                yield "The code changed after the review, in files that cannot be named."
            else:
                yield from _listed("after the review", later)


def _listed(when: str, rows: list[str]) -> Iterator[str]:
    yield f"Changed {when}:" if rows else f"Nothing changed {when}."
    yield from (f"  {row}" for row in rows[:_MOST_LISTED])
    if len(rows) > _MOST_LISTED:
        yield f"  and {len(rows) - _MOST_LISTED} more"
