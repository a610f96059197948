"""The command crosses no gate, revives no rejected work, and loses no proof."""

import errno
import json
import os
import re
import shlex

import pytest

from pytest_shipmanifest.profiles.ship.ops import OPS
from pytest_shipmanifest.readers import files
from pytest_shipmanifest.reference import store
from tests.support import snapshot

TASK = "TASK-DEMO-001"
READY = "ready_to_implement"


@pytest.fixture
def refusal(ship, fake_repo):
    """The message of a command that must be refused, and change nothing."""

    def call(*arguments):
        before = snapshot(fake_repo.root)
        ran = ship(*arguments)
        assert (ran.status, snapshot(fake_repo.root)) == (2, before), ran
        return ran.err

    return call


@pytest.fixture
def next_step(ship):
    return lambda: json.loads(ship("--json", "resume", TASK).out)["step"]


def edit(task, old, new):
    task.path.write_bytes(task.path.read_bytes().replace(old.encode(), new.encode()))


def append(path, text="- [x] more\n"):
    """Returns a function that undoes it."""
    before = path.read_bytes()
    path.write_bytes(before + text.encode())
    return lambda: path.write_bytes(before)


def test_record_says_what_is_next_and_asks_at_a_gate(ship, fake_repo, manifest_factory):
    manifest = manifest_factory(done_through=16)
    ran = ship("record", TASK, 17, "done")
    assert (ran.status, ran.out.splitlines()[1]) == (0, "next: step 18/31 (code-review-audit)")
    ran = ship("--json", "record", TASK, 18, "done")
    assert (ran.status, json.loads(ran.out)["next"]["gate"]) == (4, "review_approval")
    assert "ask a human" in ran.err
    assert manifest.task.read_manifest()["hitl"]["gate"] == "review_approval"
    fake_repo.set_status(TASK, "ready_to_test")
    assert ship("record", TASK, 19, "done").status == 0


@pytest.mark.parametrize("outcome", ["done", "skipped-conditional", "failed"])
@pytest.mark.parametrize("step", [19, 20, 21, 31])
def test_nothing_is_recorded_at_or_past_an_unproven_gate(refusal, manifest_factory, step, outcome):
    manifest_factory(parked_at="review_approval")
    assert "review_approval: ask a human" in refusal("record", TASK, step, outcome)


def test_forged_gate_steps_open_nothing(refusal, manifest_factory):
    manifest_factory(done_through=20, status="reviewing")
    assert "ask a human" in refusal("record", TASK, 21, "done")


@pytest.mark.parametrize("status", ["done", "implementing"])
@pytest.mark.parametrize(
    "copy",
    [
        *("_archive/old/spec.md", ".workflow/spec.md", "2026-01-15-001/spec.md"),
        *("demo/../_archive/spec.md", f"demo/{TASK}-sample/audit.md", "demo/copy.txt"),
    ],
)
def test_a_manifest_cannot_name_a_task_file_outside_the_backlog(
    ship, fake_repo, manifest_factory, copy, status
):
    manifest = manifest_factory(done_through=31, status="reviewing")
    text = manifest.task.path.read_text().replace("reviewing", status)
    fake_repo.write(os.path.normpath(f"docs/tasks/{copy}"), text)
    manifest.forge({"task_file": f"docs/tasks/{copy}"})
    assert (ship("resume", TASK).status, ship("finish", TASK, "done").status) == (4, 2)
    assert manifest.task.read_manifest()["task_file"] == manifest.task.file


def test_a_manifest_cannot_choose_the_approved_copy(refusal, fake_repo, manifest_factory):
    manifest = manifest_factory(done_through=31, status="reviewing")
    copy = "docs/tasks/other/copy.md"
    fake_repo.write(copy, manifest.task.path.read_text().replace("reviewing", "done"))
    manifest.forge({"task_file": copy})
    assert "keep one" in refusal("finish", TASK, "done")


def test_steps_are_recorded_in_order(refusal, manifest_factory):
    manifest = manifest_factory(done_through=4)
    assert "the run is at step 5/31" in refusal("record", TASK, 6, "done")
    assert "no condition" in refusal("record", TASK, 5, "skipped-conditional")
    append(manifest.artefact(2))
    assert "is stale" in refusal("record", TASK, 5, "done")


@pytest.mark.parametrize(
    ("status", "step", "back_to"),
    [("testing", 17, "reviewing"), ("done", 17, "reviewing"), ("done", 23, "testing")],
)
def test_an_old_approval_covers_no_new_work(
    ship, refusal, fake_repo, manifest_factory, status, step, back_to
):
    append(manifest_factory(done_through=25, status=status).artefact(step))
    assert f"back to {back_to}" in ship("resume", TASK).out
    assert f"back to {back_to}" in refusal("record", TASK, step, "done")
    fake_repo.set_status(TASK, back_to)
    assert ship("record", TASK, step, "done").status == 0


