"""The fixtures, as a downstream test uses them."""

import hashlib
import os

import pytest

from pytest_shipmanifest import FakeRepo, ManifestFactory
from pytest_shipmanifest.reference.manifest import contradictions, validate
from pytest_shipmanifest.reference.run import Run
from tests.support import chain, run_pytest, snapshot, write


def plan(manifest):
    run = Run(*manifest.task.request_fields.values())
    return run.plan(run.existing())


@pytest.mark.parametrize(
    ("arguments", "step", "gate"),
    [
        ({}, 1, None),
        ({"done_through": 10, "skipped": [3, 4], "routed_back": 2}, 11, None),
        ({"done_through": 25}, 26, None),
        ({"done_through": 25, "status": "reviewing"}, 19, "review_approval"),
        ({"parked_at": "review_approval"}, 19, "review_approval"),
        ({"parked_at": 31}, 31, "final_acceptance"),
        ({"failed_at": 18}, 18, None),
        ({"done_through": 31}, None, None),
    ],
)
def test_the_factory_writes_what_it_is_asked_for(manifest_factory, arguments, step, gate):
    manifest = manifest_factory(**arguments)
    assert manifest.task.read_manifest() == manifest
    assert validate(manifest) + contradictions(manifest, manifest.task.id) == []
    assert (plan(manifest).step, plan(manifest).gate, plan(manifest).stale_from) == (
        step,
        gate,
        None,
    )
    assert manifest["routed_back_count"] == arguments.get("routed_back", 0)


@pytest.mark.parametrize(
    ("arguments", "status", "step", "gate"),
    [
        ({}, "implementing", 1, None),
        ({"parked_at": "review_approval"}, "reviewing", 4, "review_approval"),
        ({"done_through": 4}, "ready_to_test", 5, None),
        ({"parked_at": "final_acceptance"}, "testing", 6, "final_acceptance"),
        ({"done_through": 6}, "done", None, None),
    ],
)
@pytest.mark.parametrize("fake_repo", [chain("wcwRwF")], indirect=True)
def test_the_factory_follows_the_shape(manifest_factory, arguments, status, step, gate):
    manifest = manifest_factory(**arguments)
    assert f"status: {status}\n" in manifest.task.path.read_text()
    assert (plan(manifest).step, plan(manifest).gate) == (step, gate)
    assert all(entry["skill"] == f"skill-{entry['index']}" for entry in manifest["steps"])


def test_a_repo_starts_from_any_workflow_document(tmp_path):
    text = (
        "\ufeff---\r\nworkflow_version: '7'\r\nskill_chain:\r\n- {step: 1, skill: build}\r\n"
        "- {step: 2, skill: accept, gate: final_acceptance}\r\n---\r\nOur words.\r\n"
    )
    repo = FakeRepo(tmp_path, workflow=text, workflow_doc="flows/ours.md")
    manifest = ManifestFactory(repo)(parked_at=2)
    assert repo.path("flows/ours.md").read_bytes() == text.encode()
    assert (manifest["workflow_version"], manifest.step(1)["skill"]) == ("7", "build")
    assert plan(manifest).gate == "final_acceptance"


def test_no_manifest_is_overwritten_unasked(fake_repo, manifest_factory):
    mine = fake_repo.add_task("TASK-DEMO-002")
    made = [manifest_factory(3), manifest_factory(5), manifest_factory.invalid("current_step", 0)]
    assert [each.task.id[-3:] for each in made] == ["001", "003", "004"]
    before = snapshot(fake_repo.root)
    with pytest.raises(ValueError, match="overwrite=True"):
        manifest_factory(20, task_id="TASK-DEMO-001")
    assert snapshot(fake_repo.root) == before
    assert [each.task.read_manifest() for each in made] == made
    assert mine.read_manifest() is None
    assert manifest_factory(7, overwrite=True) == made[0].task.read_manifest()


def test_the_factory_uses_the_task_and_files_that_are_there(fake_repo, manifest_factory):
    fake_repo.add_task("MINE", body="My words.\n")
    fake_repo.write("mine.md", "Mine.")
    manifest = manifest_factory(1, task_id="MINE", artefacts={1: "mine.md"}, current_step=9)
    assert "My words." in manifest.task.path.read_text()
    assert manifest.step(1)["artefact_sha256"] == hashlib.sha256(b"Mine.").hexdigest()
    assert manifest["current_step"] == 9


