"""The one way that Outplay writes a file, and the one lock that keeps two writers apart."""

from __future__ import annotations

import contextlib
import os
import shutil
from collections.abc import Iterator
from pathlib import Path

from outplay.errors import ArgumentError, OutplayError

FilePath = str | os.PathLike[str]

_NAME_KEPT = 48
"""Of a file's name in that of its draft, which must fit wherever the name does."""


@contextlib.contextmanager
def writing(path: FilePath) -> Iterator[None]:
    """Whatever the system refuses meanwhile becomes an error that names the file."""
    try:
        yield
    except OSError as error:
        raise OutplayError(f"cannot write to {os.fspath(path)}: {error.strerror or error}") from None


class Draft:
    """A file's next content. Whenever the process dies, the file is the old one or the new one, whole."""

    def __init__(self, path: FilePath) -> None:
        self._path, self.target = path, Path(os.path.realpath(path))
        self._own = self.target.with_name(f".{self.target.name[:_NAME_KEPT]}.{os.urandom(8).hex()}.part")
        with writing(path):
            self._file = self._own.open("xb")
        self.is_sound = True
        """False once a write has failed."""

    def write(self, content: bytes) -> None:
        self.is_sound = False
        with writing(self._path):
            self._file.write(content)
        self.is_sound = True

    def finish(self, is_durable: bool = True) -> None:
        """Put it in the file's place."""
        with writing(self._path):
            self._file.flush()
            if is_durable:
                os.fsync(self._file.fileno())
            self._file.close()
            with contextlib.suppress(FileNotFoundError):
                shutil.copymode(self.target, self._own)
            os.replace(self._own, self.target)

    def close(self) -> None:
        """Drop it, unless it was finished."""
        with contextlib.suppress(OSError):
            self._file.close()
        with contextlib.suppress(OSError):
            self._own.unlink()


def replace(path: FilePath, content: bytes, is_durable: bool = True) -> None:
    with contextlib.closing(Draft(path)) as draft:
        draft.write(content)
        draft.finish(is_durable)


@contextlib.contextmanager
def locked(path: FilePath, busy: str) -> Iterator[None]:
    """Keep other users of this function off the file. If one has it, raises `ArgumentError(busy)` at once."""
    import filelock

    target = Path(os.path.realpath(path))
    if not target.parent.is_dir():
        raise ArgumentError(f"cannot write to {os.fspath(path)}: there is no such folder")
    marker = target.with_name(f".{target.name[: 4 * _NAME_KEPT]}.lock")
    lock = filelock.FileLock(marker, thread_local=False)
    try:
        lock.acquire(timeout=0)
    except filelock.Timeout:
        raise ArgumentError(busy) from None
    except OSError as error:
        raise ArgumentError(f"cannot write to {os.fspath(path)}: {error.strerror}") from None
    try:
        yield
    finally:
        with contextlib.suppress(OSError):  # Windows removes it only as it is released
            marker.unlink()
        lock.release()