@pytest.mark.parametrize("how", ["route-back", "abandon", "afresh", "edit", "delete", "tear"])
def test_an_old_approval_covers_no_restart(ship, refusal, manifest_factory, how):
    manifest = manifest_factory(done_through=25)
    {
        "afresh": lambda: ship("resume", TASK, "--afresh"),
        "edit": lambda: append(manifest.task.path),
        "delete": manifest.path.unlink,
        "tear": lambda: manifest.path.write_text("{"),
    }.get(how, lambda: ship("finish", TASK, how))()
    assert "back to implementing" in ship("resume", TASK).out
    assert "back to implementing" in refusal("record", TASK, 1, "done")


@pytest.mark.parametrize("count", [0, 1])
@pytest.mark.parametrize(("pinned_at", "through"), [("testing", 29), (READY, 29), ("reviewing", 9)])
def test_a_status_that_went_back_needs_a_human(
    ship, refusal, next_step, fake_repo, manifest_factory, pinned_at, through, count
):
    manifest_factory(done_through=through, status=pinned_at, routed_back=count)
    fake_repo.set_status(TASK, READY)
    ran = ship("resume", TASK)
    assert (ran.status, "route-back" in ran.out, "branch" in ran.out) == (3, True, True)
    assert "gone back" in refusal("record", TASK, 1, "done")
    fake_repo.set_status(TASK, "testing")
    assert next_step() == through + 1


def test_a_status_that_never_left_the_start_is_no_rejection(
    ship, next_step, fake_repo, manifest_factory
):
    manifest_factory(done_through=1, status=READY)
    ship("record", TASK, 2, "done")
    assert next_step() == 3
    fake_repo.set_status(TASK, "implementing")
    ship("record", TASK, 3, "done")
    fake_repo.set_status(TASK, READY)
    assert ship("resume", TASK).status == 3


def test_done_needs_every_step(ship, refusal, fake_repo, manifest_factory):
    manifest = manifest_factory(failed_at=18, status="done")
    assert "step 18/31" in refusal("finish", TASK, "done")
    kept = manifest.path.read_bytes()
    aside = json.loads(ship("--json", "finish", TASK, "abandon").out)["set_aside"]
    assert (fake_repo.path(aside).read_bytes(), fake_repo.ignored()) == (kept, [aside])
    assert "no run" in refusal("finish", TASK, "abandon")


def test_a_run_whose_task_is_gone_can_be_abandoned(ship, refusal, manifest_factory):
    manifest_factory(done_through=1).task.path.unlink()
    assert "abandon" in refusal("resume", TASK)
    assert ship("finish", TASK, "abandon").status == 0


@pytest.mark.parametrize("status", ["on_hold", "closed", "duplicate", "cannot_reproduce", "held"])
def test_a_shelved_task_neither_starts_nor_goes_on(ship, refusal, manifest_factory, status):
    manifest = manifest_factory(done_through=2)
    manifest.task.path.write_text(manifest.task.path.read_text().replace("implementing", status))
    assert ship("resume", TASK).status == 3
    assert status in refusal("record", TASK, 3, "done")
    manifest.path.unlink()
    assert status in refusal("resume", TASK, "--force")


def test_a_blocked_task_starts_only_by_force(ship, refusal, fake_repo):
    fake_repo.add_backlog([{"id": "A", "depends_on": ["B", "C"]}, {"id": "B", "status": "testing"}])
    assert "waits for B (testing), C (no such task)" in refusal("resume", "A")
    assert ship("resume", "A", "--force").status == 0
    assert (ship("resume", "A").status, ship("record", "A", 1, "done").status) == (0, 0)
    ship("finish", "A", "route-back")
    assert "--force" in refusal("resume", "A")


@pytest.mark.parametrize("edited", ["task", "artefact"])
def test_proof_comes_back_with_the_bytes(ship, next_step, manifest_factory, edited):
    manifest = manifest_factory(done_through=10)
    path, stale = (manifest.task.path, 1) if edited == "task" else (manifest.artefact(5), 5)
    undo = append(path)
    assert next_step() == stale
    assert manifest.task.read_manifest()["steps"][9]["status"] == "pending"
    append(path)
    assert next_step() == stale
    undo()
    assert ship("record", TASK, 11, "done").status == 0
    undo = append(path)
    assert next_step() == stale
    assert ship("record", TASK, stale, "done").status == 0
    undo()
    assert next_step() == (1 if edited == "task" else 6)


