"""One fault at a time: which check reports it, in which file and on which line."""

from itertools import pairwise
from types import SimpleNamespace

import pytest

from pytest_shipmanifest.profiles.api import profile_named
from pytest_shipmanifest.profiles.devflow.builders.project import DevFlowProject
from tests.support import commit_all, findings, git, run_suite

EXCUSES = "change/dev-flow/baseline-excuses-nothing-new"
KEPT = "change/dev-flow/implementations-are-kept"  # tests/ship has its faults
PROFILE = ".codex/dev-flow.project.yaml"
OVERLAY = ".codex/dev-flow.project.local.yaml"
INIT = ".codex/project-init/state.yaml"
TASK = ".codex/tasks/task-1/state.yaml"
HEX = "ab" * 32
DROP = object()


def edit(file, field, value, reseal):
    return (
        file.remove(field, reseal=reseal)
        if value is DROP
        else file.set(field, value, reseal=reseal)
    )


def profile(field, value, reseal=True):
    return lambda repo: edit(repo.profile, field, value, reseal)


def task(field, value, reseal=True, **state):
    return lambda repo: edit(repo.project.add_task(**state), field, value, reseal)


def route(*statuses):
    def plant(repo):
        file = repo.project.add_task(status=statuses[-1])
        moves = enumerate(pairwise(statuses), start=1)
        entry = {"type": "state.transition"}
        file.set("history", [entry | {"sequence": n, "from": a, "to": b} for n, (a, b) in moves])

    return plant


def append(path, text):
    return lambda repo: repo.project.write(path, (repo.project.root / path).read_text() + text)


def unignore(word, create=lambda project: None):
    def plant(repo):
        create(repo.project)
        lines = (repo.project.root / ".gitignore").read_text().splitlines(keepends=True)
        repo.project.write(".gitignore", "".join(line for line in lines if word not in line))

    return plant


def force_add(create, path):
    def plant(repo):
        create(repo.project)
        git(repo.project.root, "init", "--quiet")
        git(repo.project.root, "add", "--force", path)

    return plant


def delete(repo):
    repo.profile.path.unlink()


def delete_beside_a_task(repo):
    delete(repo)
    repo.project.add_task()


def revise(revision, receipt=None):
    def plant(repo):
        old = repo.profile.read()["approval"]
        repo.profile.set("content.project.name", "Other", reseal=True)
        repo.profile.set("revision", revision, reseal=True)
        if receipt == "old":
            repo.profile.set("approval", old)
        elif receipt != "resealed":
            repo.profile.set("approval.approvedAt", "2040-01-01T00:00:00Z", reseal=True)

    return plant


def move_and_revise(repo):
    revise(2)(repo)
    renamed = DevFlowProject(repo.project.root, layout="forgix-in-codex")
    repo.profile.path.rename(renamed.root / ".codex/forgix.project.yaml")


DECISION = "content.decisions.0"
BLOCKED = {"status": "blocked", "stopped_at": "planning"}

