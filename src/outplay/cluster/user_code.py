"""Finds the source files that a user's module is made of."""

from __future__ import annotations

import sys
from pathlib import Path, PurePath

from outplay import contract, game_files

GAME_FILE_PREFIX = "outplay_game_"


def module_name(file: str) -> str:
    return ".".join(PurePath(file).with_suffix("").parts).removesuffix(".__init__")


def place_of(name: str) -> tuple[Path, str] | None:
    """The folder that a module was imported from and its file there. None unless it is a user's own."""
    file = getattr(sys.modules.get(name), "__dict__", {}).get("__file__")
    if not isinstance(file, str) or not file.endswith(".py"):
        return None
    if not name.startswith(GAME_FILE_PREFIX) and (contract.is_ours(file) or "site-packages" in file):
        return None
    path = Path(file).absolute()
    folder = path.parents[min(name.count(".") + (path.name == "__init__.py"), len(path.parents) - 1)]
    return (
        (folder, path.relative_to(folder).as_posix()) if path.is_file() or path in game_files.loaded else None
    )


def sources_of(name: str) -> dict[str, bytes]:
    """A module's file and the helpers beside it, by their paths within its folder."""
    if (place := place_of(name)) is None:
        return {}
    folder, own = place
    if (loaded := game_files.loaded.get(folder / own)) is not None:
        return {file.relative_to(folder).as_posix(): text or b"" for file, text in loaded.sources.items()}
    # Nothing says which modules an ordinary import brought in, so all from the same folder are taken.
    places = {other: place_of(other) for other in list(sys.modules)}
    files = {p[1] for other, p in places.items() if p and p[0] == folder and module_name(p[1]) == other}
    return {file: (folder / file).read_bytes() for file in sorted({own, *files})}
