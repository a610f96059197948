"""The change gates of arreio and dev-flow, however a repo keeps its files."""

import pytest

from pytest_shipmanifest.profiles.arreio.builders.work import ArreioWork
from pytest_shipmanifest.profiles.devflow.builders.project import DevFlowProject
from tests.support import commit_all, findings, git, run_suite, write

STAYS_COMPLETED = "change/arreio/completed-tasks-stay-completed"


def link(folder):
    folder.rename(folder.with_name("real"))
    folder.symlink_to("real")


@pytest.fixture
def work(tmp_path):
    return ArreioWork(tmp_path, "2026-01-15-001").build(2, artifacts="none")


@pytest.mark.parametrize("folder", ["docs", "docs/tasks", "docs/tasks/2026-01-15-001"])
@pytest.mark.parametrize("arrange", [link, commit_all], ids=["link", "submodule"])
def test_a_completed_task_is_missed_behind_a_link_or_in_a_submodule(work, arrange, folder):
    arrange(work.root / folder)
    commit_all(work.root)
    assert findings(work.root, "arreio", "HEAD") == {}
    work.path("T02").unlink()
    assert STAYS_COMPLETED in findings(work.root, "arreio", "HEAD")


@pytest.mark.parametrize("arrange", [link, commit_all], ids=["link", "submodule"])
def test_work_can_be_archived_there(work, arrange):
    arrange(work.root / "docs")
    commit_all(work.root)
    git(work.root / "docs", "mv", "tasks/2026-01-15-001", "archived")
    assert STAYS_COMPLETED not in findings(work.root, "arreio", "HEAD")


@pytest.mark.parametrize(
    ("status", "failing"), [("completed ", []), ("not-started", [STAYS_COMPLETED])]
)
def test_work_outside_a_sparse_checkout_is_read_from_the_index(work, status, failing):
    base = commit_all(work.root)
    work.replace("T02", "status: completed", f"status: {status}")
    commit_all(work.root)
    git(work.root, "sparse-checkout", "set", "src")
    assert [name for name in findings(work.root, "arreio", base) if "change/" in name] == failing


@pytest.mark.parametrize("arrange", [link, commit_all], ids=["link", "submodule"])
def test_a_shared_profile_is_missed_there_too(tmp_path, arrange):
    profile = DevFlowProject(tmp_path).add_profile()
    arrange(profile.path.parent)
    commit_all(tmp_path)
    assert not any(name.startswith("change/") for name in findings(tmp_path, "dev-flow", "HEAD"))
    profile.path.unlink()
    assert "change/dev-flow/profile-is-kept" in findings(tmp_path, "dev-flow", "HEAD")


def test_a_shared_profile_outside_a_sparse_checkout_is_not_deleted(tmp_path):
    DevFlowProject(tmp_path).add_profile()
    commit_all(tmp_path)
    git(tmp_path, "sparse-checkout", "set", "src")
    assert "change/dev-flow/profile-is-kept" not in findings(tmp_path, "dev-flow", "HEAD")


def test_an_arreio_change_cannot_bring_its_own_baseline_entry(work):
    commit_all(work.root)
    write(work.root, {"docs/tasks/2026-01-15-001/T03-extra.md": "# No frontmatter\n"})
    assert run_suite(work.root, "--ship-update-baseline").status == 0
    ran = run_suite(work.root, "--ship-base=HEAD")
    assert (ran.status, ran.failed_ids) == (1, {"change/arreio/baseline-excuses-nothing-new"})
