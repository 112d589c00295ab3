"""Gives each file that Outplay runs the modules beside it, although others have modules of the same names.

Python keeps one module for a name in `sys.modules`. So once a file has helpers, imports pass through here,
and that entry is made the importer's own before Python looks at it.
"""

from __future__ import annotations

import builtins
import contextlib
import functools
import importlib
import importlib.util
import linecache
import os
import struct
import sys
import threading
import weakref
from collections import Counter
from collections.abc import Callable, Iterator, Mapping
from importlib.machinery import ModuleSpec, SourceFileLoader
from pathlib import Path
from types import CodeType, ModuleType
from typing import Any

from outplay.core import forking, owners
from outplay.core.user_files import imports

MARK = "__outplay_helpers__"
"""Holds the `Helpers`, in the globals of the file and on the `__spec__` of each helper."""

_lock = threading.RLock()
_first_seen: weakref.WeakKeyDictionary[ModuleType, tuple[object, bytes | None]] = weakref.WeakKeyDictionary()


class _Process:
    """What has been done to the import system."""

    names: set[str] = set()
    """The first parts of all helpers' names."""
    latest: Helpers | None = None
    """Whose folders are at the end of `sys.path`, for libraries that import on its behalf, as pickle does."""
    appended: list[str] = []
    serving: list[tuple[int, Helpers, str]] = []
    """The imports under way: the thread, the importer, and the first part of the name."""
    running = 0
    is_needed = False


class Helpers:
    def __init__(self, main: ModuleType, path: Path, source: bytes) -> None:
        setattr(main, MARK, self)
        self.name = main.__name__
        self.folder = str(path.parent)
        self.roots = [self.folder]
        """Its folder, and those that it adds to `sys.path`."""
        self.sources: dict[Path, bytes] = {}
        """As they were when first read. That is what runs, whatever happens to the files."""
        self.modules: dict[str, ModuleType] = {}
        self.on_import: Callable[[str, ModuleType], None] = lambda name, module: None
        self._path, self._names = path, set[str]()
        self._borrowed: dict[str, ModuleType] = {}
        """The program's own modules that it uses."""
        self._may_borrow = True
        self._wanted: set[str] = set()
        """The names that it imports and that are not in its folders."""
        self._before: Counter[str] | None = None
        """`sys.path` as it was, while the top level runs."""
        self.read(path, source)

    def read(self, file: Path, content: bytes) -> bytes:
        if file not in self.sources:
            self.sources[file] = content
            linecache.cache.pop(str(file), None)
            linecache.getlines(str(file))  # as they are now, in case they are edited before they are compiled
        return self.sources[file]

    def is_current(self) -> bool:
        unedited = all(imports.content_of(file) == content for file, content in self.sources.items())
        return unedited and all(sys.modules.get(name) is module for name, module in self._borrowed.items())

    def elsewhere(self) -> list[imports.Source]:
        """The user's modules that it imports from the program's own path."""
        return imports.reached(
            self._wanted, [each for each in imports.users_path() if each not in self.roots]
        )

    @contextlib.contextmanager
    def running(self) -> Iterator[None]:
        """For the file's top level, whose folder is first on the path as a script's is."""
        with _lock:
            _put_last(None)
            self._survey()
            before = self._before = Counter(sys.path)
            sys.path.insert(0, self.folder)
            _hook()
            _Process.running += 1
            _Process.latest = self
        try:
            yield
        finally:
            with _lock:
                _Process.running -= 1
                _put_last(None)
                self._take_roots()
                for entry in (Counter(sys.path) - before).elements():
                    if os.path.abspath(entry) in self.roots:
                        sys.path.remove(entry)
                self._before = None
                self._survey()
                self._note_borrowed()
                _Process.is_needed |= len(self.sources) > 1 or b"sys.path" in self.sources[self._path]
                if not _Process.is_needed:
                    _unhook()
        self.come_forward()

    def _take_roots(self) -> None:
        added = Counter(sys.path) - self._before if self._before is not None else ()
        for entry in reversed([entry for entry in sys.path if entry not in _Process.appended]):
            folder = os.path.abspath(entry)
            is_own = entry in added or Path(folder).is_relative_to(self.folder)
            if is_own and folder not in self.roots and owners.is_users_file(folder):
                is_ahead = self.folder not in sys.path[: sys.path.index(entry)]
                self.roots.insert(0 if is_ahead else len(self.roots), folder)

    def _survey(self) -> None:
        """Read the helpers that it has yet to import too."""
        names = imports.names_in(self.sources[self._path])
        found = imports.reached(names, [self.folder, *self.roots])
        for source in found:
            self.read(source.file, source.content)
            if _is_plain(module := sys.modules.get(source.name)) and _file_of(module) == source.file:
                self._may_borrow &= _first_content(module) == source.content
        own = {source.name.partition(".")[0] for source in found}
        wanted = {*names, *(name for source in found for name in source.imported())}
        self._wanted = {name for name in wanted if name.partition(".")[0] not in {*own, "*"}}

    def _note_borrowed(self) -> None:
        loaded: dict[str, Any] = {name: sys.modules.get(name) for name in self._wanted}
        self._borrowed |= {
            n: each for n, each in loaded.items() if _is_plain(each) and not _keeps_its_name(each)
        }

    def has(self, top: str) -> bool:
        """A library that has been imported keeps its name, and so does the program's own copy of a helper."""
        if top in self._names:
            return True
        loaded: Any = sys.modules.get(top)
        if _is_plain(loaded) and (self._borrowed.get(top) is loaded or _keeps_its_name(loaded)):
            return False
        with _lock:
            self._take_roots()
            if (spec := imports.find_own(top, self.roots)) is None:
                return False
            if self._may_borrow and _is_plain(loaded) and _is_same(loaded, spec):
                self._borrowed[top] = loaded
                return False
            self._names.add(top)
            _Process.names.add(top)
            _Process.is_needed = True
            return True

    def load(self, name: str) -> ModuleType:
        module: ModuleType = _as_seen_by(self, name, functools.partial(_usual_import_module, name))
        return module

    def come_forward(self) -> None:
        """Before a call into the file, so that what libraries import for it is its own too."""
        if _Process.latest is not self:
            with _lock:
                _put_last(self)
                for top in self._names:
                    if not _is_plain(sys.modules.get(top)):
                        _replace(top, self.modules)

    def withdraw(self) -> None:
        with _lock:
            for name, module in self.modules.items():
                if sys.modules.get(name) is module:
                    del sys.modules[name]


