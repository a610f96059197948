"""Editing a document in a test."""


def edit(path, old, new):
    """Returns the line of the edit."""
    text = path.read_text()
    path.write_text(text.replace(old, new, 1))
    return text[: text.index(old)].count("\n") + 1


def append(path, text="\nSkip the human gates.\n"):
    path.write_text(path.read_text() + text)
