"""Runs a user's game file, afresh whenever it, a helper beside it or their data has been edited."""

from __future__ import annotations

import hashlib
import importlib
import sys
import threading
import weakref
from dataclasses import dataclass
from pathlib import Path
from types import ModuleType
from typing import TypeGuard

from outplay.core import exits, owners
from outplay.core.user_files import from_file
from outplay.core.user_files.file_inputs import Inputs
from outplay.core.user_files.helpers import Helpers
from outplay.errors import ArgumentError

PREFIX = "outplay_game_"


@dataclass
class Run:
    """What came of running a game file once."""

    helpers: Helpers
    first_sources: list[bytes]
    """Of the file, and of the modules beside it that were imported as it ran."""
    inputs: Inputs
    stamps: dict[Path, object]

    def is_current(self) -> bool:
        return self.helpers.is_current() and self.inputs.stamps() == self.stamps

    def data(self) -> set[Path]:
        """What it names, or reads in its own folders. Libraries open other files as they are imported."""
        near = {file for file in self.inputs.read if any(map(file.is_relative_to, self.helpers.roots))}
        files = (near | self.inputs.named) - self.inputs.written - self.helpers.sources.keys()
        return {file for file in files if owners.is_users_file(file)}


_latest: dict[Path, ModuleType] = {}
_runs: weakref.WeakKeyDictionary[ModuleType, Run] = weakref.WeakKeyDictionary()
_lock = threading.RLock()


def run_of(module: ModuleType) -> Run:
    return _runs[module]


def files_in_use() -> set[Path]:
    """The game files that have been run, with their helpers and the data that they read."""
    return {file for run in list(_runs.values()) for file in (*run.helpers.sources, *run.inputs.read)}


def is_game_file(module: object) -> TypeGuard[ModuleType]:
    return isinstance(module, ModuleType) and module in _runs


def _run(path: Path, source: bytes) -> ModuleType:
    if path in _latest:
        run_of(_latest[path]).helpers.withdraw()
    importlib.invalidate_caches()
    module, inputs = ModuleType(f"{PREFIX}{hashlib.sha256(bytes(path)).hexdigest()[:8]}"), Inputs()
    module.__file__ = str(path)
    sys.modules[module.__name__] = module
    own = Helpers(module, path, source)
    try:
        with own.running(), inputs.watching():
            exits.guarded(exec, compile(source, path, "exec", dont_inherit=True), vars(module))
    except BaseException:
        own.withdraw()  # the cure may be to edit one
        raise
    inputs.add_named(own.sources, path.parent)
    files = {name: Path(getattr(each, "__file__", None) or "") for name, each in own.modules.items()}
    beside = (
        file
        for name, file in files.items()
        if file.is_relative_to(path.parent / name.partition(".")[0]) or file == path.parent / f"{name}.py"
    )
    first_sources = [own.sources.get(file, b"") for file in {path, *beside}]
    run = _runs[module] = Run(own, first_sources, inputs, inputs.stamps())
    version = hashlib.sha256(repr((own.sources, run.stamps)).encode()).hexdigest()[:8]
    own.on_import = lambda name, each: from_file.rename(each, from_file.name_for(path, version, name))
    for name, each in {"": module, **own.modules}.items():
        own.on_import(name, each)
    return module


def module_at(path: Path) -> ModuleType:
    try:
        source = path.read_bytes()
    except OSError as error:
        raise ArgumentError(f"cannot read the game file {path}: {error.strerror}") from None
    path = path.resolve()
    with _lock:
        if path not in _latest or not run_of(_latest[path]).is_current():
            _latest[path] = _run(path, source)
        return _latest[path]