def test_a_step_redone_with_the_same_bytes_brings_no_later_one_back(
    ship, next_step, manifest_factory
):
    manifest = manifest_factory(done_through=10)
    undo = append(manifest.artefact(5))
    next_step()
    undo()
    ship("record", TASK, 5, "done", "--artefact", manifest.artefact(5))
    assert next_step() == 6


@pytest.mark.parametrize(
    "change",
    [{"routed_back_count": 1}, {"withdrawn.statuses": 3}, {"withdrawn.task_sha256": None}],
    ids=str,
)
def test_proof_stays_withdrawn_once_another_hand_has_written(next_step, manifest_factory, change):
    manifest = manifest_factory(done_through=10)
    undo = append(manifest.artefact(5))
    next_step()
    manifest.update(manifest.task.read_manifest())
    manifest.forge(change)
    undo()
    assert next_step() == 5


def test_an_artefact_that_cannot_be_read_is_not_stale(refusal, manifest_factory, monkeypatch):
    locked = str(manifest_factory(done_through=4).artefact(2))

    def open_unless_locked(path, *arguments, **keywords):
        if path.replace("\\", "/") == locked.replace("\\", "/"):
            raise PermissionError(errno.EACCES, "Permission denied")
        return open(path, *arguments, **keywords)

    monkeypatch.setattr(files, "open", open_unless_locked, raising=False)
    assert "cannot verify step 2" in refusal("resume", TASK)
    assert "permission denied" in refusal("record", TASK, 5, "done")


def test_an_edit_is_refused_while_it_can_be_undone(ship, refusal, manifest_factory):
    undo = append(manifest_factory(done_through=4).task.path)
    for step in (1, 5):
        assert "undo that edit" in refusal("record", TASK, step, "done")
    undo()
    assert ship("record", TASK, 5, "done").status == 0


@pytest.mark.parametrize("through", [29, 31])
def test_an_accepted_task_may_gain_a_date(ship, manifest_factory, through):
    task = manifest_factory(done_through=through, status="done").task
    edit(task, "\nstatus", "\nshipped: 2026-03-02\nstatus")
    for step in range(through + 1, 32):
        assert ship("record", TASK, step, "done").status == 0
    assert json.loads(ship("--json", "resume", TASK).out)["action"] == "complete"
    assert ship("finish", TASK, "done").status == 0


@pytest.mark.parametrize(
    ("old", "new", "goes_on"),
    [
        ("priority: MUST", "priority: COULD\nshipped: 2026-03-02\nby: Kim", True),
        ("What to build.", "What to build.\nIt must also fly.", False),
    ],
)
def test_an_accepted_task_may_change_its_frontmatter_and_not_its_text(
    ship, fake_repo, manifest_factory, old, new, goes_on
):
    task = manifest_factory(done_through=28).task
    assert ship("record", TASK, 29, "done").status == 4
    fake_repo.set_status(TASK, "done")
    edit(task, old, new)

    assert (ship("record", TASK, 30, "done").status == 0) == goes_on
    assert ("the task file has changed" in ship("resume", TASK).out) != goes_on


def test_each_attempt_is_kept_and_its_reason_shown(ship, fake_repo, manifest_factory):
    first = manifest_factory(failed_at=3)
    ship("finish", TASK, "route-back", "--reason", "too slow\n::error::x")
    fake_repo.set_status(TASK, READY)
    assert "routed back: too slow\\n::error::x\n" in ship("resume", TASK).out
    ship("record", TASK, 1, "done", "--verdict", "second")
    ship("finish", TASK, "route-back")
    assert "too slow" not in ship("resume", TASK).out
    one, two = first.task.read_manifest()["attempts"]
    assert (one["steps"], [step["verdict"] for step in two["steps"]]) == (
        first["steps"],
        ["second"],
    )


def test_work_after_a_gate_does_not_outlive_a_new_approval(ship, next_step, manifest_factory):
    manifest_factory(done_through=29, artefacts={19: None, 20: None})
    assert ship("record", TASK, 19, "done").status == 0
    assert next_step() == 20


def test_a_new_verdict_is_no_repeat(ship, next_step, manifest_factory):
    manifest_factory(done_through=5, artefacts={2: None})
    ship("record", TASK, 2, "done", "--verdict", "pass")
    assert next_step() == 6
    ship("record", TASK, 2, "done", "--verdict", "reworked")
    assert next_step() == 3


