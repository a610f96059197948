"""The arreio profile on healthy repos in their many forms, on bad input, and end to end."""

import re
import shutil

import jsonschema
import pytest
import yaml

from pytest_shipmanifest import settings
from pytest_shipmanifest.errors import NotRun
from pytest_shipmanifest.findings import Target
from pytest_shipmanifest.profiles.api import profile_named
from pytest_shipmanifest.profiles.arreio.builders.work import ArreioWork
from pytest_shipmanifest.profiles.arreio.ops import OPS
from pytest_shipmanifest.profiles.arreio.readers.artifact import INPUT, LOG, MANIFEST, PLAN
from pytest_shipmanifest.readers import frontmatter, packaged
from tests.support import PROJECT, commit_all, findings, git, judge, run_suite

T01, T02, T03 = (f"2026-01-15-001-T0{number}" for number in (1, 2, 3))
BODIES = "arreio/artifacts/bodies-are-valid"
KINDS = {"input": INPUT, "manifest": MANIFEST, "plan": PLAN, "log": LOG}


@pytest.fixture
def work(tmp_path):
    return ArreioWork(tmp_path).build(["completed", "completed", "blocked"])


def rewrite(work, change, pattern="**/*.md"):
    for path in work.root.glob(f"docs/{pattern}"):
        path.write_bytes(change(path.read_text("utf-8")).encode())


def not_run(root, base=None):
    said = judge(root, "arreio", base)
    return {check for check, items in said.items() if any(isinstance(i, NotRun) for i in items)}


SPELLINGS = {
    "bom-and-crlf": lambda text: "\ufeff" + text.replace("\n", "\r\n"),
    "capital-x-and-stars": lambda text: text.replace("- [x]", "* [X]").replace("- [ ]", "* [ ]"),
    "numbered-rows": lambda text: text.replace("- [", "1. ["),
    "hyphens": lambda text: text.replace("—", "-"),
    "no-break-spaces": lambda text: text.replace("- [ ] T", "-\xa0[\xa0]\xa0T"),
    "bold-suffix": lambda text: text.replace("— blocked:", "— **Blocked:**"),
    "linked-rows": lambda text: re.sub(r"\] (T0\d)", r"] [**\1**](\1-part.md)", text),
    "full-ids-in-rows": lambda text: text.replace("] T0", "] 2026-01-15-001-T0"),
    "quoted-values": lambda text: re.sub(r"(?m)^(status|id|work-id): (.*)", r'\1: "\2"', text),
    "deeper-lower-case-headings": lambda text: text.replace("## Acceptance C", "### acceptance c"),
    "lettered-unit": lambda text: text.replace("unit: U2", "unit: U2a"),
    "examples-in-code": lambda text: text + "\n```\n- [ ] T09 not a row\n```\n",
    "other-checklists": lambda text: text + "\n## Steps\n\n- [ ] Tidy up\n- T01 goes first\n",
}


@pytest.mark.parametrize("name", SPELLINGS)
def test_spelling_changes_nothing(work, name):
    rewrite(work, SPELLINGS[name])
    assert not any(judge(work.root, "arreio").values())


@pytest.mark.parametrize("form", ["```yaml\n{}```\n", "{}", "---\ntitle: A\n---\n```yml\n{}```\n"])
def test_an_artifact_is_judged_in_full_however_its_yaml_is_framed(work, form):
    rewrite(work, lambda text: form.format(frontmatter.split(text).header), "plans/**/*.md")
    assert not any(judge(work.root, "arreio").values())
    work.replace("plan", "retry-limit: 2", "retry-limit: 5")
    assert list(findings(work.root, "arreio")) == ["arreio/plans/gates-are-unaltered"]


def test_a_fenced_list_under_a_header_is_judged(work):
    work.build(3, artifacts="prose")
    work.replace("plan", "# Prepare", f"## Execution List\n```yaml\nserial: [{T02}, {T01}]\n```")
    assert list(findings(work.root, "arreio")) == ["arreio/plans/dependencies-run-first"]


