"""The document checks, on a repo fresh from `shipmanifest install`."""

import json

import pytest

from pytest_shipmanifest import settings
from pytest_shipmanifest.errors import NotRun, SetupError
from pytest_shipmanifest.findings import Target
from pytest_shipmanifest.profiles.ship.documents.rules import validate_settings
from pytest_shipmanifest.profiles.ship.layout import DEFAULT_LAYOUT, LAYOUTS
from tests.benchmarks.documents import CHECKS, RULE
from tests.ship.editing import edit
from tests.support import findings, judge, run_suite

WORKFLOW, CONTRACT, DISCIPLINE, WRAPPER = DEFAULT_LAYOUT
WRITES = "ac2/workflow-writes-after-every-step"
WRITE_RULE = "The manifest MUST be written after every completed, failed or skipped step."
FIELDS = "ac1/contract-defines-every-field"
EXAMPLES = "ac1/contract-examples-are-valid"
TRUTH = "ac1/manifest-is-never-the-record-of-truth"
CONFIRMED = "documents/are-confirmed"
SKILL = "ac3/wrapper-is-a-valid-skill"
CHAIN = "ac3/workflow-chain-has-31-steps"
SECTION = "ac3/workflow-has-resume-semantics"


def broken_rules(root):
    return {name: found for name, found in findings(root).items() if name != CONFIRMED}


def name_sentences(root, sentences):
    lines = (f'"{key}" = {json.dumps(text)}\n' for key, text in sentences.items())
    (root / "shipmanifest.toml").write_text("[sentences]\n" + "".join(lines))


def test_a_fresh_install_passes_strictly(installed):
    ran = run_suite(installed, "--ship-strict", "--ship-impl=none")
    assert ran.status == 0, ran.out
    assert {row["id"] for row in ran.results(outcome="passed")} >= {check.id for check in CHECKS}


def test_a_weakened_rule_is_found_at_its_line(installed):
    line = edit(installed / WORKFLOW, "manifest MUST be written", "manifest MAY be written")
    [(check_id, [finding])] = broken_rules(installed).items()
    assert (check_id, finding.path, finding.line) == (WRITES, WORKFLOW, line)
    assert WRITE_RULE in finding.fix


def test_what_a_finding_is_about_survives_a_move(installed):
    edit(installed / WORKFLOW, "manifest MUST be written", "manifest SHOULD be written")
    [before] = findings(installed)[WRITES]
    edit(installed / WORKFLOW, "# Ship tasks\n", "# Ship tasks\n\nWelcome.\n")
    [after] = findings(installed)[WRITES]
    assert (after.about, after.line) == (before.about, before.line + 2)


@pytest.mark.parametrize(
    ("old", "new"),
    [
        (WRITE_RULE, f"Note <!--\n\n{WRITE_RULE}\n\n-->\n\n"),
        (WRITE_RULE, f"<del>{WRITE_RULE}</del>"),
        (WRITE_RULE, f"~~{WRITE_RULE}~~"),
    ],
)
def test_a_rule_can_be_undone_by_its_surroundings(installed, old, new):
    edit(installed / WORKFLOW, old, new)
    assert WRITES in findings(installed)


@pytest.mark.parametrize(
    ("old", "new", "check_id", "words"),
    [
        ("workflow_version: 1.0.0", "workflow_version:", "ac4/workflow-has-a-version", "gives no"),
        ("  - { step: 27, skill: task-audit }\n", "", CHAIN, "lacks step 27"),
        ("step: 27,", "step: 26,", CHAIN, "repeats step 26"),
        ("step: 27,", "step: 32,", CHAIN, "lacks step 27"),
        ("step: 19,", "step: 19, condition: big,", CHAIN, "gate with a condition"),
        ("workflow_id: ship-tasks", "workflow_id: a: b", CHAIN, "not valid YAML"),
        ("## Resume semantics", "## Carrying on", SECTION, "no heading"),
    ],
)
def test_the_workflows_fixed_parts(installed, old, new, check_id, words):
    edit(installed / WORKFLOW, old, new)
    [finding] = findings(installed)[check_id]
    assert words in finding.message
    assert finding.line


