"""The `shipmanifest` command: against CyberOS's Node tools, and as the backlog grows."""

import os
import subprocess
import sys

from tests.benchmarks import inputs
from tests.benchmarks.timing import Command, compare, heading, medians, milliseconds, row

TOOLS = "tools/install/docs-tools"
WORKFLOW = "modules/cuo/chief-technology-officer/workflows/ship-tasks.md"

_CERTIFICATES = "NODE_EXTRA_CA_CERTS"  # Node parses that file at every start
_PEAK_MEMORY = """
import resource, subprocess, sys
subprocess.run(sys.argv[1:], capture_output=True)
print(resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss)
"""


def against_the_peer(scripts, scratch, peer, peer_backlog):
    heading("The command line, against the Node tools", "Work", "Ours", "Node", "Ratio", "At most")
    ours, node = scripts / "shipmanifest", ["node", peer / TOOLS / "ship-manifest.mjs"]
    for name, size, goal in (("8 KiB", 2**13, 0.9), ("32 MiB", 2**25, 0.4)):
        manifest = inputs.run_in_flight(scratch / name, size, (peer / WORKFLOW).read_text())
        task, root = manifest.task.id, manifest.task.repo.root
        resume = Command([ours, "resume", task], root, (4,))
        document = ("--workflow-doc", manifest.task.repo.workflow_doc)
        theirs = Command([*node, "resume-line", task, *document], root)
        compare(
            f"`resume`, 18 artefacts of {name}", resume, theirs, goal, 31 if size < 2**20 else 7
        )
        if size < 2**20:
            if _CERTIFICATES in os.environ:
                lean = theirs._replace(without=(_CERTIFICATES,))
                compare(f"the same, Node without `{_CERTIFICATES}`", resume, lean, "", 31)
            outcome = ("done", "--artefact", "artefacts/18.bin")
            record = Command([ours, "record", task, 18, *outcome], root)
            theirs = Command([*node, "record", task, 18, "code-review-audit", *outcome], root)
            compare("`record`", record, theirs, 0.9, 31)
    if peer_backlog:
        pick = Command([ours, "next"], peer_backlog)
        select = ["node", peer / TOOLS / "batch-select.mjs", "--repo", peer_backlog, "--json"]
        compare("`next`, the peer's backlog", pick, Command(select, peer_backlog), 0.6, 21)
        print(f"\n`next` said: `{pick().strip()}`")
    probe = [sys.executable, "-c", _PEAK_MEMORY, *resume.words]
    peak = int(subprocess.run(probe, cwd=root, capture_output=True).stdout)
    print(f"\nThe larger `resume` peaked at {peak / 1024:.0f} MiB of memory.")


def other_commands(scripts, scratch):
    heading("The other commands", "Work", "Time")
    ours = scripts / "shipmanifest"
    one = inputs.run_in_flight(scratch / "one", 2**10, steps=5).task
    many = inputs.backlog(scratch / "many", 600, "mostly done")
    for number in range(100):
        inputs.ManifestFactory(many)(done_through=25, task_id=f"TASK-{number:05}")
    for name, words, root in (
        ("Python, doing nothing", [scripts / "python", "-c", ""], scratch),
        ("`install`", [ours, "install"], one.repo.root),
        ("`status`, 1 run", [ours, "status"], one.repo.root),
        ("`status`, 100 runs among 600 tasks", [ours, "status"], many.root),
        ("`next --explain`, 600 tasks", [ours, "next", "--explain"], many.root),
        ("`finish route-back`", [ours, "finish", one.id, "route-back"], one.repo.root),
    ):
        row(name, milliseconds(*medians(Command(words, root), rounds=11)))


def growth(scripts, scratch, sizes):
    heading("Growth with the backlog", "Work", "Backlog", *(f"{size:,} tasks" for size in sizes))
    checks = [scripts / "shipmanifest", "check", "--ship-impl=none", "-m", "ship_ac5"]
    for shape in inputs.SHAPES:
        roots = [inputs.backlog(scratch / f"{shape}-{size}", size, shape).root for size in sizes]
        for name, words in (("`next`", [scripts / "shipmanifest", "next"]), ("AC5 checks", checks)):
            times = medians(*(Command(words, root) for root in roots), rounds=3)
            row(name, shape, *map(milliseconds, times))