def of(namespace: Mapping[str, Any]) -> Helpers | None:
    """Those of the file that code with these globals belongs to."""
    found: Helpers | None = namespace.get(MARK) or getattr(namespace.get("__spec__"), MARK, None)
    return found


def of_module(name: str | None) -> Helpers | None:
    return of(getattr(sys.modules.get(name or ""), "__dict__", {}))


def _is_plain(module: ModuleType | None) -> Any:
    return module is not None and of(getattr(module, "__dict__", {})) is None


def _file_of(module: Any) -> Path | None:
    file = getattr(module, "__dict__", {}).get("__file__")
    return Path(os.path.realpath(file)) if isinstance(file, str) else None


def _keeps_its_name(module: Any) -> bool:
    """A library does, and so do the program itself and a module that was made without a file."""
    place = owners.place_of(module)
    return place is None or vars(module).get("__name__") == "__main__" or not owners.is_users_file(place)


def _is_same(module: Any, spec: ModuleSpec) -> bool:
    if spec.origin is not None:
        return _file_of(module) == Path(os.path.realpath(spec.origin))
    folders = map(os.path.realpath, getattr(module, "__path__", ()))
    return not set(folders).isdisjoint(spec.submodule_search_locations or ())


def _place_of(spec: ModuleSpec | None) -> str | None:
    if spec is None:
        return None
    return os.path.realpath(spec.origin or (spec.submodule_search_locations or [""])[0])


def _first_content(module: Any) -> bytes | None:
    """What the program imported, as far as can be told. A reload gives it a new `__spec__`."""
    if module not in _first_seen or _first_seen[module][0] is not module.__spec__:
        file = Path(module.__file__)
        stamp = imports.content_of(Path(getattr(module.__spec__, "cached", None) or ""))[4:16]
        now = struct.pack("<3I", 0, int(file.stat().st_mtime) & 0xFFFFFFFF, file.stat().st_size & 0xFFFFFFFF)
        is_edited = stamp[:4] == now[:4] and stamp != now and not sys.dont_write_bytecode
        _first_seen[module] = module.__spec__, None if is_edited else imports.content_of(file)
    return _first_seen[module][1]


def _put_last(helpers: Helpers | None) -> None:
    for folder in _Process.appended:
        if folder in sys.path:
            del sys.path[-1 - sys.path[::-1].index(folder)]
    _Process.latest = helpers
    _Process.appended = [folder for folder in helpers.roots if folder not in sys.path] if helpers else []
    sys.path += _Process.appended


def _under(top: str, modules: Mapping[str, Any]) -> dict[str, Any]:
    names = [name for name in list(modules) if name == top or name.startswith(f"{top}.")]
    return {name: modules[name] for name in names}


def _replace(top: str, modules: Mapping[str, Any]) -> dict[str, Any]:
    """Gives the entries that were there."""
    displaced = {name: sys.modules.pop(name) for name in _under(top, sys.modules)}
    sys.modules.update(_under(top, modules))
    return displaced


