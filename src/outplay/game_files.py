"""Runs a user's game file, afresh whenever it or a helper beside it has been edited."""

from __future__ import annotations

import hashlib
import importlib
import linecache
import sys
import threading
from dataclasses import dataclass
from pathlib import Path
from types import ModuleType

from outplay.errors import ArgumentError, suggestion
from outplay.game import Game


@dataclass
class _Loaded:
    module: ModuleType
    sources: dict[Path, bytes | None]
    helpers: dict[str, ModuleType]


loaded: dict[Path, _Loaded] = {}
_lock = threading.RLock()


def _content(path: Path) -> bytes | None:
    try:
        return path.read_bytes()
    except OSError:
        return None


def _run(path: Path, source: bytes) -> _Loaded:
    # Helpers of other games may have the same names, and these may have been edited.
    for earlier in loaded.values():
        for name, helper in earlier.helpers.items():
            if sys.modules.get(name) is helper:
                del sys.modules[name]
    importlib.invalidate_caches()
    module = ModuleType(f"outplay_game_{hashlib.sha256(bytes(path)).hexdigest()[:8]}")
    module.__file__ = str(path)
    sys.modules[module.__name__] = module
    before, folder = set(sys.modules), str(path.parent)
    # Python trusts a .pyc whose source has the same size and second, so none is written.
    writes_bytecode, sys.dont_write_bytecode = sys.dont_write_bytecode, True
    sys.path.insert(0, folder)
    try:
        exec(compile(source, path, "exec", dont_inherit=True), vars(module))
    finally:
        sys.dont_write_bytecode = writes_bytecode
        sys.path.remove(folder)
    if folder not in sys.path:
        sys.path.append(folder)  # for imports inside its functions
    files = {
        name: Path(getattr(sys.modules[name], "__file__", None) or "") for name in set(sys.modules) - before
    }
    helpers = {
        name: sys.modules[name]
        for name, file in files.items()
        if file.is_relative_to(path.parent)
        and file.relative_to(path.parent).parts[0].removesuffix(".py") == name.partition(".")[0] != "outplay"
    }
    sources = {path: source, **{files[name]: _content(files[name]) for name in helpers}}
    for file in sources:
        linecache.cache.pop(str(file), None)
        linecache.getlines(str(file))  # as they are now, in case they are edited before they are compiled
    return _Loaded(module, sources, helpers)


def module_at(path: Path) -> ModuleType:
    try:
        source = path.read_bytes()
    except OSError as error:
        raise ArgumentError(f"cannot read the game file {path}: {error.strerror}") from None
    path = path.resolve()
    with _lock:
        known = loaded.get(path)
        if known is None or any(_content(file) != content for file, content in known.sources.items()):
            known = loaded[path] = _run(path, source)
        return known.module


def find_class(path: Path, name: str | None) -> type[Game]:
    module = module_at(path)
    games = {
        n: c for n, c in vars(module).items() if isinstance(c, type) and issubclass(c, Game) and c is not Game
    }
    if name is not None:
        if name not in games:
            raise ArgumentError(f"{path} has no game called {name!r}. {suggestion(name, games)}")
        return games[name]
    own = {cls for cls in games.values() if cls.__module__ == module.__name__} or set(games.values())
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
