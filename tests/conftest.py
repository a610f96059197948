import gc
import os
import sys

import pytest

from pytest_shipmanifest import cli
from tests.support import Ran

# Under the file-size limit of some cases, a late import would leave a cut-off .pyc behind.
sys.dont_write_bytecode = True


def pytest_collection_finish():
    """Thousands of collected tests make each garbage collection slow."""
    gc.freeze()
    gc.set_threshold(50_000)


@pytest.fixture(autouse=True, scope="session")
def _private_environment(tmp_path_factory):
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("XDG_CACHE_HOME", str(tmp_path_factory.mktemp("cache")))
        for name in list(os.environ):
            if name.startswith(("GITHUB_", "PYTEST_XDIST", "PYTEST_ADDOPTS", "CODEX_", "GEMINI_")):
                patch.delenv(name)
        yield


@pytest.fixture
def command(capsys):
    """Calls `shipmanifest` in this process."""

    def call(root, *arguments):
        status = cli.main([*(["--root", str(root)] if root else []), *map(str, arguments)])
        return Ran(status, *capsys.readouterr())

    return call


@pytest.fixture
def installed(tmp_path, command):
    """A folder fresh from `shipmanifest install`."""
    root = tmp_path / "installed"
    root.mkdir()
    assert command(root, "install").status == 0
    return root
