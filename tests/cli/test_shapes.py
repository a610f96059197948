"""The command on a team's own chain, and the two workflows that it installs."""

import json

import pytest

from pytest_shipmanifest import FakeRepo
from pytest_shipmanifest.profiles.ship.layout import DEFAULT_LAYOUT, POINTER
from pytest_shipmanifest.readers import frontmatter
from tests.support import findings, run_suite, snapshot, write

REVIEW, FINAL = "review_approval", "final_acceptance"
APPROVED = {REVIEW: "ready_to_test", FINAL: "done"}


def workflow(*entries):
    chain = "".join(f"  - {{ skill: work, {entry} }}\n" for entry in entries)
    return f"---\nworkflow_version: 1.0.0\nskill_chain:\n{chain}---\n"


def numbered(last, gates):
    return workflow(*(f"step: {n}, gate: {gates.get(n, 'null')}" for n in range(1, last + 1)))


@pytest.mark.parametrize(
    ("last", "gates", "install"),
    [
        (1, {1: FINAL}, None),
        (8, {6: REVIEW, 8: FINAL}, ["install", "--short"]),
        (12, {7: REVIEW, 8: REVIEW, 12: FINAL}, None),
        (31, {19: REVIEW, 20: REVIEW, 30: FINAL, 31: FINAL}, ["install"]),
        (31, {31: FINAL}, None),
    ],
)
def test_a_task_goes_from_start_to_end(command, tmp_path, last, gates, install):
    repo = FakeRepo(tmp_path, empty=True)
    repo.add_task("A")
    if install:
        command(tmp_path, *install, "--approvals", "status")
    else:
        repo.write(repo.workflow_doc, numbered(last, gates))
    ran, asked = command(tmp_path, "resume"), []
    for step in range(1, last + 1):
        assert f"step {step}/{last} " in ran.out
        assert f" {step - 1}/{last} " in command(tmp_path, "status").out
        if ran.status == 4:
            assert command(tmp_path, "record", "A", step, "done").status == 2
            repo.set_status("A", APPROVED[gates[step]])
            asked.append(step)
        ran = command(tmp_path, "record", "A", step, "done")
    assert asked == [step for step in gates if gates.get(step - 1) != gates[step]]
    assert "finish A done" in ran.out
    assert f"no step {last + 1}" in command(tmp_path, "record", "A", last + 1, "done").err
    assert f"all {last} steps verified" in command(tmp_path, "resume", "A").out
    assert command(tmp_path, "finish", "A", "done").status == 0


@pytest.mark.parametrize(
    ("document", "error"),
    [
        (workflow("step: 1", f"step: 3, gate: {FINAL}"), ":5: the chain lacks step 2"),
        (workflow("step: 1", f"step: 1, gate: {FINAL}"), ":5: the chain repeats step 1"),
        (numbered(32, {32: FINAL}), ":35: the chain goes on to step 32"),
        (numbered(2, {1: "review", 2: FINAL}), ":4: unknown gate 'review'"),
        (numbered(4, {1: REVIEW, 3: REVIEW, 4: FINAL}), f":6: the gate {REVIEW} is split"),
        (numbered(12, {}), ":3: the chain does not end with the final gate"),
        (numbered(2, {1: FINAL, 2: REVIEW}), ":3: the chain does not end with the final gate"),
        (
            workflow(f"step: 1, gate: {REVIEW}, condition: risky", f"step: 2, gate: {FINAL}"),
            ":4: step 1 is a gate with a condition",
        ),
        (workflow(f"step: 0, gate: {REVIEW}", "step: 1"), ":4: step 0 is never recorded"),
        (workflow("step: 0"), ":3: the chain lists no step"),
        (workflow("step: one"), ":4: each `skill_chain` entry needs a `step` number"),
        (workflow(f"step: 1, Gate: {REVIEW}", f"step: 2, gate: {FINAL}"), ":4: `Gate` is not read"),
        (workflow(f"step: 1, hitl: {REVIEW}", f"step: 2, gate: {FINAL}"), ":4: `hitl` is not read"),
        (workflow(f"step: 1, gate: [{REVIEW}]", f"step: 2, gate: {FINAL}"), ":4: `gate`"),
        (numbered(1, {1: FINAL}).replace("skill_", "skill-"), ":3: `skill-chain` is not read"),
    ],
    ids=range(15),
)
def test_a_bad_chain_is_one_error_from_every_command(
    ship, fake_repo, manifest_factory, document, error
):
    manifest_factory(done_through=1, task_id="A")
    fake_repo.add_task("B")
    fake_repo.write(fake_repo.workflow_doc, document)
    before = snapshot(fake_repo.root)
    lines = ("install", "next", "status", "resume", "resume A", "record A 2 done", "finish A done")
    (said,) = {(ran.status, ran.out, ran.err) for ran in (ship(*line.split()) for line in lines)}
    assert said[:2] == (2, "")
    assert said[2].startswith(f"shipmanifest: {fake_repo.workflow_doc}{error}")
    assert snapshot(fake_repo.root) == before