# For each check: how to plant the fault, the file, and the text of the line that is blamed.
FAULTS = {
    "dev-flow/profile/something-to-judge": {"no-files": (delete, None, None)},
    "dev-flow/profile/shape": {
        "empty": (lambda repo: repo.project.write(PROFILE, ""), PROFILE, None),
        "not-yaml": (append(PROFILE, "note: a: b\n"), PROFILE, "note: a: b"),
        "key-twice": (append(PROFILE, "revision: 9\n"), PROFILE, "revision: 9"),
        "revision-zero": (profile("revision", 0), PROFILE, "revision: 0"),
        "no-decisions": (profile("content.decisions", DROP), PROFILE, "content:"),
        "dependency-is-text": (profile(f"{DECISION}.dependsOn", "x"), PROFILE, "dependsOn: x"),
    },
    "dev-flow/profile/known-version": {
        "newer": (profile("schemaVersion", 2), PROFILE, "schemaVersion: 2")
    },
    "dev-flow/profile/content-digest": {
        "edited": (profile(f"{DECISION}.value", "Other", False), PROFILE, "contentDigest:"),
        "field-added": (profile("content.note", None, False), PROFILE, "contentDigest:"),
    },
    "dev-flow/profile/approval-receipt": {
        "absent": (profile("approval", DROP), PROFILE, None),
        "agent": (profile("approval.actor", "agent"), PROFILE, "actor: agent"),
        "no-time": (profile("approval.approvedAt", "soon"), PROFILE, "approvedAt: soon"),
        "other-revision": (profile("approval.revision", 7), PROFILE, "revision: 7"),
        "other-identity": (profile("approval.profileId", "x"), PROFILE, "profileId: x"),
        "other-content": (profile("approval.contentDigest", HEX), PROFILE, HEX),
        "edited": (profile("approval.note", "x", False), PROFILE, "receiptDigest:"),
    },
    "dev-flow/profile/no-absolute-path": {
        name: (profile(f"{DECISION}.{field}", value), PROFILE, value)
        for name, (field, value) in {
            "source": ("sourceFingerprints.0.sourceRef", "/checkout"),
            "path-field": ("glossaryPath", "/my docs"),
            "whole-value": ("value", "/data/shop"),
            "top-folder": ("value", "/Users"),
            "system-source": ("sourceFingerprints.0.sourceRef", "/opt/shop/README.md"),
            "after-a-system-path": ("value", "Mount /var/log:/home/ann/logs first."),
            "like-program-files": ("value", r"See C:\Programming\shop."),
            "like-windows": ("value", r"D:\WindowsProjects\shop"),
            "wsl": ("value", "See /mnt/c/src/shop."),
            "mac-temporary": ("value", "/var/folders/x1/shop"),
            "removable-disk": ("value", "See /media/ann/disk."),
            "home": ("value", "~/src/shop"),
            "in-prose": ("value", "Sources are in /Users/ann/shop today."),
            "after-equals": ("value", "Set ROOT=/home/ann first."),
            "windows": ("value", r"See C:\src\shop."),
            "share": ("value", r"See \\files\shop."),
            "url": ("value", "See file:///checkout/a."),
        }.items()
    },
    "dev-flow/decisions/graph": {
        "unknown": (profile(f"{DECISION}.dependsOn", ["ghost"]), PROFILE, "- ghost"),
        "cycle": (profile(f"{DECISION}.dependsOn", ["naming"]), PROFILE, "dependsOn:"),
        "self": (profile(f"{DECISION}.dependsOn", ["stack"]), PROFILE, "dependsOn:"),
        "key-twice": (profile("content.decisions.3.key", "naming"), PROFILE, "key: naming"),
    },
    "dev-flow/decisions/no-drift": {
        "changed": (lambda repo: repo.project.change_source("naming"), PROFILE, "value: sha256:")
    },
    "dev-flow/git/profile-is-shared": {"ignored": (append(".gitignore", ".codex/"), PROFILE, None)},
    "dev-flow/git/local-files-are-ignored": {
        "overlay": (unignore("local", DevFlowProject.add_overlay), OVERLAY, None),
        "init": (unignore("init", DevFlowProject.add_init_state), INIT, None),
        "task": (unignore("tasks", DevFlowProject.add_task), TASK, None),
    },
    "dev-flow/git/no-local-file-is-tracked": {
        "overlay": (force_add(DevFlowProject.add_overlay, OVERLAY), OVERLAY, None),
        "init": (force_add(DevFlowProject.add_init_state, INIT), INIT, None),
        "task": (force_add(DevFlowProject.add_task, TASK), TASK, None),
    },
    "dev-flow/git/future-files-are-ignored": {"tasks": (unignore("tasks"), ".gitignore", None)},
    "dev-flow/lifecycle/shape": {
        "a-list": (lambda repo: repo.project.write(TASK, "[]"), TASK, None),
        "version-is-text": (task("schemaVersion", "five"), TASK, "schemaVersion: five"),
        "no-status": (task("status", DROP), TASK, None),
    },
    "dev-flow/lifecycle/schema-version": {"v4": (task("schemaVersion", 4), TASK, "Version: 4")},
    "dev-flow/lifecycle/status": {
        "removed": (task("status", "validating"), TASK, "status: validating"),
        "unverified": (task("verificationReceipt", DROP, status="finished"), TASK, None),
        "empty-receipt": (task("verificationReceipt", {}, status="finished"), TASK, "Receipt: {}"),
        "no-reason": (task("resumeReason", DROP, **BLOCKED), TASK, None),
        "no-resume-point": (task("resumeTo", DROP, **BLOCKED), TASK, None),
        "not-blocked": (task("resumeTo", "planning"), TASK, "resumeTo: planning"),
    },
    "dev-flow/lifecycle/legal-history": {
        "skips-gate": (route("planning", "executing"), TASK, "to: executing"),
        "skips-assure": (route("executing", "finished"), TASK, "to: finished"),
        "revived": (route("planning", "cancelled", "planning"), TASK, "to: planning"),
        "block-skips-gate": (route("planning", "blocked", "executing"), TASK, "to: executing"),
        "block-finishes": (route("verifying", "blocked", "finished"), TASK, "to: finished"),
        "will-skip-ahead": (task("resumeTo", "new", **BLOCKED), TASK, "resumeTo: new"),
        "gap": (task("history.1", DROP), TASK, "from: discovering"),
        "sequence-repeats": (task("history.2.sequence", 2), TASK, "sequence: 2"),
        "ends-elsewhere": (task("status", "verifying"), TASK, "status: verifying"),
        "absent": (task("history", DROP), TASK, "status: executing"),
        "malformed": (task("history.0.to", 3), TASK, "to: 3"),
    },
    "dev-flow/lifecycle/resumes-where-it-stopped": {
        "detour": (route("executing", "blocked", "verifying"), TASK, "to: verifying")
    },
    "dev-flow/gate/build-is-approved": {
        **{
            f"absent-when-{status}": (task("planApproval", DROP, status=status), TASK, None)
            for status in ("executing", "reviewing", "resolving_assure", "verifying", "finished")
        },
        "absent-when-blocked": (task("planApproval", DROP, status="blocked"), TASK, None),
        "agent": (task("planApproval.actor", "agent"), TASK, "actor: agent"),
        "rejected": (task("planApproval.decision", "rejected"), TASK, "decision: rejected"),
        "other-task": (task("planApproval.taskId", "x"), TASK, "taskId: x"),
        "other-artifact": (task("planApproval.artifactId", "x"), TASK, "artifactId: x"),
        "no-fingerprint": (task("planApproval.stateFingerprint", DROP), TASK, "planApproval:"),
        "from-the-future": (task("planApproval.stateRevision", 7), TASK, "stateRevision: 7"),
        "other-contract": (task("planApproval.contractDigest", HEX), TASK, HEX),
        "state-disagrees": (task("contractDigest", HEX, False), TASK, HEX),
        "contract-edited": (task("shape.contract.risk", "high", False), TASK, " digest:"),
        "receipt-edited": (task("planApproval.note", "x", False), TASK, "receiptDigest:"),
    },
    "change/dev-flow/profile-is-kept": {"deleted": (delete_beside_a_task, PROFILE, None)},
    "change/dev-flow/revision-rises": {
        "same": (revise(2), PROFILE, "revision: 2"),
        "falls": (profile("revision", 1), PROFILE, "revision: 1"),
        "moved": (move_and_revise, ".codex/forgix.project.yaml", "revision: 2"),
    },
    "change/dev-flow/receipt-is-new": {"old": (revise(3, "old"), PROFILE, "receiptDigest:")},
    "change/dev-flow/approval-time-is-new": {
        "resealed": (revise(3, "resealed"), PROFILE, "approvedAt:")
    },
}
# The faults that break a second rule by their nature.
ALSO = {
    ("dev-flow/lifecycle/status", "removed"): {"dev-flow/lifecycle/legal-history"},
    ("change/dev-flow/receipt-is-new", "old"): {"dev-flow/profile/approval-receipt"},
}


