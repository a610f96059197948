"""The CyberOS adapters, against stand-ins of ours that have the same interfaces."""

import json
from types import SimpleNamespace

import pytest

from pytest_shipmanifest.errors import Crashed, Refused, Unsupported
from pytest_shipmanifest.profiles.ship.cyberos import (
    backlog_reader,
    batch_select,
    node_tool,
    python_helpers,
)
from pytest_shipmanifest.profiles.ship.cyberos.detection import detect
from tests.support import require_tool, run_suite, write

PYTHON_PATH = "modules/cuo/cuo/ship_manifest.py"
NODE_PATH = ".cyberos/docs-tools/ship-manifest.mjs"

# It answers with what it was given, so that a test sees the translation and nothing else.
ECHOING_HELPERS = """
    def resume_plan(manifest, version, task_digest, hash_of, task_file=None):
        seen = [manifest["steps"], version, task_digest, hash_of("missing"), hash_of(7), task_file]
        return dict(action="resume", start_step=7, stale_from=6, gate_pending=None, reason=seen)

    def select_next(tasks):
        return dict(picked=None, reason=tasks)

    def validate(manifest):
        return []
"""
SCRIPTED_TOOL = """
    import { readFileSync, writeFileSync } from "node:fs";
    const words = process.argv.slice(2);
    if (words[0] !== "--help") {
      writeFileSync(`${words[2]}/words.json`, JSON.stringify(words.slice(3)));
      const [status, answer] = JSON.parse(readFileSync(`${words[2]}/script.json`));
      if (status === 1) null.steps;
      console.log(JSON.stringify(answer));
      process.exitCode = status;
    }
"""


def test_the_python_adapter_translates_and_repairs_nothing(tmp_path, fake_repo, manifest_factory):
    write(tmp_path, {"helpers.py": ECHOING_HELPERS})
    _, ops = python_helpers.adapt(str(tmp_path / "helpers.py"))
    assert set(ops) == {"resume", "select", "validate"}
    fake_repo.bump_workflow_version("2.10")
    manifest = manifest_factory.invalid("steps", None)
    reply = ops["resume"](manifest.task.request_fields)
    assert (reply["action"], reply["step"], reply["stale_from"]) == ("run", 7, 6)
    assert reply["line"] == [None, "2.10", manifest["task_sha256"], None, None, manifest.task.file]
    assert reply["unsupported_fields"] == ["line"]

    def select(frontmatter):
        fake_repo.add_task(manifest.task.id, text=f"---\n{frontmatter}\n---\n")
        return ops["select"]({"root": str(fake_repo.root)})["line"]

    assert select("id: 010\nstatus: x\ndepends_on:") == [
        {"id": "010", "status": "x", "depends_on": []}
    ]
    for undocumented in ("id: A\nstatus: x\ndepends_on: B", "title: no task"):
        with pytest.raises(Unsupported):
            select(undocumented)
    manifest.path.unlink()
    with pytest.raises(Unsupported, match="manifest"):
        ops["resume"](manifest.task.request_fields)
    fake_repo.bump_workflow_version("[")  # a refusal here would be the adapter's own answer
    with pytest.raises(Unsupported, match="cannot be read"):
        ops["resume"](manifest.task.request_fields)


