"""Every command, and the suite, finds the same root from any folder."""

import pytest

from pytest_shipmanifest.settings import find_root
from tests.cli.team import TASK, Team
from tests.support import commit_all, write


def test_a_linked_docs_folder_belongs_to_the_project_that_links_to_it(
    command, tmp_path, monkeypatch
):
    (tmp_path / "site/docs").mkdir(parents=True)
    (tmp_path / "docs").symlink_to("site/docs")
    team = Team(command, tmp_path)
    team.build()
    monkeypatch.chdir(tmp_path / "docs/tasks")
    assert "steps 1-4 verified" in command(None, "resume", TASK).out


@pytest.mark.parametrize("path", ["vendor/lib", "docs"])
def test_the_search_leaves_a_submodule(tmp_path, path):
    write(tmp_path, {f"{path}/.git": "gitdir: x", f"{path}/src/a": "", "docs/tasks/a": ""})
    write(tmp_path, {".gitmodules": f'[submodule "a"]\r\n\tpath = {path}\r\n'})
    assert find_root(str(tmp_path / path / "src")) == str(tmp_path)


def test_another_repo_ends_the_search_but_an_empty_git_folder_does_not(tmp_path):
    write(tmp_path, {"docs/tasks/a": "", "clone/src/a": "", "sandboxed/a": ""})
    commit_all(tmp_path / "clone")
    (tmp_path / "sandboxed/.git").mkdir()
    assert find_root(str(tmp_path / "clone/src")) == str(tmp_path / "clone")
    assert find_root(str(tmp_path / "sandboxed")) == str(tmp_path)
