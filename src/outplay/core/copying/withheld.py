"""Stands in a copy for what Python cannot copy, and what would change if the rules used it."""

from __future__ import annotations

import io
from typing import Any, NoReturn

from outplay.errors import GameError

_HARMLESS_TO_A_FILE = frozenset({"write", "writelines", "flush", "name", "closed", "isatty", "encoding"})


class Withheld:
    """A file can still be written to, as a log is."""

    __slots__ = ("original", "where")

    def __init__(self, original: Any) -> None:
        self.original, self.where = original, "a position"

    def _refuse(self, *arguments: Any) -> NoReturn:
        raise GameError(
            f"{self.where} holds a {type(self.original).__name__}, which the rules use but which cannot be "
            "copied; keep what it gives in a list, with an index"
        )

    __next__ = __len__ = __getitem__ = __setitem__ = __contains__ = __enter__ = _refuse

    def __iter__(self) -> Withheld:
        return self

    def __bool__(self) -> bool:
        return True

    def __getattr__(self, name: str) -> Any:
        if name.startswith("__") or name in self.__slots__ or not hasattr(self.original, name):
            raise AttributeError(name)
        if isinstance(self.original, io.IOBase) and name in _HARMLESS_TO_A_FILE:
            return getattr(self.original, name)
        self._refuse()

    def __deepcopy__(self, memo: object) -> Withheld:
        return self
