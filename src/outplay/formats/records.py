"""Reads files of positions as people and spreadsheets save them."""

from __future__ import annotations

import codecs
import contextlib
import csv
import dataclasses
import io
import itertools
import re
import sys
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any, BinaryIO, TextIO

from outplay import loading
from outplay.core import history, notation
from outplay.core.copying import duplicate
from outplay.errors import ArgumentError, LimitError, NotationError, OutplayError
from outplay.game import Game

LONGEST_LINE = 1 << 20
LARGEST_DOCUMENT = 1 << 28
TITLE_LINES = 6
STRAY_NULLS = 8
_POSITION_COLUMNS = (
    *("fen", "epd", "obf", "position", "positions", "pos"),
    *("moves", "sequence", "seq", "board", "opening", "game"),
)
_VALUE_COLUMNS = ("score", "value", "result", "payoff", "expected", "eval")
_TYPOGRAPHY = str.maketrans(
    {"\ufeff": "", "\u200b": "", "\x1a": "", "\xa0": " ", "\u2212": "-", "\u2013": "-"}
)
_COMMENT = re.compile(r"""(^\s*"?|\s)(#(?!N/A|[A-Z/0]+[!?])|//).*""")
_NOT_TEXT = (b"PK\x03\x04", b"\x1f\x8b", b"\xd0\xcf\x11\xe0", b"\x28\xb5\x2f\xfd", b"BZh9", b"7z\xbc\xaf")
_STRAY_BYTES = "outplay-cp1252"
_OVERLONG = "(a very long line)"


def _as_cp1252(error: UnicodeError) -> tuple[str, int]:
    """A file's first accent may come anywhere, and files in both encodings get joined together."""
    assert isinstance(error, UnicodeDecodeError)
    return error.object[error.start : error.end].decode("cp1252", "replace"), error.end


codecs.register_error(_STRAY_BYTES, _as_cp1252)


@dataclasses.dataclass(frozen=True)
class Record:
    line: int
    text: str
    """What to call it in the output."""
    game: Game | OutplayError
    expected: float | None = None
    """The value written beside the position, if any."""
    best: tuple[Any, ...] = ()
    """The moves that the file gives as right, if any."""
    avoid: tuple[Any, ...] = ()
    """The moves that it gives as wrong."""
    plies: int | None = None
    """How soon it says that the mover wins; negative if the mover loses."""
    number: int | None = None
    """In a file of games, which one this is, from 1."""
    start: Game | None = None
    """Where a game's moves begin, if not at the usual start. The moves are in `game`'s history."""
    tags: Mapping[str, str] = dataclasses.field(default_factory=dict)
    comments: Sequence[str] = ()
    """What is written before a game's first move, and then after each."""
    counts: Mapping[int, int] = dataclasses.field(default_factory=dict)
    """What it says that `perft` gives, by depth."""

    def place(self, path: str) -> str:
        file = "standard input" if path == "-" else path
        return f"{file}, line {self.line}" + ("" if self.number is None else f", game {self.number}")


@dataclasses.dataclass(frozen=True)
class _Header:
    delimiter: str | None
    position: int
    value: int | None


def read(path: str, start: Game) -> Iterator[Record]:
    """Each record in turn, set up from a copy of `start`. The path `-` is standard input."""
    with _opened(path) as file:
        # A built-in game with file formats of its own gives None for a file that is in none of them.
        if hasattr(start, "_read_records") and (own := start._read_records(_head(file), file)) is not None:
            yield from own
            return
        split = getattr(start, "_records", None)  # a built-in game whose records span lines
        if split is None:
            yield from Table(start).records(file)
            return
        text = file.read(LARGEST_DOCUMENT + 1)
        if len(text) > LARGEST_DOCUMENT:
            raise LimitError(f"{path} is larger than the limit of {LARGEST_DOCUMENT >> 20} MB")
        for line, record in split(text):
            yield _placed(Record(line, record, _set_up(start, record)))


def _head(file: TextIO) -> str:
    head: bytes = file.buffer.peek(4096)  # type: ignore[attr-defined]
    return head.decode(file.encoding, file.errors or "replace")


