"""`shipmanifest next`, on task files as people save them."""

import json
import os

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from pytest_shipmanifest import FakeRepo
from pytest_shipmanifest.reference import backlog
from pytest_shipmanifest.reference.queue import Queue
from pytest_shipmanifest.runs.task_index import read_for_queue
from tests.support import findings

CLEAN = """\
---
id: A
status: ready_to_implement
priority: MUST
created: 2026-01-15
depends_on: [D]
---
Body
"""
PATH = "docs/tasks/demo/A-sample/spec.md"


@pytest.fixture
def pick(command, fake_repo):
    fake_repo.add_backlog([{"id": "B", "priority": "COULD"}, {"id": "D", "status": "done"}])
    return lambda *arguments: command(fake_repo.root, "next", *arguments)


@pytest.mark.parametrize(
    "text",
    [
        "\ufeff" + CLEAN.replace("\n", "\r\n"),
        CLEAN.replace("\n", "\r"),
        "\n\n" + CLEAN.replace("\n", "  \n"),
        CLEAN.replace("---\nBody\n", "..."),
        CLEAN.replace("status: ready_to_implement", '"status" : "ready_to_\\x69mplement"'),
        CLEAN.replace("status: ", "status: >-\n  "),
        CLEAN.replace("status: ", "status: !!str "),
        CLEAN.replace("id: A", "x: &it A\nid: *it"),
        CLEAN.replace("[D]", "\n  - D\n  -"),
        CLEAN.replace("id: A", "notes: " + "x" * 20_000 + "\nid: A"),
        "---\n{id: A, status: ready_to_implement, priority: MUST, created: 2026-01-15}\n---\n",
    ],
    ids=range(11),
)
def test_any_way_of_saving_gives_the_same_answer(pick, fake_repo, text):
    fake_repo.add_task("A", text=text)
    ran = pick()
    assert (
        ran.out
        == "queue: picked A (priority=MUST, created=2026-01-15) over 1 other eligible tasks\n"
    )
    assert (ran.status, ran.err) == (0, "")


@pytest.mark.parametrize(
    ("text", "winner", "note"),
    [
        (
            CLEAN.replace("priority", "title: Fix: it\npriority"),
            "B",
            ":4: not valid YAML: a value holds a bare colon",
        ),
        (CLEAN.replace("01-15", "02-30"), "A", ":5: '2026-02-30' is not a real"),
        (CLEAN.replace("Body", "Caf\u00e9").encode("latin-1"), "B", ":8: byte 0xe9 is not UTF-8"),
        (CLEAN.encode("utf-16"), "B", ":1: byte 0xff is not UTF-8"),
        (
            CLEAN.replace("_to_", "-to-"),
            "B",
            ":3: unknown status 'ready-to-implement'; the nearest is 'ready_to_implement'",
        ),
        (CLEAN.replace("[D]", "[A]"), "B", ":6: a dependency cycle: A"),
        (CLEAN.replace("[D]", "[E]"), "B", ":6: A depends on E, which is no task"),
        (CLEAN.replace("[D]", "[{id: D}]"), "B", ":6: `depends_on` must be a list of task ids"),
        (CLEAN.replace("depends_on", "depends-on"), "B", ":6: `depends-on` is not read"),
        (CLEAN.replace("MUST", "urgent"), "B", ":4: the priority 'urgent'"),
        (CLEAN.replace("id: A", "id: A\nstatus: done"), "B", ":4: `status` is given twice"),
        (CLEAN.replace("---\nBody", "Body"), "B", ":1: the frontmatter has no closing"),
        (CLEAN.replace("id: A", "id: ../A"), "B", ":2: '../A' cannot be a task id"),
        ("# No frontmatter\n", "B", ":1: the frontmatter has no `id`"),
    ],
    ids=range(14),
)
def test_a_problem_is_named_with_its_line_and_hides_no_other_task(
    pick, fake_repo, text, winner, note
):
    fake_repo.add_task("A", text=text)
    ran = pick("--json")
    assert json.loads(ran.out)["task_id"] == winner
    assert PATH + note in ran.err


