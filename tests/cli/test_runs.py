"""`resume`, `record`, `finish`, `status` and `install`."""

import json
import os
import stat
import subprocess
import sys
from unittest.mock import Mock

import pytest

from pytest_shipmanifest.profiles.ship.ops import OPS
from pytest_shipmanifest.reference import store, task_files
from pytest_shipmanifest.runs.lookup import task_ids
from tests.support import run_pytest, snapshot, write

TASK = "TASK-DEMO-001"
IGNORE = "docs/tasks/.workflow/.gitignore"


def test_a_run_resumes_rightly_after_every_step(ship, fake_repo):
    fake_repo.add_task(TASK)
    statuses = {1: "implementing", 13: "ready_to_review", 15: "reviewing", 19: "ready_to_test"}
    statuses |= {21: "testing", 30: "done"}
    for step in range(1, 32):
        ran = ship("--json", "resume", TASK)
        assert (json.loads(ran.out)["step"], ran.status) == (step, 4 * (step in (19, 20, 30, 31)))
        if step in statuses:
            fake_repo.set_status(TASK, statuses[step])
        artefact = fake_repo.write(f"out/{step}.md", str(step))

        assert ship("record", TASK, step, "done", "--artefact", artefact).status == 4 * (
            step in (18, 29)
        )
    assert json.loads(ship("resume", TASK, "--json").out)["action"] == "complete"
    assert ship("finish", TASK, "done").status == 0
    assert fake_repo.task(TASK).read_manifest() is None
    assert "is done" in ship("resume", TASK).err


def test_it_works_from_a_subfolder_and_after_the_repo_moves(
    command, fake_repo, manifest_factory, monkeypatch
):
    manifest = manifest_factory(done_through=1)
    fake_repo.write("src/here.md", "a")
    fake_repo.write("top.md", "b")
    monkeypatch.chdir(fake_repo.root / "src")
    assert command(None, "record", TASK, 2, "done", "--artefact", "here.md").status == 0
    assert command(None, "record", TASK, 3, "done", "--artefact", "top.md").status == 0
    paths = [step["artefact_path"] for step in manifest.task.read_manifest()["steps"][1:]]
    assert paths == ["src/here.md", "top.md"]
    moved = fake_repo.root.rename(fake_repo.root.with_name("d\u00e9j\u00e0 moved"))
    (moved / "docs/tasks/demo").rename(moved / "docs/tasks/other")
    assert "steps 1-3 verified (3 artefacts" in command(moved, "resume", TASK).out


def test_resume_says_which_file_is_stale_and_a_dry_run_writes_nothing(
    ship, fake_repo, manifest_factory, artefact_corruptor
):
    manifest = manifest_factory(done_through=4)
    artefact_corruptor.delete(manifest.artefact(2))
    artefact_corruptor.delete(IGNORE)
    before = snapshot(fake_repo.root)
    assert "step-02.md: the file does not exist" in ship("resume", TASK, "--dry-run").out
    assert "stale from 2" in ship("status").out
    assert snapshot(fake_repo.root) == before
    ship("resume", TASK)
    assert f"docs/tasks/.workflow/{TASK}.ship.json" in fake_repo.ignored()


def test_afresh_is_the_way_past_a_new_version(ship, fake_repo, manifest_factory):
    manifest = manifest_factory(done_through=4, routed_back=2)
    fake_repo.bump_workflow_version()
    halted = ship("resume", TASK)
    assert (halted.status, f"resume {TASK} --afresh" in halted.out) == (3, True)
    assert ship("record", TASK, 5, "done").status == 2
    assert json.loads(ship("--json", "resume", TASK, "--afresh").out)["step"] == 1
    now = manifest.task.read_manifest()
    assert (now["workflow_version"], now["routed_back_count"]) == ("2.3.2", 2)


def test_with_no_workflow_a_new_run_is_refused_and_an_old_one_halts(
    ship, fake_repo, manifest_factory
):
    manifest_factory(done_through=1)
    new = fake_repo.add_task("NEW")
    fake_repo.path(fake_repo.workflow_doc).unlink()
    refused = ship("resume", "NEW")
    assert (refused.status, "shipmanifest install" in refused.err) == (2, True)
    assert ship("resume", TASK).status == 3
    assert OPS["resume"](new.request_fields)["step"] == 1


def test_a_damaged_manifest_is_set_aside_whole_and_ignored(ship, fake_repo, manifest_factory):
    manifest = manifest_factory.invalid("steps", None, done_through=2, routed_back=3)
    damaged = manifest.path.read_bytes()
    assert "steps: must be" in ship("status").out
    assert ship("record", TASK, 1, "done").status == 2
    assert "set aside" in ship("resume", TASK).out
    (aside,) = (path for path in fake_repo.ignored() if "set-aside" in path)
    assert fake_repo.path(aside).read_bytes() == damaged
    assert manifest.task.read_manifest()["routed_back_count"] == 3
    assert task_ids(fake_repo.root) == [TASK]