def _placed(record: Record) -> Record:
    """Move an error's own line number, which counts from the record's start, to the file's."""
    if isinstance(record.game, OutplayError) and (own := re.match(r"line (\d+), ", str(record.game))):
        record.game.args = (str(record.game)[own.end() :],)
        return dataclasses.replace(record, line=record.line + int(own[1]) - 1)
    return record


def count(path: str, start: Game) -> int | None:
    """About how many records there are, if that can be told without using the file up."""
    if path == "-" or hasattr(start, "_records") or not Path(path).is_file():
        return None
    if (first := next(read(path, start), None)) is None or first.number is not None:
        return None  # games take any number of lines
    with _opened(path) as file:
        return sum(1 for _ in Table(start).lines(file))


@contextlib.contextmanager
def _opened(path: str) -> Iterator[TextIO]:
    try:
        raw: BinaryIO = sys.stdin.buffer if path == "-" else Path(path).open("rb")  # noqa: SIM115
    except OSError as error:
        raise ArgumentError(f"cannot read {path}: {error.strerror}") from None
    with raw:
        head = raw.peek(4096)  # type: ignore[attr-defined]
        if head.startswith(_NOT_TEXT):
            raise NotationError(f"{path} is compressed or a spreadsheet; save it as plain text or CSV")
        wide = _wide_encoding(head)
        if not wide and head.rstrip(b"\0").count(0) > STRAY_NULLS:
            raise NotationError(f"{path} is a binary file, not text")
        yield io.TextIOWrapper(raw, wide or "utf-8-sig", errors="replace" if wide else _STRAY_BYTES)


def _wide_encoding(head: bytes) -> str | None:
    if head.startswith((codecs.BOM_UTF32_LE, codecs.BOM_UTF32_BE)):
        return "utf-32"
    if head.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        return "utf-16"
    if len(head) >= 4 and 0 in (head[0] + head[2], head[1] + head[3]):
        return "utf-16-le" if head[0] else "utf-16-be"
    return None


def numbered(file: TextIO) -> Iterator[tuple[int, str]]:
    """Each line with its number, and with plain spaces and dashes for typographic ones."""
    for number, line in enumerate(iter(lambda: file.readline(LONGEST_LINE + 1), ""), 1):
        if len(line) <= LONGEST_LINE:
            yield number, line.translate(_TYPOGRAPHY)
            continue
        yield number, _OVERLONG
        while line and not line.endswith("\n"):
            line = file.readline(LONGEST_LINE)


def _set_up(start: Game, text: str) -> Game | OutplayError:
    try:
        return loading.set_up(duplicate(start), text)
    except OutplayError as error:
        return error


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
    joined = _set_up(start, "".join(words))
    return (
        len(words) == 2 and isinstance(joined, Game) and joined.format_position() == sample.format_position()
    )


class Table:
    """One position a line, perhaps with its value beside it, perhaps under a header."""

    def __init__(self, start: Game) -> None:
        self._start = start
        self._header: _Header | None = None
        self._is_one_word = _moves_run_together(start)

    def lines(self, file: TextIO) -> Iterator[tuple[int, str]]:
        for number, line in numbered(file):
            text = (line if self._is_special(line) else _COMMENT.sub("", line)).strip()
            if text.strip(' \t,;"') and not re.fullmatch(r"sep=.", text):
                yield number, text

    def _is_special(self, line: str) -> bool:
        """Whether a subclass reads this line by a syntax of its own, comments included."""
        return False

    def records(self, file: TextIO) -> Iterator[Record]:
        lines = self.lines(file)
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
        game = _set_up(self._start, text) if text else NotationError("the position is missing")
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
        if isinstance(_set_up(self._start, line), Game):
            return "\t"
        # The line is no position as it stands, but it may be one with a value beside it.
        words = line.split()
        alone = _set_up(self._start, words[0])
        if len(words) == 2 and isinstance(alone, Game) and not history.moves_played(alone):
            return None
        return "," if len([cell for cell in _fields(line, ",") if cell]) == 2 else "\t"
