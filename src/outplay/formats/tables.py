"""Reads tables of positions as people and spreadsheets save them."""

from __future__ import annotations

import csv
import dataclasses
import itertools
import re
from collections.abc import Iterator
from typing import TextIO

from outplay.core import history, notation
from outplay.core.copying import duplicate
from outplay.errors import LimitError, NotationError, OutplayError
from outplay.formats.positions import position_or_error
from outplay.formats.protocol import Record
from outplay.game import Game

LONGEST_LINE = 1 << 20
TITLE_LINES = 6
_POSITION_COLUMNS = (
    *("fen", "epd", "obf", "position", "positions", "pos"),
    *("moves", "sequence", "seq", "board", "opening", "game"),
)
_VALUE_COLUMNS = ("score", "value", "result", "payoff", "expected", "eval")
_TYPOGRAPHY = str.maketrans(
    {"\ufeff": "", "\u200b": "", "\x1a": "", "\xa0": " ", "\u2212": "-", "\u2013": "-"}
)
_COMMENT = re.compile(r"""(^\s*"?|\s)(#(?!N/A|[A-Z/0]+[!?])|//).*""")
_OVERLONG = "(a very long line)"


@dataclasses.dataclass(frozen=True)
class _Header:
    delimiter: str | None
    position: int
    value: int | None


def _numbered(file: TextIO) -> Iterator[tuple[int, str]]:
    """Each line with its number, and with plain spaces and dashes for typographic ones."""
    for number, line in enumerate(iter(lambda: file.readline(LONGEST_LINE + 1), ""), 1):
        if len(line) <= LONGEST_LINE:
            yield number, line.translate(_TYPOGRAPHY)
            continue
        yield number, _OVERLONG
        while line and not line.endswith("\n"):
            line = file.readline(LONGEST_LINE)


def _fields(line: str, delimiter: str | None) -> list[str]:
    if delimiter is None:
        return [word.strip('"') for word in line.split()]
    try:
        cells = next(csv.reader([line], delimiter=delimiter, skipinitialspace=True))
    except csv.Error:
        cells = [line]
    return [cell.strip() for cell in cells]


def _number(text: str) -> float | None:
    text = re.sub(r"^\((.*)\)$|^(.*)-$", r"-\1\2", text).replace(",", ".")
    return float(text) if re.fullmatch(r"[-+]?(\d+\.?\d*|\.\d+)", text) else None


def _header(line: str) -> _Header | None:
    delimiter = next((mark for mark in "\t;,|" if mark in line), None)
    names = [re.split(r"[^a-z]+", cell.lower()) for cell in _fields(line, delimiter)]
    columns = [
        next((index for word in words for index, name in enumerate(names) if word in name), None)
        for words in (_POSITION_COLUMNS, _VALUE_COLUMNS)
    ]
    if columns == [None, None] or any(cell[:1].isdigit() for cell in _fields(line, delimiter)):
        return None
    return _Header(delimiter, columns[0] or 0, columns[1])


def _moves_run_together(start: Game) -> bool:
    """Whether the game writes moves as in `4453`, which leaves spaces free to part columns."""
    sample = duplicate(start)
    words: list[str] = []
    while len(words) < 2 and (moves := notation.legal_moves(sample)):
        words.append(sample.format_move(moves[0]))
        sample.play(moves[0])
    joined = position_or_error(start, "".join(words))
    return (
        len(words) == 2 and isinstance(joined, Game) and joined.format_position() == sample.format_position()
    )


class Table:
    """One position a line, perhaps with its value beside it, perhaps under a header."""

    def __init__(self, start: Game, file: TextIO) -> None:
        self._start, self._file = start, file
        self._header: _Header | None = None
        self._is_one_word = _moves_run_together(start)

    def lines(self) -> Iterator[tuple[int, str]]:
        for number, line in _numbered(self._file):
            text = (line if self._is_special(line) else _COMMENT.sub("", line)).strip()
            if text.strip(' \t,;"') and not re.fullmatch(r"sep=.", text):
                yield number, text

    def _is_special(self, line: str) -> bool:
        """Whether a subclass reads this line by a syntax of its own, comments included."""
        return False

    def __iter__(self) -> Iterator[Record]:
        lines = self.lines()
        # What does not read at the top is a title if a header follows it, and otherwise a bad record.
        unread: list[Record] = []
        for number, line in itertools.islice(lines, TITLE_LINES):
            record = self._record(number, line)
            is_unread = isinstance(record.game, OutplayError) and not self._is_special(line)
            if is_unread and (header := _header(line)):
                self._header, unread = header, []
                continue
            unread.append(record)
            if isinstance(record.game, Game) or self._header:
                break
        yield from unread
        for number, line in lines:
            if self._header is None or _header(line) != self._header:
                yield self._record(number, line)

    def _record(self, number: int, line: str) -> Record:
        if line == _OVERLONG:
            return Record(number, line, LimitError(f"longer than the limit of {LONGEST_LINE:,} characters"))
        text, value = self._split(line)
        game = position_or_error(self._start, text) if text else NotationError("the position is missing")
        if isinstance(game, OutplayError) and re.fullmatch(
            r"\d[.,]\d+[eE]\+?\d+|\d+\.0+|#[A-Z/0]+[!?]?", text
        ):
            game = NotationError(
                f"a spreadsheet has turned the position into {text}; format that column as text"
            )
        return Record(number, text, game, _number(value))

    def _split(self, line: str) -> tuple[str, str]:
        header = self._header
        if header is not None and header.delimiter is not None and header.delimiter in line:
            cells = [*_fields(line, header.delimiter), *[""] * (header.position + (header.value or 0))]
            return cells[header.position].lstrip("'"), "" if header.value is None else cells[header.value]
        if self._is_one_word:
            words = [word for word in re.split(r"[\s,;]+", line) if word]
            if len(words) > 2 and all(len(word) == 1 for word in words):
                return line, ""  # one-character moves, spaced out
        position, *others = _fields(line, self._delimiter(line))
        return position.lstrip("'"), next((cell for cell in others if cell), "")

    def _delimiter(self, line: str) -> str | None:
        if mark := next((mark for mark in "\t;" if mark in line), None):
            return mark
        if self._is_one_word:
            first = line.split()[0]
            return "," if ("," in first or " ," in line) and ("/" not in first or first[0] == '"') else None
        if line.startswith('"'):
            return ","
        if isinstance(position_or_error(self._start, line), Game):
            return "\t"
        # The line is no position as it stands, but it may be one with a value beside it.
        words = line.split()
        alone = position_or_error(self._start, words[0])
        if len(words) == 2 and isinstance(alone, Game) and not history.moves_played(alone):
            return None
        return "," if len([cell for cell in _fields(line, ",") if cell]) == 2 else "\t"
