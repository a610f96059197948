"""Prints the fault matrix. Exits with 1 if a fault survives or a correct answer is blamed."""

import sys
from collections import Counter

from tests.matrix import arreio, devflow, ship, ship_correct
from tests.support import failures, variants


def verdicts():
    """For each fault: its profile and criterion, its name, and whether it is caught."""
    for name, fault in ship.FAULTS.items():
        yield f"ship/{fault.criteria[0]}", name, bool(ship.catch(fault))
    for profile, module in (("arreio", arreio), ("dev-flow", devflow)):
        for name, (criterion, ops) in module.FAULTS.items():
            cases = [case for case in variants(profile) if case.id.startswith(criterion)]
            yield criterion, name, any(failures(ops, profile, cases))


def false_blame():
    for name, fault in ship.FAULTS.items():
        if fault.level == "should" and (failure := ship.must_failure(fault)):
            yield f"{name} breaks only a should, and fails {failure[0].id}"
    for implementation, levels in ship_correct.LEVELS_MET.items():
        cases = [case for case in variants() if case.level in levels]
        for case, _ in failures(implementation.ops(), cases=cases):
            yield f"{implementation.__name__} is correct, and fails {case.id}"


def main():
    rows = list(verdicts())
    faults = Counter(criterion for criterion, _, _ in rows)
    survivors = Counter(criterion for criterion, _, caught in rows if not caught)
    print(f"{'criterion':<24}{'faults':>8}{'survivors':>11}")
    for criterion in sorted(faults):
        print(f"{criterion:<24}{faults[criterion]:>8}{survivors[criterion]:>11}")
    print(f"{'all':<24}{faults.total():>8}{survivors.total():>11}\n")
    blamed = list(false_blame())
    shoulds = sum(fault.level == "should" for fault in ship.FAULTS.values())
    print(f"correct ship implementations: {len(ship_correct.LEVELS_MET)}")
    print(f"ship faults that break only a should: {shoulds}")
    print(f"failures wrongly reported of either: {len(blamed)}")
    problems = [f"{name} survives" for _, name, caught in rows if not caught] + blamed
    for problem in problems:
        print(problem)
    return bool(problems)


if __name__ == "__main__":
    # Under the file-size limit of some cases, a late import would leave a cut-off .pyc behind.
    sys.dont_write_bytecode = True
    sys.exit(main())
