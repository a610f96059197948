"""Healthy repos in their many forms, and what the checks do beyond one plain fault."""

import copy
import json
import os

import pytest

from pytest_shipmanifest import settings
from pytest_shipmanifest.errors import NotRun
from pytest_shipmanifest.findings import Target
from pytest_shipmanifest.profiles.api import profile_named
from pytest_shipmanifest.profiles.devflow.builders import examples
from pytest_shipmanifest.profiles.devflow.builders.project import DevFlowProject
from pytest_shipmanifest.profiles.devflow.readers.locations import LAYOUTS
from pytest_shipmanifest.profiles.devflow.reference.digest import digest
from pytest_shipmanifest.profiles.devflow.reference.lifecycle import STATUSES
from tests.support import commit_all, findings, git, judge, run_suite

DRIFT = "dev-flow/decisions/no-drift"
APPROVED = "dev-flow/gate/build-is-approved"
WRONG_TYPES = [None, True, [["x"]], {"x": {}}]


@pytest.fixture
def project(tmp_path):
    return DevFlowProject(tmp_path / "repo")


def found(project, base=None):
    return findings(project.root, "dev-flow", base)


def not_run(project, base=None):
    said = judge(project.root, "dev-flow", base)
    return {check for check, items in said.items() if any(isinstance(i, NotRun) for i in items)}


def places(value, path=()):
    """The path of every value inside `value`."""
    if isinstance(value, dict | list):
        for key in value if isinstance(value, dict) else range(len(value)):
            yield (*path, key)
            yield from places(value[key], (*path, key))


def replaced(data, path, value):
    node = data = copy.deepcopy(data)
    for part in path[:-1]:
        node = node[part]
    node[path[-1]] = value
    return data


@pytest.mark.parametrize("layout", LAYOUTS)
def test_a_full_project_passes_every_check(tmp_path, layout):
    project = DevFlowProject(tmp_path, layout=layout)
    project.add_profile()
    base = commit_all(tmp_path)
    project.add_profile({"stack": []}, revision=2)
    project.add_overlay()
    project.add_init_state()
    for status in STATUSES:
        project.add_task(status, status=status)
    assert not any(judge(tmp_path, "dev-flow", base).values())


@pytest.mark.parametrize("add", ["add_profile", "add_task", "add_overlay", "add_init_state"])
@pytest.mark.parametrize("layout", LAYOUTS)
def test_any_one_file_is_a_sign_and_enough(tmp_path, layout, add):
    project = DevFlowProject(tmp_path, layout=layout)
    target, profile = Target(tmp_path, settings.load(str(tmp_path))), profile_named("dev-flow")
    assert not profile.is_detected(target)
    getattr(project, add)()
    assert profile.is_detected(target)
    assert found(project) == {}


@pytest.mark.parametrize(
    "save",
    [
        lambda text: "\ufeff" + text,
        lambda text: text.replace("\n", "\r\n"),
        lambda text: f"# Generated.\n---\n{text}...\n",
        lambda text: text.replace("'20", "20").replace("Z'", "Z"),
        lambda text: text.replace("revision: 1", "revision: 1.0  # the first"),
    ],
    ids=["bom", "crlf", "markers", "bare-timestamps", "number-and-comment"],
)
def test_the_spelling_of_a_file_does_not_matter(project, save):
    for file in (project.add_profile(), project.add_task()):
        project.write(file.file, save(file.path.read_text()))
    assert found(project) == {}


@pytest.mark.parametrize(
    "fields",
    [
        {"value": "Routes such as /api/v1/orders and /users/42 are versioned."},
        {"value": "/api/v1/orders"},
        {"value": "Containers write logs to /var/log/app."},
        {"value": "Read /etc/shop.conf, run /usr/bin/env, cache in /tmp/shop and /mnt/data."},
        {"value": r"The service installs to C:\ProgramData\Shop and reads file:///etc/hosts."},
        {"value": r"It runs C:\Program Files\Shop\shop.exe and C:\Windows\notepad.exe."},
        {"value": "/var/log/app"},
        {"value": "See https://example.com/home/docs, src/var/log and ./tmp/out."},
        {"value": "Run /review before merging; read and/or write; import from @/lib/db."},
        {"value": r"Match a:\d+ in $HOME/tmp/x, ${ROOT}/var/x, <root>/etc/x and **/tmp/x."},
        {"contracts": ["/orders/list"], "routes": [{"path": "/health"}]},
        {"version": "1e3", "build": "089", "ratio": 0.5, "on": "yes", "été": None},
    ],
)
def test_routes_relative_paths_and_unseen_fields_pass(project, fields):
    project.add_profile().set("content.extra", fields, reseal=True)
    assert found(project) == {}


