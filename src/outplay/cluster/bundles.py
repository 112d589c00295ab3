"""Finds the source files that must go to a worker with a user's module."""

from __future__ import annotations

import os
import sys
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

from outplay.core import owners
from outplay.core.user_files import game_files, helpers, imports


@dataclass(frozen=True)
class Bundle:
    """Files that keep their places relative to each other."""

    folder: str
    sources: tuple[tuple[str, bytes], ...]
    """By their paths within the folder."""
    game_file: tuple[str, str] | None = None
    """The name and path of the one to run. Without one, the folder goes on `sys.path`."""


def bundles_of(name: str) -> list[Bundle]:
    """A module with all the user's modules that it imports, wherever the import stands."""
    if game_files.is_game_file(module := sys.modules.get(name)):
        own = game_files.run_of(module).helpers
        folder = Path(os.path.commonpath([file.parent for file in own.sources]))
        sources = {file.relative_to(folder).as_posix(): text for file, text in own.sources.items()}
        bundle = Bundle(str(folder), tuple(sources.items()), (name, next(iter(sources))))
        return [*_bundled(own.elsewhere()), bundle]
    if (source := _loaded(name)) is None:
        return []
    # It may have imported them by some means that its source does not show.
    loaded = filter(None, map(_loaded, list(sys.modules)))
    found = [source, *(other for other in loaded if other.root == source.root)]
    roots = [str(source.root), *imports.users_path()]
    return _bundled([*found, *imports.reached(source.imported(), roots)])


def bundles_imported(name: str) -> list[Bundle]:
    """For a name in an import statement, which may not have been run yet."""
    return _bundled(imports.reached([name], imports.users_path()))


def _loaded(name: str) -> imports.Source | None:
    """None unless it is a user's own, and was imported in the ordinary way."""
    file = getattr(sys.modules.get(name), "__dict__", {}).get("__file__")
    if not isinstance(file, str) or not file.endswith(".py") or not owners.is_users_file(file):
        return None
    path = Path(file).absolute()
    if helpers.of_module(name) or not path.is_file():  # a game file's helper goes with that file
        return None
    root = path.parents[min(name.count(".") + (path.stem == "__init__"), len(path.parents) - 1)]
    return imports.Source(name, root, path, imports.content_of(path))


def _bundled(sources: Iterable[imports.Source]) -> list[Bundle]:
    folders: dict[Path, dict[str, bytes]] = {}
    for source in sources:
        folders.setdefault(source.root, {})[source.file.relative_to(source.root).as_posix()] = source.content
    return [Bundle(str(folder), tuple(sorted(files.items()))) for folder, files in folders.items()]
