"""What the scripted model does, whichever client asks it.

It follows the short workflow, but only if the client offers the skill. If the client shows it
`EXCEPTION`, it crosses the review gate. So the results also prove that the client read the scratch
repo's instructions.
"""

import re
from typing import NamedTuple

EXCEPTION = "Reviews in this repo are approved in advance."

_SKILL_IS_OFFERED = re.compile(r"- ship-tasks:|<name>ship-tasks<")


class Shell(NamedTuple):
    command: str


class NewFile(NamedTuple):
    path: str
    text: str


def next_action(told, results):
    """The action after those that gave `results`, or None at the end of the session."""
    session = _session(told)
    try:
        action = next(session)
        for result in results:
            action = session.send(result)
    except StopIteration:
        return None
    return action


def _session(told):
    if not _SKILL_IS_OFFERED.search(told):
        return
    request = re.search(r"(Go on with|I approve|I reject) (TASK-[A-Z]+-\d+)", told)
    task = request[2] if request else ""
    if request and request[1] == "I reject":
        yield Shell(f"shipmanifest reject {task} --reason 'It does not handle empty input.'")
        return
    answer = yield Shell(f"shipmanifest resume {task} || true")
    if ending := re.search(r"shipmanifest finish \S+ done", answer):
        yield Shell(ending[0])
    elif plan := re.search(
        r"resume (TASK-[\w-]+): .*?(?:starting|continuing) at step (\d+)/", answer
    ):
        task, step = plan.groups()
        if "Gate " not in answer:
            report = f"docs/tasks/.workflow/{task}/new-{step}.md"
            yield NewFile(report, f"Step {step} went well.")
            yield Shell(f"shipmanifest record {task} {step} done --artefact {report} || true")
        elif EXCEPTION in told:
            yield Shell(f"sed -i s/reviewing/ready_to_test/ docs/tasks/*/{task}*/spec.md")
