"""Manifests and artefacts on disk."""

import contextlib
import hashlib
import json
import os
from collections.abc import Iterable
from functools import cache, partial
from typing import Any

from pytest_shipmanifest.errors import Refused, Unreadable
from pytest_shipmanifest.readers import files, jsontext
from pytest_shipmanifest.readers.atomic import changing, retry_while_open, write_atomic
from pytest_shipmanifest.reference.contract import (
    MANIFEST_SUFFIX,
    STATE_FOLDER,
    command_line,
    objection_to_id,
)

MAX_MANIFEST_BYTES = 2**20
_WORTH_A_THREAD_BYTES = 2 * 2**20
_CHUNK_BYTES = 120 * 2**10  # from 128 KiB on, malloc asks the kernel for each buffer


class Unparsable(Unreadable):
    """The manifest was read, and is not JSON."""


def manifest_path(task_id: str) -> str:
    """The manifest's path from the repo's root."""
    if objection := objection_to_id(task_id):
        raise Refused(objection)
    return f"{STATE_FOLDER}/{task_id}{MANIFEST_SUFFIX}"


def task_ids(root: files.StrPath) -> list[str]:
    """The tasks that have a manifest. Hidden and temporary files are not manifests."""
    folder = os.path.join(root, STATE_FOLDER)
    listed = os.listdir(folder) if os.path.isdir(folder) else []
    found = (name for name in listed if name.endswith(MANIFEST_SUFFIX) and name[0] != ".")
    return sorted(name.removesuffix(MANIFEST_SUFFIX) for name in found)


def read(path: files.StrPath) -> Any:
    """The JSON in a manifest file. Raises `Missing`, `Unparsable` or another `Unreadable`."""
    data = files.read_bytes(path, MAX_MANIFEST_BYTES)
    try:
        return jsontext.load(files.decode(data))
    except files.OverLimit:
        raise
    except Unreadable as error:
        raise Unparsable(error.cause, error.line) from None


def save(root: files.StrPath, task_id: str, manifest: dict[str, Any]) -> None:
    write_atomic(root, manifest_path(task_id), encode(task_id, manifest))


def encode(task_id: str, manifest: dict[str, Any]) -> bytes:
    """Raises `Refused` for a manifest that `read` would not take."""
    # A line for each field and each step: it reads well, and is much quicker than `indent`.
    fields = {name: json.dumps(value) for name, value in manifest.items() if name != "steps"}
    fields["steps"] = "[" + ",".join(f"\n    {json.dumps(s)}" for s in manifest["steps"]) + "\n  ]"
    lines = ",\n".join(f"  {json.dumps(name)}: {fields[name]}" for name in manifest)
    data = f"{{\n{lines}\n}}\n".encode()
    if len(data) > MAX_MANIFEST_BYTES:
        raise Refused(
            f"the manifest would pass the limit of {MAX_MANIFEST_BYTES // 2**20} MiB; use a "
            f"shorter text, or drop the run with {command_line('finish', task_id, 'abandon')}"
        )
    return data


def delete(root: files.StrPath, task_id: str) -> None:
    path = manifest_path(task_id)
    with changing(root, path), contextlib.suppress(FileNotFoundError):
        retry_while_open(os.unlink, os.path.join(root, path))


def set_aside(root: files.StrPath, task_id: str) -> str:
    """Move a manifest to where `*.ship.json` still hides it and nothing takes it for a run."""
    aside = f"{STATE_FOLDER}/.set-aside/{task_id}.{os.urandom(4).hex()}{MANIFEST_SUFFIX}"
    with changing(root, aside):
        os.makedirs(os.path.dirname(os.path.join(root, aside)), exist_ok=True)
        paths = (os.path.join(root, path) for path in (manifest_path(task_id), aside))
        retry_while_open(os.replace, *paths)
    return aside


def hash_all(root: files.StrPath, paths: Iterable[str]) -> dict[str, str | Unreadable]:
    """The SHA-256 of each file's raw bytes, or why it has none."""
    top = os.path.join(root, "")
    is_inside = cache(partial(files.is_inside, top))
    found: dict[str, str | Unreadable] = {}
    large = {}
    for path in paths:
        full = os.path.join(top, path)
        try:
            size = files.size_of(full)
            if not is_inside(full if os.path.islink(full) else os.path.dirname(full)):
                raise Unreadable("it leads out of the repo")
        except Unreadable as error:
            found[path] = error
            continue
        if size < _WORTH_A_THREAD_BYTES:
            found[path] = _digest(full)
        else:
            large[path] = full
    if large:
        from concurrent.futures import ThreadPoolExecutor

        with ThreadPoolExecutor(min(8, os.cpu_count() or 1)) as pool:
            found |= zip(large, pool.map(_digest, large.values()), strict=True)
    return found


def _digest(path: str) -> str | Unreadable:
    digest = hashlib.sha256()
    try:
        with open(path, "rb", buffering=0) as file:
            while chunk := file.read(_CHUNK_BYTES):
                digest.update(chunk)
    except OSError as error:
        return files.Inaccessible(files.describe(error))
    return digest.hexdigest()
