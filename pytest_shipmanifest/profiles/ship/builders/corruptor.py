"""Damage to a fake repo's files, of the kinds that a resume must notice."""

import os
import shutil
from pathlib import Path

from pytest_shipmanifest.profiles.arguments import require_number, require_text
from pytest_shipmanifest.profiles.ship.builders.factory import Manifest
from pytest_shipmanifest.profiles.ship.builders.repo import FakeRepo
from pytest_shipmanifest.readers.files import StrPath

_AN_HOUR_NS = 3600 * 10**9


class ArtefactCorruptor:
    """Paths are absolute, or relative to the repo's root.

    A method raises `ValueError`, having changed nothing, if the path leads out of the repo or
    the damage would leave the bytes as they were.
    """

    def __init__(self, repo: FakeRepo) -> None:
        self.repo = repo
        self._originals: dict[Path, tuple[bytes, os.stat_result] | None] = {}

    def flip_byte(self, path: StrPath, offset: int = 0) -> None:
        """Flip the lowest bit of one byte. A negative offset counts from the end."""
        data = bytearray(self._read(path))
        if not data:
            raise ValueError(f"path {os.fspath(path)!r} is empty: it has no byte to flip")
        require_number("offset", offset, -len(data), len(data) - 1)
        data[offset] ^= 1
        self._rewrite(path, bytes(data))

    def truncate(self, path: StrPath, size: int = 0) -> None:
        """Keep only the first `size` bytes."""
        require_number("size", size, 0)
        self._rewrite(path, self._read(path)[:size])

    def append(self, path: StrPath, data: bytes | str = b"\n") -> None:
        """Add to the end."""
        self._rewrite(path, self._read(path) + (data.encode() if isinstance(data, str) else data))

    def delete(self, path: StrPath) -> None:
        """Remove the file."""
        self._remember(self._file(path)).unlink()

    def swap(self, path: StrPath, other: StrPath) -> None:
        """Exchange the contents of two files."""
        first, second = self._read(path), self._read(other)
        self._rewrite(path, second)
        self._rewrite(other, first)

    def change_line_endings(self, path: StrPath) -> None:
        """Turn LF into CRLF, or CRLF into LF."""
        data = self._read(path)
        old, new = (b"\r\n", b"\n") if b"\r\n" in data else (b"\n", b"\r\n")
        self._rewrite(path, data.replace(old, new))

    def turn_into_folder(self, path: StrPath) -> None:
        """Put an empty folder in the file's place."""
        self.delete(path)
        self.repo.path(path).mkdir()

    def change_keeping_size_and_time(self, path: StrPath) -> None:
        """Change the last byte, and nothing that a look at size and time would show."""
        before = (file := self._file(path)).stat()
        self.flip_byte(path, -1)
        os.utime(file, ns=(before.st_atime_ns, before.st_mtime_ns))

    def touch(self, path: StrPath) -> None:
        """Move the modification time an hour on, and leave the bytes alone."""
        file = self._remember(self._file(path))
        before = file.stat()
        os.utime(file, ns=(before.st_atime_ns, before.st_mtime_ns + _AN_HOUR_NS))

    def tear_manifest(self, manifest: Manifest, size: int | None = None) -> None:
        """Cut the manifest off, as a killed write in place would: at `size` bytes, or halfway."""
        path = _path_of(manifest)
        self.truncate(path, self._file(path).stat().st_size // 2 if size is None else size)

    def leave_temp_file(
        self, manifest: Manifest, content: bytes | None = None, suffix: str = ".tmp.4f2a9c"
    ) -> Path:
        """Leave what a killed atomic write would: by default, the first half of the manifest."""
        require_text("suffix", suffix)
        if content is None:
            whole = self._read(_path_of(manifest))
            content = whole[: len(whole) // 2]
        leftover = self.repo.path(f"{_path_of(manifest)}{suffix}")
        self._remember(self._file(leftover) if leftover.exists() else leftover).write_bytes(content)
        return leftover

    def undo(self) -> None:
        """Put back every file that this corruptor changed, with its times."""
        while self._originals:
            path, original = self._originals.popitem()
            self.repo.path(path.parent)  # raises if a link now leads out of the repo
            if path.is_dir() and not path.is_symlink():
                shutil.rmtree(path)
            path.unlink(missing_ok=True)
            if original:
                data, info = original
                self.repo.write(path, data).chmod(info.st_mode)
                os.utime(path, ns=(info.st_atime_ns, info.st_mtime_ns))

    def _file(self, path: StrPath) -> Path:
        if not isinstance(path, str | os.PathLike):
            raise TypeError(f"path must be a path, such as manifest.artefact(5), not {path!r}")
        file = self.repo.path(path)
        if not os.path.isfile(file):
            raise ValueError(f"path {os.fspath(path)!r} is not a file")
        if file.is_symlink() or file.stat().st_nlink > 1:
            raise ValueError(f"path {os.fspath(path)!r} is a link: the damage would spread")
        return file

    def _remember(self, file: Path) -> Path:
        if file not in self._originals:
            self._originals[file] = (file.read_bytes(), file.stat()) if file.exists() else None
        return file

    def _read(self, path: StrPath) -> bytes:
        return self._file(path).read_bytes()

    def _rewrite(self, path: StrPath, data: bytes) -> None:
        file = self._file(path)
        if data == file.read_bytes():
            raise ValueError(f"path {os.fspath(path)!r} would keep the same bytes: no damage done")
        self._remember(file).write_bytes(data)


def _path_of(manifest: Manifest) -> Path:
    if not isinstance(manifest, Manifest):
        raise TypeError(f"manifest must be what manifest_factory returned, not {manifest!r}")
    return manifest.path
