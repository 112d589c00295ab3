"""Finds the source files that a user's module is made of."""

from __future__ import annotations

import sys
from pathlib import Path, PurePath

from outplay import contract, from_file, game_files

GAME_FILE_PREFIX = game_files.PREFIX, from_file.PREFIX


def module_name(file: str) -> str:
    return ".".join(PurePath(file).with_suffix("").parts).removesuffix(".__init__")


def place_of(name: str) -> tuple[Path, str] | None:
    """The folder that a module was imported from and its file there. None unless it is a user's own."""
    file = getattr(sys.modules.get(name), "__dict__", {}).get("__file__")
    if not isinstance(file, str) or not file.endswith(".py"):
        return None
    path = Path(file).absolute()
    if game_files.is_game_file(sys.modules[name]):
        return path.parent, path.name
    if name.startswith(GAME_FILE_PREFIX) or contract.is_ours(file) or "site-packages" in file:
        return None  # a game file's helper goes with that file
    folder = path.parents[min(name.count(".") + (path.name == "__init__.py"), len(path.parents) - 1)]
    return (folder, path.relative_to(folder).as_posix()) if path.is_file() else None


def sources_of(name: str) -> dict[str, bytes]:
    """A module's file and the helpers beside it, by their paths within its folder."""
    if (place := place_of(name)) is None:
        return {}
    folder, own = place
    if game_files.is_game_file(module := sys.modules[name]):
        sources = game_files.run_of(module).sources
        return {file.relative_to(folder).as_posix(): text for file, text in sources.items()}
    # Nothing says which modules an ordinary import brought in, so all from the same folder are taken.
    places = {other: place_of(other) for other in list(sys.modules)}
    files = {p[1] for other, p in places.items() if p and p[0] == folder and module_name(p[1]) == other}
    return {file: (folder / file).read_bytes() for file in sorted({own, *files})}