def test_a_manifest_of_another_contract_is_not_touched(ship, fake_repo, manifest_factory):
    manifest_factory.invalid("manifest_version", "ship-manifest@2", done_through=31)
    before = snapshot(fake_repo.root)
    assert (ship("resume", TASK).status, ship("finish", TASK, "done").status) == (3, 2)
    assert snapshot(fake_repo.root) == before


def test_unknown_fields_and_the_umask_are_kept(ship, manifest_factory):
    manifest = manifest_factory(failed_at=2)
    manifest.forge({"note": [1], "steps.1.by": "x", "hitl.who": "y"})
    earlier = os.umask(0o027)
    try:
        ship("record", TASK, 2, "done")
        ship("finish", TASK, "route-back")
    finally:
        os.umask(earlier)
    now = manifest.task.read_manifest()
    assert (now["note"], now["steps"][1]["by"], now["hitl"]["who"]) == ([1], "x", "y")
    if os.name == "posix":
        assert stat.S_IMODE(manifest.path.stat().st_mode) == 0o640


def test_a_status_change_is_seen_through_unusual_line_breaks(ship, fake_repo, manifest_factory):
    fake_repo.add_task(TASK, text=f'---\nid: {TASK}\ntitle: "a\u2028 b"\nstatus: draft\n---\n')
    manifest_factory(done_through=2)
    fake_repo.set_status(TASK, "testing")
    assert "continuing at step 3/31" in ship("resume", TASK).out


def test_an_intact_resume_writes_nothing_and_any_write_adds_the_task_file(ship, manifest_factory):
    manifest = manifest_factory(done_through=2)
    manifest.forge(drop=["task_file"])
    ship("resume", TASK)
    assert manifest.task.read_manifest() == manifest
    ship("record", TASK, 3, "done")
    assert manifest.task.read_manifest()["task_file"] == manifest.task.file


def test_repeating_a_record_loses_no_later_step(ship, manifest_factory):
    manifest = manifest_factory(done_through=6)
    ship("record", TASK, 2, "done", "--artefact", manifest.artefact(2))
    assert "continuing at step 7/31" in ship("resume", TASK).out


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["resume", "TASK-DEMO-01"], f"the nearest is '{TASK}'"),
        (["record", "TASK-NEW", 1, "done"], "has no run"),
        (["record", TASK, 0, "done"], "no step 0"),
        (["record", TASK, 32, "done"], "no step 32"),
        (["record", TASK, "x", "done"], "invalid int"),
        (["record", TASK, 3, "skipped"], "use one of pending, done, failed, skipped-conditional"),
        (["record", TASK, 3, "done", "--artefact", "missing.md"], "does not exist"),
        (["record", TASK, 3, "done", "--artefact", ""], "a folder"),
        (["record", TASK, 3, "done", "--artefact", "pipe"], "a pipe"),
        (["record", TASK, 3, "done", "--artefact", "../outside.md"], "out of the repo"),
        (["record", TASK, 3, "done", "--artefact", "link.md"], "out of the repo"),
        (["record", TASK, 3, "done", "--artefact", "./shared.md"], "step 1 recorded shared.md"),
        (
            ["record", TASK, 3, "done", "--artefact", store.manifest_path(TASK)],
            "cannot be an artefact",
        ),
        (["record", TASK, 1, "done", "--verdict", "x" * 2**20], "limit of 1 MiB"),
        (
            ["record", TASK, 3, "done", "--artefact", f"docs/tasks/demo/{TASK}-sample/spec.md"],
            "the task file",
        ),
        (["resume", "../../escape"], "plain file name"),
        (["resume", "a\nb"], "plain file name"),
        (["resume", "TWICE"], "keep one"),
        (["resume", "--afresh"], "name the task"),
        (["finish", TASK, "done"], "not done"),
        (["dance"], "invalid choice"),
    ],
    ids=lambda value: str(value)[-30:],
)
def test_bad_input_is_one_line_and_loses_nothing(
    ship, fake_repo, manifest_factory, arguments, message
):
    manifest_factory(done_through=2, artefacts={1: "shared.md"})
    fake_repo.add_backlog([{"id": "TASK-NEW"}, {"id": "TWICE"}, {"id": "TWICE", "module": "b"}])
    write(fake_repo.root, {"shared.md": "rewritten", "../outside.md": "x"})
    (fake_repo.root / "link.md").symlink_to("../outside.md")
    os.mkfifo(fake_repo.root / "pipe")
    before = snapshot(fake_repo.root.parent)
    ran = ship(*arguments)
    assert (ran.status, ran.out, len(ran.err.splitlines())) == (2, "", 1)
    assert message in ran.err
    assert snapshot(fake_repo.root.parent) == before


