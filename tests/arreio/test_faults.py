"""A one-fault copy of a healthy work folder for each rule, and where it must be reported."""

import re
import shutil
from typing import NamedTuple

import pytest

from pytest_shipmanifest.findings import CHANGE
from pytest_shipmanifest.profiles.api import profile_named
from pytest_shipmanifest.profiles.arreio.builders.work import ArreioWork
from tests.support import commit_all, findings, run_suite

EXCUSES = "change/arreio/baseline-excuses-nothing-new"
KEPT = "change/arreio/implementations-are-kept"  # tests/ship has its faults
WORK = "2026-01-15-001"
T01, T02, T03, T04, T09 = (f"{WORK}-T0{number}" for number in (1, 2, 3, 4, 9))

STARTS = {
    "run": {},
    "waves": {"mode": "parallel"},
    "prose": {"artifacts": "prose"},
    "bare": {"artifacts": "none"},
    "planned": {"tasks": ["completed", "not-started", "not-started"]},
}


class Fault(NamedTuple):
    check: str
    start: str
    edit: object
    file: str
    on_line: str | None  # text that the reported line holds
    also: tuple = ()  # other checks that the one fault rightly trips


def put(*arguments):
    return lambda work: work.set(*arguments)


def drop(*arguments):
    return lambda work: work.unset(*arguments)


def swap(*arguments):
    return lambda work: work.replace(*arguments)


def delete(name):
    return lambda work: work.path(name).unlink()


def both(*edits):
    return lambda work: [edit(work) for edit in edits]


def append(name, text):
    return lambda work: work.path(name).write_text(work.path(name).read_text() + text)


def cut(name, pattern):
    return lambda work: work.path(name).write_text(re.sub(pattern, "", work.path(name).read_text()))


def copy_t01(work):
    shutil.copy(work.path("T01"), work.path("T01").with_name("T01-again.md"))


def as_task_file_run(work):
    work.unset("input", "plan-id").set("input", "task-file", T03)
    work.set("manifest", "input-shape", "task-file").delete("plan")


def reopen_t02(status):
    untick = both(swap("T02", "[x]", "[ ]"), swap("index", "[x] T02", "[ ] T02"))
    return both(put("T02", "status", status), untick)


def fenced(heading, text):
    return append("log", f"\n## {heading}\n\n```yaml\n{text}\n```\n")


def counts(total, left):
    text = f"total: {total}\ncompleted: 2\nblocked: 1\nskipped: 1\nin-progress-left: {left}"
    return fenced("Aggregators", text)


def header(name, field, value, *also):
    edit = put(name, field, value)
    return Fault("artifacts/headers-are-valid", "prose", edit, name, f"{field}:", also)


def body(name, field, value):
    on_line = f"{field.rpartition('.')[2]}:"
    return Fault("artifacts/bodies-are-valid", "run", put(name, field, value), name, on_line)


def without(name, field, on_line):
    return Fault("artifacts/bodies-are-valid", "run", drop(name, field), name, on_line)


def disagreeing(field, value):
    return Fault("artifacts/chain-agrees", "prose", put("log", field, value), "log", f"{field}:")


def in_field(check, start, name, field, value, *also):
    """The fault is reported on the line of the field that was changed."""
    on_line = f"{field.rpartition('.')[2]}:"
    return Fault(check, start, put(name, field, value), name, on_line, also)


MISTYPED_INPUT = f"```yaml\ntype: request\nsource: user\nstatus: complete\nplan-id: {WORK}\n```\n"
SECOND_BOX = "- [x] And it logs\n"
IN_PROGRESS = "logs/logged-tasks-are-not-in-progress"
GATE_TRACES = "logs/gate-traces-fit-outcomes"
REGRESSIONS = "logs/regressions-follow-the-baseline"
IN_ORDER = "manifests/tasks-are-in-dependency-order"
MATCH = "manifests/tasks-match-their-files"
SNAPSHOT = both(
    put("plan", "baseline", {"state": "snapshot-and-continue", "known-failing-snapshot": ["a"]}),
    put("log", "regression-detection.baseline-state", "snapshot-and-continue"),
)

