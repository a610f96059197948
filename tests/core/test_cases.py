"""The case format, and the packaged cases as data."""

import pytest

from pytest_shipmanifest.errors import SetupError
from pytest_shipmanifest.harness import expectation
from pytest_shipmanifest.harness.cases import Case, as_yaml, read_folder
from pytest_shipmanifest.profiles import PACKAGES
from pytest_shipmanifest.profiles.api import profile_named
from pytest_shipmanifest.profiles.protocol import PROTOCOL
from pytest_shipmanifest.profiles.ship.cases.runner import ShipCaseRunner
from tests.support import PROJECT, variants, write


@pytest.mark.parametrize("name", PACKAGES)
def test_packaged_cases_are_well_formed_and_each_has_a_criterion(name):
    profile = profile_named(name)
    assert list(read_folder(PROJECT, f"fixtures/cases/{profile.package}"))
    ids = [case.id for case in variants(name)]
    ids += [check.id for criterion in profile.criteria for check in criterion.checks]
    assert len(set(ids)) == len(ids)
    for case in variants(name):
        profile.runner().validate_case(case, PROTOCOL)
        assert case.clause
        assert sum(case.id.startswith(f"{c.prefix}/") for c in profile.criteria) == 1


@pytest.mark.parametrize(
    ("parts", "message"),
    [
        ({"play": [{"resum": {}}]}, "the nearest is 'resume'"),
        ({"play": [{"resume": {"expect": {"stale_form": None}}}]}, "the nearest is 'stale_from'"),
        ({"play": [{"record": {"index": 1, "leaves": ["the-stp"]}}]}, "the nearest is 'the-step'"),
        ({"play": [{"start": {"writes": "watch"}}]}, "the nearest is 'watched'"),
        ({"play": [{"resume": {"expect": []}}]}, "takes a mapping"),
        ({"play": [{"resume": {"expect": {"step": "3"}}}]}, "step: must be of type integer"),
        ({"play": [{"corrupt": {"step": 1}}]}, "asks the implementation nothing"),
        ({"play": [{"resume": {}}], "given": {"done_thru": 1}}, "the nearest is 'done_through'"),
        ({"play": [{"resume": {"expect": False}}]}, "takes a mapping"),
        ({"play": [{"resume": {"expect": {"refused": "yes"}}}]}, "true or false"),
        ({"play": [{"resume": {"expect": {"step": {"one_off": [1]}}}}]}, "type integer"),
        ({"play": [{"resume": {"expect": {"step": {"one_of": ["1"]}}}}]}, "type integer"),
        ({"play": [{"resume": {"expect": {"step": {"one_of": 1}}}}]}, "must be a list"),
        ({"play": [{"resume": {"expect": {"line": {"mentions": "a", "not": 1}}}}]}, "key 'not'"),
        ({"play": [{"record": {"index": "$lsat"}}]}, "must be a whole number"),
        ({"play": [{"record": {"index": 40}}]}, "no workflow has a step 40"),
        ({"play": [{"record": {}}]}, "needs `index`"),
        ({"play": [{"finish": {"outcome": "route-back"}}]}, "the nearest is 'route_back'"),
    ],
)
def test_a_misspelt_case_is_an_error(parts, message):
    with pytest.raises(ValueError, match=message):
        ShipCaseRunner.validate_case(Case("ac3/x", "", **parts), PROTOCOL)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("- id: ac3/x\n  says: x\n  paly: []\n", "c/a.yaml:1"),
        ("- id: ac3/x[1]\n  says: x\n  play: [resume: {}]\n", "an id such as"),
        ("- id: ac3/x\n  says: x\n  play:\n    - resume: {expect: {step: 1, step: 2}}\n", "twice"),
        ("", "must be of type array"),
        ("id: ac3/x\n", "must be of type array"),
    ],
)
def test_a_malformed_file_names_its_fault(tmp_path, text, message):
    write(tmp_path, {"c/a.yaml": text})
    with pytest.raises(SetupError, match=message):
        list(read_folder(tmp_path, "c"))