@pytest.mark.parametrize("options", [[], ["--short"]])
def test_a_fresh_install_passes_the_strict_suite(command, tmp_path, options):
    FakeRepo(tmp_path, empty=True).git("status")
    command(tmp_path, "install", *options)
    ran = run_suite(tmp_path, "--ship-strict")
    assert (ran.status, ran.failed_ids) == (0, set())
    assert [row["outcome"] for row in ran.results(id="documents/are-confirmed")] == ["passed"]


def test_install_confirms_only_documents_that_it_wrote(command, tmp_path):
    write(tmp_path, {DEFAULT_LAYOUT.discipline: "Ours."})
    written = json.loads(command(tmp_path, "--json", "install").out)["written"]
    assert DEFAULT_LAYOUT.workflow in written
    assert not (tmp_path / "shipmanifest.lock").exists()


def test_a_pointer_that_has_drifted_is_a_finding(installed):
    wrapper = installed / DEFAULT_LAYOUT.wrapper
    wrapper.write_text(wrapper.read_text().replace("Takes a task", "Ships a task"))
    (finding,) = findings(installed)["ac3/wrapper-is-a-valid-skill"]
    assert (finding.path, "no longer the wrapper's" in finding.message) == (POINTER, True)
    (installed / POINTER).write_text("---\nname: ship-tasks\n---\nOur own words.\n")
    (finding,) = findings(installed)["ac3/wrapper-is-a-valid-skill"]
    assert (finding.path, "no `description`" in finding.message) == (POINTER, True)


def test_a_run_does_not_go_on_under_another_chain_of_the_same_version(ship, fake_repo):
    fake_repo.add_task("A")
    ship("resume", "A")
    ship("record", "A", 1, "done")
    (fake_repo.root / fake_repo.workflow_doc).unlink()
    ship("install", "--short")
    assert ship("resume", "A").status == 3
    assert "step 1/8" in ship("resume", "A", "--afresh").out


def test_a_first_step_gate_does_not_approve_a_rewritten_task(ship, fake_repo):
    fake_repo.write(fake_repo.workflow_doc, numbered(3, {1: REVIEW, 3: FINAL}))
    task = fake_repo.add_task("A")
    ship("resume", "A")
    fake_repo.set_status("A", "ready_to_test")
    assert ship("record", "A", 1, "done").status == 0
    fake_repo.write(task.file, (fake_repo.root / task.file).read_text() + "And more.\n")
    assert (ship("resume", "A").status, ship("record", "A", 1, "done").status) == (3, 2)
    fake_repo.set_status("A", "implementing")
    assert ship("resume", "A").status == 4


def test_claude_code_is_led_to_the_one_wrapper(installed):
    pointer, wrapper = (installed / path for path in (POINTER, DEFAULT_LAYOUT.wrapper))
    assert not pointer.is_symlink()
    assert frontmatter.fields(pointer.read_text()) == frontmatter.fields(wrapper.read_text())
    assert DEFAULT_LAYOUT.wrapper in frontmatter.split(pointer.read_text()).body


def test_a_repo_that_awaits_cyberos_is_told_so(command, tmp_path):
    FakeRepo(tmp_path, empty=True).add_task("A")
    write(tmp_path, {".gitignore": ".cyberos/\n"})
    assert command(tmp_path, "resume", "A").err.endswith("install CyberOS first\n")
    assert command(tmp_path, "next").status == 0