# fmt: off
FAULTS = [
    Fault("tasks/work-is-found", "bare", lambda w: shutil.rmtree(w.root / "docs"),
          "docs/tasks", None),
    Fault("tasks/work-is-found", "bare", both(*(delete(f"T0{n}") for n in range(1, 5))),
          "docs/tasks/2026-01-15-001", None, ("index/rows-match-files",)),
    Fault("tasks/files-are-readable", "bare", swap("T02", "---\n", "Notes\n"), "T02", "Notes"),
    Fault("tasks/files-are-readable", "bare", swap("T02", "Part 2", "a: b"), "T02", "a: b"),
    Fault("tasks/files-are-readable", "bare", swap("T02", "priority: P1", "status: blocked"),
          "T02", "status: blocked"),
    in_field("tasks/ids-are-right", "bare", "T02", "id", T01),
    in_field("tasks/ids-are-right", "bare", "T02", "id", "2026-01-15-002-T02"),
    Fault("tasks/ids-are-right", "bare", copy_t01, "T01", "id:"),
    in_field("tasks/statuses-are-known", "bare", "T02", "status", "done"),
    Fault("tasks/statuses-are-known", "bare", drop("T02", "status"), "T02", "---"),
    Fault("tasks/one-criterion", "bare", append("T02", SECOND_BOX), "T02", "And it logs"),
    Fault("tasks/one-criterion", "bare", append("T02", "\n## Acceptance Criterion (2)\n\nMore.\n"),
          "T02", "(2)"),
    Fault("tasks/one-criterion", "bare", swap("T02", "- [x] ", ""), "T02", "Acceptance Criteria"),
    Fault("tasks/one-criterion", "bare", swap("T02", "Acceptance Criterion", "Goal"), "T02", "---"),
    Fault("tasks/one-criterion", "bare", cut("T02", r"(?<=Criterion\n)[^#]*"), "T02", "Criterion"),
    in_field("tasks/one-test", "bare", "T02", "files.test", []),
    in_field("tasks/one-test", "bare", "T02", "files.test", ["a.py", "b.py"]),
    Fault("tasks/one-test", "bare", drop("T02", "files.test"), "T02", "files:"),
    in_field("tasks/paths-are-relative", "bare", "T02", "files.create", ["/srv/a.py"]),
    Fault("tasks/checkbox-agrees", "bare", swap("T02", "[x]", "[ ]"), "T02", "[ ]"),
    Fault("tasks/checkbox-agrees", "bare", swap("T03", "[ ]", "[X]"), "T03", "[X]"),
    Fault("tasks/stopped-tasks-give-a-reason", "bare", drop("T03", "reason"), "T03", "status:"),
    Fault("tasks/stopped-tasks-give-a-reason", "bare", put("T04", "reason", " "), "T04", "status:"),
    in_field("tasks/template-is-filled-in", "bare", "T02", "priority", "urgent"),
    in_field("tasks/template-is-filled-in", "bare", "T02", "unit", "second"),

    Fault("index/rows-match-files", "bare", delete("index"), "index", None),
    Fault("index/rows-match-files", "bare", delete("T04"), "index", "T04"),
    Fault("index/rows-match-files", "bare", swap("index", "- [x] T02", "Gone"), "index", "T04"),
    Fault("index/rows-match-files", "bare", append("index", "- [x] T01 too\n"), "index", "too"),
    Fault("index/ticks-agree", "bare", swap("index", "[x] T02", "[ ] T02"), "index", "T02"),
    Fault("index/ticks-agree", "bare", swap("index", "[ ] T04", "[x] T04"), "index", "T04"),
    Fault("index/stopped-rows-say-why", "bare", swap("index", "— blocked:", ""), "index", "T03"),
    Fault("index/stopped-rows-say-why", "bare", swap("index", "skipped:", "blocked:"),
          "index", "T04"),
    Fault("index/stopped-rows-say-why", "bare",
          swap("index", "the service is not available yet", ""), "index", "T03"),
    Fault("index/suffixes-are-current", "bare", put("T03", "status", "not-started"),
          "index", "T03"),

    Fault("dependencies/exist", "bare", put("T03", "dependencies", [T01, T09]), "T03", T09),
    Fault("dependencies/exist", "bare", put("T02", "dependencies", ["T01"]), "T02", "T01"),
    Fault("dependencies/exist", "bare", swap("T02", "dependencies:", "depends-on:"), "T02", "---"),
    in_field("dependencies/have-no-cycle", "bare", "T01", "dependencies", [T02]),
    in_field("dependencies/have-no-cycle", "bare", "T03", "dependencies", [T03]),
    Fault("dependencies/were-met", "bare",
          both(put("T04", "dependencies", []), put("T02", "dependencies", [T04])), "T02", T04),

    Fault("artifacts/files-are-readable", "prose", lambda w: w.path("log").write_text("# Notes"),
          "log", "Notes"),
    Fault("artifacts/files-are-readable", "prose", swap("plan", "smart", "[smart"),
          "plan", "[smart"),
    Fault("artifacts/files-are-readable", "prose", fenced("Rows", "results: [a"), "log", "[a"),
    Fault("artifacts/headers-are-valid", "prose", append("manifest", MISTYPED_INPUT),
          "manifest", "type: request"),
    header("input", "source", "chat"),
    header("input", "timestamp", "2026-02-30T10:00:00Z"),
    header("manifest", "status", "draft"),
    header("manifest", "work-branch", None),
    header("manifest", "work-branch", "feature/sample"),
    header("manifest", "work-branch", "work/" + "a" * 51),
    header("manifest", "work-branch-base", None),
    header("plan", "executionMode", "batch"),
    header("log", "execute-id", "2026-01-15-1-execute"),
    Fault("artifacts/headers-are-valid", "prose", drop("log", "work-id"), "log", "execute-id:"),
    Fault("artifacts/headers-are-valid", "prose",
          both(put("manifest", "work-branch-state", "not-a-git-repo"),
               put("manifest", "work-branch-base", None)), "manifest", "work-branch:"),
    body("input", "goals", "many"),
    body("manifest", "tasks.1.files.test", ["a.py", "b.py"]),
    body("manifest", "tasks.1.acceptance-criterion", ["one", "two"]),
    body("manifest", "tasks", "see below"),
    body("plan", "test-environment.runner", "make"),
    body("plan", "test-environment.packageManager", "npm"),
    body("plan", "execution-list", 3),
    body("log", "results.0.outcome", "in-progress"),
    body("log", "results.0.reason", "none needed"),
    body("log", "results.0.index-checkbox-flipped", False),
    body("log", "results.2.index-checkbox-flipped", True),
    body("log", "results.2.reason", None),
    body("log", "results.2.retries-used", 3),
    without("manifest", "ready-tasks", "triage-id:"),
    without("plan", "policy.skip", "policy:"),
    without("log", "results", "execute-id:"),
    without("log", "results.0.gate-trace.red", "gate-trace:"),
    in_field("artifacts/files-are-named-by-id", "prose", "log", "execute-id",
             "2026-01-15-002-execute"),
    Fault("artifacts/work-folder-exists", "prose",
          both(*(put(name, "work-id", "2026-01-15-009") for name in ("manifest", "plan", "log"))),
          "manifest", "work-id:"),
    Fault("artifacts/chain-is-whole", "prose", delete("plan"), "log", "prepare-id:"),
    Fault("artifacts/chain-is-whole", "prose", delete("manifest"), "plan", "triage-id:"),
    disagreeing("triage-id", "2026-01-15-002-triage"),
    disagreeing("work-id", "2026-01-15-002"),
    disagreeing("work-branch", None),
    disagreeing("input-shape", "ad-hoc"),
    disagreeing("interactionMode", "detailed"),
    disagreeing("executionMode", "inline"),
    in_field("artifacts/chain-agrees", "run", "plan", "work-state", "nothing-ready"),

    in_field("inputs/one-shape-resolves", "run", "input", "ad-hoc", "Tidy up"),
    in_field("inputs/one-shape-resolves", "run", "input", "plan-id", "2026-01-15-009"),
    Fault("inputs/one-shape-resolves", "run", drop("input", "plan-id"), "input", "type:"),
    Fault("inputs/manifest-agrees", "run", put("input", "interactionMode", "detailed"),
          "manifest", "interactionMode:"),
    Fault("inputs/manifest-agrees", "prose",
          append("manifest", "```yaml\ntype: work-input\nad-hoc: Tidy up\n```\n"),
          "manifest", "input-shape:"),

    Fault(IN_ORDER, "planned", put("manifest", "tasks.1.dependencies", [T03]), "manifest", T03,
          ("plans/dependencies-run-first", MATCH)),
    Fault(IN_ORDER, "run", put("manifest", "tasks.1.dependencies", [T09]), "manifest", T09,
          (MATCH,)),
    in_field(MATCH, "run", "T02", "dependencies", []),
    in_field(MATCH, "run", "T04", "dependencies", [T01, T02]),
    in_field(MATCH, "planned", "T02", "files.test", ["tests/easier.py"]),
    Fault("manifests/tasks-belong-to-the-work", "planned",
          both(delete("plan"), put("manifest", "tasks.2.id", "2026-01-14-001-T03")),
          "manifest", "2026-01-14", ("manifests/tasks-have-files",)),
    Fault("manifests/tasks-have-files", "run",
          both(delete("T04"), swap("index", "- [ ] T04", "")), "manifest", T04),
    in_field("manifests/readiness-is-right", "run", "manifest", "tasks.1.ready", True),
    in_field("manifests/readiness-is-right", "run", "manifest", "tasks.0.ready", False),
    in_field("manifests/readiness-is-right", "run", "manifest", "ready-tasks", []),
    Fault("manifests/readiness-is-right", "run", put("manifest", "ready-tasks", [T01, T02]),
          "manifest", T02),
    in_field("manifests/readiness-is-right", "run", "manifest", "work-state", "nothing-ready",
             "artifacts/chain-agrees"),
    Fault("manifests/completed-tasks-are-listed", "run",
          put("manifest", "already-complete-tasks", [T02]), "manifest", T02),
    in_field("manifests/dependency-warning-fits", "run", "manifest", "dependency-warning",
             "expanded-to-upstream"),
    Fault("manifests/dependency-warning-fits", "planned",
          both(as_task_file_run, put("manifest", "dependency-warning", "expanded-to-upstream")),
          "manifest", T02),

    in_field("plans/list-fits-the-mode", "waves", "plan", "execution-list", [T01, T02, T03, T04]),
    Fault("plans/list-fits-the-mode", "run",
          put("plan", "execution-list", {"parallel": [T01, T02, T03, T04]}), "plan", "parallel:"),
    in_field("plans/list-fits-the-mode", "planned", "plan", "execution-list", [],
             "plans/list-matches-the-manifest"),
    in_field("plans/list-matches-the-manifest", "planned", "plan", "execution-list", [T02, T03]),
    Fault("plans/list-matches-the-manifest", "planned", put("plan", "execution-list.2", T09),
          "plan", T09),
    Fault("plans/dependencies-run-first", "run",
          put("plan", "execution-list", [T02, T01, T03, T04]), "plan", T02),
    Fault("plans/dependencies-run-first", "planned", put("plan", "execution-list.2", T02),
          "plan", T02),
    Fault("plans/dependencies-run-first", "waves",
          put("plan", "execution-list.parallel.waves", [[T01, T02], [T03, T04]]), "plan", T02),
    Fault("plans/high-risk-runs-inline", "run", put("manifest", "tasks.2.risk", "high"),
          "plan", "executionMode:"),
    in_field("plans/baseline-is-resolved", "planned", "plan", "baseline.state", "red"),
    in_field("plans/baseline-is-resolved", "prose", "plan", "baseline", "red"),
    in_field("plans/baseline-is-resolved", "run", "plan", "baseline.known-failing-snapshot", ["a"]),
    in_field("plans/gates-are-unaltered", "run", "plan", "retry-limit", 3),
    in_field("plans/gates-are-unaltered", "run", "plan", "applicable-gates", ["green"]),
    in_field("plans/skipping-upstream-was-chosen", "run", "plan", "upstream-skipped", True),

    Fault("logs/one-row-for-each-planned-task", "run", drop("log", "results.1"), "log", "results:",
          ("logs/counts-add-up",)),
    in_field("logs/one-row-for-each-planned-task", "run", "log", "results.1.task-id", T01),
    Fault(GATE_TRACES, "run", put("log", "results.0.gate-trace.red.passed", False), "log", "red:"),
    Fault(GATE_TRACES, "run", put("log", "results.0.gate-trace.refactor.passed", False),
          "log", "refactor:"),
    Fault(GATE_TRACES, "run", put("log", "results.2.gate-trace.refactor.passed", True),
          "log", "green:"),
    in_field("logs/gate-times-rise", "run", "log", "results.0.gate-trace.green.at", "2026-01-14"),
    in_field("logs/counts-add-up", "run", "log", "aggregators.blocked", 0),
    Fault("logs/counts-add-up", "prose", counts(total=5, left=0), "log", "total:"),
    in_field("logs/end-state-is-coherent", "run", "log", "aggregators.in-progress-left", 1),
    Fault("logs/end-state-is-coherent", "prose", counts(total=5, left=1), "log", "left:"),
    Fault("logs/end-state-is-coherent", "prose",
          fenced("Final Index State", "checklist-matches-task-files: false"), "log", "checklist"),
    in_field("logs/uncompleted-rows-are-listed", "run", "log", "final-index-state.uncompleted-rows",
             [T03]),
    in_field(REGRESSIONS, "run", "log", "regression-detection.baseline-state",
             "snapshot-and-continue"),
    in_field(REGRESSIONS, "run", "log", "regression-detection.snapshot-now-passing", ["a"]),
    Fault(REGRESSIONS, "prose", fenced("Regression Detection", "baseline-state: red"),
          "log", "red"),
    Fault(REGRESSIONS, "run",
          both(SNAPSHOT, put("log", "regression-detection.new-regressions", ["a"])),
          "log", "new-regressions:"),
    Fault("logs/completed-tasks-stay-completed", "run", reopen_t02("not-started"),
          "log", "outcome:"),
    Fault(IN_PROGRESS, "prose", reopen_t02("in-progress"), "T02", "status:"),
    Fault(IN_PROGRESS, "run",
          both(put("T03", "status", "in-progress"), swap("index", "— blocked:", "")),
          "T03", "status:"),
]

