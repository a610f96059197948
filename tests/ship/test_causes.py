"""A report names what went wrong, and blames only what the contract forbids."""

import pytest

from tests.matrix.ship_plain import Plain
from tests.support import failures, run_suite, write


class WritesAnotherSkill(Plain):
    def new_entry(self):
        return super().new_entry() | {"skill": "other"}


class NeverCountsAnApproval(Plain):
    def is_proven(self, step, entries):
        return False


class RedoesAStepWithAnOddDigest(Plain):
    def is_digest(self, value):
        return super().is_digest(
            value.lower() if self.op == "resume" and value == str(value) else value
        )


def causes(implementation, level="must"):
    failed = failures(implementation.ops())
    return {outcome.cause or case.ruling for case, outcome in failed if case.level == level}


def test_a_wrong_skill_is_no_torn_write():
    assert {case.ruling for case, _ in failures(WritesAnotherSkill.ops())} == {"W1"}


def test_asking_too_often_is_not_passing_a_gate():
    found = causes(NeverCountsAnApproval)
    assert ("asks-too-often" in found, found & {"G1", "G2"}) == (True, set())


def test_redoing_the_damaged_step_is_right():
    assert (
        causes(RedoesAStepWithAnOddDigest) | causes(RedoesAStepWithAnOddDigest, "should") == set()
    )


def test_the_report_gives_the_causes_own_title_and_advice(installed):
    helper = """
        from pytest_shipmanifest.profiles.ship.ops import OPS

        class Anxious:
            def resume(self, **request):
                return OPS["resume"](request) | {"gate": "review_approval"}
    """
    write(installed, {"helper.py": helper})
    ran = run_suite(installed, "--ship-impl=python:helper.py:Anxious", "-k", "proven-review")
    assert "1. It asks for approval where none is due" in ran.out
    assert "counts as passed" not in ran.out


@pytest.mark.parametrize(("case", "is_hinted"), [("forged-review", True), ("no-other-step", False)])
def test_cyberos_is_told_how_its_helper_can_see_the_status(installed, case, is_hinted):
    helper = """
        def resume_plan(manifest, version, digest, hash_of):
            plan = {"stale_from": None, "gate_pending": None, "reason": ""}
            return plan | {"action": "resume", "start_step": 31}
    """
    write(installed, {"modules/cuo/cuo/ship_manifest.py": helper})
    ran = run_suite(installed, "--ship-impl=ship_manifest.py", "-k", case, env={"COLUMNS": "500"})
    assert (ran.status, "`task_file`" in ran.out) == (1, is_hinted)
