"""The models of a match's players."""

from __future__ import annotations

import os
from typing import Any

from outplay import loading
from outplay.errors import ArgumentError


class Shelf:
    """Reads each model once, before play: training may rewrite its folder, and a worker may not have it."""

    def __init__(self) -> None:
        self._read: dict[str, Any] = {}

    def get(self, given: Any) -> Any:
        if isinstance(given, int | float | tuple | list):  # what a player's text made of a folder's name
            raise ArgumentError(f"model must be a folder, not {given!r}; write a name like 7 as ./7")
        if not isinstance(given, str | os.PathLike):
            return given
        path = os.path.realpath(os.path.expanduser(given))
        if path not in self._read:
            self._read[path] = loading.open_model(given)
        return self._read[path]


def digest(model: Any) -> str | None:
    """What a resumed match must find again. A callable is compared as a function player is."""
    return None if model is None else str(getattr(model, "digest", "callable"))
