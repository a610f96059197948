"""The team's own commands, which prove a step in place of the agent's word."""

from collections.abc import Mapping

from pytest_shipmanifest.errors import Refused, unknown
from pytest_shipmanifest.reference.shape import Shape


def by_step(commands: Mapping[str, str], shape: Shape) -> dict[int, str]:
    """Raises `Refused` for a key that would never be used: its command would seem to pass."""
    skills = {index: shape.skill(index) for index in shape.steps if not shape.gate_at(index)}
    for key in sorted(commands.keys() - skills.values()):
        why = unknown("skill", key, skills.values())
        raise Refused(f"[step_commands] takes the skills of the steps that are no gate: {why}")
    return {index: commands[skill] for index, skill in skills.items() if skill in commands}


def require_passing(root: str, command: str, step: str, output: int) -> None:
    """Run the command, with all that it prints going to the file descriptor `output`."""
    import subprocess

    done = subprocess.run(
        command, shell=True, cwd=root, stdin=subprocess.DEVNULL, stdout=output, stderr=output
    )
    if done.returncode:
        raise Refused(
            f"{step} is not recorded, because its command exited with status {done.returncode}: "
            f"{command}"
        )
