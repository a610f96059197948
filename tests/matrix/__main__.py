"""Prints the fault matrix. Exits with 1 if a fault survives or a correct answer is blamed."""

import sys
from typing import NamedTuple

from tests.matrix import arreio, devflow, ship, ship_correct
from tests.support import failures, variants


class Trial(NamedTuple):
    group: str
    kind: str  # the variants of a kind differ only in a value, such as a step or a field
    name: str
    caught: bool


def ship_trials(runner):
    for name, fault in ship.FAULTS.items():
        if ship.applies(fault, runner):
            caught = bool(ship.catch(fault, runner))
            yield Trial(f"ship/{fault.criteria[0]}", fault.kind, name, caught)


def sibling_trials():
    for profile, module in (("arreio", arreio), ("dev-flow", devflow)):
        for name, (criterion, ops) in module.FAULTS.items():
            cases = [case for case in variants(profile) if case.id.startswith(criterion)]
            yield Trial(profile, f"{profile}/{name}", name, any(failures(ops, profile, cases)))


def false_blame():
    for name, fault in ship.FAULTS.items():
        if fault.level == "should" and (failure := ship.must_failure(fault)):
            yield f"{name} breaks only a should, and fails {failure[0].id}"
    for shape, runner in ship.RUNNERS.items():
        for implementation in ship_correct.LEVELS_MET:
            for case_id in ship.blame(implementation, runner):
                yield f"{implementation.__name__} is correct, and fails {case_id} ({shape} shape)"


def print_table(title, trials):
    print(f"{title:<24}{'kinds':>8}{'variants':>10}{'survivors':>11}")
    groups = sorted({trial.group for trial in trials})
    rows = {group: [trial for trial in trials if trial.group == group] for group in groups}
    for group, row in (rows | {"all": trials}).items():
        kinds, survivors = {trial.kind for trial in row}, sum(not trial.caught for trial in row)
        print(f"{group:<24}{len(kinds):>8}{len(row):>10}{survivors:>11}")
    print()


def main():
    default = [*ship_trials(ship.RUNNERS["default"]), *sibling_trials()]
    print_table("the default shape", default)
    short = list(ship_trials(ship.RUNNERS["short"]))
    print_table("a shape of 8 steps", short)
    print(f"ship variants that cannot show on that shape: {len(ship.FAULTS) - len(short)}")
    blamed = list(false_blame())
    variations = len(ship_correct.LEVELS_MET) - 1
    shoulds = sum(fault.level == "should" for fault in ship.FAULTS.values())
    print(f"correct ship implementations: one, with {variations} variations")
    print(f"ship variants that break only a should: {shoulds}")
    print(f"failures wrongly reported of either: {len(blamed)}")
    problems = [f"{trial.name} survives" for trial in default if not trial.caught]
    problems += [f"{trial.name} survives on 8 steps" for trial in short if not trial.caught]
    for problem in problems + blamed:
        print(problem)
    return bool(problems or blamed)


if __name__ == "__main__":
    # Under the file-size limit of some cases, a late import would leave a cut-off .pyc behind.
    sys.dont_write_bytecode = True
    sys.exit(main())
