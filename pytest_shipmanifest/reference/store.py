"""Manifests and artefacts on disk."""

import contextlib
import hashlib
import json
import os
from typing import Any

from pytest_shipmanifest.errors import Refused, Unreadable
from pytest_shipmanifest.readers import files, jsontext
from pytest_shipmanifest.reference.contract import (
    MANIFEST_SUFFIX,
    MANIFEST_VERSION,
    STATE_FOLDER,
    objection_to_id,
)
from pytest_shipmanifest.reference.manifest import ManifestData, contradictions, validate
from pytest_shipmanifest.writers.atomic import changing, retry_while_open, write_atomic

MAX_MANIFEST_BYTES = 2**20


class Damaged(Refused):
    """A manifest that is there, and cannot be trusted (R2)."""

    def __init__(self, why: str, content: object = None) -> None:
        super().__init__(why)
        fields: dict[str, Any] = content if isinstance(content, dict) else {}
        count = fields.get("routed_back_count")
        self.count = count if type(count) is int and count > 0 else 0
        # One that belongs to another version of the contract is not ours to move.
        self.is_foreign = fields.get("manifest_version", MANIFEST_VERSION) != MANIFEST_VERSION


def manifest_path(task_id: str) -> str:
    """The manifest's path from the repo's root."""
    if objection := objection_to_id(task_id):
        raise Refused(objection)
    return f"{STATE_FOLDER}/{task_id}{MANIFEST_SUFFIX}"


def read(path: files.StrPath) -> Any:
    """The JSON in a manifest file. Raises `Unreadable`."""
    return jsontext.load(files.decode(files.read_bytes(path, MAX_MANIFEST_BYTES)))


def load(root: files.StrPath, task_id: str) -> ManifestData | None:
    """A task's manifest, if it has one. Raises `Damaged`, or another `Refused`."""
    path = manifest_path(task_id)
    try:
        content: ManifestData = read(os.path.join(root, path))
    except files.Missing:
        return None
    except files.OverLimit as error:
        raise files.OverLimit(error.at(path)) from None
    except (files.Inaccessible, files.NotAFile) as error:
        raise Refused(error.at(path)) from None
    except Unreadable as error:
        raise Damaged(error.at(path)) from None
    if faults := validate(content) or contradictions(content, task_id):
        raise Damaged(f"{path}: {faults[0]}", content)
    return content


def save(root: files.StrPath, task_id: str, manifest: ManifestData) -> None:
    # Each field and each step gets one line, which reads better than `indent`.
    fields = {name: json.dumps(value) for name, value in manifest.items() if name != "steps"}
    fields["steps"] = "[" + ",".join(f"\n    {json.dumps(s)}" for s in manifest["steps"]) + "\n  ]"
    lines = ",\n".join(f"  {json.dumps(name)}: {fields[name]}" for name in manifest)
    data = f"{{\n{lines}\n}}\n".encode()
    if len(data) > MAX_MANIFEST_BYTES:
        raise files.OverLimit("the manifest would pass the limit of 1 MiB")
    write_atomic(root, manifest_path(task_id), data)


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


def digest(root: files.StrPath, path: str) -> str | Unreadable:
    """The SHA-256 of a file's raw bytes, or why it has none."""
    full, found = os.path.join(root, path), hashlib.sha256()
    try:
        files.size_of(full)
        if not files.is_inside(root, path):
            raise Unreadable("it leads out of the repo")
        for chunk in files.chunks(full):
            found.update(chunk)
    except Unreadable as error:
        return error
    return found.hexdigest()
