"""The `shipmanifest` command: against CyberOS's Node tools, and as the backlog grows."""

import shutil
import subprocess
import sys
from functools import partial

from pytest_shipmanifest.git.process import init_blank
from tests.benchmarks import inputs
from tests.benchmarks.timing import Command, compare, heading, medians, milliseconds, row

TOOLS = "tools/install/docs-tools"
WORKFLOW = "modules/cuo/chief-technology-officer/workflows/ship-tasks.md"

_PEAK_MEMORY = """
import resource, subprocess, sys
subprocess.run(sys.argv[1:], capture_output=True)
print(resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss)
"""


def _node(words, folder):
    # Node parses the file that this variable names at every start, which would flatter us.
    return Command(words, folder, without=("NODE_EXTRA_CA_CERTS",))


def against_the_peer(scripts, scratch, peer, peer_backlog):
    heading("The command line, against the Node tools", "Work", "Ours", "Node", "Ratio", "At most")
    ours, node = scripts / "shipmanifest", ["node", peer / TOOLS / "ship-manifest.mjs"]
    for name, size, goal in (("8 KiB", 2**13, 1.3), ("32 MiB", 2**25, 0.4)):
        manifest = inputs.run_in_flight(scratch / name, size, (peer / WORKFLOW).read_text())
        task, root = manifest.task.id, manifest.task.repo.root
        resume = Command([ours, "resume", task], root)
        document = ("--workflow-doc", manifest.task.repo.workflow_doc)
        theirs = _node([*node, "resume-line", task, *document], root)
        compare(
            f"`resume`, 17 artefacts of {name}", resume, theirs, goal, 31 if size < 2**20 else 7
        )
        if size < 2**20:
            outcome = ("done", "--artefact", "artefacts/17.bin")
            record = Command([ours, "record", task, 17, *outcome], root)
            theirs = _node([*node, "record", task, 17, "code-review-author", *outcome], root)
            compare("`record`", record, theirs, 1.3, 31)
    if peer_backlog:
        pick = Command([ours, "next"], peer_backlog)
        select = ["node", peer / TOOLS / "batch-select.mjs", "--repo", peer_backlog, "--json"]
        compare("`next`, the peer's backlog", pick, _node(select, peer_backlog), 0.6, 21)
        print(f"\n`next` said: `{pick().strip()}`")
    probe = [sys.executable, "-c", _PEAK_MEMORY, *resume.words]
    peak = int(subprocess.run(probe, cwd=root, capture_output=True).stdout)
    print(f"\nThe larger `resume` peaked at {peak / 1024:.0f} MiB of memory.")


def at_a_gate(scripts, scratch, peer):
    """Ten files are edited and one is new. `--help` stands for the command's start-up."""
    heading(
        "At a gate, against the command's start-up", "Work", "Ours", "Start-up", "Ratio", "At most"
    )
    ours, repos = scripts / "shipmanifest", {"20 files": inputs.code(scratch / "small", 20)}
    repos["20,000 files"] = inputs.code(scratch / "large", 20_000)
    if peer:
        repos["the peer"] = scratch / "peer"
        Command(["git", "clone", "--quiet", peer, repos["the peer"]], scratch)()
    for name, root in repos.items():
        start_up = Command([ours, "resume", "--help"], root)
        for gate in inputs.walk_to_each_gate(root, ours):
            goal = 3 if name == "the peer" else ""
            compare(
                f"`resume` at the {gate} gate, {name}",
                Command([ours, "resume", "GATED"], root, (4,)),
                start_up,
                goal,
            )
        record = Command([ours, "record", "GATED", 29, "done"], root, (4,))
        compare(f"`record` just before it, {name}", record, start_up)


def other_commands(scripts, scratch):
    heading("Installing", "Work", "Time")
    ours = scripts / "shipmanifest"
    idle = Command([scripts / "python", "-c", ""], scratch)
    row("Python, doing nothing", milliseconds(*medians(idle, rounds=11)))
    for words in (["install"], ["install", "--short"]):
        folder = scratch / "fresh"
        empty = partial(_empty, folder)
        row(f"`{' '.join(words)}`", _time_from(empty, Command([ours, *words], folder)))

    runs = [
        inputs.run_in_flight(scratch / f"run-{size}", size, steps=steps)
        for size, steps in ((2**10, 5), (2**20, 29))
    ]
    heading("One run", "Work", "5 artefacts of 1 KiB", "29 of 1 MiB")
    for name, prepare, words, statuses in _ON_ONE_RUN:
        cells = []
        for run in runs:
            command = [ours, words[0], run.task.id, *words[1:]]
            set_up = partial(_rewind, run, run.task.path.read_bytes(), prepare, ours)
            cells.append(_time_from(set_up, Command(command, run.task.repo.root, statuses)))
            _rewind(*set_up.args[:2])
        row(name, *cells)

    heading("Many runs and tasks", "Work", "10 runs, 60 tasks", "100 runs, 600 tasks", "Ratio")
    for task_file in (True, False):
        roots = [inputs.many_runs(scratch / f"{n}-{task_file}", n, task_file) for n in (10, 100)]
        rows = {f"`status`, {'with' if task_file else 'no'} `task_file`": ["status"]}
        if task_file:
            rows["`next --explain`"] = ["next", "--explain"]
            rows["`resume`, blocked by a dependency"] = ["resume", "BLOCKED"]
        for name, words in rows.items():
            few, many = medians(*(Command([ours, *words], r, (0, 1, 2)) for r in roots), rounds=7)
            row(name, milliseconds(few), milliseconds(many), f"{many / few:.1f}")


def _edit(run, ours):
    run.task.path.write_bytes(run.task.path.read_bytes() + b"An edit.")


def _edit_resume_and_undo(run, ours):
    before = run.task.path.read_bytes()
    _edit(run, ours)
    Command([ours, "resume", run.task.id], run.task.repo.root)()
    run.task.path.write_bytes(before)


_ON_ONE_RUN = (
    ("`resume`, withdrawing every step", _edit, ["resume"], (0,)),
    ("`resume`, bringing them back", _edit_resume_and_undo, ["resume"], (0, 4)),
    ("`resume --afresh`", None, ["resume", "--afresh"], (0,)),
    ("`record`, refused as out of order", None, ["record", 31, "done"], (2,)),
    ("`finish route-back --reason`", None, ["finish", "route-back", "--reason", "No."], (0,)),
    ("`finish abandon`", None, ["finish", "abandon"], (0,)),
)


def _rewind(run, task_bytes, then=None, ours=None):
    run.forge()
    run.task.path.write_bytes(task_bytes)
    if then:
        then(run, ours)


def _empty(folder):
    shutil.rmtree(folder, ignore_errors=True)
    folder.mkdir()
    init_blank(folder)


def _time_from(set_up, command):
    """The median time of a command that changes the repo, from the same state each time."""
    return milliseconds(medians(set_up, command, rounds=11)[1])


def growth(scripts, scratch, sizes):
    heading("Growth with the backlog", "Work", "Backlog", *(f"{size:,} tasks" for size in sizes))
    checks = [scripts / "shipmanifest", "check", "--ship-impl=none", "-m", "ship_ac5"]
    for shape in inputs.SHAPES:
        roots = [inputs.backlog(scratch / f"{shape}-{size}", size, shape).root for size in sizes]
        for name, words in (("`next`", [scripts / "shipmanifest", "next"]), ("AC5 checks", checks)):
            times = medians(*(Command(words, root) for root in roots), rounds=3)
            row(name, shape, *map(milliseconds, times))
