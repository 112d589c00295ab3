"""A table's cells, and which of its columns hold the positions and the values."""

from __future__ import annotations

import csv
import re
from collections.abc import Callable, Hashable, Sequence
from dataclasses import dataclass

from outplay.errors import NotationError

_POSITIONS = (
    ("fen", "epd", "obf"),
    ("position", "positions", "pos", "board", "moves", "sequence", "seq", "pgn", "uci", "transcript"),
    ("opening", "game"),
)
_VALUES = (("score", "value", "payoff", "expected", "eval", "evaluation"), ("result",))
"""By rank. A column with the very name beats any that only has the word in its name."""
_COUNTS = {
    "n",
    "no",
    "nr",
    "num",
    "number",
    "count",
    "total",
    "len",
    "length",
    "id",
    "index",
    "best",
    "legal",
}
_NAMES = ("name", "title", "opening")
_LONGEST_NAME = 3
"""In words, where a comment may be the header."""

Reading = Callable[[str], Hashable | None]
"""What a cell means, or None if it is nothing of the kind."""


def cells_of(line: str, delimiter: str | None) -> list[str]:
    if delimiter is None:
        return [word.strip('"') for word in line.split()]
    try:
        cells = next(csv.reader([line], delimiter=delimiter, skipinitialspace=True))
    except csv.Error:
        cells = [line]
    return [cell.strip() for cell in cells]


def is_cut_short(text: str, delimiter: str) -> bool:
    """Whether a quoted cell goes on in the next line."""
    try:
        next(csv.reader([text], delimiter=delimiter, skipinitialspace=True, strict=True), None)
    except csv.Error as error:
        return "end of data" in str(error)
    return False


def number_in(text: str) -> float | None:
    text = re.sub(r"^\((.*)\)$|^(.*)-$", r"-\1\2", text).replace(",", ".")
    return float(text) if re.fullmatch(r"[-+]?(\d+\.?\d*|\.\d+)", text) else None


def _words(name: str) -> list[str]:
    return re.findall(r"[a-z]+", re.sub(r"(?<=[a-z])(?=[A-Z])", " ", name).lower())


@dataclass
class Header:
    delimiter: str | None
    names: list[str]
    position: int = 0
    value: int | None = None

    @classmethod
    def of(cls, line: str) -> Header | None:
        """None unless the line names a column that Outplay knows. NumPy writes a header as a comment."""
        is_comment = re.match(r"#(?![\t;,|])", line) is not None
        text = line.lstrip("# ") if is_comment else line
        delimiter = next((mark for mark in "\t;,|" if mark in text), None)
        header = cls(delimiter, cells_of(text, delimiter))
        if any(re.match(r"[-+]?\d", name) for name in header.names):
            return None
        if is_comment:
            is_terse = len(header.names) > 1 and all(
                len(_words(name)) <= _LONGEST_NAME for name in header.names
            )
            return header if is_terse and header.is_exact else None
        return header if header._candidates(_POSITIONS) or header._candidates(_VALUES) else None

    @property
    def is_exact(self) -> bool:
        return any(self._named(rank) for rank in _POSITIONS)

    def _named(self, names: Sequence[str]) -> list[int]:
        return [place for place, name in enumerate(self.names) if " ".join(_words(name)) in names]

    def _candidates(self, ranks: Sequence[Sequence[str]]) -> list[int]:
        words = [set(_words(name)) for name in self.names]
        for is_exact, rank in ((is_exact, rank) for is_exact in (True, False) for rank in ranks):
            partial = [place for place, own in enumerate(words) if own & set(rank) and not own & _COUNTS]
            if found := self._named(rank) if is_exact else partial:
                return found
        return []

    def _choices(self) -> tuple[list[int], list[int]]:
        values = self._candidates(_VALUES)
        others = [
            n for n, name in enumerate(self.names) if n not in values and not set(_words(name)) & _COUNTS
        ]
        return self._candidates(_POSITIONS) or others, values

    @property
    def is_in_doubt(self) -> bool:
        return any(len(choices) > 1 for choices in self._choices())

    def settle(self, rows: Sequence[list[str]], as_position: Reading) -> None:
        """Where names leave a doubt, the first rows may not: one column reads best, or the best agree."""
        positions, values = self._choices()
        if not positions:
            raise NotationError(
                f"none of the columns {self._listed(range(len(self.names)))} is named position"
            )
        self.position = self._choose(positions, rows, as_position, "position")
        self.value = self._choose(values, rows, number_in, "value") if values else None

    def _choose(self, places: list[int], rows: Sequence[list[str]], read: Reading, what: str) -> int:
        if len(places) == 1:
            return places[0]
        columns = {
            n: [read(row[n]) if row[n : n + 1] not in ([], [""]) else None for row in rows] for n in places
        }
        fewest = min(column.count(None) for column in columns.values())
        best = [place for place, column in columns.items() if column.count(None) == fewest]
        if any(columns[place] != columns[best[0]] for place in best):
            raise NotationError(
                f"the {what} could be in any of the columns {self._listed(best)}; keep that name for one"
            )
        return best[0]

    def _listed(self, places: Sequence[int]) -> str:
        return ", ".join(repr(self.names[place][:40]) for place in places[:20])

    def name_in(self, cells: Sequence[str]) -> str:
        places = [place for place in self._named(_NAMES) if place != self.position and place < len(cells)]
        return cells[places[0]] if places else ""
