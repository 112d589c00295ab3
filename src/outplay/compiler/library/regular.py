"""`re`, on strings with few possibilities, such as moves. Python finds each answer while compiling."""

from __future__ import annotations

import functools
import re
from dataclasses import dataclass
from typing import Any

from outplay.compiler.emit.builder import Builder
from outplay.compiler.emit.values import Const, Value
from outplay.compiler.frontend import containers, symbols
from outplay.compiler.library import storage
from outplay.compiler.types.problems import Unsupported

__prelude__ = True

_LISTING = ("findall", "split")
_SEARCHES = ("match", "prefixmatch", "fullmatch", "search", "sub", "compile", *_LISTING)
"""From Python 3.15, `re.match` calls itself `prefixmatch`."""


@dataclass(frozen=True)
class Match:
    """Unlike Python's it is a value, so that it can stand in a table."""

    _texts: tuple[str | None, ...]
    _spans: tuple[tuple[int, int], ...]

    def group(self, number: int = 0) -> Any:
        return self._texts[self._checked(number)]

    __getitem__ = group

    def __eq__(self, other: object) -> bool:
        if other is not None:
            storage.refuse("it compares a match with something", "compare its groups")
        return False

    def groups(self) -> Any:
        return self._texts[1:]

    def span(self, number: int = 0) -> Any:
        return self._spans[self._checked(number)]

    def start(self, number: int = 0) -> Any:
        return self.span(number)[0]

    def end(self, number: int = 0) -> Any:
        return self.span(number)[1]

    def _checked(self, number: int) -> int:
        if number < 0:
            raise IndexError
        return number


def is_search(function: Any) -> bool:
    name, owner = getattr(function, "__name__", ""), getattr(function, "__self__", None)
    return name in _SEARCHES and (function is getattr(re, name, None) or isinstance(owner, re.Pattern))


@functools.lru_cache(maxsize=1 << 14, typed=True)
def _answer(function: Any, *arguments: Any) -> Any:
    """Cached, since each pass must meet the same objects."""
    found = function(*arguments)
    if isinstance(found, re.Match):
        return Match((found[0], *found.groups()), found.regs)
    return tuple(found) if isinstance(found, list) else found


def search(b: Builder, function: Any, arguments: list[Value]) -> Value:
    if any(not isinstance(each, Const) and not symbols.possibilities(each) for each in arguments):
        raise Unsupported("it uses re on a string that was built in play", "use the methods of str")
    result = symbols.tabulate(b, functools.partial(_answer, function), arguments)
    return containers.collect(b, list, result) if function.__name__ in _LISTING else result
