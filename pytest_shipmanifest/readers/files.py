"""Reading a file that may be huge, a pipe or device, or not text."""

import contextlib
import errno
import os
import stat
from collections.abc import Iterator

from pytest_shipmanifest.errors import Unreadable

StrPath = str | os.PathLike[str]

MAX_DOCUMENT_BYTES = 16 * 2**20
MAX_DEPTH = 32  # of YAML and of JSON
TOO_DEEP = f"it is nested deeper than the limit of {MAX_DEPTH}"

_CHUNK_BYTES = 120 * 2**10  # from 128 KiB on, malloc asks the kernel for each buffer


class Missing(Unreadable):
    """There is no such file."""


class OverLimit(Unreadable):
    """The file is too large, or too deeply nested."""


class Inaccessible(Unreadable):
    """The operating system refused to read the file, which may still exist unchanged."""


class NotAFile(Unreadable):
    """The path leads to a folder or a device, or can lead nowhere."""


def size_of(path: StrPath) -> int:
    """The size of a regular file. Opening anything else, such as a pipe, could block for ever."""
    try:
        info = os.stat(path)
    except (FileNotFoundError, NotADirectoryError):
        raise Missing("the file does not exist") from None
    except OSError as error:
        is_bad_path = error.errno in (errno.ELOOP, errno.ENAMETOOLONG, errno.EINVAL)
        raise (NotAFile if is_bad_path else Inaccessible)(describe(error)) from None
    except ValueError:
        raise NotAFile("no file can have this name") from None
    if stat.S_ISDIR(info.st_mode):
        raise NotAFile("it is a folder, not a file")
    if not stat.S_ISREG(info.st_mode):
        raise NotAFile("it is a pipe, socket or device, not a regular file")
    return info.st_size


def read_bytes(path: StrPath, limit: int = MAX_DOCUMENT_BYTES) -> bytes:
    if size_of(path) > limit:
        raise OverLimit(f"the file is larger than the limit of {limit // 2**20} MiB")
    try:
        with open(path, "rb", buffering=0) as file:
            return file.read()
    except OSError as error:
        raise Inaccessible(describe(error)) from None


def chunks(path: StrPath) -> Iterator[bytes]:
    """A regular file of any size, piece by piece."""
    try:
        with open(path, "rb", buffering=0) as file:
            while chunk := file.read(_CHUNK_BYTES):
                yield chunk
    except OSError as error:
        raise Inaccessible(describe(error)) from None


def decode(data: bytes) -> str:
    """UTF-8 text with no byte-order mark and with `\\n` line ends."""
    try:
        text = data.decode("utf-8-sig")
    except UnicodeDecodeError as error:
        byte, line = error.object[error.start], error.object.count(b"\n", 0, error.start) + 1
        cause = f"byte 0x{byte:02x} is not UTF-8; save the file as UTF-8"
        raise Unreadable(cause, line) from None
    return text.replace("\r\n", "\n").replace("\r", "\n") if "\r" in text else text


def read_text(path: StrPath) -> str:
    return decode(read_bytes(path))


def describe(error: OSError) -> str:
    return (error.strerror or str(error)).lower()


def is_repo(folder: StrPath) -> bool:
    """Whether it is the top of a git repo, a submodule or a worktree. An empty `.git` is not."""
    return os.path.isfile(f"{folder}/.git") or os.path.isfile(f"{folder}/.git/HEAD")


def from_root(root: StrPath, path: str) -> str:
    """Make `path` relative to `root`, with `/`. A path on another drive stays absolute."""
    with contextlib.suppress(ValueError):
        path = os.path.relpath(path, os.path.realpath(root))
    return path.replace(os.sep, "/")


def resolve(root: StrPath, path: str) -> str:
    """Where a path from `root` leads, once links are followed."""
    return from_root(root, os.path.realpath(os.path.join(root, path)))


def is_inside(root: StrPath, path: StrPath) -> bool:
    """Whether `path` stays under `root` once `..` and links are followed."""
    top, inner = os.path.join(root, ""), os.fspath(path)
    inner = inner.removeprefix(top)
    if os.sep == "/" and not inner.startswith("/") and ".." not in inner:
        # The usual case needs no look at the folders above the root.
        while inner and not os.path.islink(top + inner):
            inner = inner.rpartition("/")[0]
        if not inner:
            return True
    top = os.path.join(os.path.realpath(root), "")
    return os.path.join(os.path.realpath(os.path.join(top, path)), "").startswith(top)
