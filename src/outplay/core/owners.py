"""Whose a module or a file is. Whatever treats the user's code differently from other code asks here."""

from __future__ import annotations

import contextlib
import enum
import functools
import os
import sys
import sysconfig
from pathlib import Path
from typing import Any

PACKAGE = sys.modules["outplay"].__path__[0]
"""The folder of Outplay's own code."""
_MACHINERY = ("outplay.compiler.", "outplay.rules.", "outplay.algorithms.", "outplay.models.features")
_LIBRARY_FOLDERS = frozenset({"site-packages", "dist-packages", "__pypackages__"})


class Owner(enum.Enum):
    PYTHON = "the standard library"
    LIBRARY = "an installed library"
    MACHINERY = "Outplay's compiler and kernels, which no game may alter"
    BUILT_IN_GAME = "a game that comes with Outplay"
    OUTPLAY = "the rest of Outplay, such as `Game` and the adapters"
    USER = "anything else"


OURS = (Owner.MACHINERY, Owner.BUILT_IN_GAME, Owner.OUTPLAY)


def of_module(name: str | None) -> Owner:
    """By its name, as a class or a function gives it. Nothing is imported."""
    name = str(name or "builtins")
    package = name.partition(".")[0]
    if package == "outplay":
        return _within_outplay(name)
    if package == "__main__":
        return Owner.USER
    file = getattr(sys.modules.get(package), "__file__", None)
    if package in sys.stdlib_module_names and (not file or file.startswith(sys.base_prefix)):
        return Owner.PYTHON
    place = file or place_of(sys.modules.get(name))  # several may share a package that is a mere folder
    return of_file(place) if place else Owner.USER


def _within_outplay(module: str) -> Owner:
    if ":" in module:  # one of the names that `from_file` gives to the files that Outplay runs
        return Owner.USER
    if module.startswith(_MACHINERY):
        return Owner.MACHINERY
    return Owner.BUILT_IN_GAME if module.startswith("outplay.games.") else Owner.OUTPLAY


def located(file: str) -> str:
    """Code that PyInstaller has frozen names its file from the bundle's folder."""
    return file if file.startswith("<") else os.path.join(getattr(sys, "_MEIPASS", ""), file)


@functools.lru_cache(maxsize=4096)
def of_file(file: str) -> Owner:
    """A folder will do too."""
    if file.startswith("<frozen"):
        return Owner.PYTHON
    path = Path(os.path.abspath(located(file)))
    if path.is_relative_to(PACKAGE):
        return _within_outplay(".".join(["outplay", *path.relative_to(PACKAGE).parts]))
    if path.is_relative_to(sysconfig.get_path("purelib")) or any(
        place.name in _LIBRARY_FOLDERS or place.suffix == ".egg" or is_distributed(place)
        for place in (path, *path.parents)
    ):
        return Owner.LIBRARY
    is_standard = any(path.is_relative_to(sysconfig.get_path(home)) for home in ("stdlib", "platstdlib"))
    return Owner.PYTHON if is_standard else Owner.USER


def is_users_module(name: str | None) -> bool:
    return of_module(name) is Owner.USER


def is_users_file(file: str | os.PathLike[str]) -> bool:
    return of_file(os.fspath(file)) is Owner.USER


def place_of(module: Any) -> str | None:
    """Its file, or else its folder. A lazy module is not woken."""
    space = getattr(module, "__dict__", {})
    place = space.get("__file__") or next(iter(space.get("__path__") or ()), None)
    return None if place is None else str(place)


def is_distributed(path: Path) -> bool:
    """Whether an installer put this module or package in its folder, as `pip install --target` does."""
    return path.name in _distributed_in(path.parent)


@functools.lru_cache(maxsize=256)
def _distributed_in(folder: Path) -> set[str]:
    names: set[str] = set()
    with contextlib.suppress(OSError):
        for record in folder.glob("*.dist-info/RECORD"):
            lines = record.read_text(errors="replace").splitlines()
            names.update(line.partition(",")[0].partition("/")[0] for line in lines)
    return names
