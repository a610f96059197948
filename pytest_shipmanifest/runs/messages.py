"""Commands to show in a message."""


def command_line(command: str, task_id: str, *words: str) -> str:
    """A `shipmanifest` command in backticks, safe to paste whatever the task's id."""
    from pytest_shipmanifest.writers.shell import shell_line

    arguments = [task_id, *words]
    if task_id.startswith("-"):  # it would be taken for an option
        split = next((n for n, word in enumerate(words) if word.startswith("--")), len(words))
        arguments = [*words[split:], "--", task_id, *words[:split]]
    return f"`{shell_line(['shipmanifest', command, *arguments])}`"


def afresh_hint(task_id: str) -> str:
    afresh = command_line("resume", task_id, "--afresh")
    return f"A human may choose {afresh}, which redoes every step"