def test_two_tasks_with_one_id_are_named(pick, fake_repo):
    fake_repo.add_task("B", status="draft", module="old")
    assert "old/B-sample/spec.md:2: the id B is used twice" in pick().err


def test_lone_files_that_are_no_tasks_are_passed_over_in_silence(pick, fake_repo):
    fake_repo.write("docs/tasks/notes.md", "---\ntitle: a: b\n---\nid: X\nstatus: done\n")
    fake_repo.write("docs/tasks/demo/B-sample/audit.md", "---\nid: a: b\nstatus: x\n---\n")
    os.mkfifo(fake_repo.root / "docs/tasks/pipe.md")
    (fake_repo.root / "docs/tasks/dangling.md").symlink_to("nowhere")
    (fake_repo.root / "docs/tasks/loop").symlink_to(".")
    assert pick("--explain").err == ""
    fake_repo.write("docs/tasks/lone.md", "---\nid: L\ntitle: a: b\nstatus: done\n---\n")
    assert "lone.md:3" in pick("--explain").err


def test_a_linked_folder_of_tasks_is_read_once(pick, fake_repo):
    fake_repo.write("elsewhere/A/spec.md", CLEAN)
    for link, to in (
        ("docs/tasks/a", "elsewhere"),
        ("elsewhere/up", "."),
        ("docs/tasks/b", "elsewhere"),
    ):
        (fake_repo.root / link).symlink_to(fake_repo.root / to)
    ran = pick()
    assert (ran.out.split()[2], ran.err) == ("A", "")


def test_a_plain_pick_parses_only_what_can_change_it(pick, fake_repo):
    fake_repo.add_task("OLD", text="---\nid: OLD\ntitle: a: b\nstatus: done\n---\n")
    assert pick().err == ""
    fake_repo.add_task("C", depends_on="OLD")
    assert "OLD-sample/spec.md:3" in pick().err


def test_explain_says_why_each_ready_task_lost(pick, fake_repo):
    fake_repo.add_backlog([{"id": "A"}, {"id": "A2"}, {"id": "C", "created": "2026-02-01"}])
    fake_repo.add_task("E", depends_on=["D", "B"])
    assert pick("--explain").out.splitlines()[1:] == [
        "  A2: same priority and date, later id",
        "  C: same priority, created later (2026-02-01)",
        "  B: lower priority (COULD)",
        "  E: waits for B (ready_to_implement)",
    ]


def test_nothing_eligible_says_why(command, fake_repo):
    fake_repo.add_backlog([{"id": "A", "depends_on": "B"}, {"id": "B", "status": "on_hold"}])
    for name in ("next", "resume"):
        ran = command(fake_repo.root, name)
        assert (ran.status, ran.out) == (1, "queue: no eligible task\n")
        assert "A is ready_to_implement, but waits for B (on_hold)" in ran.err


def test_a_tasks_text_stays_text(pick, fake_repo):
    fake_repo.add_task("B", priority="\x1b[2J\nqueue: picked X")
    assert pick().out.count("\n") == 1
    assert "\x1b" not in pick().out


SPELLINGS = ("{}", "'{}'", "{} # note", "\n  {}", "{}\n  more", "{}: x", "{}\r")
task_texts = st.builds(
    "---\nid: {}\nstatus: {}\ndepends_on: [{}]\n---\n".format,
    st.builds(str.format, st.sampled_from(SPELLINGS), st.sampled_from("ABC")),
    st.builds(
        str.format,
        st.sampled_from(SPELLINGS),
        st.sampled_from(["done", "ready_to_implement", "draft"]),
    ),
    st.sampled_from(["", "A", "B, C"]),
)


@settings(max_examples=150, derandomize=True, deadline=None, database=None)
@given(st.lists(task_texts, max_size=5))
def test_skimming_never_changes_the_pick(tmp_path_factory, texts):
    repo = FakeRepo(tmp_path_factory.mktemp("skim"), empty=True)
    for number, text in enumerate(texts):
        repo.add_task(f"T{number}", text=text)
    quick, whole = (
        Queue(entry.task for entry in read(str(repo.root))).pick()
        for read in (read_for_queue, backlog.read_all)
    )
    assert quick == whole


