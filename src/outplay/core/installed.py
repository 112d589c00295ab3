"""Which files are a user's own code, and which belong to Python, a library or Outplay."""

from __future__ import annotations

import contextlib
import functools
import os
import sys
import sysconfig
from pathlib import Path

PACKAGE = sys.modules["outplay"].__path__[0]
"""The folder of Outplay's own code."""
_LIBRARY_FOLDERS = frozenset({"site-packages", "dist-packages", "__pypackages__"})


@functools.lru_cache(maxsize=4096)
def is_installed(file: str) -> bool:
    path = Path(os.path.abspath(file))
    homes = (PACKAGE, *map(sysconfig.get_path, ("stdlib", "platstdlib", "purelib")))
    if file.startswith("<frozen") or any(map(path.is_relative_to, homes)):
        return True
    return any(
        place.name in _LIBRARY_FOLDERS or place.suffix == ".egg" or is_distributed(place)
        for place in (path, *path.parents)
    )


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
