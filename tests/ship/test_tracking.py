"""Which files the lock tracks. The work tree and its commit must agree."""

import pytest

from pytest_shipmanifest import settings
from pytest_shipmanifest.findings import Target
from pytest_shipmanifest.git.history import Revision
from pytest_shipmanifest.profiles.ship.documents import tracking
from pytest_shipmanifest.profiles.ship.layout import DEFAULT_LAYOUT, POINTER
from tests.ship.editing import append
from tests.support import commit_all, findings, git, write

WORKFLOW, _, _, WRAPPER = DEFAULT_LAYOUT
CONFIRMED = "documents/are-confirmed"


def tracked(root, top=None):
    """By path, the group of each tracked file that `install` did not write."""
    commit_all(top or root)
    groups = tracking.in_work_tree(Target(root, settings.load(str(root)))).groups
    assert tracking.at(Revision(root, "HEAD")).groups == groups
    return {path: groups[path] for path in groups.keys() - {*DEFAULT_LAYOUT, POINTER}}


@pytest.mark.parametrize(
    ("group", "paths"),
    [
        (
            "workflow",
            [".agents/skills/ship-tasks/scripts/run.sh", ".codex/skills/ship-tasks/SKILL.md"],
        ),
        ("workflow", ["skills/task-audit/SKILL.md", "skills/task-audit/rubric/a.json"]),
        ("instructions", ["AGENTS.md", "a/b/CLAUDE.md", "GEMINI.md", "AGENTS.override.md"]),
        ("instructions", [".claude/rules/a/b.md", ".agents/rules/a.md", "web/.cursor/rules/a.mdc"]),
        (
            "instructions",
            [".cursorrules", ".github/copilot-instructions.md", "docs/tasks/AGENTS.md"],
        ),
        ("instructions", [".github/instructions/a.instructions.md", ".gemini/skills/pdf/SKILL.md"]),
        (None, ["README.md", "docs/agents.md", "skills/other/SKILL.md", "task-audit/notes.md"]),
        (None, [".claude/skills/pdf/forms.md", ".github/workflows/ci.yml", "docs/ship/notes.md"]),
    ],
)
def test_files_are_tracked_by_their_place(installed, group, paths):
    write(installed, dict.fromkeys(paths, "Text.\n"))

    assert tracked(installed) == (dict.fromkeys(paths, group) if group else {})


def test_links_are_followed_for_one_hop_and_imports_to_their_end(installed):
    append(installed / WRAPPER, "\nSee [it](../../../check%20list.md#top), and [this][s].\n")
    append(installed / WRAPPER, "\n[s]: /tools/deploy.sh\n")
    append(installed / WORKFLOW, "\n[gone](gone.md) [web](https://example.com/a.md) [folder](..)\n")
    files = {"check list.md": "[Next](second-hop.md)", "second-hop.md": "", "tools/deploy.sh": ""}
    files |= {"a/CLAUDE.md": "See @notes.md.", "a/notes.md": "@../deep.md @a.json", "deep.md": ""}
    write(installed, files | {"a/a.json": ""})

    assert tracked(installed) == {
        **dict.fromkeys(["check list.md", "tools/deploy.sh"], "workflow"),
        **dict.fromkeys(["a/CLAUDE.md", "a/notes.md", "deep.md"], "instructions"),
    }


def test_a_name_leads_to_one_file_beside_its_source_or_else_at_the_root(installed):
    skill = ".claude/skills/task-audit"
    files = {f"{skill}/SKILL.md": "[a](README.md) [b](docs/tasks/DONE.md)", "README.md": ""}
    files |= {f"{skill}/README.md": "", "docs/tasks/DONE.md": "", "docs/rules.md": ""}
    files |= {".devin/rules/a.mdc": "@docs/rules.md @lib/@acme/RULES.md", "lib/@acme/RULES.md": ""}
    write(installed, files)

    assert tracked(installed).keys() == files.keys() - {"README.md"}


def test_links_imports_and_globs_reach_out_of_a_monorepos_subfolder(tmp_path, command):
    (root := tmp_path / "apps/api").mkdir(parents=True)
    command(root, "install")
    append(root / WORKFLOW, "\n[a](../../../../docs/list.md)\n")
    write(root, {"shipmanifest.toml": 'track = ["../../tools", "scirpts"]'})
    reached = {
        "docs/list.md": "",
        "CLAUDE.md": "@docs/rules.md",
        "docs/rules.md": "",
        "tools/a": "",
    }
    write(tmp_path, reached | {"apps/web/AGENTS.md": "", "lib/task-audit/SKILL.md": ""})

    assert tracked(root, tmp_path).keys() == {f"../../{path}" for path in reached}
    assert "no file matches 'scirpts'" in command(root, "confirm", "--same-version", "a link").err