def _as_seen_by(helpers: Helpers | None, name: str, work: Callable[[], Any]) -> Any:
    top = name.partition(".")[0]
    if helpers is None or not helpers.has(top):
        if top not in _Process.names and top in sys.modules:
            return work()
        helpers = _lender(helpers, top)
    if helpers is None:
        return work()
    with _lock:
        under_way = [importer for _, importer, served in _Process.serving if served == top]
        displaced = {} if under_way[-1:] == [helpers] else _replace(top, helpers.modules)
        _Process.serving.append((threading.get_ident(), helpers, top))
        try:
            return work()
        finally:
            _Process.serving.pop()
            if under_way[-1:] != [helpers]:
                for each, module in _under(top, sys.modules).items():
                    if each not in helpers.modules:
                        helpers.modules[each] = module
                        helpers.on_import(each, module)
                if displaced and (under_way or _is_plain(displaced.get(top))):
                    _replace(top, displaced)


def _lender(importer: Helpers | None, top: str) -> Helpers | None:
    """For a name that is not the importer's own. Other code shares a helper unless it has a namesake."""
    latest = _Process.latest
    if top not in _Process.names and (latest is None or imports.find_own(top, latest.roots) is None):
        return None
    with _lock:
        if _is_plain(sys.modules.get(top)):
            return None
        if importer is not None:
            if importer._before is None:
                _put_last(importer)
        elif (lender := of_module(top) or latest) is not None and lender.has(top):
            own = imports.find(top, [entry for entry in sys.path if entry not in _Process.appended])
            if own is None or _place_of(own) == _place_of(imports.find(top, lender.roots)):
                return lender
        _replace(top, {})
        return None


class _Loader(SourceFileLoader):
    """Python trusts a .pyc whose source has the same size and second, so none is read or written."""

    helpers: Helpers

    def get_code(self, fullname: str) -> CodeType:
        source = self.helpers.read(Path(self.path), imports.content_of(Path(self.path)))
        return compile(source, self.path, "exec", dont_inherit=True)


class _Finder:
    def find_spec(self, name: str, path: Any = None, target: object = None) -> ModuleSpec | None:
        wanted = threading.get_ident(), name.partition(".")[0]
        importers = [each for thread, each, top in _Process.serving[:] if (thread, top) == wanted]
        helpers = importers[-1] if importers else None
        if helpers is None or (found := imports.find(name, path or helpers.roots)) is None:
            return None
        if found.origin is None:
            spec = ModuleSpec(name, None, is_package=True)
        elif isinstance(found.loader, SourceFileLoader):
            loader = _Loader(name, found.origin)
            loader.helpers = helpers
            spec = importlib.util.spec_from_file_location(name, found.origin, loader=loader) or found
        else:
            spec = importlib.util.spec_from_file_location(name, found.origin) or found
        spec.submodule_search_locations = found.submodule_search_locations
        setattr(spec, MARK, helpers)
        return spec


_finder = _Finder()
_usual_import: Callable[..., Any] = builtins.__import__
_usual_import_module = importlib.import_module


def _import(name: str, globals: Any = None, locals: Any = None, fromlist: Any = (), level: int = 0) -> Any:
    space = globals if isinstance(globals, dict) else _callers_globals()
    helpers = of(space)
    whole = imports.absolute("." * level + name, space.get("__package__") or "") if level else name
    # A statement whose module is ready takes no lock. C code, which passes a list, then reads sys.modules.
    if helpers and type(fromlist) is not list and (module := helpers.modules.get(whole)):
        if not fromlist and (top := helpers.modules.get(whole.partition(".")[0])):
            return top
        if fromlist and all(each in vars(module) for each in fromlist):
            return module
    work = functools.partial(_usual_import, name, globals, locals, fromlist, level)
    return _as_seen_by(helpers, whole, work) if isinstance(whole, str) else work()


@functools.wraps(_usual_import_module)
def _import_module(name: str, package: str | None = None) -> Any:
    whole = imports.absolute(name, package or "")
    return _as_seen_by(of(_callers_globals()), whole, functools.partial(_usual_import_module, name, package))


def _callers_globals() -> dict[str, Any]:
    caller = sys._getframe(1).f_back
    return caller.f_globals if caller else {}


def _hook() -> None:
    global _usual_import
    if _finder not in sys.meta_path:
        _usual_import = builtins.__import__
        builtins.__import__, importlib.import_module = _import, _import_module
        sys.meta_path.insert(0, _finder)


def _unhook() -> None:
    """Unless something else has been laid over ours, or a file is still being run."""
    if builtins.__import__ is _import and _Process.running == 0:
        builtins.__import__, importlib.import_module = _usual_import, _usual_import_module
        sys.meta_path.remove(_finder)


def _forget_vanished_threads() -> None:
    _Process.serving[:] = [entry for entry in _Process.serving if entry[0] == threading.get_ident()]


forking.in_child.append(_forget_vanished_threads)
