"""The checks of ignore rules, backlog, manifests on disk and installer."""

import sys

import pytest

from pytest_shipmanifest import FakeRepo, ManifestFactory, settings
from pytest_shipmanifest.errors import NotRun
from pytest_shipmanifest.findings import Target
from pytest_shipmanifest.git import checkout, ignoring
from pytest_shipmanifest.git.process import GitFailed, GitMissing
from pytest_shipmanifest.profiles.ship.checks import ignore_file, installer
from tests.support import commit_all, findings, git, judge, write

IGNORE = "docs/tasks/.workflow/.gitignore"
MANIFEST = "docs/tasks/.workflow/TASK-DEMO-001.ship.json"
SPEC = "docs/tasks/demo/A-sample/spec.md"
BACKLOG = "docs/tasks/BACKLOG.md"


@pytest.fixture
def repo(installed):
    repo = FakeRepo(installed, empty=True)
    repo.add_backlog([{"id": "A"}, {"id": "A-1", "status": "done"}])
    repo.write(BACKLOG, "- [ready_to_implement] A-sample - x\n- [done] A-1-sample - y\n- [x] A\n")
    repo.manifest = ManifestFactory(repo)(done_through=2)
    return repo


def places(root):
    return {key: [(f.path, f.line) for f in found] for key, found in findings(root).items()}


def test_a_healthy_repo_has_no_finding_and_every_check_ran(repo):
    commit_all(repo.root)
    skipped = [key for key, said in judge(repo.root).items() if said]
    assert skipped == [
        "ac6/installer-scaffolds-the-ignore-file",
        "ac6/installer-ignores-only-run-state",
    ]


FAULTS = {
    "ac1/manifests-on-disk-are-valid": (
        lambda r: r.manifest.forge({"current_step": True}),
        MANIFEST,
        None,
    ),
    "ac1/manifests-on-disk-are-coherent": (
        lambda r: r.manifest.forge({"steps.1.index": 1, "steps.1.skill": r.skill(1)}),
        MANIFEST,
        None,
    ),
    "ac1/manifests-on-disk-follow-the-chain": (
        lambda r: r.manifest.forge({"steps.1.skill": "another-skill"}),
        MANIFEST,
        None,
    ),
    "ac4/runs-in-flight-match-the-workflow": (lambda r: r.bump_workflow_version(), MANIFEST, None),
    "ac5/task-files-are-readable": (
        lambda r: r.add_task("A", text="---\nid: A\nt: a: b\n---\n"),
        SPEC,
        3,
    ),
    "ac5/task-ids-are-unique": (lambda r: r.add_task("A", module="a"), SPEC, 2),
    "ac5/task-statuses-are-known": (
        lambda r: r.write("docs/tasks/b.md", "---\nid: B\nstatus: dne\n---\n"),
        "docs/tasks/b.md",
        3,
    ),
    "ac5/priorities-and-dates-are-readable": (
        lambda r: r.add_task("A", created="2026-02-30"),
        SPEC,
        6,
    ),
    "ac5/dependencies-exist": (lambda r: r.add_task("A", depends_on="GONE"), SPEC, 7),
    "ac5/dependencies-have-no-cycle": (lambda r: r.add_task("A", depends_on="A"), SPEC, 7),
    "ac5/backlog-rows-agree": (lambda r: r.set_status("A-1", "testing"), BACKLOG, 2),
    "ac6/manifests-are-ignored": (
        lambda r: r.write(IGNORE, "*.ship.json*\n!TASK-*-001.ship.json"),
        IGNORE,
        None,
    ),
    "ac6/no-manifest-is-tracked": (lambda r: r.git("add", "--force", MANIFEST), MANIFEST, None),
    "ac6/temporary-files-are-ignored": (lambda r: r.write(IGNORE, "*.ship.json\r\n"), IGNORE, None),
    "ac6/only-run-state-is-ignored": (lambda r: r.write(IGNORE, "*\n"), IGNORE, None),
    "ac7/done-tasks-have-no-manifest": (
        lambda r: r.set_status("TASK-DEMO-001", "done"),
        MANIFEST,
        None,
    ),
}