def test_the_node_adapter_translates_each_exit_status(tmp_path, fake_repo, manifest_factory):
    require_tool("node")
    write(tmp_path, {"tool.mjs": SCRIPTED_TOOL})
    _, ops = node_tool.adapt(str(tmp_path / "tool.mjs"))
    manifest = manifest_factory(failed_at=3)

    def ask(op, status, answer, **more):
        fake_repo.write("script.json", json.dumps([status, answer]))
        return ops[op](manifest.task.request_fields | more)

    intact = ask("resume", 0, {"first_non_done_step": 18, "line": "words"})
    assert intact == {"action": "run", "step": 18, "line": "words"}
    assert ask("resume", 0, {"first_non_done_step": 19})["unsupported_fields"] == ["gate"]
    for printed in (
        {"gate": "review_approval"},
        {"gate_pending": "review_approval"},
        {"gate": None},
    ):
        reply = ask("resume", 5, {"stale_step": 19} | printed)
        assert (reply["gate"], "unsupported_fields" in reply) == (*printed.values(), False)
    assert ask("resume", 3, {})["action"] == "needs_human"
    assert ask("resume", 4, {})["stale_from"] == 1
    assert ask("resume", 5, {"stale_step": 2})["step"] == 2
    with pytest.raises(Crashed, match="TypeError"):
        ask("resume", 1, {})
    with pytest.raises(Refused, match="corrupt"):
        ask("resume", 2, {"error": "corrupt"})
    ask("finish", 0, {}, outcome="route_back")
    words = json.loads(fake_repo.path("words.json").read_text())
    assert words[:6] == [
        "record",
        manifest.task.id,
        "3",
        fake_repo.skill(3),
        "failed",
        "--routed-back",
    ]
    manifest.path.unlink()
    assert ask("resume", 2, {"error": "none"}) == {"action": "run", "step": 1}


def test_the_first_of_a_batch_is_the_pick(tmp_path):
    require_tool("node")
    write(tmp_path, {"tool.mjs": SCRIPTED_TOOL.replace("words[2]", "words[1]")})
    _, ops = batch_select.adapt(str(tmp_path / "tool.mjs"))

    def select(status, answer):
        write(tmp_path, {"script.json": json.dumps([status, answer])})
        return ops["select"]({"root": str(tmp_path)})

    reply = select(0, {"eligible": ["A", "B", "C"], "batch": ["B", "C"]})
    assert reply == {"task_id": "B", "unsupported_fields": ["line"]}
    assert select(0, {"batch": [], "line": "words"}) == {"task_id": None, "line": "words"}
    with pytest.raises(Refused):
        select(3, {})
    with pytest.raises(Crashed, match="not a JSON object"):
        select(0, "prose")


def test_next_eligible_is_judged_only_on_ids_that_it_is_made_for(tmp_path, fake_repo):
    reader = """
        from types import SimpleNamespace

        def parse_specs(folder):
            return [folder.name]

        def next_eligible(rows, module=None, current_status=None):
            return SimpleNamespace(task_id=[*rows, current_status])
    """
    write(tmp_path, {"reader.py": reader, "older.py": "def next_eligible(rows): pass"})
    request = {"root": str(fake_repo.root)}
    select = backlog_reader.adapt(str(tmp_path / "reader.py"))[1]["select"]
    fake_repo.add_task("TASK-A", depends_on="TASK-WEB-1")
    assert select(request)["task_id"] == ["tasks", "ready_to_implement"]
    with pytest.raises(Unsupported, match="parse_specs"):
        backlog_reader.adapt(str(tmp_path / "older.py"))[1]["select"](request)
    fake_repo.add_task("TASK-A", depends_on="DEP-1")
    with pytest.raises(Unsupported, match="CyberOS's form"):
        select(request)


@pytest.mark.parametrize(
    "path",
    [
        "tools/install/docs-tools/batch-select.mjs",
        ".cyberos/docs-tools/batch-select.mjs",
        "modules/cuo/cuo/core/backlog_reader.py",
    ],
)
def test_each_queue_is_detected_under_its_path(tmp_path, path):
    write(tmp_path, {path: ""})
    assert [launch.label for launch in detect(SimpleNamespace(root=tmp_path))] == [path]


def test_adapters_are_detected_and_one_without_node_does_not_start(installed):
    write(installed, {PYTHON_PATH: ECHOING_HELPERS, "modules/cuo/cuo/__init__.py": "import heavy"})
    ran = run_suite(installed, "-k", "ac1/null-is-refused")
    assert {(row["subject"], row["outcome"]) for row in ran.report["results"]} == {
        (PYTHON_PATH, "failed"),
        ("shipmanifest", "passed"),
    }
    write(installed, {NODE_PATH: SCRIPTED_TOOL})
    ran = run_suite(installed, env={"PATH": "/nowhere"})
    assert (ran.status, "needs node" in ran.err, "--ship-impl=none" in ran.err) == (4, True, True)