def test_task_and_version_changes_are_what_they_say(fake_repo, manifest_factory):
    manifest = manifest_factory(done_through=3)
    fake_repo.set_status(manifest.task.id, "on_hold")
    assert plan(manifest).step == 4
    fake_repo.set_body(manifest.task.id, "Other words.\n")
    assert manifest.task.path.read_text().endswith("depends_on: []\n---\n\nOther words.\n")
    assert plan(manifest).stale_from == 1
    assert (fake_repo.bump_workflow_version(), fake_repo.workflow_version) == ("2.3.2", "2.3.2")
    assert plan(manifest).action == "needs_human"


@pytest.mark.parametrize(
    ("call", "name"),
    [
        (lambda r, f, c: f(done_through=32), "done_through"),
        (lambda r, f, c: f(done_through=True), "done_through"),
        (lambda r, f, c: f(done_thru=3), "'done_thru'; the nearest is 'done_through'"),
        (lambda r, f, c: f(parked_at="review"), "parked_at"),
        (lambda r, f, c: f(5, parked_at=19), "parked_at"),
        (lambda r, f, c: f(failed_at=0), "failed_at"),
        (lambda r, f, c: f(skipped=3), "skipped"),
        (lambda r, f, c: f(3, artefacts=[3]), "artefacts"),
        (lambda r, f, c: r.add_task("A", depends_on=None), "depends_on"),
        (lambda r, f, c: f(routed_back=-1), "routed_back"),
        (lambda r, f, c: f(status="dne"), "status"),
        (lambda r, f, c: f(task_id="../x"), "id"),
        (lambda r, f, c: r.set_shape(["build"]), "shape: the chain does not end with the final"),
        (lambda r, f, c: r.set_shape([{"skill": "a", "gat": "b"}]), "the nearest is 'gate'"),
        (lambda r, f, c: r.set_shape(8), "shape must be a list"),
        (lambda r, f, c: r.set_shape(chain("wF")) or f(3), "done_through .* 0 to 2"),
        (lambda r, f, c: r.set_shape(chain("wF")) or f(parked_at="review_approval"), "parked_at"),
        (lambda r, f, c: FakeRepo(r.root, workflow_doc="../x.md"), "workflow_doc"),
        (lambda r, f, c: f(1, artefacts={1: "../x"}), "inside the fake repo"),
        (lambda r, f, c: f(current_step=0), "current_step"),
        (lambda r, f, c: f.invalid("current_step", 3), "still valid"),
        (lambda r, f, c: f.invalid("steps.99.index"), "steps.99.index"),
        (lambda r, f, c: f(2).artefact(3), "index"),
        (lambda r, f, c: r.set_status("NOPE", "done"), "task_id"),
        (lambda r, f, c: r.write("../x", ""), "path"),
        (lambda r, f, c: c.flip_byte(5), "path"),
        (lambda r, f, c: c.flip_byte(f(1).artefact(1), 999), "offset"),
        (lambda r, f, c: c.tear_manifest({}), "manifest"),
    ],
)
def test_a_wrong_argument_is_named(fake_repo, manifest_factory, artefact_corruptor, call, name):
    with pytest.raises((ValueError, TypeError), match=name):
        call(fake_repo, manifest_factory, artefact_corruptor)


DAMAGE = [
    "flip_byte",
    "truncate",
    "append",
    "delete",
    "change_line_endings",
    "turn_into_folder",
    "change_keeping_size_and_time",
]


@pytest.mark.parametrize("how", DAMAGE)
def test_damage_makes_a_step_stale_and_can_be_undone(
    fake_repo, manifest_factory, artefact_corruptor, how
):
    manifest = manifest_factory(done_through=3)
    before, moment = snapshot(fake_repo.root), manifest.artefact(2).stat().st_mtime_ns
    artefact_corruptor.touch(manifest.artefact(2))
    assert manifest.artefact(2).stat().st_mtime_ns > moment
    getattr(artefact_corruptor, how)(manifest.artefact(2))
    assert plan(manifest).stale_from == 2
    artefact_corruptor.swap(manifest.artefact(1), manifest.artefact(3))
    artefact_corruptor.leave_temp_file(manifest)
    artefact_corruptor.tear_manifest(manifest)
    artefact_corruptor.undo()
    assert snapshot(fake_repo.root) == before
    assert manifest.artefact(2).stat().st_mtime_ns == moment


