"""Who is blamed, and for what, when a ship case is played."""

import resource
import shutil
from pathlib import Path

import pytest

from pytest_shipmanifest.errors import Refused, SetupError
from pytest_shipmanifest.harness.cases import Case
from pytest_shipmanifest.profiles.ship.ops import OPS
from tests.matrix.ship_correct import Literal
from tests.support import failures, outcomes, run_suite, variants, write


def play(*moves, ops=OPS, **given):
    case = Case("ac3/x", "", given=given, play=list(moves), source="ours.yaml:1")
    ((_, outcome),) = outcomes(ops, cases=[case])
    return outcome


def named(*prefixes):
    return [case for case in variants() if case.id.startswith(prefixes)]


@pytest.mark.parametrize(
    ("more", "kind"),
    [
        ({"expect": {"refused": True}, "leaves": ["same-manifest"]}, "passed"),
        ({"expect": {}}, "failed"),
        ({"leaves": ["the-step"]}, "failed"),
    ],
)
def test_a_failing_write_is_held_to_expect_and_leaves(more, kind):
    assert play({"record": {"index": 2, "writes": "failing", **more}}, done_through=1).kind == kind


@pytest.mark.parametrize(
    ("moves", "kind"),
    [
        ([{"expect": {"step": 19}}], "passed"),
        ([{"expect": {"step": 19, "gate": "review_approval"}}], "not-run"),
        ([{"expect": {"step": 19, "gate": None}}], "not-run"),
        ([{"expect": [{"gate": None}, {"step": 19}]}], "passed"),
        ([{"expect": {"step": 20, "gate": "review_approval"}}], "failed"),
        ([{"expect": {"gate": "review_approval"}, "leaves": ["no-manifest"]}], "failed"),
        ([{"expect": {"gate": "review_approval"}}, {"expect": {"step": 1}}], "failed"),
    ],
)
def test_a_field_that_is_left_to_the_caller_is_never_a_pass(moves, kind):
    ops = {"resume": lambda request: {"action": "run", "step": 19, "unsupported_fields": ["gate"]}}
    outcome = play(*({"resume": move} for move in moves), ops=ops, parked_at=19)
    assert (outcome.kind, outcome.required) == (kind, True)


def test_a_misspelt_op_is_named():
    outcome = play({"select": {}}, ops={"validate": OPS["validate"], "selct": OPS["select"]})
    assert outcome.message == "it does not offer the op: select (it offers 'selct')"


def test_record_stands_in_for_save():
    without_save = {op: function for op, function in OPS.items() if op != "save"}
    cases = [case for case in variants() if any(verb == "save" for verb, _ in case.moves)]
    assert {outcome.kind for _, outcome in outcomes(without_save, cases=cases)} == {"passed"}

    def record_in_place(request):
        path = Path(request["root"], f"docs/tasks/.workflow/{request['task_id']}.ship.json")
        path.write_bytes(path.read_bytes())

    failed = {case.id for case, _ in failures({"record": record_in_place}, cases=cases)}
    assert failed == {case.id for case in cases if case.id.startswith("ac2/")}


def test_restarting_at_each_status_change_fails_the_whole_run():
    ((case, outcome),) = failures(Literal.ops(("record", "resume")), cases=named("ac3/whole-run"))
    assert (case.id, case.level) == ("ac3/whole-run-survives-interruptions", "should")
    assert "stale_from=1" in outcome.message


def test_no_must_case_needs_a_parser_for_long_numbers():
    def validate(request):
        if any(type(value) is int and value > 2**63 for value in request["manifest"].values()):
            raise OverflowError
        return OPS["validate"](request)

    cases = named("ac1/digests", "ac1/a-long-number")
    assert {case.level for case, _ in failures({"validate": validate}, cases=cases)} == {"should"}


@pytest.mark.parametrize(
    ("given", "moves", "cause"),
    [
        ({"done_through": 2, "artefacts": {"5": "a.md"}}, [], "step 5, which is not recorded"),
        ({"files": {"docs/tasks/demo/TASK-DEMO-001-sample/spec.md": "Mine."}}, [], "another field"),
        ({"done_through": 2}, [{"corrupt": {"step": 9}}], "is not a file"),
        ({}, [{"rewind": {"to": 1}}], "needs `done_through`"),
    ],
)
def test_a_case_that_cannot_be_played_is_a_set_up_error(given, moves, cause):
    with pytest.raises(SetupError, match=f"ours.yaml:1: ac3/x cannot be played: .*{cause}"):
        play({"resume": {}}, *moves, **given)


def test_an_implementation_that_takes_a_file_away_is_blamed():
    def resume(request):
        shutil.rmtree(Path(request["root"], "docs/tasks/.workflow"))
        return {"action": "run"}

    outcome = play({"resume": {}}, {"corrupt": {"step": 1}}, ops={"resume": resume}, done_through=1)
    assert (outcome.kind, "is not a file" in outcome.message) == ("failed", True)


def test_no_room_for_scratch_files_is_a_set_up_error():
    limits = resource.getrlimit(resource.RLIMIT_FSIZE)

    def fill_the_disk(request):
        resource.setrlimit(resource.RLIMIT_FSIZE, (100, limits[1]))
        raise Refused("no space left")

    try:
        with pytest.raises(SetupError, match="cannot write scratch repos"):
            play({"resume": {}}, ops={"resume": fill_the_disk}, done_through=1)
        # Now it is our own write that is cut short.
        with pytest.raises(SetupError, match="cannot write scratch repos"):
            play({"resume": {}}, done_through=1)
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, limits)


def test_a_run_stops_with_status_4_at_a_case_that_cannot_be_played(installed):
    case = "- {id: ac3/ours, says: x, play: [resume: {}, corrupt: {step: 9}]}"
    write(installed, {"cases/a.yaml": case, "shipmanifest.toml": "cases = 'cases'"})
    ran = run_suite(installed, "--ship-impl=reference", "-k", "ours")
    assert (ran.status, "cases/a.yaml:1" in ran.out + ran.err) == (4, True), ran.out
    assert "Traceback" not in ran.out + ran.err
