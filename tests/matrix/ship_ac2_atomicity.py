"""Faults in how the manifest gets to disk. Each op may have a writer of its own."""

import contextlib
import os
import shutil
from pathlib import Path

from tests.matrix.ship_faults import can_have_status, fault
from tests.matrix.ship_plain import Plain
from tests.matrix.ship_plain_files import Damaged

REPLACING = {"each": ["save", "record", "finish", "resume"], "ops": "{it}"}
WRITING = {"each": ["start", *REPLACING["each"]], "ops": "{it}"}


@fault("W2", **WRITING)
class WritesInPlace(Plain):
    def write(self, data):
        self.path.write_bytes(data)


@fault("W2", **REPLACING)
class DeletesThenWrites(Plain):
    def write(self, data):
        self.path.unlink(missing_ok=True)
        self.path.write_bytes(data)


@fault("W2", **REPLACING)
class DeletesThenRenames(Plain):
    def put_in_place(self, temporary):
        self.path.unlink(missing_ok=True)
        temporary.rename(self.path)


@fault("W2", **REPLACING)
class MovesTheOldOneAwayFirst(Plain):
    def put_in_place(self, temporary):
        backup = Path(f"{self.path}.bak")
        with contextlib.suppress(FileNotFoundError):
            self.path.rename(backup)
        temporary.rename(self.path)
        backup.unlink(missing_ok=True)


@fault("W2", **WRITING)
class CopiesOver(Plain):
    def put_in_place(self, temporary):
        shutil.copyfile(temporary, self.path)


@fault("W2", **WRITING)
class RenamesBeforeFlushing(Plain):
    def write(self, data):
        temporary = self.temporary_path()
        with temporary.open("wb", buffering=2**20) as file:
            file.write(data)
            temporary.replace(self.path)


@fault("W2", each=["start", "save", "record", "finish"], ops="{it}")
class SwallowsErrors(Plain):
    def on_failed_write(self, error):
        pass


@fault("W2", **WRITING)
class IgnoresAShortWrite(Plain):
    def fill(self, temporary, data):
        with temporary.open("wb", buffering=0) as file:
            file.write(data)


@fault("W2", **WRITING)
class FallsBackToWritingInPlace(Plain):
    def write(self, data):
        try:
            super().write(data)
        except OSError:
            self.path.write_bytes(data)


@fault("W2", **REPLACING)
class CleansUpTheWrongFile(Plain):
    def on_failed_write(self, error):
        self.delete()
        super().on_failed_write(error)


@fault("W2", **WRITING)
class LeavesItsTemporaryFile(Plain):
    def write(self, data):
        self.fill(self.temporary_path(), data)
        super().write(data)


@fault("W2", each=["docs/tasks/.workflow/.tmp", "."])
class LeavesItsTemporaryFileIn(Plain):
    def write(self, data):
        (self.root / self.it).mkdir(exist_ok=True)
        self.fill(self.root / self.it / f"tmp{os.urandom(4).hex()}", data)
        super().write(data)


@fault("W2", each=["save", "start"], ops="{it}")
class WritesTheFirstOneInPlace(Plain):
    def write(self, data):
        return super().write(data) if self.path.exists() else self.path.write_bytes(data)


@fault("W2", ops="start")
class ReservesTheNameWithAnEmptyFile(Plain):
    def put_in_place(self, temporary):
        self.path.touch()
        super().put_in_place(temporary)


@fault("W2", each=["failed", "skipped-conditional"], needs=can_have_status)
class WritesInPlaceAStepThatIs(Plain):
    def write(self, data):
        in_place = self.request["status"] == self.it
        return self.path.write_bytes(data) if in_place else super().write(data)


@fault("W2", ops="resume")
class WritesTheNewPinInPlace(Plain):
    def pin_anew(self, manifest):
        self.write = self.path.write_bytes
        super().pin_anew(manifest)


@fault("W2", ops="resume")
class WritesTheInvalidationInPlace(Plain):
    def invalidate(self, manifest, stale):
        self.write = self.path.write_bytes
        super().invalidate(manifest, stale)


@fault("W2", ops="resume")
class NotesTheGateInPlace(Plain):
    def gate_at(self, step):
        if gate := super().gate_at(step):
            hitl = {"gate": gate, "requested_at": self.now()}
            self.path.write_bytes(self.serialise(self.manifest | {"hitl": hitl}))
        return gate


@fault("W2", ops="resume")
class CreatesTheManifestInPlace(Plain):
    def on_no_manifest(self):
        self.write = self.path.write_bytes
        self.start()
        return self.run_at(1)


@fault("W2", each=["save", "record"], ops="{it}")
class AppendsToALeftover(Plain):
    def temporary_path(self):
        return Path(f"{self.path}.tmp")

    def fill(self, temporary, data):
        with temporary.open("ab") as file:
            file.write(data)


@fault("W2", each=["save", "record"], ops="{it}")
class DoesNotTruncateALeftover(Plain):
    def temporary_path(self):
        return Path(f"{self.path}.tmp")

    def fill(self, temporary, data):
        with open(os.open(temporary, os.O_WRONLY | os.O_CREAT), "wb") as file:
            file.write(data)


@fault("W2", each=["save", "record"], ops="{it}")
class IsBlockedByALeftover(Plain):
    def temporary_path(self):
        return Path(f"{self.path}.tmp")

    def fill(self, temporary, data):
        with temporary.open("xb") as file:
            file.write(data)


class Recovering(Plain):
    def leftovers(self):
        return sorted(self.path.parent.glob(f"{self.path.name}.tmp*"))


@fault("W2", each=["resume", "record", "finish"], ops="{it}")
class PrefersALeftover(Recovering):
    def path_to_read(self):
        return [*self.leftovers(), self.path][0]


@fault("W2", ops="resume")
class PrefersTheNewestFile(Recovering):
    def path_to_read(self):
        files = filter(Path.exists, [self.path, *self.leftovers()])
        return max(files, key=lambda path: path.stat().st_mtime_ns, default=self.path)


@fault("W2", ops="resume")
class RecoversALostManifestFromALeftover(Recovering):
    def path_to_read(self):
        return self.path if self.path.exists() else [*self.leftovers(), self.path][0]


@fault("W2", ops="resume")
class RecoversATornManifestFromALeftover(Recovering):
    def load(self):
        try:
            return super().load()
        except Damaged:
            self.path_to_read = lambda: [*self.leftovers(), self.path][0]
            return super().load()


@fault("W2", ops="resume")
class TakesALeftoverForDamage(Recovering):
    def carry_on(self, manifest):
        return self.run_at(1) if self.leftovers() else super().carry_on(manifest)