@pytest.mark.parametrize("check", FAULTS)
def test_one_fault_gives_one_finding_at_its_place(repo, check):
    damage, path, line = FAULTS[check]
    damage(repo)
    found = places(repo.root)
    if check == "ac4/runs-in-flight-match-the-workflow":
        del found["documents/are-confirmed"]  # the new version is new wording too
    assert found == {check: [(path, line)]}


def test_an_unreadable_task_is_not_taken_for_a_sound_one(repo):
    repo.add_task("A", text=b"\xe9")
    (unjudged,) = judge(repo.root)["ac5/dependencies-exist"]
    assert (type(unjudged), unjudged.path) == (NotRun, SPEC)


def test_a_torn_manifest_is_a_finding_and_a_leftover_is_not(repo):
    repo.write(MANIFEST + ".tmp.1", "{")
    repo.write(MANIFEST, "{\n\n,")
    assert places(repo.root) == {"ac1/manifests-on-disk-are-valid": [(MANIFEST, 3)]}


def test_nobody_elses_ignore_rules_count(repo, tmp_path, monkeypatch):
    commit_all(repo.root)
    write(tmp_path, {"config/git/ignore": "*.ship.json\n"})
    write(
        repo.root, {".gitignore": "*.ship.json\n", ".git/info/exclude": "*.ship.json\n", IGNORE: ""}
    )
    monkeypatch.setenv("XDG_CONFIG_HOME", str(tmp_path / "config"))
    assert "ac6/manifests-are-ignored" in findings(repo.root)


def test_a_refusal_by_git_is_no_clean_tree(repo, monkeypatch):
    with pytest.raises(NotRun, match="not in a git repository"):
        checkout.tracked(repo.root, "*")
    git(repo.root, "init")
    monkeypatch.setenv("GIT_TEST_ASSUME_DIFFERENT_OWNER", "1")
    monkeypatch.setenv("GIT_CONFIG_GLOBAL", "/dev/null")
    monkeypatch.setenv("GIT_CONFIG_NOSYSTEM", "1")
    with pytest.raises(GitFailed, match="dubious ownership"):
        checkout.tracked(repo.root, "*")


def ignore_results(root):
    """What the checks of AC6 that need no installer say, if anything."""
    said = {key: items for key, items in judge(root).items() if key.startswith("ac6/")}
    return {key: items for key, items in said.items() if items and "installer" not in key}


def link_inside(root):
    (root / "site [1]").mkdir()
    (root / "docs").rename(root / "site [1]/docs")
    (root / "docs").symlink_to("site [1]/docs")
    commit_all(root)


def link_to_another_repo(root):
    (root / "docs").rename(root.parent / "other")
    (root / "docs").symlink_to("../other")
    commit_all(root.parent / "other")
    write(root, {".gitignore": "/docs\n"})
    commit_all(root)


def submodule(root):
    commit_all(root / "docs")
    write(root, {".gitignore": "*.json\n"})  # which does not reach into it
    commit_all(root)


@pytest.mark.parametrize("arrange", [link_inside, link_to_another_repo, submodule])
def test_docs_is_judged_where_it_really_is(repo, arrange):
    arrange(repo.root)
    assert ignore_results(repo.root) == {}
    git(repo.root / "docs", "add", "--force", MANIFEST.removeprefix("docs/"))
    write(repo.root, {IGNORE: ""})
    assert {key: items[0].path for key, items in ignore_results(repo.root).items()} == {
        "ac6/manifests-are-ignored": IGNORE,
        "ac6/temporary-files-are-ignored": IGNORE,
        "ac6/no-manifest-is-tracked": MANIFEST,
    }


@pytest.mark.parametrize("is_healthy", [True, False])
def test_a_sparse_checkout_is_judged_by_what_git_holds(repo, is_healthy):
    if not is_healthy:
        repo.write(IGNORE, "")
    commit_all(repo.root)
    git(repo.root, "sparse-checkout", "set", "--no-cone", "/*", "!/docs/tasks/")
    assert not (repo.root / IGNORE).exists()
    assert len(ignore_results(repo.root)) == (0 if is_healthy else 3)


