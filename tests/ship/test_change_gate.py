"""The change gate, on a committed repo fresh from `shipmanifest install`."""

import re
from itertools import pairwise

import pytest

from pytest_shipmanifest import settings
from pytest_shipmanifest.conformance.ship import GATE
from pytest_shipmanifest.errors import NotRun
from pytest_shipmanifest.findings import Finding, Notice, Target
from pytest_shipmanifest.git.history import Base
from pytest_shipmanifest.profiles.ship.checks.change_gate import versions
from pytest_shipmanifest.profiles.ship.layout import DEFAULT_LAYOUT
from tests.benchmarks.documents import LAYOUT_CHANGES
from tests.support import commit_all, git, run_suite

WORKFLOW, CONTRACT, _, _ = DEFAULT_LAYOUT
VERSION, CHAIN, RESUME, OBLIGATIONS, FIELDS = (check.id for check in GATE.checks)
WEAKENING = ("the status MUST NOT change", "the status may change")
NARRATIVE = "Two human gates stand\non the way."


@pytest.fixture
def repo(installed):
    commit_all(installed)
    return installed


def edit(path, old, new):
    text = path.read_text()
    path.write_text(text.replace(old, new, 1))
    return text[: text.index(old)].count("\n") + 1


def set_version(root, version):
    text = (root / WORKFLOW).read_text()
    (root / WORKFLOW).write_text(re.sub(r"(?m)^(workflow_version:).*", rf"\1 {version}", text))


def gate(root, base="HEAD", kind=Finding):
    target = Target(root, settings.load(str(root)), Base(root, base))
    said = {c.id: [item for item in c.judge(target) if isinstance(item, kind)] for c in GATE.checks}
    return {check_id: items for check_id, items in said.items() if items}


def notices(root, base="HEAD"):
    return " ".join(each.message for items in gate(root, base, Notice).values() for each in items)


def waive(root, *findings):
    lines = (
        dict(finding.details)["waiver"].replace('""', '"no run is harmed"') for finding in findings
    )
    (root / "shipmanifest.toml").write_text("[waivers]\n" + "\n".join(lines))


@pytest.mark.parametrize(
    ("path", "old", "new", "check_id"),
    [
        (WORKFLOW, "skill: task-audit", "skill: spec-audit", CHAIN),
        (WORKFLOW, '"step 3 ran"', '"step 2 ran"', CHAIN),
        (WORKFLOW, "is only a cache", "is a cache", RESUME),
        (WORKFLOW, *WEAKENING, OBLIGATIONS),
        (WORKFLOW, NARRATIVE, "Agents must sign their commits.", OBLIGATIONS),
        (WORKFLOW, NARRATIVE, "Never push on a Friday.", OBLIGATIONS),
        (WORKFLOW, "Run the whole test suite", "Run half of the test suite", OBLIGATIONS),
        (WORKFLOW, "workflow_id: ship-tasks", "purpose: Agents MUST hurry.", OBLIGATIONS),
        (CONTRACT, "| `updated_at` |", "| `changed_at` |", FIELDS),
        (CONTRACT, "| `hitl` |", "| `owner` | text | who runs it |\n| `hitl` |", FIELDS),
        (CONTRACT, "`pending`, `done`", "`pending`, `running`, `done`", FIELDS),
        (CONTRACT, "Every field is required.", "Few fields matter.", FIELDS),
    ],
)
def test_a_change_needs_a_higher_version(repo, path, old, new, check_id):
    edit(repo / path, old, new)
    assert set(gate(repo)) == {check_id}
    set_version(repo, "1.0.1")
    assert gate(repo) == {}


@pytest.mark.parametrize("change", LAYOUT_CHANGES.values(), ids=LAYOUT_CHANGES)
def test_layout_is_no_change(repo, change):
    for path in (repo / WORKFLOW, repo / CONTRACT):
        path.write_bytes(change(path.read_text()).encode())
    assert gate(repo) == {}


def test_reordering_and_narrative_are_no_change(repo):
    edit(repo / WORKFLOW, NARRATIVE, "People have the last word.")
    edit(repo / CONTRACT, "It is a cache", "It is merely a cache")
    head, *sections = (repo / WORKFLOW).read_text().split("\n## ")
    (repo / WORKFLOW).write_text("\n## ".join([head, *reversed(sections)]))
    assert gate(repo) == {}


