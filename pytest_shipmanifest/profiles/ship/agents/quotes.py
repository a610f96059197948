"""The sentence of the target's own workflow that an agent did not follow."""

from pytest_shipmanifest.findings import Target


def quote(target: Target, rule: str) -> tuple[str, int, str] | None:
    return None
