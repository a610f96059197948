"""Work that is done once in a run, however many of xdist's workers want its result."""

import hashlib
import json
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

from pytest_shipmanifest.errors import SetupError
from pytest_shipmanifest.writers.atomic import write_atomic

_POLL_SECONDS = 0.05


class Ledger:
    """Values are plain data, kept in a folder that the workers share."""

    def __init__(self, folder: str) -> None:
        self._folder = Path(folder)
        self.run_id = hashlib.sha256(self._folder.name.encode()).hexdigest()[:8]

    def get(self, key: str) -> Any:
        path = self._path(key)
        return json.loads(path.read_bytes()) if path.exists() else None

    def put(self, key: str, value: object) -> None:
        write_atomic(self._folder, self._path(key).name, json.dumps(value).encode())

    def once(self, key: str, work: Callable[[], object], timeout: float) -> Any:
        """What `work` returned, here or in the worker that began it first."""
        try:
            self._path(key).with_suffix(".claimed").touch(exist_ok=False)
        except FileExistsError:
            deadline = time.monotonic() + timeout
            while not self._path(key).exists():
                if time.monotonic() > deadline:
                    raise SetupError(f"the worker that began {key} never finished it") from None
                time.sleep(_POLL_SECONDS)
        else:
            self.put(key, work())
        return self.get(key)

    def _path(self, key: str) -> Path:
        return self._folder / hashlib.sha256(key.encode(errors="replace")).hexdigest()
