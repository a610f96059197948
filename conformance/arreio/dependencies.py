"""Tasks run after the tasks that they depend on."""

from pytest_shipmanifest import graph
from pytest_shipmanifest.findings import Criterion, Finding, Findings, Target
from pytest_shipmanifest.profiles.arreio.readers import listed_tasks
from pytest_shipmanifest.profiles.arreio.readers.artifact import MANIFEST, PLAN
from pytest_shipmanifest.profiles.arreio.readers.runs import readable
from pytest_shipmanifest.profiles.arreio.readers.work import readable_tasks, work_of
from pytest_shipmanifest.profiles.arreio.reference.contract import FINISHED

DEPENDENCIES = Criterion("dependencies", "", "arreio/dependencies")


@DEPENDENCIES.check("exist", clause="Work Manifest")
def exist(target: Target) -> Findings:
    """A task lists its dependencies, each by the full id of a task."""
    fix = "list each dependency by its full id, or write `dependencies: []`"
    for task in readable_tasks(target):
        if "dependencies" not in task.fields:  # a misspelt key would hide them all
            yield task.finding("dependencies", "`dependencies` is missing", fix)
        for other, line in task.dependencies.items():
            if other not in work_of(target).by_id:
                yield Finding(f"no task has the id {other}", task.path, line, fix, other)


@DEPENDENCIES.check("have-no-cycle", clause="Work Manifest")
def have_no_cycle(target: Target) -> Findings:
    """No task depends, through others, on itself."""
    tasks = {task.id: task for task in readable_tasks(target)}
    for cycle in graph.cycles({task_id: task.dependencies for task_id, task in tasks.items()}):
        message = f"these tasks form a cycle: {', '.join(cycle)}"
        yield tasks[cycle[0]].finding("dependencies", message, "drop one of the dependencies")


@DEPENDENCIES.check("were-met", clause="Work Manifest")
def were_met(target: Target) -> Findings:
    """A finished task's dependencies are finished, unless the user chose to proceed anyway."""
    runs = readable(target, MANIFEST, PLAN)
    run_ahead = {task_id for run in runs for task_id in listed_tasks.run_without_upstream(run)}
    for task in readable_tasks(target):
        if task.status not in FINISHED or task.id in run_ahead:
            continue
        for other, line in task.dependencies.items():
            if (status := work_of(target).status(other)) and status not in FINISHED:
                message = f"the task is {task.status}, and its dependency {other} is {status}"
                fix = "finish the dependency, or drop it if the task does not need it"
                yield Finding(message, task.path, line, fix, other)
