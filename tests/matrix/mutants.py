"""Mutation testing of the reference, with the cases as the killer. Needs cosmic-ray.

Takes the names of modules to mutate, or mutates all. Exits with 1 if a survivor is not accounted
for in survivors.toml, or if an entry there accounts for none.
"""

import signal
import sys
import tomllib
from collections import Counter, defaultdict
from pathlib import Path

from tests.matrix import mutation
from tests.support import failures, variants

_CPU_SECONDS = 10


class Hung(BaseException):
    """Not an `Exception`, which the protocol's server would turn into a reply."""


def cases_by_function():
    """For each function of the reference, and each module, the cases that call into it."""
    reached = defaultdict(dict)
    for case in variants():
        for file, function in _calls_in(case):
            folder, _, module = file.partition("/")
            if folder == mutation.COPY:
                reached[module, function][case.id] = reached[module, ""][case.id] = case
    reached["contract", ""] = reached["ops", ""]
    reached["schema", ""] = reached["manifest", "validate"]
    return defaultdict(list, {place: list(cases.values()) for place, cases in reached.items()})


def _calls_in(case):
    ops, called = mutation.load(), set()
    sys.setprofile(lambda frame, *_: called.add((frame.f_code.co_filename, frame.f_code.co_name)))
    failed = list(failures(ops, cases=[case]))
    sys.setprofile(None)
    assert not failed, failed
    return called


def is_killed(mutant, cases):
    signal.setitimer(signal.ITIMER_VIRTUAL, _CPU_SECONDS)
    try:
        try:
            ops = mutation.load(mutant)
        except Exception:
            return True
        for case, _ in failures(ops, cases=cases):
            # The next mutant is close by, so this case may well kill it too.
            cases.insert(0, cases.pop(cases.index(case)))
            return True
        return False
    except Hung:
        return True
    finally:
        signal.setitimer(signal.ITIMER_VIRTUAL, 0)


def _on_hang(*_):
    raise Hung


def excuses():
    """From `module.function: part of the line` to why no case can, or may, kill mutants there."""
    listed = tomllib.loads(Path(__file__).with_name("survivors.toml").read_text())
    return {entry: reason for reason, entries in listed.items() for entry in entries}


def covers(entry, mutant):
    place, _, part = entry.partition(": ")
    return place == _place(mutant) and part in mutant.line


def _place(mutant):
    return f"{mutant.module}.{mutant.function}".rstrip(".")


def main(modules):
    signal.signal(signal.SIGVTALRM, _on_hang)
    cases, reasons = cases_by_function(), excuses()
    assert not is_killed(mutation.sound_schema(), cases["schema", ""])
    chosen = [mutant for mutant in mutation.mutants() if mutant.module in modules]
    survivors = (m for m in chosen if not is_killed(m, cases[m.module, m.function]))
    tally = Counter()
    idle = {entry for entry in reasons if entry.split(":")[0].split(".")[0] in modules}
    for mutant in survivors:
        entries = [entry for entry in reasons if covers(entry, mutant)]
        idle.difference_update(entries)
        tally[reasons[entries[0]] if entries else "unexplained"] += 1
        if not entries:
            print(f"{_place(mutant)}: {mutant.line}\n    -> {mutant.became}", flush=True)
    tally["killed"] = len(chosen) - tally.total()
    for entry in sorted(idle):
        print(f"accounts for no survivor: {entry}")
    for fate, count in (*tally.most_common(), ("mutants", len(chosen))):
        print(f"{count:>5} {fate}")
    return bool(idle or tally["unexplained"])


if __name__ == "__main__":
    # Under the file-size limit of some cases, a late import would leave a cut-off .pyc behind.
    sys.dont_write_bytecode = True
    sys.exit(main(sys.argv[1:] or [*mutation.MODULES, "schema"]))
