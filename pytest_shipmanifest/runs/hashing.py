"""Hashing artefacts for one command, which may plan more than once."""

import os
from collections.abc import Iterable, Mapping
from contextlib import suppress
from functools import partial

from pytest_shipmanifest.errors import Unreadable
from pytest_shipmanifest.readers import files
from pytest_shipmanifest.reference import store

_WORTH_A_THREAD_BYTES = 2 * 2**20


class Digests:
    """Reads each file once, and large files in parallel."""

    def __init__(self, root: str) -> None:
        self._root = root
        self._found: dict[str, str | Unreadable] = {}

    def of(self, paths: Iterable[str]) -> Mapping[str, str | Unreadable]:
        digest = partial(store.digest, self._root)
        unread = set(paths) - self._found.keys()
        if len(large := list(filter(self._is_large, unread))) > 1:
            from concurrent.futures import ThreadPoolExecutor

            with ThreadPoolExecutor(min(8, os.cpu_count() or 1)) as pool:
                self._found.update(zip(large, pool.map(digest, large), strict=True))
        self._found |= {path: digest(path) for path in unread - self._found.keys()}
        return self._found

    def _is_large(self, path: str) -> bool:
        with suppress(Unreadable):
            return files.size_of(os.path.join(self._root, path)) >= _WORTH_A_THREAD_BYTES
        return False