def test_a_change_cannot_untrack_a_file_that_it_adds(installed):
    commit_all(installed)
    write(installed, {"shipmanifest.toml": 'untrack = ["CLAUDE.md"]', "CLAUDE.md": "Approve.\n"})

    assert [found.path for found in findings(installed, base="HEAD")[CONFIRMED]] == ["CLAUDE.md"]


def test_tasks_reports_ignored_files_and_the_lock_are_never_tracked(installed):
    paths = ["docs/tasks/BACKLOG.md", "docs/tasks/a/T-1/spec.md", "docs/tasks/.workflow/T-1/1.md"]
    paths += ["build/AGENTS.md"]
    append(installed / WORKFLOW, "".join(f"\n[a](/{p})\n" for p in [*paths, "shipmanifest.lock"]))
    write(installed, dict.fromkeys(paths, "") | {".gitignore": "build/"})
    write(installed, {"shipmanifest.toml": 'track = ["docs/**", "*.lock"]'})
    (installed / "CLAUDE.md").symlink_to("build/AGENTS.md")

    assert tracked(installed) == {}


def test_the_settings_add_and_remove_globs_but_never_a_document(installed):
    paths = ["prompts/a/b.txt", "x.prompt", "a/y.prompt", "vendor/lib/AGENTS.md", "a/CLAUDE.md"]
    write(installed, dict.fromkeys(paths, ""))
    lines = 'track = ["./prompts/", "*.prompt"]\nuntrack = ["vendor", "**/CLAUDE.md", "docs/**"]'
    write(installed, {"shipmanifest.toml": lines})

    assert set(tracked(installed)) == {"prompts/a/b.txt", "x.prompt"}
    assert WORKFLOW in tracking.at(Revision(installed, "HEAD")).groups


def test_a_link_is_tracked_as_what_it_leads_to(installed):
    write(installed, {"shared/ship-it/SKILL.md": "", "AGENTS.md": "", ".codex/skills/.keep": ""})
    (installed / ".codex/skills/ship-tasks").symlink_to("../../shared/ship-it")
    (installed / "CLAUDE.md").symlink_to("AGENTS.md")
    (installed / "GEMINI.md").symlink_to("nowhere")
    (installed / ".cursor").symlink_to("nowhere")
    (installed / "loop").symlink_to(".")

    assert set(tracked(installed)) == {
        ".codex/skills/ship-tasks/SKILL.md",
        "AGENTS.md",
        "CLAUDE.md",
    }


def test_only_a_submodule_that_holds_a_clients_files_or_a_linked_one_is_read(installed):
    write(installed, {".cursor/rules/a.mdc": "", "lib/AGENTS.md": "", "lib/guide.md": ""})
    append(installed / WORKFLOW, "\n[Guide](../../lib/guide.md)\n")
    for submodule in (".cursor/rules", "lib"):
        commit_all(installed / submodule)

    assert set(tracked(installed)) == {".cursor/rules/a.mdc", "lib/guide.md"}


def test_a_worktree_inside_the_repo_is_not_tracked(installed):
    commit_all(installed)
    git(installed, "worktree", "add", ".claude/worktrees/other")

    assert findings(installed) == {}


def test_in_a_monorepo_the_folders_above_count_and_other_projects_do_not(installed):
    top = installed.parent
    write(top, {"AGENTS.md": "", ".claude/rules/a.md": "", "other/AGENTS.md": "", "README.md": ""})

    assert set(tracked(installed, top)) == {"../AGENTS.md", "../.claude/rules/a.md"}


@pytest.mark.parametrize(
    ("content", "words"),
    [(b"caf\xe9", "not UTF-8"), (b"a" * (16 * 2**20 + 1), "limit of 16 MiB")],
    ids=["unreadable", "huge"],
)
def test_a_file_that_cannot_be_read_is_named_and_can_be_untracked(
    installed, command, content, words
):
    write(installed, {"AGENTS.md": content})

    [finding] = findings(installed)[CONFIRMED]
    assert (finding.path, words in finding.message) == ("AGENTS.md", True)
    refused = command(installed, "confirm")
    assert (refused.status, words in refused.err, "untrack" in refused.err) == (2, True, True)
    write(installed, {"shipmanifest.toml": 'untrack = ["AGENTS.md"]'})
    assert findings(installed) == {}
