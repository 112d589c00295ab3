"""Python objects packed with the users' source files that they come from.

The compiler reads source, so a class that arrived without its file would run as slow Python.
"""

from __future__ import annotations

import functools
import io
import os
import sys
import types
import uuid
from dataclasses import dataclass
from typing import Any

import cloudpickle

from outplay.cluster import guests
from outplay.cluster.bundles import Bundle, bundles_imported, bundles_of
from outplay.core import owners
from outplay.core.user_files import from_file, helpers, imports

_PROCESS = uuid.uuid4().hex


@dataclass(frozen=True)
class Parcel:
    process: tuple[str, int]
    sender: str
    bundles: tuple[Bundle, ...]
    pickled: bytes

    def open(self) -> Any:
        is_home = self.process == (_PROCESS, os.getpid())  # a worker may be one of the sender's threads
        return guests.unpickled(self.sender, () if is_home else self.bundles, self.pickled)


class _Pickler(cloudpickle.Pickler):  # type: ignore[misc]
    def __init__(self, file: io.BytesIO) -> None:
        super().__init__(file)
        self.module_names: dict[str, None] = {}
        self.imported: dict[str, None] = {}

    def reducer_override(self, obj: Any) -> Any:
        if isinstance(obj, helpers.Helpers):
            self.module_names[obj.name] = None
            return helpers.of_module, (obj.name,)
        if isinstance(obj, types.ModuleType) and (own := helpers.of(vars(obj))) and obj.__name__ != own.name:
            return helpers.Helpers.load, (own, obj.__name__)  # its name alone may be another's too
        if isinstance(obj, type | types.FunctionType):
            self.module_names[obj.__module__] = None
        if isinstance(obj, types.FunctionType):
            self._note_imports(obj)
        return super().reducer_override(obj)

    def _note_imports(self, function: types.FunctionType) -> None:
        space = function.__globals__
        if own := helpers.of(space):
            # A lambda or a closure is sent by value, with new globals that start as these.
            kept: dict[str, Any] = {
                name: space[name] for name in ("__name__", "__package__", "__file__") if name in space
            }
            self.globals_ref.setdefault(id(space), {**kept, helpers.MARK: own})
        elif owners.is_users_file(function.__code__.co_filename):
            self.imported.update(dict.fromkeys(imports.names_in_code(function.__code__)))

    def persistent_id(self, obj: Any) -> None:
        if isinstance(obj, types.ModuleType):
            self.module_names[obj.__name__] = None


class Packer:
    """Reads each file once, so that an edit made meanwhile does not reach only some of the jobs."""

    def __init__(self) -> None:
        self._name = uuid.uuid4().hex
        self._of_module = functools.cache(bundles_of)
        self._of_import = functools.cache(bundles_imported)
        self._plain: dict[str, dict[str, bytes]] = {}

    def pack(self, obj: Any) -> Parcel:
        pickler = _Pickler(file := io.BytesIO())
        pickler.dump(obj)
        names = dict.fromkeys(map(from_file.of_game_file, map(str, pickler.module_names)))
        found = [*map(self._of_module, names), *map(self._of_import, pickler.imported)]
        bundles = dict.fromkeys(bundle for each in found for bundle in each)
        plain = dict.fromkeys(bundle.folder for bundle in bundles if not bundle.game_file)
        for bundle in bundles:
            if not bundle.game_file:
                self._plain[bundle.folder] = dict(bundle.sources) | self._plain.get(bundle.folder, {})
        ordered = [Bundle(folder, tuple(self._plain[folder].items())) for folder in sorted(plain, key=_rank)]
        ordered += [bundle for bundle in bundles if bundle.game_file]
        return Parcel((_PROCESS, os.getpid()), self._name, tuple(ordered), file.getvalue())


def _rank(folder: str) -> int:
    path = [*map(os.path.abspath, sys.path), folder]
    return path.index(folder)