@pytest.mark.parametrize(
    ("check", "name"), [(check, name) for check, faults in FAULTS.items() for name in faults]
)
def test_a_fault_is_reported_where_it_is(tmp_path, check, name):
    plant, path, text = FAULTS[check][name]
    project = DevFlowProject(tmp_path)
    repo = SimpleNamespace(project=project, profile=project.add_profile(revision=2))
    base = commit_all(tmp_path) if check.startswith("change/") else None
    plant(repo)

    found = findings(tmp_path, "dev-flow", base)

    assert set(found) == {check} | ALSO.get((check, name), set())
    (finding,) = found[check]
    assert finding.path == path
    assert finding.fix
    if text is None:
        assert finding.line is None
    else:
        assert text in (tmp_path / path).read_text().splitlines()[finding.line - 1]


def test_a_change_cannot_excuse_its_own_fault(tmp_path):
    profile = DevFlowProject(tmp_path).add_profile()
    base = commit_all(tmp_path)
    profile.set("approval.actor", "bot")
    run_suite(tmp_path, "--ship-update-baseline")
    assert run_suite(tmp_path, f"--ship-base={base}").failed_ids == {EXCUSES}


def test_every_check_has_a_fault():
    criteria = profile_named("dev-flow").criteria
    assert {check.id for criterion in criteria for check in criterion.checks} == {
        *FAULTS,
        EXCUSES,
        KEPT,
    }