def test_every_value_under_content_is_covered(project):
    file = project.add_profile({"stack": [], "layout": ["stack"]})
    data = file.read()
    for path in places(data["content"], ("content",)):
        file.write(replaced(data, path, "other"))
        assert "dev-flow/profile/content-digest" in found(project), path


@pytest.mark.parametrize("wrong", WRONG_TYPES)
def test_no_wrong_type_in_a_profile_crashes_or_passes(project, wrong):
    (project.root / ".gitignore").unlink()
    profile = project.add_profile({"stack": []})
    data = profile.read()
    for path in places(data):
        project.write(profile.file, json.dumps(replaced(data, path, wrong)))
        assert found(project), path


@pytest.mark.parametrize("wrong", WRONG_TYPES)
def test_no_wrong_type_in_a_task_state_crashes_or_keeps_its_approval(project, wrong):
    state = project.add_task(status="blocked").read()
    covered = set()
    for number, path in enumerate(places(state)):
        file = f".codex/tasks/{number}/state.yaml"
        project.write(file, json.dumps(replaced(state, path, wrong)))
        if path[0] in ("planApproval", "shape", "contractDigest", "revision"):
            covered.add(file)
    assert {finding.path for finding in found(project)[APPROVED]} >= covered


def test_one_bad_file_hides_no_other(project):
    project.write(".codex/tasks/a/state.yaml", b"\xff")
    project.write(".forgix/tasks/b.json", "[" * 100_000)
    project.write(".forgix/tasks/c.json", '{"status": "new", "status": "executing"}')
    project.write(".forgix/tasks/d.json", '{\n"status": }')
    (project.root / ".codex/tasks/e/state.yaml").mkdir(parents=True)
    unapproved = project.add_task("z")
    unapproved.remove("planApproval")
    result = found(project)
    causes = ["not UTF-8", "a folder", "nested deeper", "given twice", "not valid JSON"]
    for cause, finding in zip(causes, result["dev-flow/lifecycle/shape"], strict=True):
        assert cause in finding.message
    assert [finding.path for finding in result[APPROVED]] == [unapproved.file]


def test_a_finding_in_json_has_its_line(tmp_path):
    project = DevFlowProject(tmp_path, layout="forgix")
    task = project.add_task()
    task.set("planApproval.actor", "agent", reseal=True)
    (finding,) = found(project)[APPROVED]
    assert '"agent"' in task.path.read_text().splitlines()[finding.line - 1]


def test_a_finding_keeps_its_name_when_decisions_move(project):
    names = []
    for graph in ({"a": ["ghost"], "b": []}, {"b": [], "a": ["b", "ghost"]}):
        project.add_profile(graph)
        names += [finding.about for finding in found(project)["dev-flow/decisions/graph"]]
    assert names == ["content.decisions.a.dependsOn.ghost"] * 2


def test_drift_lists_exactly_the_stale_decisions(project):
    project.add_profile()
    project.change_source("layout")
    (project.root / "sources/testing.md").unlink()
    assert [finding.about for finding in found(project)[DRIFT]] == ["layout", "naming"]
    assert DRIFT in not_run(project)


@pytest.mark.parametrize("source", ["../outside.md", "link.md", "pipe", "sources", "nul\0"])
def test_a_source_that_is_no_file_of_the_repo_is_unknown(project, source):
    (project.root.parent / "outside.md").write_text("Not ours.")
    (project.root / "link.md").symlink_to("../outside.md")
    os.mkfifo(project.root / "pipe")
    field = "content.decisions.0.sourceFingerprints.0.sourceRef"
    project.add_profile().set(field, source, reseal=True)
    assert found(project) == {}
    assert DRIFT in not_run(project)


def test_a_newer_state_needs_approval_but_not_the_old_lifecycle(project):
    task = project.add_task()
    state = task.read() | {"schemaVersion": 6, "history": [{"type": "state.transition"}]}
    contract = state["shape"]["contract"]
    contract["digest"] = state["contractDigest"] = digest(contract | {"digest": ""})
    state["planApproval"]["contractDigest"] = contract["digest"]
    examples.seal(state["planApproval"])
    task.write(state)
    assert found(project) == {}
    assert "dev-flow/lifecycle/legal-history" in not_run(project)
    task.remove("planApproval")
    assert set(found(project)) == {APPROVED}