def test_many_folders_cost_no_more_git_calls_than_one(repo, monkeypatch):
    commit_all(repo.root)
    git(repo.root, "sparse-checkout", "set", "docs")
    calls = []
    monkeypatch.setattr(checkout, "git", lambda *words: calls.append(words) or b"")
    paths = {f"docs/tasks/.workflow/{number}/a.ship.json" for number in range(9)}
    assert (ignoring.ignored(repo.root, paths), len(calls)) == (paths, 1)


def test_a_deleted_ignore_file_is_not_taken_for_a_sparse_one(repo):
    commit_all(repo.root)
    (repo.root / IGNORE).unlink()
    assert "does not exist" in ignore_results(repo.root)["ac6/manifests-are-ignored"][0].message


@pytest.mark.parametrize("options", [(), ("--sparse", "--filter=blob:none")])
def test_what_a_clone_never_fetched_is_not_run(repo, tmp_path, options):
    (commit_all if options else submodule)(repo.root)
    git(repo.root, "config", "uploadpack.allowFilter", "true")
    git(tmp_path, "clone", *options, repo.root.as_uri(), "clone")
    (reason,) = ignore_results(tmp_path / "clone")["ac6/manifests-are-ignored"]
    assert (type(reason), reason.required) == (NotRun, True)
    assert ("sparse" if options else "submodule docs") in str(reason)


def test_with_no_git_the_ignore_checks_cannot_be_set_up(repo, monkeypatch):
    commit_all(repo.root)
    monkeypatch.setenv("PATH", "")
    for check in (ignore_file.unignored_manifests, lambda root: checkout.tracked(root, "*")):
        with pytest.raises(GitMissing):
            list(check(repo.root))


def with_installer(root, script, command="sh tools/install.sh"):
    write(root, {"shipmanifest.toml": f"installer = '{command}'", "tools/install.sh": script})
    return {key: [f.about for f in found] for key, found in findings(root).items()}


def test_a_sound_installer_passes_in_a_scratch_home(installed, tmp_path, monkeypatch):
    monkeypatch.setenv("HOME", str(tmp_path))
    script = f"""
        set -e; git config --global a.b c; mv "$HOME/.gitconfig" "$HOME/was-here"
        mkdir -p docs/tasks/.workflow && touch {IGNORE}
        grep -qx '[*].ship.json[*]' {IGNORE} || printf '\\n*.ship.json*\\n' >> {IGNORE}
    """
    assert with_installer(installed, script) == {}
    assert judge(installed)["ac6/installer-scaffolds-the-ignore-file"] == []
    assert not (tmp_path / "was-here").exists()


def test_an_installer_that_overwrites_is_found_out(installed):
    found = with_installer(
        installed, f"mkdir -p docs/tasks/.workflow; echo '*.ship.json' > {IGNORE}"
    )
    assert "ac6/installer-scaffolds-the-ignore-file" not in found  # the contract asks for no more
    should = found["ac6/installer-ignores-only-run-state"]
    assert "ac6/install-keeps-the-other-lines/other-patterns" in should
    found = with_installer(installed, f"mkdir -p docs/tasks/.workflow; touch {IGNORE}")
    assert "ac6/install-scaffolds-an-empty-repo" in found["ac6/installer-scaffolds-the-ignore-file"]


def test_an_installer_that_cannot_run_is_one_finding_that_no_baseline_excuses(installed):
    write(installed, {"shipmanifest.toml": f"installer = '{sys.executable}-missing'"})
    said = installer.findings(Target(installed, settings.load(str(installed))), "must")
    finding = next(said)
    with pytest.raises(NotRun):  # so that a baseline keeps the entries of the other cases
        next(said)
    assert ("cannot be run" in finding.message, finding.can_be_baselined) == (True, False)
