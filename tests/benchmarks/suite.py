"""The pytest flag, the change gate, agents and each profile, against an empty pytest run."""

import re
from functools import partial
from itertools import count

from tests.benchmarks import inputs
from tests.benchmarks.timing import Command, compare, heading, medians, milliseconds, row
from tests.support import commit_all

_RULE = "\nThe agent MUST keep note {0} beside report {0}. This is how it came to be so.\n"


def runs(scripts, scratch, peer):
    heading("The suite, against an empty pytest run", "Work", "Ours", "Empty", "Ratio", "At most")
    (scratch / "empty").mkdir()
    empty = Command([scripts / "python", "-m", "pytest"], scratch / "empty", (5,))

    def time(name, root, *options, goal="", statuses=(0,), rounds=7):
        suite = Command(
            [scripts / "python", "-m", "pytest", "--ship-conformance", *options], root, statuses
        )
        compare(name, suite, empty, goal, rounds)

    fresh = inputs.installed(scratch / "fresh").root
    time("the whole suite, the reference", fresh, "--ship-impl=reference", goal=4.5, rounds=11)
    short = scratch / "short"
    short.mkdir()
    Command([scripts / "shipmanifest", "install", "--short"], short)()
    time("the same, the short workflow", short, "--ship-impl=reference")
    time("the whole suite, the command", fresh, goal=4.5, rounds=11)
    time("a fresh install, no implementation", fresh, "--ship-impl=none")
    if peer:
        time("the peer, `--ship-impl=none`", peer, "--ship-impl=none", goal=3.5, rounds=11)
        Command(["git", "clone", "--quiet", peer, confirmed := scratch / "confirmed"], scratch)()
        Command([scripts / "shipmanifest", "confirm"], confirmed)()
        time("the same, with all its files confirmed", confirmed, "--ship-impl=none", rounds=11)
        time("the same, with the change gate", confirmed, "--ship-impl=none", "--ship-base=HEAD")
    explore = ("--ship-impl=reference", "--ship-explore=200", "-k", "explore")
    time("`--ship-explore=200` alone", fresh, *explore, rounds=3)
    for rules in (5, 2000):
        root = _changed_workflow(scratch / f"gate-{rules}", rules)
        time(
            f"the change gate, one change among {rules:,} added rules",
            root,
            *("--ship-base=HEAD", "--ship-impl=none"),
            statuses=(1,),
        )
    for size in (3, 2000):
        time(f"arreio, {size:,} tasks", inputs.arreio(scratch / f"arreio-{size}", size))
        root = inputs.devflow(scratch / f"devflow-{size}", size)
        time(f"dev-flow, {size:,} decisions and states", root)
    for profile, name in (("arreio", "arreio-3"), ("dev-flow", "devflow-3")):
        time(f"{profile}'s cases, the reference", scratch / name, "--ship-impl=reference")


def agents(scripts, scratch, peer):
    """Our own cost: the agent is `true`, which does nothing."""
    heading("Agent cases", "Work", "A fresh install", "The peer")
    roots = [inputs.installed(scratch / "for-agents").root, *filter(None, [peer])]
    suite = [scripts / "python", "-m", "pytest", "--ship-conformance", "-k", "agent"]
    names = (scratch / f"staged-{number}" for number in count())
    staged = {}

    def stage(root):
        staged[root] = next(names)
        Command([scripts / "shipmanifest", "stage", staged[root]], root)()

    def judge(root, spec):
        Command([*suite, f"--ship-impl={spec}", f"--basetemp={scratch / 'kept'}"], root, (1,))()

    for name, work in {
        "`stage`": stage,
        "judging a staged folder": lambda root: judge(root, f"staged:{staged[root]}"),
        "one trial of every case": lambda root: judge(root, "agent:true"),
    }.items():
        row(name, *map(milliseconds, medians(*(partial(work, root) for root in roots), rounds=3)))


def whole_peer(scripts, peer):
    suite = Command([scripts / "python", "-m", "pytest", "--ship-conformance"], peer, (1,))
    (seconds,) = medians(suite, rounds=1)
    print(f"\nThe peer with no settings, four programs in all, took {seconds:.0f} s.")


def plugin_load(scripts, scratch):
    """What an unrelated run pays: our import, timed inside a process that has pytest loaded."""
    probe = (
        "import pytest, time; began = time.perf_counter(); import pytest_shipmanifest.plugin; "
        "print(time.perf_counter() - began)"
    )
    load = Command([scripts / "python", "-c", probe], scratch)
    imported = sorted(float(load()) for _ in range(11))[5]
    folder = scratch / "unrelated"
    folder.mkdir()
    (folder / "test_one.py").write_text("def test_one(): pass")
    runs = (
        Command([scripts / "python", "-m", "pytest", *flag], folder)
        for flag in ([], ["-pno:shipmanifest"])
    )
    loaded, blocked = medians(*runs, rounds=41)
    print(
        f"\nImporting the plugin takes {imported * 1000:.1f} ms. An unrelated run took "
        f"{loaded * 1000:.0f} ms with it and {blocked * 1000:.0f} ms without."
    )


_FIXTURE_TESTS = {
    "a bare `tmp_path`": ("tmp_path", "pass"),
    "all three fixtures": ("fake_repo, manifest_factory, artefact_corruptor", "pass"),
    "the same, 10 steps done and one corrupted": (
        "fake_repo, manifest_factory, artefact_corruptor",
        "artefact_corruptor.flip_byte(manifest_factory(done_through=10).artefact(5))",
    ),
    "31 steps done, and a resume": (
        "manifest_factory, ship_implementation",
        "ship_implementation.resume(manifest_factory(done_through=31))",
    ),
    "a git commit": ("fake_repo", "fake_repo.commit()"),
}
_STOPWATCH = """
import pytest, statistics, time
taken = {}

@pytest.hookimpl(wrapper=True)
def pytest_runtest_protocol(item):
    began = time.perf_counter()
    result = yield
    taken.setdefault(item.originalname, []).append(time.perf_counter() - began)
    return result

def pytest_collection_modifyitems(items):
    items.sort(key=lambda item: item.callspec.params["turn"])

def pytest_unconfigure():
    print("medians", *map(statistics.median, taken.values()))
"""


def fixtures(scripts, scratch):
    heading("A test that uses the fixtures", "Test", "Time", "Ratio")
    (folder := scratch / "fixtures").mkdir()
    tests = [
        f"@pytest.mark.parametrize('turn', range(100))\ndef test_{n}(turn, {names}):\n    {body}\n"
        for n, (names, body) in enumerate(_FIXTURE_TESTS.values())
    ]
    (folder / "test_cost.py").write_text("\n".join(["import pytest", *tests]))
    (folder / "conftest.py").write_text(_STOPWATCH)
    output = Command([scripts / "python", "-m", "pytest", "-q", "--ship-impl=reference"], folder)()
    times = list(map(float, re.search("medians (.*)", output)[1].split()))
    for name, seconds in zip(_FIXTURE_TESTS, times, strict=True):
        row(name, f"{seconds * 1000:.1f} ms", f"{seconds / times[0]:.1f}")


def _changed_workflow(folder, rules):
    repo = inputs.installed(folder)
    text = repo.path(repo.workflow_doc).read_text() + "".join(map(_RULE.format, range(rules)))
    repo.write(repo.workflow_doc, text)
    commit_all(folder)
    repo.write(repo.workflow_doc, text.replace("MUST keep note 0", "MAY keep note 0"))
    return folder