def test_size_and_time_are_kept(fake_repo, artefact_corruptor):
    before = (file := fake_repo.write("a", "abc")).stat()
    artefact_corruptor.change_keeping_size_and_time("a")
    assert (file.read_text(), file.stat().st_mtime_ns) == ("abb", before.st_mtime_ns)


def test_damage_that_would_do_nothing_or_leave_the_repo_raises(fake_repo, artefact_corruptor):
    write(fake_repo.root, {"empty": "", "a": "same", "b": "same", "../outside": "x"})
    (fake_repo.root / "link").symlink_to("../outside")
    os.link(fake_repo.root.parent / "outside", fake_repo.root / "hard")
    before = snapshot(fake_repo.root.parent)
    for how, *arguments in [
        *(("flip_byte", "empty"), ("truncate", "empty"), ("append", "a", ""), ("swap", "a", "b")),
        *(("change_line_endings", "a"), ("delete", "missing"), ("swap", "a", "../outside")),
        *((how, path) for how in DAMAGE for path in ("../outside", "link", "hard")),
    ]:
        with pytest.raises(ValueError, match="path"):
            getattr(artefact_corruptor, how)(*arguments)
    assert snapshot(fake_repo.root.parent) == before


def test_git_starts_late_and_is_sealed_off(fake_repo, manifest_factory, tmp_path, monkeypatch):
    users = FakeRepo(tmp_path / "users")
    users.commit()
    write(
        tmp_path, {"config/git/ignore": "*.md\n", "config/git/config": "[commit]\ngpgsign = true\n"}
    )
    before = snapshot(users.root)
    monkeypatch.setenv("XDG_CONFIG_HOME", str(tmp_path / "config"))
    monkeypatch.setenv("GIT_DIR", str(users.root / ".git"))
    monkeypatch.setenv("GIT_INDEX_FILE", str(users.root / ".git/index"))
    task = manifest_factory().task
    assert not (fake_repo.root / ".git").exists()
    assert task.file in fake_repo.untracked()
    assert len(fake_repo.commit()) == 40
    assert (fake_repo.untracked(), task.file in fake_repo.tracked()) == ([], True)
    assert fake_repo.ignored() == [f"docs/tasks/.workflow/{task.id}.ship.json"]
    assert snapshot(users.root) == before


DOWNSTREAM = """
    import os, pytest

    def in_memory(fs, fake_repo, manifest_factory, artefact_corruptor):
        manifest = manifest_factory.invalid("current_step", True)
        artefact_corruptor.change_keeping_size_and_time(manifest.artefact(5))
        artefact_corruptor.undo()
        fake_repo.bump_workflow_version()
        with pytest.raises(RuntimeError, match="pyfakefs"):
            fake_repo.commit()
        assert fs.exists(manifest.path)
        fs.pause()
        assert not os.path.exists(str(fake_repo.root))
        fs.resume()

    def test_fs_first(fs, fake_repo, manifest_factory, artefact_corruptor):
        in_memory(fs, fake_repo, manifest_factory, artefact_corruptor)

    def test_on_disk_in_between(fake_repo, manifest_factory):
        assert manifest_factory(3).path.exists() and fake_repo.commit()

    def test_fs_last(artefact_corruptor, manifest_factory, fake_repo, fs):
        in_memory(fs, fake_repo, manifest_factory, artefact_corruptor)
"""


def test_beside_pyfakefs_the_repo_lives_in_memory(tmp_path):
    write(tmp_path, {"test_own.py": DOWNSTREAM})
    ran = run_pytest(tmp_path, "-p", "pyfakefs.pytest_plugin")
    assert "3 passed" in ran.out, ran.out


