"""The published schemas mean the same to every validator."""

import re
from pathlib import Path

import pytest

from pytest_shipmanifest.readers import packaged, schema, timestamps

NAMES = sorted(path.name.split(".")[0] for path in Path(packaged.FOLDER, "schemas").iterdir())
KEYWORDS_OF = {
    "object": {"required", "properties", "additionalProperties", "propertyNames"},
    "array": {"items", "minItems", "maxItems", "uniqueItems"},
    "string": {"pattern", "minLength", "maxLength"},
    "number": {"minimum", "maximum"},
}
TIMESTAMP = packaged.schema("ship-manifest")["$defs"]["timestamp"]["pattern"]


def rules(rule, types=()):
    """Every subschema, with the types that it or a rule on the same value declares."""
    if not isinstance(rule, dict):
        return
    types = [rule["type"]] if isinstance(rule.get("type"), str) else rule.get("type", types)
    yield rule, types
    for keyword, inner in rule.items():
        if keyword in ("if", "then", "else", "not", "allOf", "anyOf", "oneOf"):
            for each in inner if isinstance(inner, list) else [inner]:
                yield from rules(each, types)
        elif keyword in ("properties", "$defs"):
            for each in inner.values():
                yield from rules(each)
        elif keyword in ("items", "additionalProperties", "propertyNames"):
            yield from rules(inner, ["string"] if keyword == "propertyNames" else [])


@pytest.mark.parametrize("name", NAMES)
def test_a_schema_keeps_the_rules_of_ajvs_strict_mode(name):
    for rule, types in rules(packaged.schema(name)):
        assert "format" not in rule
        kinds = {kind.replace("integer", "number") for kind in types} - {"null"}
        assert len(kinds) <= 1, rule
        assert {kind for kind, words in KEYWORDS_OF.items() if words & rule.keys()} <= kinds, rule


def test_the_other_schemas_have_the_manifests_timestamp_with_the_time_optional():
    date, time = re.fullmatch(r"(.*?)(\[Tt \].*)\(\?!\[\\s\\S\]\)", TIMESTAMP).groups()
    patterns = {r.get("pattern", "") for name in NAMES for r, _ in rules(packaged.schema(name))}
    assert {pattern for pattern in patterns if "[Tt ]" in pattern} == {
        TIMESTAMP,
        rf"{date}(?:{time})?(?![\s\S])",
    }


@pytest.mark.parametrize(
    ("text", "is_valid"),
    [
        ("2026-03-01T09:30:00.123456789Z", True),
        ("2024-02-29 09:30:00 +0700", True),
        ("20260301T0930", True),
        ("2026-03-01T09:30:00 Z", True),
        ("2026-13-45T99:99:99Z", False),
        ("2100-02-29T09:30:00Z", False),
        ("2026-03-01T24:00:00Z", False),
        ("2026-03-01T09:30:00+05:99", False),
        ("2026-03-01T09:30:00Z\n", False),
    ],
)
def test_the_schema_and_the_reader_agree_on_a_timestamp(text, is_valid):
    assert (not schema.faults(text, "ship-manifest", "timestamp")) == is_valid
    assert bool(timestamps.instant(text)) == is_valid
