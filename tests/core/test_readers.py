"""YAML, frontmatter, schemas, settings and graphs."""

import copy
import json
from pathlib import Path
from typing import get_args

import jsonschema
import pytest
import yaml
from hypothesis import given
from hypothesis import settings as hypothesis_settings
from hypothesis import strategies as st

from pytest_shipmanifest import graph, settings
from pytest_shipmanifest.errors import SetupError, Unreadable
from pytest_shipmanifest.profiles.dotted import edit
from pytest_shipmanifest.profiles.ship import layout
from pytest_shipmanifest.profiles.ship.cases.example import EXAMPLE
from pytest_shipmanifest.profiles.ship.layout import DEFAULT_LAYOUT, LAYOUTS
from pytest_shipmanifest.readers import (
    files,
    frontmatter,
    packaged,
    quick_schema,
    schema,
    timestamps,
    yamltext,
)
from pytest_shipmanifest.writers import yamlwriter
from tests.support import write

quick = hypothesis_settings(max_examples=200, derandomize=True, deadline=None, database=None)

scalars = st.none() | st.booleans() | st.integers(-2, 40) | st.sampled_from([1.0, 1.5])
texts = st.sampled_from(
    [
        "",
        "done",
        "ab" * 32,
        "ab" * 32 + "\n",
        "2026-03-01T09:30:00Z",
        "2026-02-30T09:30:00Z",
        "null",
        "010",
        "a: b",
    ]
)
values = st.recursive(
    scalars | texts,
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(texts, inner, max_size=3),
    max_leaves=6,
)
FIELDS = [
    *EXAMPLE,
    "hitl.gate",
    "hitl.requested_at",
    *(f"steps.1.{name}" for name in EXAMPLE["steps"][0]),
]
SETTINGS_FIELDS = [
    *packaged.schema("settings")["properties"],
    *("stray", "documents.workflow", "documents.stray", "sentences.a", "waivers.a"),
]


@quick
@given(st.sampled_from(FIELDS), st.lists(values, max_size=1))
def test_our_validator_agrees_with_jsonschema(field, value):
    manifest = copy.deepcopy(EXAMPLE)
    edit(manifest, {field: value[0]} if value else {}, () if value else [field])
    require_agreement(manifest, "ship-manifest")


@quick
@given(st.sampled_from(SETTINGS_FIELDS), values | st.floats(0, 4000) | st.lists(texts))
def test_our_validator_agrees_with_jsonschema_on_settings(field, value):
    table = {"documents": {}, "sentences": {}, "waivers": {}}
    edit(table, {field: value})
    require_agreement(table, "settings")


def require_agreement(value, name):
    theirs = jsonschema.Draft202012Validator(packaged.schema(name)).is_valid(value)
    ours = quick_schema.faults(value, name)
    assert (not ours) == theirs
    assert {fault.path for fault in ours} == {fault.path for fault in schema.faults(value, name)}


def test_every_schema_of_the_small_validator_is_held_to_jsonschema():
    assert get_args(quick_schema.SchemaName) == ("ship-manifest", "settings")


@quick
@given(st.integers(1, 9999) | st.sampled_from([1900, 2000, 2024]), *[st.integers(0, 32)] * 2)
def test_the_timestamp_pattern_knows_the_calendar(year, month, day):
    for text in (f"{year:04}-{month:02}-{day:02}T09:30:00Z", f"{year:04}-02-29T09:30:00Z"):
        valid = not schema.faults(EXAMPLE | {"started_at": text}, "ship-manifest")
        assert valid == (timestamps.instant(text) is not None)


@pytest.mark.parametrize(
    "text",
    [
        "2026-13-45T99:99:99Z",
        "2026-03-01T24:00:00Z",
        "2026-03-01T09:30:00+05:99",
        "2026-03-01T09Z\n",
    ],
)
def test_impossible_times_are_refused_by_plain_jsonschema_and_by_us(text):
    plain = jsonschema.Draft202012Validator(packaged.schema("ship-manifest"))
    assert not plain.is_valid(EXAMPLE | {"started_at": text})
    assert timestamps.instant(text) is None


@quick
@given(values | st.sampled_from(["089", "1e3", "yes", "2026-03-01", "a #b"]))
def test_written_yaml_reads_back_unchanged(value):
    for text in (yamlwriter.block({"key": value}), f"key: {yamlwriter.line(value)}"):
        assert yamltext.load(text, typed=True) == {"key": value}


@pytest.mark.parametrize(
    "path", sorted(Path(packaged.FOLDER, "schemas").glob("*.json")), ids=lambda p: p.name
)
def test_every_schema_is_a_json_schema(path):
    rules = json.loads(path.read_text())
    assert '"format"' not in path.read_text(), "validators differ on it, so use a pattern"
    jsonschema.validators.validator_for(rules).check_schema(rules)


def test_a_keyword_that_we_do_not_run_is_not_passed_over(monkeypatch):
    monkeypatch.setattr(packaged, "schema", lambda name: {"properties": {"a": {"oneOf": []}}})
    with pytest.raises(NotImplementedError, match="oneOf"):
        quick_schema.faults({}, "another")


@quick
@given(values, st.booleans())
def test_typed_yaml_reads_what_pyyaml_writes(value, flow):
    assert yamltext.load(yaml.safe_dump(value, default_flow_style=flow), typed=True) == value


def test_scalars_stay_text_and_lines_are_kept():
    text = "a: 2.10\nb: 010\nc: 2026-02-30\nd: ~\ne: 'null'\nbase: &x {f: 1}\n<<: *x\ng:\n  - no\n"
    loaded = yamltext.load(text, first_line=2)
    expected = {"a": "2.10", "b": "010", "c": "2026-02-30", "d": None, "e": "null", "f": "1"}
    assert loaded == expected | {"base": {"f": "1"}, "g": ["no"]}
    assert yamltext.line_of(loaded, "g", 0, "deeper") == 10


