"""The folder in which a table is worked out, from which a stopped run goes on."""

from __future__ import annotations

import contextlib
import ctypes
import json
import mmap
import os
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import DTypeLike, NDArray

from outplay.core import safe_files

PIECE = 1 << 22
_ARRAYS, _STATE = ("names", "places", "edges", "index", "scores"), "state.json"


class Array:
    """A file that is mapped into memory."""

    def __init__(self, path: Path) -> None:
        self._path, self.size, self.address = path, 0, 0
        self._map: mmap.mmap | None = None

    def reserve(self, size: int) -> None:
        """The zeros are really written, since a mapped file cannot say that the disk is full."""
        self.close()
        with safe_files.writing(self._path), self._path.open("a+b") as file:
            while (lacking := size - file.tell()) > 0:
                file.write(bytes(min(lacking, PIECE)))
            file.flush()
            self._map = mmap.mmap(file.fileno(), size)
        self.size, self.address = size, ctypes.addressof(ctypes.c_char.from_buffer(self._map))

    def view(self, kind: DTypeLike, count: int) -> NDArray[Any]:
        """It must be dropped before the file grows."""
        return np.frombuffer(self._map or b"", kind, count)

    def stored(self) -> int:
        return self._path.stat().st_size if self._path.exists() else 0

    def pieces(self, size: int, each: int = PIECE) -> Iterator[bytes]:
        self.release()
        with safe_files.writing(self._path), self._path.open("rb") as file:
            for start in range(0, size, each):
                yield file.read(min(each, size - start))

    def release(self) -> None:
        """Leave its pages to the system, which keeps them only while it has memory to spare."""
        if self._map is not None and hasattr(mmap, "MADV_DONTNEED"):
            self._map.madvise(mmap.MADV_DONTNEED)

    def flush(self) -> None:
        if self._map is not None:
            with safe_files.writing(self._path):
                self._map.flush()

    def close(self) -> None:
        if self._map is not None:
            self._map.close()
        self._map, self.size = None, 0

    def delete(self) -> None:
        self.close()
        self._path.unlink(missing_ok=True)


class Workings:
    def __init__(self, out: safe_files.FilePath) -> None:
        self._folder = Path(f"{os.fspath(out)}.unfinished")
        with safe_files.writing(self._folder):
            self._folder.mkdir(exist_ok=True)
        self.arrays = [Array(self._folder / name) for name in _ARRAYS]
        self.names, self.places, self.edges, self.index, self.scores = self.arrays

    def state(self) -> Any:
        with contextlib.suppress(OSError, ValueError):
            return json.loads((self._folder / _STATE).read_bytes())
        return None

    def save(self, state: dict[str, Any]) -> None:
        """The index is made anew, and any of the scores that reach the disk are sound."""
        for array in (self.names, self.places, self.edges):
            array.flush()
        safe_files.replace(self._folder / _STATE, json.dumps(state).encode())

    def forget_state(self) -> None:
        (self._folder / _STATE).unlink(missing_ok=True)

    def clear(self) -> None:
        self.forget_state()
        for array in self.arrays:
            array.delete()

    def close(self) -> None:
        """The folder stays only if there is something to go on from."""
        for array in self.arrays:
            array.close()
        if not (self._folder / _STATE).exists():
            self.clear()
            with contextlib.suppress(OSError):
                self._folder.rmdir()
