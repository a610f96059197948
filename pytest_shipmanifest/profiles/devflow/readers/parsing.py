"""A dev-flow file's text as plain data. Profiles are YAML; the newest task states are JSON."""

from typing import Any

from pytest_shipmanifest.readers import jsontext, yamltext


def parse(path: str, text: str) -> Any:
    """Raises `Unreadable`, also for a key with two values: a digest would cover only one."""
    if path.endswith(".json"):
        return jsontext.load(text, unique_keys=True)
    data = yamltext.load(text, typed=True)
    yamltext.require_no_repeats(data)
    return data
