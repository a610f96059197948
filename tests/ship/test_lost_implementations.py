"""`change/implementations-are-kept`."""

import pytest

from tests.support import commit_all, git, run_suite, write

CHECK = "change/implementations-are-kept"
DETECTED = "modules/cuo/cuo/ship_manifest.py"
FUNCTIONS = "def validate(manifest): ...\ndef select_next(tasks): ...\n"
METHODS = "class Ops:\n    def select(self, root): ...\n    def install(self, root): ...\n"


def lost(root, *options):
    ran = run_suite(root, "--ship-base=HEAD", "-k", CHECK, *options)
    failed = ran.results(id=CHECK, outcome="failed")
    assert ran.status == bool(failed), ran.out
    return [result["message"].removeprefix("since HEAD, ") for result in failed]


@pytest.fixture
def repo(installed):
    write(installed, {DETECTED: FUNCTIONS, "ops.py": METHODS})
    commit_all(installed)
    return installed


def test_a_detected_helper_cannot_vanish_unless_the_settings_say_so(repo):
    assert lost(repo) == []
    git(repo, "mv", DETECTED, "modules/cuo/cuo/renamed.py")
    assert lost(repo) == [f"{DETECTED} is no longer judged"]
    write(repo, {"shipmanifest.toml": f"removed = ['{DETECTED}']"})
    assert lost(repo) == []


def test_nor_can_one_of_its_functions(repo):
    write(repo, {DETECTED: FUNCTIONS.replace("select_next", "pick")})
    assert lost(repo) == [f"{DETECTED} no longer offers `select`"]
    write(repo, {"shipmanifest.toml": f"removed = ['{DETECTED}#select']"})
    assert lost(repo) == []


def test_one_that_an_option_names_is_compared_too(repo):
    write(repo, {"ops.py": METHODS.replace("install", "setup")})
    spec = "python:ops.py:Ops"
    assert lost(repo, f"--ship-impl={spec}") == [f"{spec} no longer offers `install`"]
    assert lost(repo, "--ship-impl=none") == []


def test_a_configured_one_may_move_but_not_be_dropped(repo):
    write(repo, {"shipmanifest.toml": "implementations = ['python:ops.py:Ops']"})
    commit_all(repo)
    git(repo, "mv", "ops.py", "moved.py")
    write(repo, {"shipmanifest.toml": "implementations = ['python:moved.py:Ops']"})
    assert lost(repo) == []
    write(repo, {"shipmanifest.toml": "implementations = []"})
    assert lost(repo) == ["python:ops.py:Ops is no longer judged"]
