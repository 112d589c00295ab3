"""Names by which any process can import a game file, so that `pickle` finds what the file defines.

Its classes and functions, and those of the modules beside it, have such a name for their `__module__`:
`outplay.core.user_files.from_file.PATH:VERSION`, with `:HELPER` after it for the latter.
"""

from __future__ import annotations

import importlib
import os
import sys
from collections.abc import Iterable
from importlib.machinery import ModuleSpec
from pathlib import Path
from types import ModuleType
from typing import Any
from urllib.parse import quote_from_bytes, unquote_to_bytes

PREFIX = f"{__name__}."
__path__: list[str] = []  # only a package has modules under it


def name_for(path: Path, version: str, helper: str = "") -> str:
    parts = [os.fsencode(part) for part in (path, version, helper) if part]
    return PREFIX + ":".join(quote_from_bytes(part).replace(".", "%2E") for part in parts)


def _parts(name: str) -> list[str]:
    return [os.fsdecode(unquote_to_bytes(part)) for part in name.removeprefix(PREFIX).split(":")]


def of_game_file(name: str) -> str:
    """The game file's name, given a helper's. Any other is left as it is."""
    return ":".join(name.split(":")[:2])


def without_version(name: str) -> str:
    """A name that survives an edit."""
    parts = name.split(":")
    return ":".join([parts[0], *parts[2:]])


def rename(module: ModuleType, name: str) -> None:
    sys.modules[name] = module
    _move(vars(module).values(), module.__name__, name)


def _move(members: Iterable[Any], old: str, new: str) -> None:
    for member in list(members):
        member = member.__func__ if isinstance(member, staticmethod | classmethod) else member
        if callable(member) and getattr(member, "__module__", None) == old:
            try:
                member.__module__ = new
            except (AttributeError, TypeError):  # written in C, or an object that takes its class's
                continue
            if isinstance(member, type):
                _move(vars(member).values(), old, new)


class _Importer:
    def find_spec(self, name: str, path: object = None, target: object = None) -> ModuleSpec | None:
        return ModuleSpec(name, self) if name.startswith(PREFIX) else None  # type: ignore[arg-type]

    def create_module(self, spec: ModuleSpec) -> None:
        return None

    def exec_module(self, placeholder: ModuleType) -> None:
        from outplay.core.user_files import game_files

        name = placeholder.__name__
        path, _, *helper = _parts(name)
        if helper:
            helpers = game_files.run_of(importlib.import_module(of_game_file(name))).helpers
            sys.modules[name] = helpers.load(helper[0])
        else:
            sys.modules[name] = game_files.module_at(Path(path))


sys.meta_path.append(_Importer())