@pytest.mark.parametrize(
    ("given", "move", "message"),
    [
        ({"repo": "none", "done_through": 3}, {}, "`done_through` would have no effect"),
        ({"repo": "none"}, {}, "`resume` needs a repo"),
        ({"repo": "empty", "version": "3"}, {}, "`version` would have no effect"),
        ({"skipped": [3]}, {}, "`skipped` would have no effect"),
        ({"routed_back": 1}, {}, "`routed_back` would have no effect"),
        ({"tasks": [], "status": "done"}, {}, "`status` would have no effect"),
        ({"tasks": [{"id": "A", "text": "", "priority": "MUST"}]}, {}, "`priority` would have"),
        ({"tasks": [{"id": "A"}, {"id": "A"}]}, {}, "lists A twice"),
        ({"tasks": [{"id": "A", "status": "done"}], "task_id": "A", "failed_at": 1}, {}, "status"),
        ({"failed_at": 3, "skipped": [3]}, {}, "is `failed_at` too"),
        ({}, {"corrupt": {"step": 1, "how": "append", "other": 2}}, "go together"),
        ({}, {"forge": {"order": "reverse"}}, "the nearest is 'reversed'"),
        ({}, {"edit_task": {"pinned": "no"}}, "true or false"),
        ({}, {"manifest": {"has": {"task_id": {"mentions": "A", "nor": "B"}}}}, "key 'nor'"),
        ({}, {"start": {"leaves": ["harmless-temp-name"]}}, "needs `writes: watched`"),
    ],
)
def test_a_part_that_would_be_ignored_is_an_error(given, move, message):
    case = Case("ac3/x", "", given=given, play=[move, {"resume": {}}])
    with pytest.raises(ValueError, match=message):
        ShipCaseRunner.validate_case(case, PROTOCOL)


def test_a_fallback_is_validated_too():
    def validate(instead):
        case = Case("ac2/x", "", play=[{"save": {}}], play_instead=[instead])
        ShipCaseRunner.validate_case(case, PROTOCOL)

    with pytest.raises(ValueError, match="the nearest is 'index'"):
        validate({"record": {"indx": 1}})
    with pytest.raises(ValueError, match="never runs"):
        validate({"save": {}})


def test_a_sweep_sees_the_variables_around_it():
    sweep = {"steps": "1..$end", "play": [{"record": {"index": "$step", "verdict": "$word"}}]}
    for_each = {"end": ["$last"], "word": ["$5"], "step": [9]}
    case = Case("ac2/x", "", for_each=for_each, play=[{"sweep": sweep}], variables={"last": 2})
    (variant,) = case.variants()
    assert variant.id == "ac2/x/last-$5-9"
    assert variant.moves == [("record", {"index": index, "verdict": "$5"}) for index in (1, 2)]


def test_without_for_each_an_unknown_variable_is_text():
    case = Case("ac2/x", "", given={"files": {"a": "$HOME $last"}}, variables={"last": 2})
    assert next(case.variants()).given == {"files": {"a": "$HOME 2"}}


def test_variables_fill_values_keys_and_text():
    for_each = {"n": "2..1", "row": {"a": {"x": [1]}}}
    case = Case("ac3/x", "", for_each=for_each, given={"k$n": "$n+1", "t": "${n}!", "l": "$row.x"})
    assert [(variant.id, variant.given) for variant in case.variants()] == [
        ("ac3/x/2-a", {"k2": 3, "t": "2!", "l": [1]}),
        ("ac3/x/1-a", {"k1": 2, "t": "1!", "l": [1]}),
    ]


def test_a_printed_case_reads_back_the_same(tmp_path):
    given = {
        "version": "2.10",
        "status": "null",
        "files": {"a: b": "x\n\u00e9"},
        "tasks": [{"id": "true"}],
    }
    case = Case(
        "ac3/x",
        "Says: this",
        "1.3",
        "R7",
        given=given,
        play=[{"resume": {"expect": {"gate": None}}}],
    )
    write(tmp_path, {"c/a.yaml": as_yaml(case)})
    (again,) = read_folder(tmp_path, "c")
    assert (again.says, again.given, again.play) == (case.says, case.given, case.play)


@pytest.mark.parametrize(
    ("reply", "expect"),
    [
        ({"step": True}, {"step": 1}),
        ({"refused": "no"}, None),
        ({"refused": "no", "step": 1}, {"step": 1}),
        ({}, {"refused": True}),
        ({"step": 3}, [{"step": {"one_of": [1, 2]}}, {"refused": True}]),
        ({"errors": ["x"]}, {"errors": {"mentions": "y"}}),
        ({"line": "a"}, {"line": {"one_of": ["a"], "mentions": "b"}}),
        ({"step": 2, "unsupported_fields": ["gate"]}, {"step": 1, "gate": None}),
        ({"ids": ["a", "a"]}, {"ids": {"any_order": ["a"]}}),
    ],
)
def test_a_wrong_reply_is_a_mismatch(reply, expect):
    with pytest.raises(expectation.Mismatch):
        expectation.require(reply, expect)
