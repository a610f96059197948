"""The change gate: what a run in flight relies on changes only with `workflow_version`.

Most runs have no `--ship-base`, so each check imports the gate only when it is called.
"""

from typing import TYPE_CHECKING

from pytest_shipmanifest.findings import CHANGE, Criterion, Findings, Target

if TYPE_CHECKING:
    from pytest_shipmanifest.profiles.ship.checks.change_gate.comparison import Part

GATE = Criterion(CHANGE, "gate", "change")


@GATE.check("version-only-rises", clause="1.3")
def version_only_rises(target: Target) -> Findings:
    """`workflow_version` is what it was at the base, or higher."""
    from pytest_shipmanifest.profiles.ship.checks.change_gate import verdicts

    return verdicts.version_faults(target)


@GATE.check("chain-is-versioned", clause="1.3")
def chain_is_versioned(target: Target) -> Findings:
    """A change to the chain's steps, skills or conditions comes with a higher version."""
    return _unversioned(target, "chain")


@GATE.check("resume-semantics-is-versioned", clause="1.3")
def resume_semantics_is_versioned(target: Target) -> Findings:
    """A change to the words of Resume semantics comes with a higher version."""
    return _unversioned(target, "resume")


@GATE.check("obligations-are-versioned", clause="1.3")
def obligations_are_versioned(target: Target) -> Findings:
    """An obligation added to, removed from or changed in the workflow needs a higher version."""
    return _unversioned(target, "obligations")


@GATE.check("contract-fields-are-versioned", clause="1.1")
def contract_fields_are_versioned(target: Target) -> Findings:
    """A change to the contract's fields comes with a higher version."""
    return _unversioned(target, "fields")


def _unversioned(target: Target, part: "Part") -> Findings:
    from pytest_shipmanifest.profiles.ship.checks.change_gate import verdicts

    return verdicts.unversioned(target, part)
