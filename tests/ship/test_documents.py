"""The document checks, on a repo fresh from `shipmanifest install`."""

import json

import pytest

from pytest_shipmanifest import settings
from pytest_shipmanifest.errors import NotRun, SetupError
from pytest_shipmanifest.findings import Target
from pytest_shipmanifest.profiles.ship.documents.rules import RULES, validate_settings
from pytest_shipmanifest.profiles.ship.documents.statements import statement_of
from pytest_shipmanifest.profiles.ship.layout import DEFAULT_LAYOUT, LAYOUTS
from tests.benchmarks.documents import CHECKS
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


def test_each_rule_is_keyed_on_a_check():
    assert {rule.check_id for rule in RULES} <= {check.id for check in CHECKS}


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
        (WRITE_RULE, "You may:\n\n- write the manifest after every step\n\n"),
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


def test_each_row_of_the_contract_is_needed_unless_its_members_imply_it(installed):
    text = (installed / CONTRACT).read_text()
    rows = [line for line in text.splitlines(keepends=True) if line.startswith("| `")]
    assert len(rows) == 19
    for row in (row for row in rows if not row.startswith(("| `steps` ", "| `hitl` "))):
        (installed / CONTRACT).write_text(text.replace(row, ""))
        name = row.split("`")[1].replace("[]", "")
        assert [finding.about for finding in findings(installed)[FIELDS]] == [name]


def test_fields_may_be_defined_in_a_list(installed):
    lines = (installed / CONTRACT).read_text().splitlines()
    kept = (line for line in lines if not line.startswith(("| Field", "|--")))
    items = ("- " + line[2:-2].replace(" |", ":") if line[:1] == "|" else line for line in kept)
    (installed / CONTRACT).write_text("\n".join(items))
    assert broken_rules(installed) == {}


@pytest.mark.parametrize(
    ("old", "new", "check_id", "about"),
    [
        ("`pending`, `done`", "`done`", FIELDS, "steps.status=pending"),
        (" or `final_acceptance`", "", FIELDS, "hitl.gate=final_acceptance"),
        ("integer, 1 to 31", "integer, 1 to 40", FIELDS, "current_step=1 to 40"),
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
        ("Each run has a manifest. It is the record of truth.", True),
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
    line = edit(installed / WORKFLOW, WRITE_RULE, own.replace("jedem ", "**jedem**\n"))
    edit(installed / WORKFLOW, "## Resume semantics", "## Wiederaufnahme")
    edit(installed / DISCIPLINE, "Resume semantics", "Wiederaufnahme")
    name_sentences(installed, {WRITES: own, SECTION: "Wiederaufnahme"})
    assert broken_rules(installed) == {}

    edit(installed / WORKFLOW, "geschrieben.", "geschrieben, wenn es passt.")
    assert [finding.line for finding in findings(installed)[WRITES]] == [line]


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


@pytest.mark.parametrize(("last", "fits"), [(8, True), (31, True), (12, False)])
def test_a_contract_gives_the_range_of_the_schema_or_of_the_chain(tmp_path, command, last, fits):
    assert command(tmp_path, "install", "--short").status == 0
    edit(tmp_path / CONTRACT, "1 to 31", f"1 to {last}")
    assert set(broken_rules(tmp_path)) == (set() if fits else {FIELDS})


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


def test_the_sentence_of_a_rule_can_be_looked_up(installed):
    def look_up(check_id):
        return statement_of(Target(installed, settings.load(str(installed))), check_id)

    line = edit(installed / WORKFLOW, WRITE_RULE, WRITE_RULE)
    assert look_up(WRITES) == (WRITE_RULE, WORKFLOW, line)
    edit(installed / WORKFLOW, WRITE_RULE, "")
    assert (look_up(WRITES), look_up(CHAIN)) == (None, None)
