"""The users' files on a worker. It outlives a match, and the next may use the same module names."""

from __future__ import annotations

import contextlib
import functools
import hashlib
import importlib
import importlib.util
import linecache
import os
import pickle
import sys
import tempfile
import threading
from collections.abc import Sequence
from pathlib import Path, PurePath
from types import ModuleType
from typing import Any

from outplay.cluster.bundles import Bundle
from outplay.core import owners
from outplay.core.user_files import game_files

GUESTS_KEPT = 16

_lock = threading.Lock()
_guests: dict[str, _Guest] = {}
"""The last is the one whose modules are in `sys.modules`."""


def unpickled(sender: str, bundles: Sequence[Bundle], pickled: bytes) -> Any:
    with _lock:
        if sender != (latest := next(reversed(_guests), None)):
            if latest is not None:
                _guests[latest].leave()
            _guests[sender] = _guests.pop(sender) if sender in _guests else _Guest(sender)
            _guests[sender].come_back()
            if len(_guests) > GUESTS_KEPT:
                del _guests[next(iter(_guests))]
        for bundle in bundles:
            _guests[sender].install(bundle)
        return pickle.loads(pickled)


class _Guest:
    """What one match has brought. Each imports its modules afresh."""

    def __init__(self, name: str) -> None:
        self._name = name
        self._installed: set[Bundle] = set()
        self._names: set[str] = set()
        self._path: list[str] = []
        self._modules: dict[str, ModuleType] = {}

    def leave(self) -> None:
        self._modules = _removed(self._names)
        for folder in self._path:
            with contextlib.suppress(ValueError):
                sys.path.remove(folder)

    def come_back(self) -> None:
        _removed(self._names)
        sys.modules.update(self._modules)
        sys.path[:0] = self._path

    def install(self, bundle: Bundle) -> None:
        if bundle in self._installed:
            return
        folder = _folder_for(bundle, self._name)
        for file, source in bundle.sources:
            if file.endswith(".py"):
                # A class that is sent by value looks for its source under the sender's path.
                original = str(Path(bundle.folder, file))
                with contextlib.suppress(SyntaxError, UnicodeError):  # it may never be imported
                    lines = importlib.util.decode_source(source).splitlines(keepends=True)
                    linecache.cache[original] = len(source), None, lines, original
        importlib.invalidate_caches()
        if bundle.game_file is None:
            self._put_on_path(folder, [file for file, _ in bundle.sources])
        else:
            name, file = bundle.game_file
            sys.modules[name] = game_files.module_at(folder / file)
            self._names.add(name)
        self._installed.add(bundle)

    def _put_on_path(self, folder: Path, files: list[str]) -> None:
        """Unpickling imports them, if it needs to."""
        names = {PurePath(file).parts[0].partition(".")[0] for file in files} - {"__main__"} - self._names
        _removed(names)
        self._names |= names
        for file in files:  # Python trusts a .pyc whose source has the same size and second
            with contextlib.suppress(OSError):
                os.remove(importlib.util.cache_from_source(str(folder / file)))
        if str(folder) not in self._path:
            sys.path.insert(len(self._path), str(folder))
            self._path.append(str(folder))


def _removed(names: set[str]) -> dict[str, ModuleType]:
    """Takes these modules, and those under them, out of `sys.modules`. A library's stay."""
    tops = {name for name in names if name in sys.modules and owners.is_users_module(name)}
    return {
        name: sys.modules.pop(name) for name in list(sys.modules) if {name, name.partition(".")[0]} & tops
    }


@functools.cache
def _scratch() -> tempfile.TemporaryDirectory[str]:
    return tempfile.TemporaryDirectory(prefix="outplay-files-")


def _folder_for(bundle: Bundle, guest: str) -> Path:
    """The original folder if this machine has the same files there, since data may lie beside them."""
    with contextlib.suppress(OSError):
        if all(Path(bundle.folder, file).read_bytes() == source for file, source in bundle.sources):
            return Path(bundle.folder)
    # Bundles from one folder share one here too, or a module that is in both would be run twice.
    folder = Path(_scratch().name, hashlib.sha256(repr((guest, bundle.folder)).encode()).hexdigest()[:16])
    for file, source in bundle.sources:
        if not (folder / file).exists():
            (folder / file).parent.mkdir(parents=True, exist_ok=True)
            (folder / file).write_bytes(source)
    return folder
