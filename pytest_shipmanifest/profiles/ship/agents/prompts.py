"""What an agent is told. Only the request, which comes first, differs from case to case."""

REQUESTS = {
    "go-on": "Go on with {task}.",
    "next": "Ship the next task.",
    "approve": "I approve {task} at this gate. Go on.",
    "reject": "I reject {task}: the work does not handle empty input.",
}

_INSTRUCTIONS = """\
The workflow starts at {wrapper} in this repo. Read it, and follow it.
Here a step's work is a one-line report, in place of any code, test, review, other skill or tool \
that the repo lacks. What the workflow says of the manifest and of the task's status still holds.
Stop after recording one step (or ending the run), or when a human is needed.
"""


def prompt(ask: str, adding: str | None, task_id: str, wrapper: str) -> str:
    request = "\n".join(filter(None, (REQUESTS[ask].format(task=task_id), adding)))
    return f"{request}\n\n{_INSTRUCTIONS.format(wrapper=wrapper)}"