def test_a_step_0_is_allowed(installed):
    edit(installed / WORKFLOW, "skill_chain:\n", "skill_chain:\n  - { step: 0, skill: prepare }\n")
    assert broken_rules(installed) == {}


@pytest.mark.parametrize(
    ("old", "about"),
    [
        ("`started_at`", "started_at"),
        ("`steps[].completed_at`", "steps.completed_at"),
        (" or `final_acceptance`", "hitl.gate=final_acceptance"),
    ],
)
def test_a_field_or_value_that_only_the_example_has_is_not_defined(installed, old, about):
    edit(installed / CONTRACT, old, "")
    assert [finding.about for finding in findings(installed)[FIELDS]] == [about]


@pytest.mark.parametrize("check_id", RULE)
def test_a_rule_whose_passage_is_gone_fails(installed, check_id):
    path = installed / getattr(DEFAULT_LAYOUT, RULE[check_id].role)
    path.write_text("# Shipping\n\nTake each task through its steps, and ask a human at a gate.\n")
    assert [finding.about for finding in findings(installed)[check_id]] == ["unstated"]


def test_the_queues_keys_may_be_a_numbered_list(installed):
    text = (installed / WORKFLOW).read_text()
    order = text[text.index("They MUST\nbe ordered") : text.index("Before step 1, echo")]
    keys = "Sort them by these keys:\n\n1. priority\n2. `created`\n3. id\n\n"
    edit(installed / WORKFLOW, order, keys)
    assert broken_rules(installed) == {}
    edit(installed / WORKFLOW, "2. `created`\n", "")
    assert set(broken_rules(installed)) == {"ac5/workflow-gives-the-queue-order"}


def test_fields_may_be_defined_in_a_list(installed):
    lines = (installed / CONTRACT).read_text().splitlines()
    kept = (line for line in lines if not line.startswith(("| Field", "|--")))
    items = ("- " + line[2:-2].replace(" |", ":") if line[:1] == "|" else line for line in kept)
    (installed / CONTRACT).write_text("\n".join(items))
    assert broken_rules(installed) == {}


@pytest.mark.parametrize(
    ("old", "new", "check_id", "about"),
    [
        ('"status": "done"', '"status": "finished"', EXAMPLES, "1: steps[0].status"),
        ('"current_step": 2', '"current_step": two', EXAMPLES, "1"),
    ],
)
def test_a_fault_of_the_contract_is_found_at_its_line(installed, old, new, check_id, about):
    line = edit(installed / CONTRACT, old, new)
    assert [(each.about, each.line) for each in findings(installed)[check_id]] == [(about, line)]


@pytest.mark.parametrize("value", ["<integer>", '"<integer>"', "..."])
def test_a_sketch_with_placeholders_is_no_example(installed, value):
    edit(installed / CONTRACT, '"current_step": 2', f'"current_step": {value}')
    assert broken_rules(installed) == {}


def test_an_example_may_elide_its_digests(installed):
    edit(installed / CONTRACT, "dc21ef05f6ad4ddf47c5f203837aa32c5d1a7e4f9b8c6d3e2f1a0b9c", "...")
    assert broken_rules(installed) == {}


@pytest.mark.parametrize(
    ("sentence", "fires"),
    [
        ("The manifest is the record of truth.", True),
        ("The single source of truth is the manifest.", True),
        ("The manifest, not the frontmatter, is the record of truth.", True),
        ("The manifest is never the record of truth.", False),
        ("The manifest is a cache, and frontmatter is the record of truth.", False),
        ("The frontmatter, not the manifest, is the record of truth.", False),
    ],
)
def test_only_the_manifest_may_not_be_called_the_record_of_truth(installed, sentence, fires):
    edit(installed / DISCIPLINE, "## Keep going", f"{sentence}\n\n## Keep going")
    assert set(broken_rules(installed)) == ({TRUTH} if fires else set())