@pytest.mark.parametrize("key", ["dependencies", "depends", "depend_on", "dependsOn", "blocked-by"])
def test_dependencies_under_another_name_are_not_passed_over(pick, fake_repo, key):
    fake_repo.add_task("A", text=CLEAN.replace("depends_on: [D]", f"{key}: [B]"))
    ran = pick()
    assert (ran.out.split()[2], f":6: `{key}` is not read" in ran.err) == ("B", True)


@pytest.mark.parametrize("line", ["department: x", "deployed_on: x", "dependencies: []"])
def test_other_fields_are_no_dependencies(pick, fake_repo, line):
    fake_repo.add_task("A", text=CLEAN.replace("depends_on: [D]", line))
    assert (pick().out.split()[2], pick().err) == ("A", "")


@pytest.mark.parametrize(
    ("text", "note"),
    [
        (CLEAN.replace("status", "Status"), ":3: `Status` is not read"),
        (CLEAN.replace("id:", "ID:"), ":2: `ID` is not read"),
        ("# A title\n\n" + CLEAN, ":1: the frontmatter must come first"),
        ("<!-- note -->\r\n" + CLEAN.replace("\n", "\r\n"), ":1: the frontmatter must come first"),
        ("A title\n-------\n\n" + CLEAN, ":1: the frontmatter must come first"),
        ("# A\n<!--\none\ntwo\n-->\n" + CLEAN, ":1: the frontmatter must come first"),
        (CLEAN.replace("[D]", "[D]\ndependencies: [E]"), ":"),
    ],
    ids=range(7),
)
def test_a_flat_task_file_is_never_lost(pick, fake_repo, text, note):
    fake_repo.write("docs/tasks/A.md", text)
    fake_repo.write("docs/tasks/README.md", f"# A task looks like this\n\n```\n{CLEAN}```\n")
    (said,) = pick().err.splitlines()
    assert said.startswith(f"docs/tasks/A.md{note}")


@pytest.mark.parametrize("folder", ["api", "api/v2-tokens"])
def test_a_task_beside_a_modules_own_spec_is_read(pick, fake_repo, folder):
    fake_repo.write(f"docs/tasks/{folder}/spec.md", "---\nid: API-0\nstatus: done\n---\n")
    fake_repo.write(f"docs/tasks/{folder}/audit.md", "---\nid: API-0\nstatus: pass\n---\n")
    fake_repo.write(f"docs/tasks/{folder}/A.md", CLEAN)
    ran = pick("--explain")
    assert (ran.out.split()[2], ran.err) == ("A", "")


@pytest.mark.parametrize(
    ("name", "hint"),
    [("OLD-1", "it is in docs/tasks/_archive/OLD-1/spec.md"), ("API-7", "nearest is 'TASK-API-7'")],
)
def test_an_unknown_dependency_says_where_to_look(pick, fake_repo, name, hint):
    fake_repo.write("docs/tasks/_archive/OLD-1/spec.md", "---\nid: OLD-1\nstatus: done\n---\n")
    fake_repo.add_backlog([{"id": "TASK-API-7", "status": "done"}, {"id": "A", "depends_on": name}])
    assert hint in pick().err
    said = [finding.message for each in findings(fake_repo.root).values() for finding in each]
    assert [message for message in said if hint in message]


@pytest.mark.parametrize(
    ("folder", "spec"),
    [
        ("i18n", "Notes."),
        ("web/api-v2", "Notes."),
        ("core/api", "---\nid: API\nstatus: done\n---\n"),
    ],
)
def test_a_module_is_not_taken_for_a_tasks_own_folder(pick, fake_repo, folder, spec):
    fake_repo.write(f"docs/tasks/{folder}/spec.md", spec)
    fake_repo.write(f"docs/tasks/{folder}/A.md", CLEAN)
    assert pick().out.split()[2] == "A"


def test_a_task_is_not_advised_to_depend_on_itself(pick, fake_repo):
    fake_repo.add_backlog(
        [{"id": "TASK-APIS-12", "status": "done"}, {"id": "TASK-API-2", "depends_on": "TASK-API-1"}]
    )
    assert "the nearest is 'TASK-APIS-12'" in pick().err
