"""What a match's game and players are made of, so that it is not resumed with others.

Each file, function and value has a digest of its own. One that changes during play is state, such as a
counter, a cache or a log, and is left out from then on.
"""

from __future__ import annotations

import argparse
import contextlib
import enum
import functools
import hashlib
import os
import shutil
import sys
import time
import types
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from pathlib import Path, PurePath
from typing import Any

from outplay.arena import unrepeatable
from outplay.arena.entrants import Entrant
from outplay.core import bytecode, owners
from outplay.core.copying import anatomy
from outplay.core.fingerprints import Flattener, code_in
from outplay.core.reached_code import CODE, FUNCTION_PARTS, ReachedCode
from outplay.core.user_files import file_inputs, game_files, helpers, imports
from outplay.game import Game

CHECKING_SHARE = 0.02
"""Of the match's time, the most that is spent on looking for state."""
LEVELS_APART = 3
MOST_KEYS_APART = 32
_DATA_PACKAGES = frozenset({
    "argparse", "array", "builtins", "collections", "decimal", "fractions", "functools", "numpy",
    "operator", "re", "types",
})  # fmt: skip

_Digests = Iterable[tuple[str, bytes]]


class Uses:
    def __init__(self, start: Game, entrants: Sequence[Entrant], outputs: Iterable[str | None]) -> None:
        users = {"the game": _Used([], [], start)}
        for number, entrant in enumerate(entrants, 1):
            users[f"player {number}"] = _Used(entrant.parts, entrant.files)
        self._users, self._outputs = users, {os.path.realpath(path) for path in outputs if path}
        self._digests = self._taken()
        self._has_any, self._next_check = bool(self._digests), 0.0

    def setting(self) -> dict[str, dict[str, str]]:
        """To add to a game's settings. It is empty if all is built in."""
        return {"uses": dict(self._digests)} if self._has_any else {}

    def without_state(self) -> dict[str, dict[str, str]]:
        """The setting after another game."""
        if self._digests and (began := time.monotonic()) >= self._next_check:
            now = self._taken()
            self._digests = {
                name: digest for name, digest in self._digests.items() if now.get(name) == digest
            }
            self._next_check = began + (time.monotonic() - began) / CHECKING_SHARE
        return self.setting()

    def _taken(self) -> dict[str, str]:
        namesakes = defaultdict[str, set[bytes]](set)
        for user, used in self._users.items():
            for label, digest in used.digests(self._outputs):
                namesakes[f"{user}: {label}"].add(digest)
        return {name: _hashed(b"".join(sorted(each))).hex()[:8] for name, each in sorted(namesakes.items())}


class _Used:
    """A file that Outplay ran counts whole. In a script or a notebook, only what the code reaches does."""

    def __init__(self, parts: Sequence[Any], files: Sequence[str], start: Game | None = None) -> None:
        """Of `start`, only the code counts, since a game may be dealt at random."""
        self._parts = parts
        self._sources: list[tuple[str, bytes]] = []
        self._data = {Path(shutil.which(name) or name) for name in files}
        self._drawn: dict[str, str] = {}
        self._reached = ReachedCode(_is_in_a_script, _code_in)
        held = [start, *parts, *(value for _, value in self._values())]
        self._reached.add(code for value in held for code in _code_in(value))
        files_of_code = {code.co_filename for code in self._reached.codes}
        self._drawn = dict(pair for file in sorted(files_of_code) for pair in unrepeatable.drawn_in(file))
        self._add_files()

    def _add_files(self) -> None:
        codes = self._reached.codes
        spaces = map(_home, self._reached.found.values())
        for own in set(filter(None, map(helpers.of, spaces))):
            self._sources += [(os.path.relpath(file, own.folder), text) for file, text in own.sources.items()]
            self._sources += [(source.file.name, source.content) for source in own.elsewhere()]
            self._data |= game_files.run_of(sys.modules[own.name]).data()
        names = [name for code in codes for name in imports.names_in_code(code)]
        self._sources += [
            (each.file.name, each.content) for each in imports.reached(names, imports.users_path())
        ]
        values = [value for _, value in self._values()]
        values += [constant for code in codes for constant in code.co_consts]
        texts = {os.fspath(value) for value in values if isinstance(value, str | PurePath)}
        folders = {Path.cwd(), *(Path(code.co_filename).parent for code in codes)}
        named = file_inputs.files_named(texts, folders)
        self._data |= {file for file in named if file.suffix != ".py" and owners.is_users_file(file)}

    def _values(self) -> list[tuple[str, Any]]:
        values: list[tuple[str, Any]] = []
        for part in self._parts:
            values += self._apart(getattr(part, "__name__", type(part).__name__), part, LEVELS_APART)
        for place in self._reached.places:
            with contextlib.suppress(Exception):
                value = place.read()
                if place.name not in FUNCTION_PARTS or value:
                    values += self._apart(place.label.removesuffix(".__code__"), value, LEVELS_APART)
        return values

    def _apart(self, label: str, value: Any, levels: int) -> Iterator[tuple[str, Any]]:
        """So that a player's settings still count when the state beside them does not."""
        fields: dict[Any, Any] = {}
        value = self._drawn.get(label.rpartition(".")[2], value)
        if isinstance(value, functools.partial):
            fields = {"func": value.func, **dict(enumerate(value.args)), **value.keywords}
        elif isinstance(value, types.MethodType):
            fields = {"func": value.__func__, "self": value.__self__}
        elif type(value) is dict and len(value) <= MOST_KEYS_APART and all(type(key) is str for key in value):
            fields = value
        elif isinstance(value, argparse.Namespace | types.SimpleNamespace):
            fields = {name: held for name, held in vars(value).items() if name in self._reached.words}
        elif _is_users_object(value):
            fields = anatomy.attributes(value)
        if not fields or not levels:
            yield label, value
            return
        yield label, (type(value), sorted(map(str, fields)))
        for name, held in list(fields.items()):
            yield from self._apart(f"{label}.{name}", held, levels - 1)

    def digests(self, outputs: set[str]) -> _Digests:
        for name, source in self._sources:
            yield PurePath(name).as_posix(), _hashed(source.replace(b"\r\n", b"\n"))
        for file in self._data:
            with contextlib.suppress(OSError, ValueError):
                status = file.stat()
                if file.is_file() and status.st_size and os.path.realpath(file) not in outputs:
                    is_settled = time.time() - status.st_ctime > 2  # a file system's clock may be that coarse
                    read: Callable[..., bytes] = _file_digest if is_settled else _file_digest.__wrapped__
                    yield file.name, read(file, status.st_size, status.st_ctime_ns, status.st_mtime_ns)
        for label, value in self._values():
            with contextlib.suppress(Exception):
                yield label, _hashed(_Portable().of(value))