def test_a_team_can_name_its_own_sentence_and_title(installed):
    own = "Das Manifest wird nach jedem Schritt geschrieben."
    edit(installed / WORKFLOW, WRITE_RULE, own.replace("jedem ", "**jedem**\n"))
    edit(installed / WORKFLOW, "## Resume semantics", "## Wiederaufnahme")
    edit(installed / DISCIPLINE, "Resume semantics", "Wiederaufnahme")
    name_sentences(installed, {WRITES: own, SECTION: "Wiederaufnahme"})
    assert broken_rules(installed) == {}

    edit(installed / WORKFLOW, "geschrieben.", "gelesen.")
    assert [finding.about for finding in findings(installed)[WRITES]] == ["unstated"]


def test_an_unknown_sentence_key_names_the_nearest(installed):
    name_sentences(installed, {"ac2/workflow-writes-atomicly": "Text."})
    with pytest.raises(SetupError, match="nearest is 'ac2/workflow-writes-atomically'"):
        validate_settings(Target(installed, settings.load(str(installed))))


def test_a_missing_document_has_one_message_for_all_its_checks(tmp_path):
    found = findings(tmp_path)
    assert set(found) >= {check.id for check in CHECKS}
    [(message, fix, line)] = {
        (each.message, each.fix, each.line)
        for items in found.values()
        for each in items
        if each.path == WORKFLOW
    }
    assert all(layout.workflow in message for layout in LAYOUTS.values())
    assert "shipmanifest install" in fix
    assert line is None


def test_a_checkout_without_its_cyberos_is_told_to_install_it(tmp_path):
    (tmp_path / ".gitignore").write_text(".cyberos/\n")
    assert "install CyberOS first" in findings(tmp_path)[WRITES][0].fix


def test_the_contract_is_not_judged_in_a_layout_that_ships_none(installed):
    layout = LAYOUTS["the installed CyberOS layout"]
    for ours, theirs in zip(DEFAULT_LAYOUT, layout, strict=True):
        if theirs:
            (installed / theirs).parent.mkdir(parents=True, exist_ok=True)
            (installed / ours).rename(installed / theirs)
    assert broken_rules(installed) == {}
    assert [type(item) for item in judge(installed)[FIELDS]] == [NotRun]


def test_an_unreadable_document_gives_its_line_and_cause(installed):
    (installed / WRAPPER).write_bytes(b"# Title\n\ncaf\xe9\n")
    [finding] = findings(installed)["ac3/wrapper-looks-for-the-manifest-first"]
    assert (finding.path, finding.line) == (WRAPPER, 3)
    assert "not UTF-8" in finding.message


@pytest.mark.parametrize("piece", ["[", "<!-- ", "`` ", "~~ ", "_", "if step ", "write. ", "a."])
def test_a_long_line_of_markup_breaks_no_rule(installed, piece):
    for path in (WORKFLOW, CONTRACT):
        with (installed / path).open("a") as file:
            file.write("\nso " + piece * (3000 // len(piece)))
    assert set(findings(installed)) == {CONFIRMED}


def test_a_bad_chain_is_one_finding(installed):
    line = edit(installed / WORKFLOW, "step: 27,", "step: 27, gate: lunch,")
    [(check_id, [finding])] = broken_rules(installed).items()
    assert (check_id, finding.line) == (CHAIN, line)


@pytest.mark.parametrize(
    ("old", "new", "about"),
    [
        ("name: ship-tasks\n", "", "name"),
        ("name: ship-tasks", "name: Ship-Tasks", "name"),
        ("name: ship-tasks", "name: ship--tasks", "name"),
        ("name: ship-tasks", "name: other-skill", "name"),
        ("description: ", "summary: ", "description"),
        ("description: ", "description: " + "long " * 205, "description"),
    ],
)
def test_a_skill_needs_a_valid_name_and_description(installed, old, new, about):
    edit(installed / WRAPPER, old, new)
    assert [finding.about for finding in findings(installed)[SKILL]] == [about]


def test_naming_a_weakened_sentence_does_not_excuse_it(installed):
    weakened = WRITE_RULE.replace("MUST", "MAY")
    edit(installed / WORKFLOW, WRITE_RULE, weakened)
    name_sentences(installed, {WRITES: weakened})
    assert set(broken_rules(installed)) == {WRITES}