def test_a_history_may_be_cut_short_and_hold_other_events(project):
    task = project.add_task()
    move = {"type": "state.transition"}
    history = [
        move | {"sequence": 40, "from": "blocked", "to": "executing"},
        {"type": "note", "sequence": 41},
        move | {"sequence": 42, "from": "executing", "to": "blocked"},
        move | {"sequence": 43, "from": "blocked", "to": "executing"},
    ]
    task.write(task.read() | {"history": history, "resumeTo": None})
    assert found(project) == {}


def test_a_state_that_does_not_name_itself_is_known_by_its_folder(project):
    task = project.add_task()
    task.remove("taskId")
    assert found(project) == {}
    task.path.parent.rename(task.path.parent.with_name("other"))
    assert set(found(project)) == {APPROVED}


def test_the_ignore_rules_of_an_enclosing_repo_count(project):
    project.add_task()
    (project.root / ".gitignore").unlink()
    git(project.root.parent, "init", "--quiet")
    assert set(found(project)) == {"dev-flow/git/local-files-are-ignored"}
    (project.root.parent / ".gitignore").write_text("**/.codex/tasks/\n")
    assert found(project) == {}


def test_ignore_rules_are_not_run_where_git_is_not_used(project):
    (project.root / ".gitignore").unlink()
    project.add_overlay()
    assert set(found(project)) == {"dev-flow/profile/something-to-judge"}
    project.add_task()
    assert found(project) == {}
    assert "dev-flow/git/local-files-are-ignored" in not_run(project)


def test_a_repo_that_ignores_the_whole_target_has_no_say(project):
    project.add_profile()
    (project.root.parent / ".gitignore").write_text("repo/\n")
    git(project.root.parent, "init", "--quiet")
    assert found(project) == {}


def test_a_linked_folder_is_judged_where_it_really_is(project):
    project.add_task()
    (project.root / ".codex").rename(project.root / "agents")
    (project.root / ".codex").symlink_to("agents")
    assert set(found(project)) == {"dev-flow/git/local-files-are-ignored"}
    project.write(".gitignore", "agents/tasks/\n")
    assert found(project) == {}


def test_a_submodule_is_judged_by_its_own_rules_and_index(project):
    project.add_profile()
    task = project.add_task()
    commit_all(project.root / ".codex")  # the rules of the repo around it do not reach in
    commit_all(project.root)
    paths = {check: [each.path for each in items] for check, items in found(project).items()}
    assert paths["dev-flow/git/local-files-are-ignored"] == [task.file]
    assert paths["dev-flow/git/no-local-file-is-tracked"] == [task.file]


def test_ignore_rules_outside_a_sparse_checkout_still_count(project):
    project.add_profile()
    commit_all(project.root)
    git(project.root, "sparse-checkout", "set", "--no-cone", "/.codex/")
    project.add_task()
    assert not (project.root / ".gitignore").exists()
    assert found(project) == {}


def test_a_profile_outside_a_sparse_checkout_is_still_judged(project):
    project.add_profile().set("approval.actor", "bot")
    commit_all(project.root)
    git(project.root, "sparse-checkout", "set", "src")
    assert set(found(project)) == {"dev-flow/profile/approval-receipt"}


def test_a_profile_added_by_force_is_shared(project):
    profile = project.add_profile()
    project.write(".gitignore", ".codex/\n")
    commit_all(project.root)
    git(project.root, "add", "--force", profile.file)
    assert found(project) == {}


def test_moving_or_reformatting_the_profile_is_no_change(project):
    profile = project.add_profile()
    base = commit_all(project.root)
    DevFlowProject(project.root, layout="forgix").write(
        ".forgix/project.yaml", json.dumps(profile.read(), sort_keys=True)
    )
    profile.path.unlink()
    assert found(project, base) == {}
    assert "change/dev-flow/revision-rises" not in not_run(project, base)


def test_a_first_profile_has_nothing_to_be_compared_with(project):
    base = commit_all(project.root)
    project.add_profile()
    assert found(project, base) == {}
    assert "change/dev-flow/revision-rises" in not_run(project, base)


def test_the_suite_detects_the_profile_and_changes_nothing(project):
    project.add_profile()
    project.add_task()
    commit_all(project.root)
    before = git(project.root, "status", "--porcelain", "--ignored", "-uall")
    ran = run_suite(project.root, "--ship-impl=reference", "--ship-strict")
    assert (ran.status, ran.report["verdict"]) == (0, "conformant")
    assert {(row["profile"], row["outcome"]) for row in ran.results()} == {("dev-flow", "passed")}
    assert git(project.root, "status", "--porcelain", "--ignored", "-uall") == before


