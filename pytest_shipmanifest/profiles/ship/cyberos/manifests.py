"""Reading a manifest for a program that leaves the reading to its caller."""

import json
import os
from pathlib import Path
from typing import Any

from pytest_shipmanifest.errors import Unsupported
from pytest_shipmanifest.harness.protocol import Message
from pytest_shipmanifest.reference import store


def manifest_file(request: Message) -> str:
    return os.path.join(request["root"], store.manifest_path(request["task_id"]))


def read_manifest(request: Message) -> Any:
    try:
        return json.loads(Path(manifest_file(request)).read_bytes())
    except (OSError, ValueError, RecursionError):
        raise Unsupported("a manifest that is missing or is not JSON") from None