STAYS, TICKS = "completed-tasks-stay-completed", "ticks-are-never-reset"
CHANGES = [
    Fault(STAYS, "bare", put("T02", "status", "for-review"), "T02", "status:"),
    Fault(STAYS, "bare", delete("T02"), "T02", None),
    Fault(TICKS, "bare", swap("T02", "[x]", "[ ]"), "T02", "[ ]"),
    Fault(TICKS, "bare", swap("index", "[x] T02", "[ ] T02"), "index", "T02"),
]
# fmt: on


def healthy(root, start):
    usual = {"tasks": ["completed", "completed", "blocked", "skipped"]}
    return ArreioWork(root).build(**usual | STARTS[start])


def assert_reported(work, fault, found):
    (finding, *_) = found
    assert finding.path == (fault.file if "/" in fault.file else work.file(fault.file))
    assert finding.fix
    if fault.on_line is None:
        assert finding.line is None
    else:
        lines = (work.root / finding.path).read_text().splitlines()
        assert fault.on_line in lines[finding.line - 1]


@pytest.mark.parametrize("start", STARTS)
def test_each_starting_point_is_healthy(tmp_path, start):
    assert findings(healthy(tmp_path, start).root, "arreio") == {}


@pytest.mark.parametrize("fault", FAULTS, ids=lambda fault: fault.check)
def test_one_fault_is_reported_where_it_is(tmp_path, fault):
    work = healthy(tmp_path, fault.start)
    fault.edit(work)
    found = findings(tmp_path, "arreio")
    assert set(found) == {f"arreio/{check}" for check in (fault.check, *fault.also)}
    assert_reported(work, fault, found[f"arreio/{fault.check}"])


@pytest.mark.parametrize("fault", CHANGES, ids=lambda fault: fault.check)
def test_a_step_back_is_reported_where_it_is(tmp_path, fault):
    work = healthy(tmp_path, fault.start)
    base = commit_all(tmp_path)
    fault.edit(work)
    found = findings(tmp_path, "arreio", base)
    assert [check for check in found if check.startswith(CHANGE)] == [
        f"change/arreio/{fault.check}"
    ]
    assert_reported(work, fault, found[f"change/arreio/{fault.check}"])


def test_a_change_cannot_excuse_its_own_fault(tmp_path):
    work = ArreioWork(tmp_path).build()
    base = commit_all(tmp_path)
    work.set("T01", "files.test", [])
    run_suite(tmp_path, "--ship-update-baseline")
    assert run_suite(tmp_path, f"--ship-base={base}").failed_ids == {EXCUSES}


def test_every_check_has_a_one_fault_copy():
    checks = {c.id for criterion in profile_named("arreio").criteria for c in criterion.checks}
    covered = {EXCUSES, KEPT, *(f"arreio/{fault.check}" for fault in FAULTS)}
    assert checks == covered | {f"change/arreio/{fault.check}" for fault in CHANGES}