def test_deleting_the_only_sign_does_not_escape_the_gate(project):
    profile = project.add_profile()
    base = commit_all(project.root)
    profile.path.unlink()
    ran = run_suite(project.root, f"--ship-base={base}")
    assert ran.status == 1
    assert "change/dev-flow/profile-is-kept" in ran.failed_ids


@pytest.mark.parametrize(
    "path", [".codex/dev-flow.yaml", ".codex/forgix.yaml", ".forgix/config.yaml"]
)
def test_a_repo_with_only_a_configuration_file_is_judged_as_dev_flow(project, path):
    project.write(path, "schemaVersion: 1\n")
    ran = run_suite(project.root)
    assert (ran.status, ran.report["verdict"]) == (0, "partial")
    assert {row["profile"] for row in ran.results()} == {"dev-flow"}


@pytest.mark.parametrize("text", ["", "- a\n", "a: b: c\n"])
def test_a_broken_configuration_file_fails(project, text):
    project.write(".codex/dev-flow.yaml", text)
    (finding,) = found(project)["dev-flow/profile/something-to-judge"]
    assert finding.path == ".codex/dev-flow.yaml"


def version_6(project, status="assuring", **receipt):
    task = project.add_task()
    state = task.read() | {"schemaVersion": 6, "status": status, "risk": "medium"}
    state["shape"]["contract"]["artifactId"] = state.pop("artifactId")
    state["planApproval"] |= receipt
    examples.bind_task(state)
    task.write(state)
    return task


@pytest.mark.parametrize(
    ("status", "resume_to"),
    [("assuring", None), ("blocked", "assuring"), ("unheard_of", None), ("blocked", "unheard_of")],
)
def test_a_tampered_contract_fails_in_a_newer_status(project, status, resume_to):
    task = version_6(project, status)
    task.set("resumeTo", resume_to)
    assert found(project) == {}
    task.set("shape.contract.objective", "Something else")
    assert set(found(project)) == {APPROVED}


def test_version_6_needs_an_approval_only_after_gate(project):
    version_6(project, "awaiting_shape_decision").remove("planApproval")
    assert (found(project), APPROVED in not_run(project)) == ({}, False)
    version_6(project).remove("planApproval")
    assert set(found(project)) == {APPROVED}


@pytest.mark.parametrize(
    ("field", "value"),
    [
        ("schemaVersion", 5),
        ("risk", "high"),
        ("shape.contract.risk", "critical"),
        ("planApproval.issueRef", ""),
        ("planApproval.schemaVersion", 2),
        ("planApproval.actor", "agent"),
        ("planApproval.artifactId", "another-plan"),
    ],
)
def test_a_policy_may_approve_within_its_limits(project, field, value):
    task = version_6(project, "executing", actor="autonomous_policy", issueRef="#12")
    assert found(project) == {}
    task.set(field, value, reseal=True)
    assert set(found(project)) == {APPROVED}


@pytest.mark.parametrize("version", [5, 6])
@pytest.mark.parametrize(
    ("good", "bad"),
    [
        ({"results": {"V1": "passed"}}, {"results": {"V1": "failed"}}),
        ({"results": {"V1": True}}, {"results": {"V1": False}}),
        ({"validations": [{"result": "not_applicable"}]}, {"validations": [{"result": "FAIL"}]}),
        ({"checks": [{"passed": True, "cached": False}]}, {"checks": [{"passed": False}]}),
        ({"failed": []}, {"failed": ["V1"]}),
        ({"failed": []}, {"failed": [{"id": "V1"}]}),
        ({"failed": 0}, {"failed": 1}),
        ({"failed": {"unit": {"status": "none"}}}, {"failed": {"unit": 2}}),
    ],
)
def test_a_finished_task_has_no_failed_validation(project, version, good, bad):
    task = project.add_task(status="finished")
    task.set("schemaVersion", version)
    task.set("verificationReceipt", good)
    assert found(project) == {}
    task.set("verificationReceipt", bad)
    assert set(found(project)) == {"dev-flow/lifecycle/status"}


def test_failed_evidence_is_a_fault_once_version_6_claims_success(project):
    task = version_6(project)
    task.set("assurance", {"evidenceIndex": [{"result": "passed"}, {"result": "failed"}]})
    assert found(project) == {}
    task.set("assurance.receipt", {"taskId": "task-1"})
    (finding,) = found(project)["dev-flow/lifecycle/status"]
    assert finding.about == "assurance.evidenceIndex.1.result"