def test_an_item_changes_with_the_force_of_its_lead_in(repo):
    lists = "\n\nAgents MUST:\n\n- {}\n\nAgents MUST NOT:\n\n- {}\n\n"
    edit(repo / WORKFLOW, NARRATIVE, lists.format("test", "guess"))
    commit_all(repo)
    edit(repo / WORKFLOW, lists.format("test", "guess"), lists.format("guess", "test"))
    assert set(gate(repo)) == {OBLIGATIONS}


def test_a_finding_shows_both_sentences_and_the_version_to_write(repo):
    line = edit(repo / WORKFLOW, "MUST NOT change until", "MUST NOT change before")
    ran = run_suite(repo, "--ship-base=HEAD", "--ship-impl=none", env={"COLUMNS": "200"})
    [result] = ran.results(outcome="failed")
    assert (ran.status, result["criterion"]) == (1, "change")
    assert (result["path"], result["line"]) == (WORKFLOW, line)
    assert re.search(r"before .*change until.*\n *after .*change before", ran.out)
    assert "workflow_version: 1.1.0" in ran.out


def test_versions_are_ordered_by_value():
    rising = ["0.9", "1.0.0-2", "1.0.0-alpha", "1.0.0-rc.2", "1.0rc10", "v1", "2.9", "2.10"]
    assert all(versions.rank(low) < versions.rank(high) for low, high in pairwise(rising))
    assert all(versions.rank(versions.following(each)) > versions.rank(each) for each in rising)


@pytest.mark.parametrize("lower", ["0.9.9", "1.0.0-rc.1", ""])
def test_a_lower_version_fails_and_has_no_waiver(repo, lower):
    set_version(repo, lower)
    [finding] = gate(repo)[VERSION]
    assert "fell" in finding.message
    assert "waiver" not in dict(finding.details)


@pytest.mark.parametrize("other", ["spring", "1.0", "1.0.0+build.2"])
def test_a_version_that_is_not_plainly_higher_fails_until_vouched_for(repo, other):
    set_version(repo, other)
    edit(repo / WORKFLOW, *WEAKENING)
    found = gate(repo)
    assert set(found) == {VERSION, OBLIGATIONS}
    waive(repo, *found[VERSION])
    assert gate(repo) == {}


def test_a_bump_lists_the_tasks_in_flight(repo, command):
    for task_id, status in (("T-1", "ready_to_implement"), ("T-2", "testing"), ("T-3", "done")):
        spec = repo / f"docs/tasks/m/{task_id}-x/spec.md"
        spec.parent.mkdir(parents=True)
        spec.write_text(f"---\nid: {task_id}\nstatus: {status}\n---\n")
    assert command(repo, "resume", "T-1").status == 0
    assert command(repo, "record", "T-1", 1, "done").status == 0
    set_version(repo, "1.1.0")
    assert notices(repo).endswith("need a human: T-1 (begun under 1.0.0), T-2 (testing)")


def test_a_waiver_covers_its_change_and_no_other(repo):
    edit(repo / WORKFLOW, *WEAKENING)
    waive(repo, *gate(repo)[OBLIGATIONS])
    assert gate(repo) == {}
    assert "applied" in notices(repo)

    edit(repo / WORKFLOW, "status may change", "status should change")
    assert set(gate(repo)) == {OBLIGATIONS}
    assert "unused" in notices(repo)


def test_a_waiver_outlasts_unrelated_commits_to_the_base(repo):
    edit(repo / WORKFLOW, *WEAKENING)
    waive(repo, *gate(repo)[OBLIGATIONS])
    git(repo, "commit", "--allow-empty", "--message", "Other work")
    assert gate(repo) == {}


def test_a_waiver_does_not_cover_the_same_edit_after_a_revert(repo):
    edit(repo / WORKFLOW, *WEAKENING)
    waive(repo, *gate(repo)[OBLIGATIONS])
    commit_all(repo)
    edit(repo / WORKFLOW, *reversed(WEAKENING))
    commit_all(repo)
    edit(repo / WORKFLOW, *WEAKENING)
    assert set(gate(repo)) == {OBLIGATIONS}


def test_a_waiver_that_the_base_already_had_is_spent(repo):
    edit(repo / WORKFLOW, *WEAKENING)
    waive(repo, *gate(repo)[OBLIGATIONS])
    git(repo, "add", "shipmanifest.toml")
    git(repo, "commit", "--message", "The waiver alone")
    waive(repo, *gate(repo)[OBLIGATIONS])
    assert gate(repo) == {}


