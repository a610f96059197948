import pytest


@pytest.fixture
def ship(command, fake_repo):
    """Calls `shipmanifest` in the fake repo."""
    return lambda *arguments: command(fake_repo.root, *arguments)
