"""Holding an artifact to its JSON Schema, with faults in the words of the schema's titles."""

from collections.abc import Iterator
from functools import cache
from typing import Any

from pytest_shipmanifest.documents import packaged
from pytest_shipmanifest.documents.schema import Fault, is_timestamp, shown

MISSING = "is missing"


def faults(value: object, schema_name: str, part: str) -> list[Fault]:
    """Every field of `value` that breaks one of the schema's `$defs`, once."""
    errors = _validator(schema_name, part).iter_errors(value)
    return list({fault.path: fault for error in errors for fault in _explain(error)}.values())


@cache
def _validator(schema_name: str, part: str) -> Any:
    import jsonschema

    formats = jsonschema.FormatChecker(())
    formats.checks("iso-date-time")(lambda text: not isinstance(text, str) or is_timestamp(text))
    schema = {"$ref": f"#/$defs/{part}", "$defs": packaged.schema(schema_name)["$defs"]}
    return jsonschema.Draft202012Validator(schema, format_checker=formats)


def _explain(error: Any) -> Iterator[Fault]:
    path, rule = tuple(error.absolute_path), error.validator_value
    if error.validator == "required":
        yield from (Fault((*path, name), MISSING) for name in rule if name not in error.instance)
        return
    if "title" in error.schema:
        wanted = error.schema["title"]
    elif error.validator == "enum":
        wanted = " or ".join(map(shown, rule))
    else:
        wanted = f"of {error.validator} {rule}"
    yield Fault(path, f"must be {wanted}, not {shown(error.instance)}")