EVERY_BUILDER = """
    import pytest

    def test_first_of_its_process(fs, fake_repo, manifest_factory, artefact_corruptor):
        assert "current_step" not in manifest_factory.invalid("current_step")
        fake_repo.set_shape(["build", {"skill": "accept", "gate": "final_acceptance"}])
        manifest = manifest_factory(parked_at="final_acceptance", updated_at="2026-03-01T09:30:00Z")
        fake_repo.add_backlog([{"id": "A", "fields": {"tags": ["a: b"]}}])
        fake_repo.set_status("A", "done")
        fake_repo.set_body("A", "Words.")
        for how in {damage}:
            getattr(artefact_corruptor, how)(manifest.artefact(1))
            artefact_corruptor.undo()
        artefact_corruptor.leave_temp_file(manifest)
        artefact_corruptor.tear_manifest(manifest)
        for wrong in ({"done_thru": 1}, {"current_step": 0}, {"status": "dne"}):
            with pytest.raises(ValueError):
                manifest_factory(**wrong)
        assert fs.exists(manifest.path)
"""


def test_the_builders_work_in_memory_with_no_earlier_test_on_disk(tmp_path):
    write(tmp_path, {"test_own.py": EVERY_BUILDER.replace("{damage}", str(DAMAGE))})
    ran = run_pytest(tmp_path, "-p", "pyfakefs.pytest_plugin")
    assert "1 passed" in ran.out, ran.out


MARKED = """
    import pytest
    from pytest_shipmanifest import Refused

    @pytest.mark.ship_ac3
    def test_resumes(manifest_factory, ship_implementation):
        assert ship_implementation.resume(manifest_factory(3)).step == 4

    @pytest.mark.ship_ac7
    def test_refuses(fake_repo, ship_implementation):
        ship_implementation.start(task := fake_repo.add_task("A"))
        ship_implementation.save(task, task.read_manifest() | {"routed_back_count": 1})
        ship_implementation.record(task, 1, artefact=fake_repo.write("a.md", "a"))
        with pytest.raises(Refused):
            ship_implementation.finish(task, "done")
"""
WRONG = (
    "class Wrong:\n    def resume(self, **request):\n        return {'action': 'run', 'step': 1}\n"
)


def test_a_test_runs_once_for_each_subject_and_markers_make_a_table(tmp_path):
    subjects = "implementations = ['reference', 'python:wrong.py:Wrong']"
    write(tmp_path, {"test_own.py": MARKED, "wrong.py": WRONG, "shipmanifest.toml": subjects})
    ran = run_pytest(tmp_path, "--strict-markers", "-p", "xdist", "-n2")
    rows = [" ".join(line.split()) for line in ran.out.splitlines()]
    assert "AC3 resume 1 failed, 1 passed" in rows
    assert "AC7 done, route-back 1 passed, 1 skipped" in rows
    assert "AC1 schema not covered" in rows


def test_with_no_implementation_the_test_errors(tmp_path):
    write(tmp_path, {"test_own.py": MARKED, "shipmanifest.toml": ""})
    ran = run_pytest(tmp_path)
    assert ("2 errors" in ran.out, "--ship-impl=SPEC" in ran.out) == (True, True)


@pytest.mark.parametrize("options", [(), ("-p", "xdist", "-n2")])
def test_the_mounted_suite_runs_beside_a_repos_tests(installed, options):
    mount = (
        "from pytest_shipmanifest.conformance import test_ship_conformance\ndef test_own(): pass"
    )
    write(installed, {"test_own.py": mount, "docs/tasks/.workflow/.gitignore": ""})
    ran = run_pytest(installed, "--strict-markers", "--ship-report=report.json", "-v", *options)
    assert (ran.status, "Verdict: nonconformant" in ran.out) == (1, True)
    assert "test_own.py::test_own" in ran.out
    assert (installed / "report.json").exists()
    assert run_pytest(installed, "-k", "installer or test_own.py and not ac", *options).status == 0


def test_one_run_object_sees_an_edit_between_two_resumes(manifest_factory):
    task = manifest_factory(done_through=3).task
    run = Run(*task.request_fields.values())
    assert run.resume().step == 4

    task.repo.set_body(task.id, "Something else.\n")

    assert run.resume().step == 1