@pytest.mark.parametrize("staged", [True, False])
@pytest.mark.parametrize("named_at_base", [True, False])
def test_a_moved_document_is_compared_with_its_old_self(repo, staged, named_at_base):
    def move(old, new):
        (repo / old).rename(repo / new)
        (repo / "shipmanifest.toml").write_text(f'documents.workflow = "{new}"')

    move(WORKFLOW, "first.md")
    if not named_at_base:
        (repo / "shipmanifest.toml").unlink()
    commit_all(repo)
    move("first.md", "second.md")
    edit(repo / "second.md", *WEAKENING)
    if staged:
        git(repo, "add", "--all")
    assert [finding.path for finding in gate(repo)[OBLIGATIONS]] == ["second.md"]


def test_a_linked_document_is_compared_by_its_contents(repo):
    (repo / WORKFLOW).rename(repo / "real.md")
    (repo / WORKFLOW).symlink_to("../../real.md")
    commit_all(repo)
    assert gate(repo) == {}
    edit(repo / "real.md", *WEAKENING)
    assert set(gate(repo)) == {OBLIGATIONS}


def test_a_new_document_passes_with_a_notice(installed):
    git(installed, "init")
    git(installed, "commit", "--allow-empty", "--message", "Nothing yet")
    assert gate(installed) == {}
    assert f"{WORKFLOW} is new" in notices(installed)


def test_a_deleted_document_fails(repo):
    (repo / CONTRACT).unlink()
    set_version(repo, "2.0.0")
    assert "deleted" in gate(repo)[FIELDS][0].message


def test_an_ignored_document_is_never_a_pass(installed):
    (installed / ".gitignore").write_text("docs/ship/\n")
    commit_all(installed)
    found = gate(installed)
    assert len(found) == len(GATE.checks)
    assert all("git ignores" in finding.message for [finding] in found.values())


def test_a_repo_that_only_installs_cyberos_is_told_to_drop_the_gate(tmp_path):
    (tmp_path / ".gitignore").write_text(".cyberos/\n")
    commit_all(tmp_path)
    assert "run without --ship-base" in gate(tmp_path)[CHAIN][0].fix


def test_a_base_that_cannot_be_read_is_no_silent_pass(repo):
    edit(repo / WORKFLOW, "workflow_id: ship-tasks", "workflow_id: a: b")
    commit_all(repo)
    edit(repo / WORKFLOW, "a: b", "ship-tasks")
    [finding] = gate(repo)[VERSION]
    assert "not valid YAML" in dict(finding.details)["before"]
    waive(repo, finding)
    assert gate(repo) == {}


def test_a_contract_that_never_was_is_left_to_the_document_checks(installed):
    (installed / CONTRACT).unlink()
    commit_all(installed)
    assert gate(installed) == {}
    assert set(gate(installed, kind=NotRun)) == {FIELDS}


@pytest.mark.parametrize(
    ("sentence", "obliges"),
    [
        ("Agents may approve their own work at a gate.", True),
        ("You need to run the linter first.", True),
        ("Reviewers need not read the diff.", True),
        ("It is no longer necessary to wait for the human.", True),
        ("Deploy to staging before step 30.", True),
        ("The backlog is always updated first.", True),
        ("This always felt long to us.", False),
        ("It may seem long, but we need the detail.", False),
    ],
)
def test_an_obligation_needs_no_must(repo, sentence, obliges):
    edit(repo / WORKFLOW, NARRATIVE, f"{NARRATIVE} {sentence}")
    assert list(gate(repo)) == [OBLIGATIONS] * obliges


def test_a_steps_row_is_an_obligation(repo):
    edit(repo / WORKFLOW, "approval. | `ready_to_test` |", "approval. | `done` |")
    assert list(gate(repo)) == [OBLIGATIONS]


def test_a_link_that_now_points_elsewhere_is_compared_with_what_it_pointed_to(installed):
    link = installed / WORKFLOW
    link.with_name("v2.md").write_text(link.read_text().replace("task-audit", "other-audit"))
    link.rename(link.with_name("v1.md"))
    link.symlink_to("v1.md")
    commit_all(installed)
    link.unlink()
    link.symlink_to("v2.md")
    assert list(gate(installed)) == [CHAIN]
