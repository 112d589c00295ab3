"""Runs a user's game file, afresh whenever it, a helper beside it or their data has been edited."""

from __future__ import annotations

import contextlib
import hashlib
import importlib
import importlib.util
import linecache
import os
import sys
import threading
import weakref
from dataclasses import dataclass
from pathlib import Path
from types import ModuleType

from outplay import from_file
from outplay.errors import ArgumentError, suggestion
from outplay.file_inputs import Inputs
from outplay.game import Game

PREFIX = "outplay_game_"


@dataclass
class Run:
    """What came of running a game file once."""

    sources: dict[Path, bytes]
    helpers: dict[str, ModuleType]
    inputs: Inputs
    stamps: dict[Path, object]

    def is_current(self) -> bool:
        unedited = all(_content(file) == content for file, content in self.sources.items())
        return unedited and self.inputs.stamps() == self.stamps


_latest: dict[Path, ModuleType] = {}
_runs: weakref.WeakKeyDictionary[ModuleType, Run] = weakref.WeakKeyDictionary()
_lock = threading.RLock()


def run_of(module: ModuleType) -> Run:
    return _runs[module]


def files_in_use() -> set[Path]:
    """The game files that have been run, with their helpers and the data that they read."""
    return {file for run in list(_runs.values()) for file in (*run.sources, *run.inputs.read)}


def is_game_file(module: object) -> bool:
    return isinstance(module, ModuleType) and module in _runs


def _content(path: Path) -> bytes:
    try:
        return path.read_bytes()
    except OSError:
        return b""


def _file_of(name: str) -> Path:
    return Path(getattr(sys.modules.get(name), "__file__", None) or "")


def _forget_helpers() -> None:
    """Those of other games may have the same names, and any may have been edited."""
    for run in map(run_of, _latest.values()):
        for name, helper in run.helpers.items():
            if sys.modules.get(name) is helper:
                del sys.modules[name]
        for name, file in run.inputs.modules.items():
            if _file_of(name) == file:
                del sys.modules[name]
                with contextlib.suppress(OSError):
                    os.remove(importlib.util.cache_from_source(str(file)))
    importlib.invalidate_caches()


def _imported_from(folder: Path, before: set[str]) -> dict[str, ModuleType]:
    return {
        name: sys.modules[name]
        for name in sorted(set(sys.modules) - before)
        if (file := _file_of(name)).is_relative_to(folder)
        and file.relative_to(folder).parts[0].removesuffix(".py") == name.partition(".")[0] != "outplay"
    }


def _execute(module: ModuleType, path: Path, source: bytes, inputs: Inputs) -> dict[str, ModuleType]:
    """Gives the helpers that it imported."""
    before, folder = set(sys.modules), str(path.parent)
    # Python trusts a .pyc whose source has the same size and second, so none is written.
    writes_bytecode, sys.dont_write_bytecode = sys.dont_write_bytecode, True
    sys.path.insert(0, folder)
    try:
        with inputs.watching():
            exec(compile(source, path, "exec", dont_inherit=True), vars(module))
    except BaseException:
        for name in _imported_from(path.parent, before):  # the cure may be to edit one
            del sys.modules[name]
        raise
    finally:
        sys.dont_write_bytecode = writes_bytecode
        sys.path.remove(folder)
    if folder not in sys.path:
        sys.path.append(folder)  # for imports inside its functions
    return _imported_from(path.parent, before)


def _run(path: Path, source: bytes) -> ModuleType:
    _forget_helpers()
    module, inputs = ModuleType(f"{PREFIX}{hashlib.sha256(bytes(path)).hexdigest()[:8]}"), Inputs()
    module.__file__ = str(path)
    sys.modules[module.__name__] = module
    helpers = _execute(module, path, source, inputs)
    sources = {path: source, **{_file_of(name): _content(_file_of(name)) for name in helpers}}
    for file in sources:
        linecache.cache.pop(str(file), None)
        linecache.getlines(str(file))  # as they are now, in case they are edited before they are compiled
    inputs.add_named(sources, path.parent)
    # What the caller had imported already is the caller's to reload.
    inputs.modules = {name: file for name, file in inputs.modules.items() if name not in sys.modules}
    run = _runs[module] = Run(sources, helpers, inputs, inputs.stamps())
    version = hashlib.sha256(repr((sources, run.stamps)).encode()).hexdigest()[:8]
    for name, each in {"": module, **helpers}.items():
        from_file.rename(each, from_file.name_for(path, version, name))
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


def find_class(path: Path, name: str | None) -> type[Game]:
    module = module_at(path)
    games = {
        n: c for n, c in vars(module).items() if isinstance(c, type) and issubclass(c, Game) and c is not Game
    }
    if name is not None:
        if name not in games:
            raise ArgumentError(f"{path} has no game called {name!r}. {suggestion(name, games)}")
        return games[name]
    own = {cls for cls in games.values() if sys.modules.get(cls.__module__) is module} or set(games.values())
    complete = {
        cls
        for cls in own
        if all(getattr(cls, m) is not getattr(Game, m) for m in ("moves", "play", "payoff"))
    }
    if len(complete or own) == 1:
        return (complete or own).pop()
    if not own:
        raise ArgumentError(f"{path} defines no subclass of outplay.Game")
    names = sorted(cls.__name__ for cls in complete or own)
    raise ArgumentError(
        f"{path} defines several games ({', '.join(names)}); name one, as in {path}:{names[0]}"
    )
