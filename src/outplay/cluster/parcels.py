"""Python objects packed with the users' source files that they come from.

The compiler reads source, so a class that arrived without its file would run as slow Python.
"""

from __future__ import annotations

import contextlib
import functools
import hashlib
import importlib.util
import io
import linecache
import pickle
import sys
import tempfile
import threading
import types
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import cloudpickle

from outplay import from_file, game_files
from outplay.cluster import user_code

_lock = threading.Lock()
_installed: dict[str, tuple[_Module, types.ModuleType | None]] = {}
_seen: dict[str, tuple[Path, bytes]] = {}


@dataclass(frozen=True)
class _Module:
    name: str
    folder: str
    file: str
    sources: tuple[tuple[str, bytes], ...]
    """Its own and its helpers', by their paths within the folder."""


@dataclass(frozen=True)
class Parcel:
    modules: tuple[_Module, ...]
    pickled: bytes

    def open(self) -> Any:
        with _lock:
            for module in self.modules:
                _install(module)
            return pickle.loads(self.pickled)


class _Pickler(cloudpickle.Pickler):  # type: ignore[misc]
    def __init__(self, file: io.BytesIO) -> None:
        super().__init__(file)
        self.module_names: dict[str, None] = {}

    def reducer_override(self, obj: Any) -> Any:
        if isinstance(obj, type | types.FunctionType):
            self.module_names[obj.__module__] = None
        return super().reducer_override(obj)

    def persistent_id(self, obj: Any) -> None:
        if isinstance(obj, types.ModuleType):
            self.module_names[obj.__name__] = None


class Packer:
    """Reads each file once, so that an edit made meanwhile does not reach only some of the jobs."""

    def __init__(self) -> None:
        self._module = functools.cache(_describe)

    def pack(self, obj: Any) -> Parcel:
        pickler = _Pickler(file := io.BytesIO())
        pickler.dump(obj)
        found = map(self._module, dict.fromkeys(map(from_file.of_game_file, map(str, pickler.module_names))))
        return Parcel(tuple(module for module in found if module), file.getvalue())


def _describe(name: str) -> _Module | None:
    if (place := user_code.place_of(name)) is None:
        return None
    folder, file = place
    return _Module(name, str(folder), file, tuple(user_code.sources_of(name).items()))


@functools.cache
def _scratch() -> tempfile.TemporaryDirectory[str]:
    return tempfile.TemporaryDirectory(prefix="outplay-files-")


def _folder_for(module: _Module) -> Path:
    """The original folder if this machine has the same files there, since data may lie beside them."""
    with contextlib.suppress(OSError):
        if all(Path(module.folder, file).read_bytes() == source for file, source in module.sources):
            return Path(module.folder)
    folder = Path(_scratch().name, hashlib.sha256(repr(module.sources).encode()).hexdigest()[:16])
    for file, source in module.sources:
        (folder / file).parent.mkdir(parents=True, exist_ok=True)
        (folder / file).write_bytes(source)
    return folder


def _install(module: _Module) -> None:
    known, loaded = _installed.get(module.name, (None, None))
    if known == module and loaded in (None, sys.modules.get(module.name)):
        return
    folder, loaded = _folder_for(module), None
    for file, source in module.sources:
        # What is sent by value, such as a script's classes, looks for its source under the sender's path.
        original = str(Path(module.folder, file))
        lines = importlib.util.decode_source(source).splitlines(keepends=True)
        linecache.cache[original] = len(source), None, lines, original
        # A worker outlives a match, and may hold modules of the same names from an earlier one.
        name = user_code.module_name(file)
        if user_code.place_of(name) and _seen.get(name) != (folder, source) and name != "__main__":
            del sys.modules[name]
        _seen[name] = folder, source
    if module.name.startswith(user_code.GAME_FILE_PREFIX):
        sys.modules[module.name] = loaded = game_files.module_at(folder / module.file)
    else:  # unpickling imports it, if it needs to
        sys.path[:] = [str(folder), *(entry for entry in sys.path if entry != str(folder))]
        importlib.invalidate_caches()
    _installed[module.name] = module, loaded