@pytest.mark.parametrize(
    "content", [b" " * (2**20 + 1), b"[" * 100_000, b"[" * 40 + b"]" * 40], ids=len
)
def test_a_manifest_past_a_limit_is_refused_and_kept(ship, manifest_factory, content):
    manifest = manifest_factory(done_through=1)
    manifest.path.write_bytes(content)
    ran = ship("resume", TASK)
    assert (ran.status, "limit" in ran.err) == (2, True)
    assert manifest.path.read_bytes() == content


@pytest.mark.skipif(os.name != "posix", reason="needs POSIX permissions")
def test_a_read_only_folder_is_one_line(fs, command, fake_repo, manifest_factory):
    from pyfakefs.helpers import reset_ids, set_uid

    manifest = manifest_factory(done_through=1)
    manifest.path.parent.chmod(0o555)
    for folder in (fake_repo.root, *fake_repo.root.parents):
        folder.chmod(0o755)
    set_uid(1234)
    try:
        with pytest.raises(store.Refused, match=r"cannot write .*: permission denied"):
            store.save(fake_repo.root, TASK, manifest | {"current_step": 9})
    finally:
        reset_ids()
    assert manifest.task.read_manifest() == manifest


def test_tasks_recorded_at_once_all_survive(fake_repo, manifest_factory):
    manifests = [manifest_factory(done_through=1, task_id=f"TASK-{n}") for n in range(4)]
    fake_repo.path(IGNORE).unlink()
    program = [sys.executable, "-m", "pytest_shipmanifest", "--root", fake_repo.root, "record"]
    writers = [subprocess.Popen([*program, m.task.id, "2", "done"]) for m in manifests]
    assert [writer.wait() for writer in writers] == [0] * 4
    assert [len(m.task.read_manifest()["steps"]) for m in manifests] == [2] * 4
    assert len(fake_repo.ignored()) == 4


def test_status_shows_each_run_although_one_is_broken(ship, manifest_factory):
    manifest_factory(parked_at="review_approval", task_id="A", routed_back=1)
    manifest_factory(done_through=2, task_id="B", workflow_version="1")
    manifest_factory(done_through=2, task_id="C").path.write_text("{")
    rows = [line.split() for line in ship("status").out.splitlines()[1:]]
    assert rows[0] == ["A", "reviewing", "18/31", "19", "review_approval", "1", "intact"]
    assert rows[1][-1] == "needs_human"
    assert "JSON:" in rows[2]


def test_install_keeps_what_is_there_and_changes_nothing_twice(command, tmp_path):
    write(tmp_path, {"docs/ship/ship-tasks.md": "Ours.", IGNORE: b"*.log\r\n*.ship.json"})
    assert len(command(tmp_path, "install").out.splitlines()) == 6
    assert (tmp_path / "docs/ship/ship-tasks.md").read_text() == "Ours."
    assert (tmp_path / IGNORE).read_bytes() == b"*.log\r\n*.ship.json\r\n*.ship.json.tmp.*\r\n"
    before = snapshot(tmp_path)
    assert "nothing to do" in command(tmp_path, "install").out
    assert snapshot(tmp_path) == before


def test_install_does_not_shadow_a_cyberos_that_is_yet_to_be_installed(command, tmp_path):
    write(tmp_path, {".gitignore": "node_modules\n/.cyberos/\n"})
    assert "install CyberOS first" in command(tmp_path, "install").err
    assert not (tmp_path / "docs").exists()


def test_the_api_works_in_memory_with_no_earlier_test_on_disk(tmp_path):
    test = """
        def test_it(fs, manifest_factory):
            from pytest_shipmanifest.reference import manifest, run
            made = manifest_factory(done_through=3)
            assert manifest.validate(made | {"steps": None})
            the_run = run.Run(*made.task.request_fields.values())
            assert the_run.resume().step == 4
            made.task.repo.bump_workflow_version()
            assert run.Run(*made.task.request_fields.values()).resume().action == "needs_human"
    """
    write(tmp_path, {"test_it.py": test})
    assert "1 passed" in run_pytest(tmp_path, "-p", "pyfakefs.pytest_plugin").out


def test_status_walks_the_backlog_once(ship, manifest_factory, monkeypatch):
    for number in range(3):
        manifest_factory(done_through=1, task_id=f"T-{number}").forge(drop=["task_file"])
    monkeypatch.setattr(task_files, "heads", walks := Mock(wraps=task_files.heads))
    assert (ship("status").out.count("intact"), walks.call_count) == (3, 1)


def test_install_writes_nothing_in_a_repo_that_git_refuses(ship, fake_repo):
    subprocess.run(["git", "init", "-q"], cwd=fake_repo.root, check=True)
    fake_repo.write(".git/config", "[broken")
    before = snapshot(fake_repo.root)
    ran = ship("install")
    assert (ran.status, snapshot(fake_repo.root)) == (2, before)
    assert "bad config" in ran.err