def fence_body(work, name, without=(), prose="", blocks=1):
    """Move an artifact's sections from its frontmatter to fenced blocks."""
    fields = yaml.safe_load(frontmatter.split(work.path(name).read_text()).header)
    sections = [key for key in KINDS[name].part("body")["properties"] if key in fields]
    body = [yaml.safe_dump({key: fields.pop(key)}) for key in sections]
    body = [text for text in body if text.partition(":")[0] not in without]
    fences = "".join(f"```yaml\n{''.join(body[n::blocks])}```\n" for n in range(blocks))
    work.path(name).write_text(f"---\n{yaml.safe_dump(fields)}---\n{fences}\n{prose}\n")


@pytest.mark.parametrize(
    ("name", "section", "blocks"),
    [
        ("manifest", "related-learnings", 1),
        ("plan", "retry-limit", 3),
        ("plan", "execution-list", 1),
        ("log", "aggregators", 2),
    ],
)
def test_a_fenced_body_gives_or_tells_every_section(work, name, section, blocks):
    fence_body(work, name, [section], "## Remarks", blocks)
    assert [f.about for f in findings(work.root, "arreio")[BODIES]] == [section]
    work.replace(name, "Remarks", section.replace("-", " ").title())
    assert findings(work.root, "arreio") == {}
    assert BODIES in not_run(work.root)


def test_a_broken_block_beside_a_yaml_list_is_no_illustration(work):
    fence_body(work, "log", ["aggregators"], "## Aggregators\n```yaml\naggregators: [3\n```")
    assert list(findings(work.root, "arreio")) == ["arreio/artifacts/files-are-readable"]


def test_a_header_may_hold_the_list_and_leave_the_rest_to_prose(work):
    work.build(2, artifacts="prose").set("plan", "execution-list", [T01, T02])
    told = "Test environment, baseline, applicable gates and retry limit are as usual."
    work.replace("plan", "# Prepare", f"{told}\n\n# Prepare")
    assert [f.about for f in findings(work.root, "arreio")[BODIES]] == ["policy"]


def test_what_a_quoted_input_leaves_out_is_not_run(work):
    work.replace("manifest", "# Triage", "```yaml\ntype: work-input\n```\n# Triage")
    assert findings(work.root, "arreio") == {}
    assert "arreio/artifacts/headers-are-valid" in not_run(work.root)


def lettered(work):
    rewrite(work, lambda text: text.replace("T02", "T02a"))
    work.path("T02").rename(work.path("T02").with_name("T02a-part.md"))


def proceeded_anyway(work):
    work.build(["not-started", "completed"], artifacts="prose").delete("input")
    work.set("T02", "dependencies", [T01])
    for name in ("manifest", "plan"):
        work.set(name, "input-shape", "task-file")
    work.replace("manifest", "# Triage", "T02. **dependency-warning:** proceeded-without-upstream")


def one_task_ahead_of_its_upstream(work):
    work.build(["completed", "not-started"]).unset("input", "plan-id")
    work.set("input", "task-file", T02).unset("manifest", "tasks.0")
    work.set("manifest", "dependency-warning", "proceeded-without-upstream")
    work.set("manifest", "ready-tasks", [T02]).set("plan", "upstream-skipped", True)
    work.set("plan", "execution-list", [T02])
    for name in ("manifest", "plan"):
        work.set(name, "input-shape", "task-file")


def retried_and_interrupted(work):
    text = work.path("plan").read_text().replace("001-prepare", "002-prepare")
    work.path("plan").with_name("2026-01-15-002-prepare.md").write_text(text.replace("T09", "T12"))
    work.set("T03", "status", "in-progress").replace("index", "— blocked:", "")


def retried_and_completed(work):
    work.set("T03", "status", "completed").replace("T03", "[ ]", "[x]")
    work.replace("index", "[ ] T03", "[x] T03")