def test_an_accepted_task_names_its_stale_report(ship, manifest_factory):
    manifest = manifest_factory(done_through=31)
    edit(manifest.task, "\nstatus", "\nshipped: 2026-03-02\nstatus")
    undo = append(manifest.artefact(29))
    assert "step 29 is stale" in ship("resume", TASK).out
    undo()
    assert "all 31 steps verified" in ship("resume", TASK).out


def test_a_task_file_that_cannot_be_read_is_not_called_unknown(refusal, manifest_factory):
    task = manifest_factory(done_through=3).task
    (task.repo.root / task.file).write_bytes(b"\xff")
    said = refusal("resume", TASK)
    assert (task.file in said, "abandon" in said) == (True, False)


def test_a_damaged_manifest_does_not_start_a_blocked_task(refusal, fake_repo):
    fake_repo.add_backlog([{"id": TASK, "depends_on": "D"}, {"id": "D"}])
    fake_repo.write(store.manifest_path(TASK), "{")
    assert "waits for D" in refusal("resume", TASK)


def test_a_route_back_that_is_retried_counts_once(ship, refusal, manifest_factory):
    manifest = manifest_factory(done_through=18)
    assert ship("finish", TASK, "route-back", "--reason", "slow").status == 0
    assert READY in refusal("finish", TASK, "route-back", "--reason", "slow")
    ship("record", TASK, 1, "failed")
    assert ship("finish", TASK, "route-back", "--reason", "slow").status == 0
    assert manifest.task.read_manifest()["routed_back_count"] == 2


def test_a_resume_with_no_task_names_the_unfinished_run(ship, manifest_factory):
    manifest_factory(done_through=3)
    ran = ship("resume")
    assert (ran.status, f"run `shipmanifest resume {TASK}`" in ran.err) == (1, True)


def test_a_shelved_task_with_no_run_is_not_told_to_abandon_one(refusal, fake_repo):
    fake_repo.add_task(TASK, status="on_hold")
    said = refusal("resume", TASK)
    assert ("on_hold" in said, "abandon" in said) == (True, False)


def test_the_resume_line_counts_no_artefact_past_a_failed_step(ship, manifest_factory):
    manifest_factory(done_through=5, failed_at=3)
    assert "steps 1-2 verified (2 artefacts," in ship("resume", TASK).out


def test_a_finished_task_is_not_told_to_resume(refusal, fake_repo):
    fake_repo.add_backlog([{"id": TASK, "status": "done"}])
    assert "already done" in refusal("record", TASK, 1, "done")


@pytest.mark.parametrize(
    "typed", ["docs/tasks/BACKLOG.md", "docs/../docs/tasks/BACKLOG.md", "link"]
)
def test_the_backlog_is_no_artefact(refusal, fake_repo, manifest_factory, typed):
    manifest_factory(done_through=1)
    fake_repo.path("link").symlink_to(fake_repo.write("docs/tasks/BACKLOG.md", "- [draft] A\n"))
    assert "cannot be an artefact" in refusal("record", TASK, 2, "done", "--artefact", typed)


def test_afresh_gets_past_an_oversized_manifest(ship, refusal, manifest_factory):
    manifest_factory(done_through=1).path.write_bytes(b" " * 2**21)
    assert "--afresh" in refusal("resume", TASK)
    assert "set aside" in ship("resume", TASK, "--afresh").out


def test_the_protocol_is_not_guarded(manifest_factory):
    task = manifest_factory(done_through=2, status="on_hold").task
    OPS["record"](task.request_fields | {"index": 21, "status": "done"})
    assert OPS["resume"](task.request_fields)["step"] == 3


@pytest.mark.parametrize("task_id", ["a b; $(c)", "it's", "-x"])
def test_a_printed_command_can_be_pasted(ship, fake_repo, task_id):
    fake_repo.add_task(task_id)
    assert ship("resume", "--", task_id).status == 0
    fake_repo.bump_workflow_version()
    (printed,) = re.findall("`shipmanifest (.*)`", ship("resume", "--", task_id).out)
    assert ship(*shlex.split(printed)).status == 0


@pytest.fixture
def case_blind_disk(request):
    if os.name != "nt":
        request.getfixturevalue("fs").is_case_sensitive = False


def test_ids_that_differ_only_in_case_lose_no_run(
    case_blind_disk, ship, refusal, fake_repo, manifest_factory
):
    manifest = manifest_factory(done_through=2, task_id="API-1")
    fake_repo.add_task("api-1", module="other")
    for arguments in (["resume", "api-1"], ["finish", "api-1", "abandon"]):
        assert "only in case" in refusal(*arguments)
    assert manifest.task.read_manifest() == manifest
    assert "another letter case" in ship("next", "--explain").err
