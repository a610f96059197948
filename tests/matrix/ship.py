"""Every fault of the ship profile, and how one is put to the cases."""

import re
from functools import cache

from pytest_shipmanifest.profiles.ship.cases.runner import ShipCaseRunner
from tests.matrix import (  # noqa: F401 - importing them declares their faults
    ship_ac1_manifest,
    ship_ac2_atomicity,
    ship_ac2_writes,
    ship_ac3_resume,
    ship_ac4_version,
    ship_ac5_queue,
    ship_ac6_ignoring,
    ship_ac7_ending,
    ship_ac8_gates,
    ship_caches,
)
from tests.matrix.ship_chain import Chain
from tests.matrix.ship_correct import LEVELS_MET
from tests.matrix.ship_faults import FAULTS
from tests.matrix.ship_plain import EVERY_OP
from tests.matrix.ship_plain_files import load_as_text
from tests.support import failures, runner_for, variants

__all__ = ["FAULTS", "RUNNERS", "applies", "blame", "catch", "must_failure"]

RUNNERS = {"default": ShipCaseRunner, "short": runner_for("wwwcwRwF")}


def applies(fault, runner):
    """Whether the shape has what the fault's own declaration says that it needs to show."""
    chain = Chain(load_as_text(runner.workflow.decode().split("---\n")[1])["skill_chain"])
    return bool(fault.needs(chain))


def catch(fault, runner=ShipCaseRunner):
    """The first case of the fault's level and criteria that it fails, with the outcome.

    The order depends on the fault alone: its ruling's cases, and those that are named like it,
    come first, since they are the likeliest to catch it.
    """
    words = _words(fault.name)

    def unlikelihood(case):
        return case.ruling != fault.ruling, -len(words & _words(f"{case.id} {case.says}"))

    cases = sorted(
        _fitting_cases(fault.level, fault.criteria, fault.offered, runner), key=unlikelihood
    )
    ops = fault.implementation.ops(fault.offered)
    return next(failures(ops, cases=cases, runner=runner), None)


def must_failure(fault):
    """The first `must` case that the fault fails when every op is offered, with the outcome."""
    musts = (case for case in variants() if case.level == "must")
    cases = [case for case in musts if ShipCaseRunner.ops_needed(case) & set(fault.offered)]
    return next(failures(fault.implementation.ops(), cases=cases), None)


def blame(implementation, runner=ShipCaseRunner, offered=EVERY_OP):
    """By id, why a correct implementation fails each case of the levels that it meets."""
    cases = [case for case in variants("ship", runner) if case.level in LEVELS_MET[implementation]]
    failed = failures(implementation.ops(offered), cases=cases, runner=runner)
    return {case.id: outcome.message for case, outcome in failed}


@cache
def _fitting_cases(level, criteria, offered, runner):
    return [
        case
        for case in variants("ship", runner)
        if case.level == level
        and case.id.startswith(criteria)
        and any(runner.ops_needed(way) <= set(offered) for way in (case, case.fallback) if way)
    ]


@cache
def _words(text):
    """Their first letters, so that `hashes` meets `hashed`."""
    return frozenset(word[:4] for word in re.findall(r"[a-z]{4,}|\d+", text.lower()))