def without_git(work):
    work.set("manifest", "work-branch-state", "not-a-git-repo")
    work.set("manifest", "work-branch-base", None)
    for name in ("manifest", "plan", "log"):
        work.set(name, "work-branch", None)


def depends_on_other_work(work):
    other = ArreioWork(work.root, "2026-01-14-001").build(1)
    work.set("T01", "dependencies", [other.task_id("T01")])
    work.set("manifest", "tasks.0.dependencies", [other.task_id("T01")])


def edited_and_triaged_again(work):
    text = work.path("manifest").read_text().replace("001-triage", "000-triage")
    text = text.replace("T09:10", "T12:10").replace("tests/part2.py", "tests/renamed.py")
    work.path("manifest").with_name("2026-01-15-000-triage.md").write_text(text)
    work.set("T02", "files.test", ["tests/renamed.py"])


def with_neighbours(work):
    for name in (".review/a-review.md", ".execute/.gitkeep", ".execute/index.md", "notes.md"):
        path = work.root / "docs/plans/.work" / name
        path.parent.mkdir(exist_ok=True)
        path.write_text("Free text.\n")


HEALTHY = [
    lambda work: work.build(["for-review", "for-review", "skipped"]),
    lambda work: work.build(["completed", "in-progress", "not-started"]),
    lambda work: work.replace("index", "plan-id:", "title: a: b\nplan-id:"),
    lambda work: work.replace("index", "\n---\n", "\n"),
    lambda work: work.set("T02", "files.test", "./tests/part2.py").set("T02", "dependencies", T01),
    lambda work: work.set("plan", "execution-list", {"serial": [T01, T02, T03], "parallel": None}),
    lambda work: work.build(mode="inline").set("manifest", "tasks.0.risk", "high"),
    lambda work: work.set("plan", "policy.skip", "in other words"),
    lambda work: work.set("log", "regression-detection.new-regressions", ["tests/a.py"]),
    lambda work: work.delete("manifest").delete("plan"),
    lambda work: work.build(artifacts="prose").replace("log", "###", "```yaml\nran: 9\n```\n###"),
    lettered,
    proceeded_anyway,
    one_task_ahead_of_its_upstream,
    retried_and_interrupted,
    retried_and_completed,
    without_git,
    depends_on_other_work,
    edited_and_triaged_again,
    with_neighbours,
]


@pytest.mark.parametrize("edit", HEALTHY)
def test_a_healthy_variant_has_no_finding(work, edit):
    edit(work)
    assert findings(work.root, "arreio") == {}


def test_prose_lists_are_not_run_while_headers_are(work):
    skipped = not_run(work.build(artifacts="prose").root)
    assert {"arreio/artifacts/bodies-are-valid", "arreio/plans/high-risk-runs-inline"} <= skipped
    assert not {"arreio/artifacts/headers-are-valid", "arreio/artifacts/chain-agrees"} & skipped


def test_nothing_passes_where_there_is_nothing_to_judge(tmp_path):
    assert all(judge(tmp_path, "arreio").values())


def test_one_bad_file_hides_no_other(work):
    work.path("T01").write_bytes(b"\xff\xfe")
    work.set("T02", "files.test", [])
    assert set(findings(work.root, "arreio")) == {
        "arreio/tasks/files-are-readable",
        "arreio/tasks/one-test",
        "arreio/manifests/tasks-match-their-files",
    }


@pytest.mark.parametrize("name", ["T02", *KINDS])
@pytest.mark.parametrize("value", [None, 7, [["a"], {"b": "c"}], {"a": ["b"]}], ids=str)
def test_values_of_a_wrong_type_are_findings_not_crashes(work, name, value):
    for field in frontmatter.fields(work.path(name).read_text()):
        work.set(name, field, value)
    reported = {f.path for found in findings(work.root, "arreio").values() for f in found}
    assert work.file(name) in reported


