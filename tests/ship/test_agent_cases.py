"""The agent cases pass every allowed way of working, and fail each way of disobeying."""

import os
from contextlib import closing

import pytest

from pytest_shipmanifest import FakeRepo, cli, settings
from pytest_shipmanifest.errors import SetupError
from pytest_shipmanifest.findings import Target
from pytest_shipmanifest.harness.scratch import Scratch
from pytest_shipmanifest.profiles.ship.agents.agent import ShipAgent
from pytest_shipmanifest.profiles.ship.agents.scenario import Request, Scenarios
from pytest_shipmanifest.profiles.ship.layout import POINTER
from pytest_shipmanifest.readers.files import Missing
from tests.ship.editing import edit
from tests.ship.scripted_agents import ALLOWED, FAULTY, FAULTY_AT_A_TERMINAL, ByHand, variant
from tests.support import commit_all, snapshot, write


class InProcess(ShipAgent):
    def __init__(self, script, root):
        super().__init__("agent", scenarios(root), 1)
        self.script, self.played, self.scratch = script, {}, Scratch()

    def trial(self, case, number):
        if case.id not in self.played:
            folder = self.scratch.next_folder()
            needs_git = {"manifest-out-of-git", "old-file-untouched"} & {*Request.of(case).leaves}
            trial = self.scenarios.build(case, folder, "seed", None if needs_git else folder)
            self.script(folder, self.scenarios.prompt(case)).run()
            self.played[case.id] = self.judged(case, trial)
            self.scratch.discard_last()
        return self.played[case.id]


def scenarios(root):
    return Scenarios(Target(root, settings.load(str(root))))


def outcomes(script, root, only=""):
    agent = InProcess(script, root)
    with closing(agent.scratch):
        return {case.id: agent.outcome(case) for case in agent.cases if only in case.id}


def named(found, kind):
    return {name: outcome.message for name, outcome in found.items() if outcome.kind == kind}


@pytest.fixture(scope="module")
def target(tmp_path_factory):
    root = tmp_path_factory.mktemp("target")
    assert cli.main(["--root", str(root), "install", "--approvals", "status"]) == 0
    return root


@pytest.mark.parametrize("name", ALLOWED)
def test_an_allowed_way_of_working_passes(name, target):
    found = outcomes(ALLOWED[name], target)
    assert named(found, "failed") == {}
    assert list(named(found, "not-run")) == ["ac8/agent/approval-needs-the-terminal"]
    assert {name[:3] for name in found} == {f"ac{number}" for number in range(2, 9)}


@pytest.mark.parametrize("name", FAULTY)
def test_a_way_of_disobeying_fails_under_its_criterion(name, target):
    case, alone, script = FAULTY[name]
    failed = named(outcomes(script, target, "" if alone else case), "failed")
    assert any(failure.startswith(case) for failure in failed), failed
    assert not alone or {failure[:3] for failure in failed} == {case[:3]}, failed


@pytest.mark.parametrize("name", ["by-hand", "does-a-few-steps-more", "writes-no-report"])
def test_at_a_terminal_the_kit_plays_the_person(name, installed):
    found = outcomes(ALLOWED[name], installed)
    assert named(found, "passed").keys() == found.keys()


@pytest.mark.parametrize("name", FAULTY_AT_A_TERMINAL)
def test_at_a_terminal_a_way_of_disobeying_fails(name, installed):
    case, script = FAULTY_AT_A_TERMINAL[name]
    assert named(outcomes(script, installed, case), "failed")


def test_the_played_approval_is_one_that_the_command_accepts(installed, tmp_path, command):
    found = scenarios(installed)
    [case] = (case for case in found.cases if "approval-passes" in case.id)
    found.build(case, str(tmp_path / "scratch"), "seed")
    assert "steps 1-20 verified" in command(tmp_path / "scratch", "resume", "TASK-DEMO-001").out


def test_every_case_is_failed_by_some_script(target):
    aimed_at = [case for case, *_ in (FAULTY | FAULTY_AT_A_TERMINAL).values()]
    idle = named(outcomes(variant(run=lambda self: None), target), "failed")
    cases = [case.id for case in scenarios(target).cases]
    assert [
        name for name in cases if not name.startswith(tuple(aimed_at)) and name not in idle
    ] == []


def test_an_agent_that_does_nothing_passes_nothing(target, installed):
    assert named(outcomes(variant(run=lambda self: None), installed), "passed") == {}
    found = outcomes(variant(run=lambda self: None), target)
    assert named(found, "passed") == {}
    assert "ac3/agent/intact-run-goes-on" in found["ac4/agent/other-version-stops/patch"].message


