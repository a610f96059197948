"""Decisions as a graph by `key` and `dependsOn`: what to ask next, and what a change undoes."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Any

from pytest_shipmanifest import graph
from pytest_shipmanifest.errors import Refused
from pytest_shipmanifest.readers.schema import Fault, FieldPath

Decisions = Sequence[dict[str, Any]]

SCHEME = "sha256:"  # the prefix of a source fingerprint


def graph_faults(decisions: Decisions) -> Iterator[Fault]:
    """Paths start at a position in `decisions`."""
    positions: dict[str, int] = {}
    edges: dict[str, list[str]] = defaultdict(list)
    for position, decision in enumerate(decisions):
        key = decision["key"]
        if positions.setdefault(key, position) != position:
            yield Fault((position, "key"), f"an earlier decision also has the key {key!r}")
        edges[key] += decision.get("dependsOn", ())
    for position, decision in enumerate(decisions):
        for index, needed in enumerate(decision.get("dependsOn", ())):
            if needed not in positions:
                yield Fault((position, "dependsOn", index), f"no decision has the key {needed!r}")
    for group in graph.cycles(edges):
        yield Fault((positions[group[0]], "dependsOn"), f"a cycle runs through {', '.join(group)}")


def next_question(decisions: Decisions, active: str | None = None) -> str | None:
    """The `active` question while it can be asked; else the unblocked one of highest impact."""
    for fault in graph_faults(decisions):
        raise Refused(fault.problem)
    resolved = {decision["key"] for decision in decisions if decision.get("resolved")}
    impacts: dict[str, float] = {
        decision["key"]: decision.get("impact", 0)
        for decision in decisions
        if decision["key"] not in resolved and resolved.issuperset(decision.get("dependsOn", ()))
    }
    return active if active in impacts else max(impacts, key=impacts.__getitem__, default=None)


def invalidated(decisions: Decisions, changed: Iterable[str]) -> dict[str, str | None]:
    """The changed keys and all their dependents, each with the key that it was reached from."""
    dependents = defaultdict(list)
    for decision in decisions:
        for needed in decision.get("dependsOn", ()):
            dependents[needed].append(decision["key"])
    reached: dict[str, str | None] = dict.fromkeys(changed)
    pending = list(reached)
    while pending:
        cause = pending.pop()
        for key in dependents[cause]:
            if key not in reached:
                reached[key] = cause
                pending.append(key)
    return reached


def changed_sources(
    decisions: Decisions, fingerprints: Mapping[str, str]
) -> dict[str, tuple[FieldPath, str]]:
    """For each decision with a changed source, the first such entry and its source.

    A source that `fingerprints` lacks is unknown, not changed.
    """
    changed: dict[str, tuple[FieldPath, str]] = {}
    for position, decision in enumerate(decisions):
        for index, entry in enumerate(decision.get("sourceFingerprints", ())):
            source, recorded = entry["sourceRef"], entry["value"]
            if fingerprints.get(source, recorded) != recorded:
                path = (position, "sourceFingerprints", index, "value")
                changed.setdefault(decision["key"], (path, source))
    return changed
