"""What `explain` returns."""

from __future__ import annotations

import json
import os
from collections.abc import Callable
from pathlib import Path
from typing import Any

from outplay.errors import ArgumentError
from outplay.explaining import dot, page, stored, svg, text
from outplay.explaining.account import Account
from outplay.result import Result

DEFAULT_BUDGET = 2000
TEXT_BUDGET = 60

_FORMATS: dict[str, tuple[Callable[[Account], str], int]] = {
    ".svg": (svg.picture, 150),
    ".dot": (dot.graph, 150),
    ".html": (page.page, 600),
    ".json": (lambda account: json.dumps(stored.record(account), allow_nan=False), DEFAULT_BUDGET),
    ".txt": (text.report, TEXT_BUDGET),
}
_SYNONYMS = {".gv": ".dot", ".htm": ".html"}


def format_of(path: str | os.PathLike[str]) -> str:
    suffix = Path(path).suffix.lower()
    if _SYNONYMS.get(suffix, suffix) not in _FORMATS:
        raise ArgumentError(f"cannot tell how to write {os.fspath(path)}: end its name in {', '.join(_FORMATS)}")
    return _SYNONYMS.get(suffix, suffix)


class Trace:
    """A recorded search. Print it for the terminal's tree; in a notebook it draws itself."""

    def __init__(self, account: Account, is_budget_chosen: bool) -> None:
        self._account, self._is_budget_chosen = account, is_budget_chosen

    @property
    def result(self) -> Result:
        """What `search` gives for the same keywords."""
        return self._account.result

    def to_json(self) -> dict[str, Any]:
        """The trace as plain data, in the format `outplay-trace`."""
        return stored.record(self._account)

    def save(self, path: str | os.PathLike[str]) -> None:
        """Write SVG, DOT, JSON, text or one self-contained HTML file, as the path's extension says."""
        content = self._written(format_of(path))
        try:
            Path(path).write_text(content + "\n", encoding="utf-8")
        except OSError as error:
            raise ArgumentError(f"cannot write {os.fspath(path)}: {error.strerror}") from None

    def _written(self, suffix: str) -> str:
        write, budget = _FORMATS[suffix]
        return write(self._account if self._is_budget_chosen else self._account.within(budget))

    def __str__(self) -> str:
        return self._written(".txt")

    def __repr__(self) -> str:
        return f"<Trace of {self._account.headline}>"

    def _repr_svg_(self) -> str:
        return self._written(".svg")
