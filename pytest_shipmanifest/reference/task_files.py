"""Which files under `docs/tasks` may hold a task, judged without parsing them."""

import os
import re
from collections.abc import Iterator

from pytest_shipmanifest.reference.contract import TASKS_FOLDER

HEAD_BYTES = 2**14

_ARREIO_FOLDER = re.compile(r"\d{4}-\d\d-\d\d-\d{3}")
_ID_LINE = re.compile(rb"""[\r\n]id:[ \t]*["']?([^\s"']*)""", re.IGNORECASE)


def heads(root: str, top: str = TASKS_FOLDER, hidden: str = "._") -> Iterator[tuple[str, bytes]]:
    """Each file's path and first bytes. Folders that start with one of `hidden` are left out."""
    for folder, names in _markdown_by_folder(root, top, hidden):
        yield from _heads_in(root, folder, names)


def head_of(root: str, path: str) -> bytes:
    flags = os.O_RDONLY | getattr(os, "O_NONBLOCK", 0) | getattr(os, "O_BINARY", 0)
    try:
        handle = os.open(f"{root}/{path}", flags)
        try:
            return os.read(handle, HEAD_BYTES)
        finally:
            os.close(handle)
    except OSError:
        return b""


def guess_id(head: bytes) -> str | None:
    line = _ID_LINE.search(head)
    return line[1].decode(errors="replace") if line else None


def _heads_in(root: str, folder: str, names: list[str]) -> Iterator[tuple[str, bytes]]:
    spec_id = None
    if "spec.md" in names and folder != TASKS_FOLDER:
        head = head_of(root, f"{folder}/spec.md")
        yield f"{folder}/spec.md", head
        if len(names) == 1 or _is_own_folder(folder, spec_id := guess_id(head)):
            return  # the other files are that task's artefacts
        names.remove("spec.md")
    for name in names:
        head = head_of(root, f"{folder}/{name}")
        if not spec_id or guess_id(head) != spec_id:
            yield f"{folder}/{name}", head


def is_passed_over(folder_name: str, hidden: str) -> bool:
    return folder_name[:1] in hidden or bool(_ARREIO_FOLDER.fullmatch(folder_name))


def _is_own_folder(folder: str, spec_id: str | None) -> bool:
    """Whether a folder is named for the task in its `spec.md`, and so is no module."""
    parent, _, name = folder.rpartition("/")
    if parent == TASKS_FOLDER and name.isalpha():
        return False
    if not spec_id:
        return bool(re.search(r"(?:^|[-_])\d", name))  # as in API-7-tokens, but not i18n
    is_numbered = any(map(str.isdigit, spec_id))  # a module's id, such as API, is not
    return spec_id in name or (is_numbered and spec_id.casefold() in name.casefold())


def _markdown_by_folder(root: str, top: str, hidden: str) -> Iterator[tuple[str, list[str]]]:
    folders = [top] if os.path.isdir(f"{root}/{top}") else []
    trees = [f"{root}/{TASKS_FOLDER}"]  # a link into or above one of these would loop or repeat
    while folders:
        folder = folders.pop()
        markdown = []
        try:
            listing = list(os.scandir(f"{root}/{folder}"))
        except OSError:
            yield folder, ["spec.md"]  # reading it reports the cause
            continue
        for item in listing:
            name, is_folder = item.name, item.is_dir(follow_symlinks=False)
            if not is_folder and name.lower().endswith((".md", ".markdown")):
                markdown.append(name)
            elif is_passed_over(name, hidden):
                continue
            elif is_folder:
                folders.append(f"{folder}/{name}")
            elif item.is_symlink() and _leads_somewhere_new(item.path, trees):
                trees.append(item.path)
                folders.append(f"{folder}/{name}")
        yield folder, markdown


def _leads_somewhere_new(link: str, trees: list[str]) -> bool:
    if not os.path.isdir(link):
        return False
    place, *others = (os.path.join(os.path.realpath(path), "") for path in (link, *trees))
    return not any(place.startswith(tree) or tree.startswith(place) for tree in others)