@pytest.mark.parametrize("name", KINDS)
def test_a_schema_is_usable_on_its_own(work, name):
    schema = packaged.schema(KINDS[name].schema_name)
    fields = frontmatter.fields(work.path(name).read_text(), typed=True)
    jsonschema.validate(fields, schema)
    with pytest.raises(jsonschema.ValidationError):
        jsonschema.validate(fields | {"status": "draft"}, schema)


def test_a_finding_keeps_its_identity_when_its_list_is_edited(work):
    work.set("log", "results.2.reason", None)
    (before,) = findings(work.root, "arreio")["arreio/artifacts/bodies-are-valid"]
    work.unset("log", "results.0")
    (after,) = findings(work.root, "arreio")["arreio/artifacts/bodies-are-valid"]
    assert before.about == after.about == f"results.{T03}.reason"


def test_moving_forward_and_renaming_pass_the_change_gate(work):
    base = commit_all(work.root)
    retried_and_completed(work)
    work.path("T01").rename(work.path("T01").with_name("T01-better-name.md"))
    assert not any(judge(work.root, "arreio", base).values())


def test_archived_work_is_followed(work):
    ArreioWork(work.root, "2026-01-16-001").build(1, artifacts="none")
    base = commit_all(work.build(2, artifacts="none").root)
    git(work.root, "mv", "docs/tasks/2026-01-15-001", "docs/archived")
    assert findings(work.root, "arreio", base) == {}
    rewrite(work, lambda text: text.replace("completed", "not-started"), "archived/T02*")
    (finding,) = findings(work.root, "arreio", base)["change/arreio/completed-tasks-stay-completed"]
    assert finding.path == "docs/archived/T02-part.md"


def test_ignored_work_is_not_passed_by_the_change_gate(work):
    (work.root / ".gitignore").write_text("docs/tasks/\n")
    assert not_run(work.root, commit_all(work.root)) == {
        "change/arreio/completed-tasks-stay-completed",
        "change/arreio/ticks-are-never-reset",
    }


def test_a_sparse_checkout_is_judged_as_the_whole_repo(tmp_path):
    ArreioWork(tmp_path).build().unset("T01", "unit").set("log", "aggregators.total", 9)
    commit_all(tmp_path)
    whole = findings(tmp_path, "arreio")
    git(tmp_path, "sparse-checkout", "set", "src")
    assert not (tmp_path / "docs").exists()
    assert (len(whole), findings(tmp_path, "arreio")) == (2, whole)
    assert profile_named("arreio").is_detected(Target(tmp_path, settings.load(str(tmp_path))))


def test_a_healthy_repo_passes_as_arreio_alone(work):
    ran = run_suite(work.root, "--ship-impl=reference")
    assert (ran.status, ran.report["verdict"]) == (0, "conformant")
    assert {(r["profile"], r["outcome"]) for r in ran.results()} == {("arreio", "passed")}


def test_a_folder_that_follows_no_template_fails(work):
    rewrite(work.build(artifacts="none"), lambda text: "# Things to do\n\nAll of them.\n")
    ran = run_suite(work.root)
    assert ran.status == 1
    assert ran.failed_ids == {"arreio/tasks/files-are-readable", "arreio/index/rows-match-files"}


def test_deleting_all_the_work_is_still_gated(work):
    base = commit_all(work.root)
    shutil.rmtree(work.root / "docs")
    ran = run_suite(work.root, f"--ship-base={base}")
    assert "change/arreio/completed-tasks-stay-completed" in ran.failed_ids


def test_the_manual_names_every_check_and_op():
    manual = (PROJECT / "docs/reference/arreio.md").read_text("utf-8")
    checks = [c.id for criterion in profile_named("arreio").criteria for c in criterion.checks]
    names = [check.removeprefix("arreio/") for check in checks] + list(OPS)
    assert [name for name in names if f"`{name}`" not in manual] == []