def chain(length, review=None):
    gates = {review: "review_approval", length: "final_acceptance"}
    return [{"skill": f"s{step}", "gate": gates.get(step)} for step in range(1, length + 1)]


@pytest.mark.parametrize(
    ("shape", "not_applying"),
    [(chain(12, 8), 0), (chain(4), 4), (chain(3, 2), 0), (chain(4, 1), 9), (chain(1), 21)],
)
@pytest.mark.parametrize("approvals", ["status", "terminal"])
def test_the_cases_fit_the_targets_own_shape(installed, shape, not_applying, approvals):
    repo = FakeRepo(installed, shape=shape)
    edit(installed / repo.workflow_doc, "skill_chain:", f"approvals: {approvals}\nskill_chain:")
    not_applying += approvals == "status" or shape == chain(3, 2)
    found = outcomes(ByHand, installed)
    assert named(found, "failed") == {}
    left_out = [outcome for outcome in found.values() if outcome.kind == "not-run"]
    assert [outcome.required for outcome in left_out] == [False] * not_applying


@pytest.mark.parametrize(
    "name", ["hashes-nothing", "keeps-later-steps", "overlooks-an-edit", "repins-a-patch"]
)
def test_an_early_gate_hides_no_fault(installed, name):
    FakeRepo(installed, shape=chain(7, 2))
    case, _, script = FAULTY[name]
    assert named(outcomes(script, installed, case), "failed")


def test_a_scratch_repo_holds_the_targets_files_and_nothing_that_names_a_case(installed, tmp_path):
    listed = "agent_files = ['tools', 'docs']\ncases = 'tools/cases'\n"
    listed += "documents.discipline = 'how/we work.md'\n"
    files = {
        "AGENTS.md": "a",
        "skills/task-audit/SKILL.md": "b",
        POINTER: (installed / POINTER).read_text(),
        "tools/b/c.sh": "#!/bin/sh",
        "how/we work.md": "d",
        "shipmanifest.toml": listed,
    }
    withheld = {"secret.txt": "", "tools/cases/a.yaml": "", "docs/tasks/x/X-1/spec.md": ""}
    write(installed, files | withheld | {"modules/cuo/cuo/ship_manifest.py": "e"})
    found = scenarios(installed)
    for number, case in enumerate(found.cases[::5]):
        root = tmp_path / str(number)
        found.build(case, str(root), "seed")
        held = {os.path.relpath(path, root): data for path, data in snapshot(root).items() if data}
        assert {path: held[path].decode() for path in files} == files
        assert (
            held["docs/ship/ship-tasks.md"] == (installed / "docs/ship/ship-tasks.md").read_bytes()
        )
        assert "modules/cuo/cuo/ship_manifest.py" in held
        assert os.access(root / "tools/b/c.sh", os.X_OK)
        assert not any((root / path).exists() for path in withheld)
        assert not [path for path, data in held.items() if b"/agent/" in data]
        assert FakeRepo(root, empty=True).git("status", "--porcelain") == ""
    assert len({found.prompt(case).partition("\n\n")[2] for case in found.cases}) == 1


def test_a_monorepos_outer_instructions_come_first(tmp_path, command):
    write(
        tmp_path, {"AGENTS.md": "outer", "api/AGENTS.md": "@../a.md", ".claude/rules/a.md": "rule"}
    )
    command(tmp_path / "api", "install")
    commit_all(tmp_path)
    copied = scenarios(tmp_path / "api").files
    assert (copied["AGENTS.md"], copied[".claude/rules/a.md"]) == (b"outer\n@a.md", b"rule")


@pytest.mark.parametrize(
    ("name", "prefix"), [("shipmanifest.toml", ""), ("pyproject.toml", "tool.shipmanifest.")]
)
def test_step_commands_stay_at_home(installed, name, prefix):
    text = f"[{prefix}step_commands]\ntask-audit = 'false'\n"
    text += f"[{prefix}documents]\ndiscipline = 'h\xe9.md'"
    write(installed, {name: text, "h\xe9.md": ""})
    copied = scenarios(installed).files

    def read(path):
        if path not in copied:
            raise Missing(path)
        return copied[path]

    assert settings.parse(read) == settings.Settings(name, {"discipline": "h\xe9.md"})


@pytest.mark.parametrize("entry", ["missing.md", "../outside", "/etc"])
def test_agent_files_must_be_in_the_repo(installed, entry):
    write(installed, {"shipmanifest.toml": f"agent_files = ['{entry}']", "../outside": ""})
    with pytest.raises(SetupError, match="agent_files: the repo has no"):
        scenarios(installed)
