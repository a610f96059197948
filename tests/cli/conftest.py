import pytest

from tests.cli.team import Team


@pytest.fixture
def ship(command, fake_repo):
    """Calls `shipmanifest` in the fake repo."""
    return lambda *arguments: command(fake_repo.root, *arguments)


@pytest.fixture
def team(command, tmp_path):
    return Team(command, tmp_path / "repo")
