"""What `explain` returns."""

from __future__ import annotations

import os
from collections.abc import Callable
from pathlib import Path
from typing import Any, NamedTuple

from outplay.core import outputs
from outplay.errors import ArgumentError
from outplay.explaining import dot, page, stored, svg, text
from outplay.explaining.account import Account
from outplay.result import Result

DEFAULT_BUDGET = 2000


class _Form(NamedTuple):
    write: Callable[[Account], str]
    largest_whole: int
    summary: int
    """The budget for a tree that is too large to show whole."""


_FORMATS = {
    ".svg": _Form(svg.picture, 400, 80),
    ".dot": _Form(dot.graph, 400, 80),
    ".html": _Form(page.page, DEFAULT_BUDGET, 500),
    ".json": _Form(stored.written, DEFAULT_BUDGET, DEFAULT_BUDGET),
    ".txt": _Form(text.report, 150, 40),
}
_SYNONYMS = {".gv": ".dot", ".htm": ".html"}


def format_of(path: str | os.PathLike[str]) -> str:
    suffix = Path(path).suffix.lower()
    if _SYNONYMS.get(suffix, suffix) not in _FORMATS:
        raise ArgumentError(
            f"cannot tell how to write {os.fspath(path)}: end its name in {', '.join(_FORMATS)}"
        )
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

    def save(self, path: str | os.PathLike[str], *, force: bool = False) -> None:
        """Write SVG, DOT, JSON, text or one self-contained HTML file, as the path's extension says.

        Without `force`, it replaces no file but an earlier trace.
        """
        suffix = format_of(path)
        with outputs.opened(path, "explain", force) as output:
            self._save(output, suffix)

    def _save(self, output: outputs.Output, suffix: str) -> None:
        output.write(self._written(suffix) + "\n")
        output.finish()

    def _written(self, suffix: str) -> str:
        form, account = _FORMATS[suffix], self._account
        is_too_large = not self._is_budget_chosen and account.within(form.largest_whole).is_summarised
        return form.write(account.within(form.summary) if is_too_large else account)

    def __str__(self) -> str:
        return self._written(".txt")

    def __repr__(self) -> str:
        return f"<Trace of {self._account.headline}>"

    def _repr_svg_(self) -> str:
        return self._written(".svg")
