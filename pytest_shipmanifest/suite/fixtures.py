"""The code behind the fixtures that `plugin.py` declares."""

import contextlib
import os
import tempfile
from collections.abc import Sequence
from importlib import import_module
from pathlib import Path
from typing import TYPE_CHECKING

import pytest

from pytest_shipmanifest.errors import SetupError

if TYPE_CHECKING:
    from pytest_shipmanifest.harness.in_process import InProcessSubject
    from pytest_shipmanifest.harness.subject import Launch, Subject

_FAKE_FILE_SYSTEMS = ("fs", "fs_class", "fs_module", "fs_session")
_CHOICE = "_ship_subject"
_IN_MEMORY = pytest.StashKey[Sequence["InProcessSubject | SetupError"]]()


def scratch_folder(request: pytest.FixtureRequest) -> Path:
    """A new folder: in memory if the test has pyfakefs, whichever fixture it names first."""
    if not _start_fake_file_system(request):
        return Path(request.getfixturevalue("tmp_path"), "repo")
    return Path(os.path.realpath(tempfile.mkdtemp(prefix="fake-repo-")))


def once_per_subject(metafunc: pytest.Metafunc) -> None:
    from pytest_shipmanifest.suite.setup import Setup

    if not _uses_our_fixture(metafunc):
        return
    stash = metafunc.config.stash
    try:
        setup = Setup.of(metafunc.config)
        launches = [subject.launch for subject in setup.starting]
    except SetupError as error:
        stash[_IN_MEMORY] = [error]
        return  # the fixture says so, in each test that needs it and in no other
    # Now, while the disk is real: pyfakefs hides their files, and patches only what is imported.
    if _IN_MEMORY not in stash and set(_FAKE_FILE_SYSTEMS) & set(metafunc.fixturenames):
        stash[_IN_MEMORY] = [_load_here(launch, setup.target.root) for launch in launches]
    if launches:
        labels = [launch.label for launch in launches]
        if _CHOICE not in metafunc.fixturenames:  # pytest 8 overlooks an overridden fixture's needs
            metafunc.fixturenames.append(_CHOICE)
        metafunc.parametrize(_CHOICE, range(len(labels)), ids=labels)


def subject(request: pytest.FixtureRequest, number: int) -> "Subject | InProcessSubject":
    from pytest_shipmanifest.suite.setup import Setup

    subjects: Sequence[Subject | InProcessSubject | SetupError]
    try:
        if _start_fake_file_system(request):
            unnamed = SetupError("beside `fs`, it must be named among the test's arguments")
            subjects = request.config.stash.get(_IN_MEMORY, [unnamed])
        else:
            subjects = Setup.of(request.config).starting
        if not subjects:
            raise SetupError(
                "no implementation is configured. Pass --ship-impl=SPEC, or put "
                'implementations = ["SPEC"] in shipmanifest.toml; SPEC is shipmanifest, '
                "reference, python:FILE_OR_MODULE:NAME or command:COMMAND LINE"
            )
        chosen = subjects[number]
        if isinstance(chosen, SetupError):
            raise chosen
        if hasattr(chosen, "greet"):
            chosen.greet()  # only this one, so that another's failure to start does not fail it
    except SetupError as error:
        raise pytest.fail.Exception(f"ship_implementation: {error}", pytrace=False) from None
    return chosen


def _uses_our_fixture(metafunc: pytest.Metafunc) -> bool:
    """False if `ship_implementation` is overridden by something that does not ask for ours."""
    # Pytest has no public way to ask. There are none if the test parametrizes that name itself.
    definitions = metafunc._arg2fixturedefs.get("ship_implementation", ())
    return bool(definitions) and all("ship_implementation" in d.argnames for d in definitions[1:])


def _load_here(launch: "Launch", root: Path) -> "InProcessSubject | SetupError":
    from pytest_shipmanifest.harness.in_process import InProcessSubject
    from pytest_shipmanifest.profiles import host, launches
    from pytest_shipmanifest.profiles.protocol import PROTOCOL

    if not (arguments := launches.host_arguments(launch)):
        return SetupError(f"{launch.label} is another process, and cannot see into `fs`")
    import_module("jsonschema")  # its first import reads data files
    try:
        with contextlib.chdir(root):
            return InProcessSubject(*host.load(*arguments), PROTOCOL)
    except SetupError as error:
        return SetupError(f"the implementation {launch.label} does not start: {error}")


def _start_fake_file_system(request: pytest.FixtureRequest) -> bool:
    names = [name for name in _FAKE_FILE_SYSTEMS if name in request.fixturenames]
    started = [request.getfixturevalue(name) for name in names]
    return any(type(fixture).__module__.startswith("pyfakefs") for fixture in started)
