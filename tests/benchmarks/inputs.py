"""Seeded repos of any size."""

import random
import time

from pytest_shipmanifest import ArreioWork, DevFlowProject, FakeRepo, ManifestFactory
from pytest_shipmanifest.profiles.ship.documents import templates
from pytest_shipmanifest.profiles.ship.layout import DEFAULT_LAYOUT
from tests.benchmarks.timing import Command

SHAPES = ("mostly done", "mostly ready", "one chain")

_BODY = "A sentence that says what to build, and how to tell that it works.\n" * 30


def installed(folder):
    repo = FakeRepo(folder)
    templates.write_missing(
        str(folder), DEFAULT_LAYOUT, templates.workflow_text(approvals="status")
    )
    return repo


def backlog(folder, size, shape):
    repo, chance = installed(folder), random.Random(size)
    rows = []
    for number in range(size):
        task_id = f"TASK-{number:05}"
        ready = {"mostly done": 0.03, "mostly ready": 0.9, "one chain": 1}[shape]
        status = "ready_to_implement" if chance.random() < ready or not number else "done"
        earlier = [number - 1] if shape == "one chain" else chance.choices(range(number or 1), k=2)
        repo.add_task(
            task_id,
            status=status,
            priority=chance.choice(("MUST", "SHOULD", "COULD")),
            created=f"2026-{chance.randint(1, 12):02}-{chance.randint(1, 28):02}",
            depends_on=[f"TASK-{other:05}" for other in earlier if number],
            module=f"module-{number % 40}",
            body=_BODY,
            fields={"owner": "platform", "labels": ["api", "storage"], "estimate": 3},
        )
        rows.append(f"- [{status}] {task_id}-sample - A sample task\n")
    repo.write("docs/tasks/BACKLOG.md", "".join(rows))
    return repo


def run_in_flight(folder, artefact_bytes, workflow_text=None, steps=17):
    """A task with `steps` done, each with an artefact of random bytes."""
    repo, chance = installed(folder), random.Random(artefact_bytes)
    if workflow_text:
        repo.write(repo.workflow_doc, workflow_text)
    artefacts = {step: f"artefacts/{step}.bin" for step in range(1, steps + 1)}
    for path in artefacts.values():
        repo.write(path, chance.randbytes(artefact_bytes))
    return ManifestFactory(repo)(done_through=steps, artefacts=artefacts)


def code(folder, size):
    repo = installed(folder)
    for number in range(size):
        repo.write(f"src/{number % 200}/{number}.py", f"{number}\n{_BODY}")
    repo.commit()
    return folder


def walk_to_each_gate(root, ours):
    """Takes the task GATED to each gate in turn, and yields the gate's name."""
    repo = FakeRepo(root, empty=True)
    repo.add_task("GATED")
    time.sleep(1)  # git reads a file again if it is as new as the index
    repo.commit()
    Command([ours, "resume", "GATED"], root)()
    for path in [path for path in repo.tracked() if path.endswith(".py")][:10]:
        repo.write(path, "Edited.\n")
    repo.write("new.py", "New.\n")
    for step in range(1, 30):
        repo.set_status("GATED", "implementing" if step < 19 else "testing")
        Command([ours, "record", "GATED", step, "done"], root, (0, 4))()
        if step in (18, 29):
            yield "review" if step == 18 else "final"


def many_runs(folder, runs, task_file):
    """The root of a repo with six tasks for each run, and one whose dependency is unknown."""
    repo = backlog(folder, 6 * runs, "mostly done")
    repo.add_task("BLOCKED", depends_on="NO-SUCH-TASK")
    factory = ManifestFactory(repo, task_file=task_file)
    for number in range(runs):
        factory(done_through=25, task_id=f"TASK-{number:05}")
    return repo.root


def arreio(folder, tasks):
    for number in range(0, tasks, 10):
        ArreioWork(folder, f"2026-01-15-{number // 10 + 1:03}").build(min(10, tasks))
    return folder


def devflow(folder, size):
    project = DevFlowProject(folder)
    project.add_profile({f"d{n}": [f"d{n // 2}"] * bool(n) for n in range(size)})
    for number in range(size):
        project.add_task(f"task-{number}")
    return folder
