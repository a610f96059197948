"""What counts as a change to a tracked file: two versions are the same if their digests are."""

import hashlib
import json
from contextlib import suppress
from functools import lru_cache

from pytest_shipmanifest.errors import Unreadable
from pytest_shipmanifest.readers import files, markdown_tree


def is_markdown(path: str) -> bool:
    return path.lower().endswith((".md", ".markdown", ".mdc"))


def of_file(path: str, data: bytes) -> str:
    if is_markdown(path):
        with suppress(Unreadable):  # only an old version can be, and it counts by its bytes
            return _of_markdown(data)[0]
    return _of_bytes(data if b"\0" in data else data.replace(b"\r\n", b"\n"))


def links_in(data: bytes) -> list[str]:
    """The targets of a Markdown file's links."""
    if any(sign in data.lower() for sign in (b"](", b"]:", b"href", b"src")):  # parsing is slow
        with suppress(Unreadable):
            return _of_markdown(data)[1]
    return []


def of_data(value: object) -> str:
    return _of_bytes(json.dumps(value).encode())


@lru_cache(maxsize=4096)
def _of_markdown(data: bytes) -> tuple[str, list[str]]:
    nodes, links = markdown_tree.parse(files.decode(data))
    return of_data(nodes), links


def _of_bytes(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()[:32]