BOMB = "a0: &a0 [x, x]\n" + "".join(f"a{n}: &a{n} [{f'*a{n - 1}, ' * 9}]\n" for n in range(1, 20))
LADDER = "a0: &a0 []\n" + "".join(f"a{n}: &a{n} [*a{n - 1}]\n" for n in range(1, 99))


@pytest.mark.parametrize(
    ("header", "line", "cause"),
    [
        ("id: A\ntitle: Fix: it\n", 3, "bare colon"),
        ("id: A\ntitle: 'open\nstatus: x\n", 3, "not valid YAML"),
        ("a:\n\t- b\n", 3, "a tab"),
        ("id: A\ntitle: *bold\n", 3, "names no anchor"),
        ("a: &a [*a]\n", 2, "names no anchor"),
        ("id: \x01\n", 2, "control character"),
        ("- a\n", 2, "name: value"),
        ("a: " + "[" * 40 + "]" * 40 + "\n", 2, "nested deeper"),
        ("t: &a " + "x" * 10**5 + "\n? [" + "*a," * 5000 + "]\n: 1\n", 3, "aliases"),
        (LADDER, 33, "nested deeper"),
        (BOMB, 7, "aliases"),
        ("a: " + "x" * 2**18 + "\n", 2, "256 KiB"),
    ],
    ids=lambda value: str(value)[:12],
)
def test_bad_frontmatter_has_a_line_and_a_cause(header, line, cause):
    with pytest.raises(Unreadable, match=cause) as caught:
        frontmatter.fields(f"---\n{header}---\n")
    assert caught.value.line == line


def test_links_and_dots_lead_out_of_the_root(tmp_path):
    (root := tmp_path / "root").mkdir()
    (root / "out").symlink_to(tmp_path)
    paths = ("a/b", "a/../b", root / "a", "out/root/a", "..", "../root2", "out/a", "/etc")
    assert [files.is_inside(root, path) for path in paths] == [True] * 4 + [False] * 4


@quick
@given(st.dictionaries(st.sampled_from("abcdef"), st.lists(st.sampled_from("abcdefg"), max_size=3)))
def test_cycles_are_the_nodes_that_reach_themselves(edges):
    def reached(node):
        seen, todo = set(), list(edges.get(node, ()))
        while todo:
            if (other := todo.pop()) not in seen:
                seen.add(other)
                todo += edges.get(other, ())
        return seen

    groups = {tuple(sorted(o for o in reached(node) if node in reached(o))) for node in edges}
    assert graph.cycles(edges) == sorted(map(list, groups - {()}))


def test_a_long_chain_needs_no_recursion():
    chain = {str(number): [str((number + 1) % 60_000)] for number in range(60_000)}
    assert list(map(len, graph.cycles(chain))) == [60_000]


@pytest.mark.parametrize(
    "files",
    [
        {"shipmanifest.toml": b"\xef\xbb\xbftimeout=3\r\ndocuments.workflow='.\\a\\b.md'\r\n"},
        {"pyproject.toml": "[tool.shipmanifest]\ntimeout = 3\ndocuments.workflow = 'a/b.md'"},
        {"pyproject.toml": "[tool]\nshipmanifest = {timeout=3, documents.workflow='a/b.md'}"},
        {
            "pyproject.toml": "[tool]\nshipmanifest.timeout = 3\n"
            "shipmanifest.documents.workflow = 'a/b.md'"
        },
    ],
)
def test_settings_are_found_however_they_are_saved(tmp_path, files):
    write(tmp_path, files | {"deep/er/file": ""})
    found = settings.load(settings.find_root(str(tmp_path / "deep/er")))
    assert (found.timeout, layout.find(tmp_path, found).documents.workflow) == (3, "a/b.md")
    assert layout.find(tmp_path, found).documents.wrapper == DEFAULT_LAYOUT.wrapper


@pytest.mark.parametrize(
    ("files", "message"),
    [
        ({"shipmanifest.toml": "[documents]\nworkflw = 'a'"}, "the nearest is 'workflow'"),
        ({"shipmanifest.toml": "implementations = 'reference'"}, "implementations: must be"),
        ({"shipmanifest.toml": "timeout = 0"}, "at least 0.1"),
        ({"shipmanifest.toml": "timeout = nan"}, "timeout"),
        ({"shipmanifest.toml": "timeout = 1\nx ="}, "not valid TOML"),
        ({"shipmanifest.toml": "documents.workflow = '../a.md'"}, "inside the repo"),
        ({"shipmanifest.toml": b"# caf\xe9"}, r"shipmanifest.toml:1: byte 0xe9"),
        ({"shipmanifest.toml": "", "pyproject.toml": "[tool.shipmanifest]"}, "keep one"),
        ({"pyproject.toml": "[tool]\nshipmanifest = 3"}, "must be of type object"),
    ],
)
def test_bad_settings_name_their_fault(tmp_path, files, message):
    write(tmp_path, files)
    with pytest.raises(SetupError, match=message):
        settings.load(str(tmp_path))


@pytest.mark.parametrize("paths", LAYOUTS.values())
def test_the_layout_whose_workflow_exists_is_taken_whole(tmp_path, paths):
    write(tmp_path, {paths.workflow: "", DEFAULT_LAYOUT.wrapper: ""})
    assert layout.find(tmp_path, settings.load(str(tmp_path))).documents == paths