def _is_in_a_script(module: str | None) -> bool:
    """Code that `exec` made may have no module."""
    return module is None or (owners.is_users_module(module) and not helpers.of_module(module))


def _code_in(value: Any) -> Iterable[Any]:
    with contextlib.suppress(Exception):  # a player may hold anything, and no match fails for that
        return [value] if isinstance(value, CODE) else code_in(value)
    return ()


def _home(obj: Any) -> dict[str, Any]:
    if isinstance(obj, types.FunctionType):
        return obj.__globals__
    module = sys.modules.get(obj.__module__) if isinstance(obj, type) else obj
    return vars(module) if isinstance(module, types.ModuleType) else {}


def _is_users_object(obj: Any) -> bool:
    cls = type(obj)
    is_plain = not any(map(anatomy.is_native, cls.__mro__[:-1])) and not isinstance(obj, enum.Enum)
    return is_plain and owners.is_users_module(cls.__module__)


def _hashed(content: bytes) -> bytes:
    return hashlib.sha256(content).digest()


@functools.lru_cache(maxsize=256)
def _file_digest(file: Path, *stamp: int) -> bytes:
    with file.open("rb") as opened:
        return hashlib.file_digest(opened, "sha256").digest()


class _Portable(Flattener):
    """The same in every process, and wherever in its file the code stands."""

    def flat(self, obj: Any) -> Any:
        cls = type(obj)
        if cls in anatomy.SCALARS or id(obj) in self._met:
            return super().flat(obj)
        if cls is types.CodeType:
            return bytecode.content(obj, self.flat)
        if cls is types.FunctionType:
            return self._code_of(obj)
        if isinstance(obj, type | types.ModuleType | types.BuiltinFunctionType | PurePath):
            return getattr(obj, "__name__", None) or str(getattr(obj, "name", ""))
        if functions := bytecode.wrapped_by(obj):
            return self._items(functions)
        if not _is_seen_into(obj):
            return cls.__name__
        flat = super().flat(obj)
        return (cls.__name__, flat[2]) if flat is not obj and len(flat) == 3 else flat

    def _code_of(self, function: types.FunctionType) -> Any:
        if not owners.is_users_file(function.__code__.co_filename):
            return function.__qualname__
        if not helpers.of(function.__globals__):
            return self.flat(function.__code__)  # what it holds is read by itself
        self._met[id(function)] = len(self._met), function
        return function.__qualname__, self._items(anatomy.held_by(function))

    def known_by_identity(self, obj: Any) -> Any:
        return None

    _unknown = known_by_identity


def _is_seen_into(obj: Any) -> bool:
    """Most of a library's objects, such as a generator of random numbers, differ from one run to the next."""
    module = str(type(obj).__module__)
    is_data = module.partition(".")[0] in _DATA_PACKAGES and not module.startswith("numpy.random")
    return is_data or (owners.is_users_module(module) and not anatomy.is_native(type(obj)))
