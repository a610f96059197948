"""Faults that trust what an earlier op saw of a file, in place of reading it again."""

import json
import time
from typing import ClassVar

from tests.matrix.ship_faults import fault
from tests.matrix.ship_plain import Plain
from tests.matrix.ship_plain_files import sha256

# What a cache takes for "unchanged".
KEYS = {
    "size-and-time": lambda info: [info.st_size, info.st_mtime_ns],
    "size": lambda info: [info.st_size],
    "time": lambda info: [info.st_mtime_ns],
    "size-time-and-inode": lambda info: [info.st_size, info.st_mtime_ns, info.st_ino],
    # As git does, it distrusts a file that is too new for its time to show a change.
    "size-and-an-old-time": lambda info: (
        info.st_mtime < time.time() - 2 and [info.st_size, info.st_mtime_ns]
    ),
    "size-and-time-if-large": lambda info: (
        info.st_size > 2**20 and [info.st_size, info.st_mtime_ns]
    ),
}
PLACES = ("in-the-manifest", "in-a-side-file", "in-memory")


class Caching(Plain):
    """`it` is the op that fills the cache, where the cache is, and its key. A resume trusts it."""

    memory: ClassVar = {}

    def watched(self):
        """The files that it caches."""
        raise NotImplementedError

    def cached_digest(self, path):
        file, key = self.root / path, KEYS[self.it[2]]
        old_key, digest = self.read_cache().get(path, (None, None))
        is_trusted = self.op == "resume" and old_key and file.is_file()
        return digest if is_trusted and key(file.stat()) == old_key else None

    def answer(self):
        reply = super().answer()
        if self.op == self.it[0] and self.load():
            files = {path: self.root / path for path in self.watched()}
            self.write_cache(
                {
                    path: (KEYS[self.it[2]](file.stat()), sha256(file.read_bytes()))
                    for path, file in files.items()
                    if file.is_file()
                }
            )
        return reply

    def read_cache(self):
        match self.it[1]:
            case "in-the-manifest":
                return self.load().get("cache", {})
            case "in-a-side-file":
                file = self.path.with_suffix(".cache")
                return json.loads(file.read_bytes()) if file.exists() else {}
        return self.memory.get((type(self), self.path), {})

    def write_cache(self, cache):
        match self.it[1]:
            case "in-the-manifest":
                self.store(self.load() | {"cache": cache})
            case "in-a-side-file":
                self.path.with_suffix(".cache").write_text(json.dumps(cache))
            case "in-memory":
                self.memory[type(self), self.path] = cache


def caches(op, keys):
    each = {f"at-{op}-{place}-by-{key}": (op, place, key) for place in PLACES for key in keys}
    return {"each": each, "ops": f"resume {op}"}


SMALL = [key for key in KEYS if "large" not in key]


@fault("R6", **caches("resume", KEYS))
@fault("R6", **caches("record", KEYS))
@fault("R6", **caches("save", ["size-and-time"]))
class CachesArtefacts(Caching):
    def watched(self):
        return [entry["artefact_path"] for entry in self.hashed(self.entries(self.load()))]

    def artefact_digest(self, path):
        return self.cached_digest(path) or super().artefact_digest(path)


@fault("R4", **caches("resume", SMALL))
@fault("R4", **caches("start", SMALL))
@fault("R4", **caches("record", ["size-and-time"]))
class CachesTheTaskFile(Caching):
    def watched(self):
        return [self.request["task_file"]]

    def task_digest(self):
        cached = self.op == "resume" and self.cached_digest(self.request["task_file"])
        return cached or super().task_digest()


@fault("R3", **caches("resume", ["size-and-time"]))
@fault("R3", **caches("start", ["size-and-time"]))
class CachesTheWorkflow(Caching):
    def watched(self):
        return [self.request["workflow_doc"]]

    def is_current(self, pinned):
        return self.cached_digest(self.request["workflow_doc"]) or super().is_current(pinned)


@fault(
    "R6",
    ops="start record resume",
    each={
        "missing": lambda file: not file.exists(),
        "a-folder": lambda file: file.is_dir(),
        "empty": lambda file: file.is_file() and not file.stat().st_size,
    },
)
class TrustsInItsOwnRunAnArtefactThatIs(Plain):
    def new_manifest(self):
        return super().new_manifest() | {"tool": "ours"}

    def is_stale(self, entry):
        is_trusted = "tool" in self.manifest and self.it(self.root / entry["artefact_path"])
        return not is_trusted and super().is_stale(entry)


@fault("R2", ops="record resume")
class RemembersTheManifestThatItWrote(Plain):
    written: ClassVar = {}

    def store(self, manifest):
        super().store(self.written.setdefault(self.path, manifest))

    def load(self):
        return self.written.get(self.path) or super().load()


@fault("Q1")
class CachesTasksBySizeAndTime(Plain):
    known: ClassVar = {}

    def frontmatter(self, path):
        key = (path, path.stat().st_size, path.stat().st_mtime_ns)
        return self.known.setdefault(key, super().frontmatter(path))


@fault("G2", ops="record resume")
class TakesItsOwnRecordForProof(Plain):
    def new_entry(self):
        return super().new_entry() | {"tool": "ours"}

    def is_proven(self, step, entries):
        return "tool" in entries.get(step, {}) or super().is_proven(step, entries)


@fault("G2", needs=lambda chain, it: chain.review)
class RemembersAnApproval(Plain):
    def is_proven(self, step, entries):
        note = self.path.with_suffix(f".approved-{step}")
        if super().is_proven(step, entries):
            note.touch()
        return note.exists()
