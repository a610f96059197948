"""`ship_implementation` beside pyfakefs, with no earlier test on disk."""

import sys

from tests.support import run_pytest, write

HELPERS = """
    import os
    from pathlib import Path

    from pytest_shipmanifest.profiles.ship.ops import OPS

    class Helpers:
        def __getattr__(self, op):
            if op not in OPS:
                raise AttributeError(op)
            return lambda **request: OPS[op](request)

        def install(self, root):
            os.mkdir(Path(root, "by-helpers"))
"""
TESTS = """
    import pytest

    import helpers  # a second copy must be patched too
    from pytest_shipmanifest import Refused

    def test_a_whole_run(ship_implementation, fake_repo, artefact_corruptor, fs):
        task = fake_repo.add_task("TASK-A")
        assert ship_implementation.select(fake_repo).task_id == "TASK-A"
        ship_implementation.start(task)
        ship_implementation.record(task, 1, artefact=fake_repo.write("report.md", "done"))
        assert ship_implementation.resume(task).step == 2
        fake_repo.write("report.md", "undone")
        assert ship_implementation.resume(task).stale_from == 1
        with pytest.raises(Refused):
            ship_implementation.record(task, 1, artefact="missing.md")
        ship_implementation.finish(task, "route_back")
        ship_implementation.install(fake_repo)
        assert fs.exists(fake_repo.root / "by-helpers") == (ship_implementation.name != "reference")
        assert not ship_implementation.validate({}).valid
        fs.pause()
        assert not helpers.os.path.exists(fake_repo.root)

    def test_again(fs, ship_implementation, manifest_factory):
        assert ship_implementation.resume(manifest_factory(done_through=4)).step == 5

    def test_then_on_disk(ship_implementation, manifest_factory):
        assert ship_implementation.resume(manifest_factory(done_through=4)).step == 5
"""


def test_the_reference_and_python_objects_work_in_memory(tmp_path):
    write(tmp_path, {"helpers.py": HELPERS, "test_it.py": TESTS})
    specs = ("--ship-impl=reference", "--ship-impl=python:helpers.py:Helpers")
    ran = run_pytest(tmp_path, "-p", "pyfakefs.pytest_plugin", *specs)
    assert (ran.status, "6 passed" in ran.out) == (0, True), ran.out


def test_what_cannot_run_in_memory_says_why(tmp_path):
    write(tmp_path, {"test_it.py": "def test_it(fs, ship_implementation): pass"})
    specs = (f"--ship-impl=command:'{sys.executable}' -V", "--ship-impl=python:missing.py:Helpers")
    ran = run_pytest(tmp_path, "-p", "pyfakefs.pytest_plugin", *specs)
    assert "-V is another process, and cannot see into `fs`" in ran.out
    assert "does not start: FileNotFoundError: there is no Python file" in ran.out
