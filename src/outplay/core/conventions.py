"""The details in which textbooks differ."""

from __future__ import annotations

import re
from typing import Any, NamedTuple

from outplay.errors import ArgumentError, suggestion


class Conventions(NamedTuple):
    plain: bool = False
    """No table, ordering or deepening. Each of the others implies it."""
    strict: bool = False
    fail_hard: bool = False
    right_to_left: bool = False
    one_scale: bool = False

    @staticmethod
    def read(given: Any) -> Conventions:
        """From names, or from text such as `strict,right-to-left`."""
        names = re.split(r"[\s,]+", given) if isinstance(given, str) else given or ()
        if not isinstance(names, list | tuple | set | frozenset):
            raise ArgumentError(f"conventions must be text such as 'strict,right-to-left', not {given!r}")
        chosen = {str(name).lower().replace("_", "-") for name in names if name}
        for name in sorted(chosen - set(NAMES)):
            raise ArgumentError(f"unknown convention {name!r}. {suggestion(name, NAMES)}")
        return Conventions(bool(chosen), *(name in chosen for name in NAMES[1:]))

    def names(self) -> list[str]:
        return [name for name, holds in zip(NAMES[1:], self[1:], strict=True) if holds] or [
            "plain"
        ] * self.plain


NAMES = [name.replace("_", "-") for name in Conventions._fields]
USUAL = Conventions()
