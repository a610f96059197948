"""What stands behind the fixtures that `plugin.py` declares."""

import os
import tempfile
from pathlib import Path
from typing import TYPE_CHECKING

import pytest

from pytest_shipmanifest.errors import SetupError

if TYPE_CHECKING:
    from pytest_shipmanifest.harness.subject import Subject

_FAKE_FILE_SYSTEMS = ("fs", "fs_class", "fs_module", "fs_session")


def scratch_folder(request: pytest.FixtureRequest) -> Path:
    """A new folder: in memory if the test has pyfakefs, whichever fixture it names first."""
    if not _start_fake_file_system(request):
        return Path(request.getfixturevalue("tmp_path"), "repo")
    return Path(os.path.realpath(tempfile.mkdtemp(prefix="fake-repo-")))


def once_per_subject(metafunc: pytest.Metafunc) -> None:
    from pytest_shipmanifest.suite.setup import Setup

    try:
        launched = [subject.launch.label for subject in Setup.of(metafunc.config).starting]
    except SetupError:
        return  # the fixture says so, in each test that needs it and in no other
    if launched:
        positions = range(len(launched))
        metafunc.parametrize("ship_implementation", positions, indirect=True, ids=launched)


def subject(request: pytest.FixtureRequest) -> "Subject":
    from pytest_shipmanifest.suite.setup import Setup

    try:
        if _start_fake_file_system(request):
            raise SetupError("an implementation is another process, and cannot see into `fs`")
        subjects = Setup.of(request.config).subjects
        if not subjects:
            raise SetupError(
                "no implementation is configured. Pass --ship-impl=SPEC, or put "
                'implementations = ["SPEC"] in shipmanifest.toml; SPEC is reference, '
                "python:FILE_OR_MODULE:NAME or command:COMMAND LINE"
            )
    except SetupError as error:
        raise pytest.fail.Exception(f"ship_implementation: {error}", pytrace=False) from None
    return subjects[getattr(request, "param", 0)]


def _start_fake_file_system(request: pytest.FixtureRequest) -> bool:
    names = [name for name in _FAKE_FILE_SYSTEMS if name in request.fixturenames]
    started = [request.getfixturevalue(name) for name in names]
    return any(type(fixture).__module__.startswith("pyfakefs") for fixture in started)
