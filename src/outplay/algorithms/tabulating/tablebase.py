"""A table's file, opened.

It is a line of JSON, the arrays of `sections` in little-endian order, and a CRC-32 of all that. See `lookup`.
"""

from __future__ import annotations

import ctypes
import json
import mmap
import os
import zlib
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any, BinaryIO

import numpy as np

from outplay.algorithms.common import lookup
from outplay.algorithms.common.lookup import FURTHEST, PLY_BITS, Book
from outplay.algorithms.hosting.findings import outcome_of
from outplay.algorithms.tabulating.naming import Naming
from outplay.algorithms.tabulating.parcels import PLACE_SIZE
from outplay.algorithms.tabulating.workings import PIECE
from outplay.compiler.types.structs import point
from outplay.core import cache, notation, rule_code
from outplay.core.copying import duplicate
from outplay.core.safe_files import FilePath
from outplay.errors import ArgumentError
from outplay.game import Game
from outplay.result import Outcome
from outplay.rules import contract

FORMAT, VERSION = "outplay-table", 1
LONGEST_HEADER = 1 << 24
ALWAYS_CHECKED = 1 << 26
"""A larger file is read through only once, for as long as the system says that it is untouched."""
NOTE = "its distances ignore draws that depend on counters or history, such as the fifty-move rule"
_BEGINNING = f'{{"format": "{FORMAT}"'.encode()


@dataclass(frozen=True)
class Entry:
    """What a table says of a position. The fields are as `Result`'s."""

    player: int
    value: float
    values: tuple[float, ...]
    outcome: Outcome | None
    plies: int | None
    """To the end, if whoever gets more than a draw hurries and the other delays. None for a draw."""


def sections(header: dict[str, Any]) -> dict[str, int]:
    """The bytes of each."""
    count, words = header["positions"], Naming(*header["naming"]).words
    return {
        "names": 8 * words * count,
        "index": 4 * header["slots"],
        "scores": 4 * count,
        "places": PLACE_SIZE * count,
    }


class Tablebase:
    """The value of every position that can be reached from one. `game` is any position of the same game."""

    def __init__(self, file: FilePath, game: Game) -> None:
        self.file, self._game = os.path.abspath(file), duplicate(game)
        self._shown = os.fspath(file)
        try:
            with open(file, "rb") as opened:
                self._header = header = self._checked_header(opened)
                start, self._map = opened.tell(), mmap.mmap(opened.fileno(), 0, access=mmap.ACCESS_READ)
        except OSError as error:
            raise self._refusal(str(error.strerror)) from None
        self.naming, self._arrays = Naming(*header["naming"]), dict[str, Any]()
        for (name, size), code in zip(sections(header).items(), "qiih", strict=True):
            self._arrays[name], start = memoryview(self._map)[start : start + size].cast(code), start + size  # type: ignore[call-overload]
        self.positions: int = header["positions"]
        self.wins: tuple[int, int] = tuple(header["wins"])
        """The positions in which player 0 gets more than a draw, and less."""
        self.longest_win: int = header["longest_win"]
        self.note = NOTE if header["ignores_drawn"] else None
        self._codes: dict[type, rule_code.RuleCode] = {}
        self._lay_out()
        self.check(game)

    def __reduce__(self) -> tuple[Any, ...]:
        return Tablebase, (self.file, self._game)

    def _refusal(self, reason: str) -> ArgumentError:
        return ArgumentError(f"cannot use the table {self._shown}: {reason}")

    def _checked_header(self, file: BinaryIO) -> dict[str, Any]:
        line, status = file.readline(LONGEST_HEADER), os.fstat(file.fileno())
        if not line.startswith(_BEGINNING):
            raise self._refusal("it is not a file that tabulate wrote")
        try:
            header: dict[str, Any] = json.loads(line)
        except (ValueError, RecursionError):
            raise self._refusal("it is damaged") from None
        if header.get("version") != VERSION:
            raise self._refusal(
                f"it has version {header.get('version')!r:.20}, and this Outplay reads {VERSION}"
            )
        stamp = cache.key(
            self.file, repr((status.st_size, status.st_ino, status.st_mtime_ns, status.st_ctime_ns))
        )
        if status.st_size <= ALWAYS_CHECKED or cache.read(stamp, "verdict") is None:
            checksum, left = zlib.crc32(line), status.st_size - len(line) - 4
            while left > 0 and (piece := file.read(min(left, PIECE))):
                checksum, left = zlib.crc32(piece, checksum), left - len(piece)
            if file.read() != checksum.to_bytes(4, "little"):
                raise self._refusal("it is damaged, or cut short")
            if status.st_size > ALWAYS_CHECKED:
                cache.write(stamp, "verdict", b"")
        if len(line) + sum(sections(header).values()) + 4 != status.st_size:
            raise self._refusal("it is damaged")
        file.seek(len(line))
        return header

    def _lay_out(self) -> None:
        naming, header = self.naming, self._header
        self._columns = np.array(naming.columns, np.int64)
        self._payoffs = np.array([[*pair, 0][:2] for pair in header["payoffs"]], np.float64)
        self._book = book = Book(column_mask=naming.mask, words=naming.words, slots=header["slots"])
        book.ignores_drawn, self.address = header["ignores_drawn"], ctypes.addressof(book)
        point(book, "columns", self._columns.ctypes.data)
        point(book, "payoffs", self._payoffs[header["draw"] :].ctypes.data)
        for name in ("names", "index", "scores"):
            point(book, name, np.asarray(self._arrays[name]).ctypes.data)

    def check(self, game: Game) -> None:
        """Raises `ArgumentError` for another game, other rules or another size."""
        contract.check_game(game)
        if (code := self._codes.get(type(game))) is None:
            code = rule_code.RuleCode(game)
            if difference := code.difference(self._header["game"]):
                raise self._refusal(difference)
        self._codes[type(game)], constants = code, self._header["constants"]
        if name := rule_code.differing(constants, code.settings(game, code.names - constants.keys())):
            raise self._refusal(f"it is for another size or variant, with another {name}")

    def _number(self, game: Game) -> int | None:
        if (name := self.naming.name(game)) is None:
            return None
        index, names = self._arrays["index"], self._arrays["names"]
        found: int = index[lookup.slot_of(index, len(index), names, self.naming.words, name, 0)]
        return found - 1 if found else None

    def _entry(self, number: int) -> Entry:
        score, kind = self._arrays["scores"][number], self._arrays["places"][5 * number + 4]
        away = (abs(score) >> PLY_BITS) * (1 if score > 0 else -1)
        values, player = tuple(self._header["payoffs"][self._header["draw"] + away]), int(kind == 1)
        outcome = outcome_of(values[player], values[1 - player]) if len(values) == 2 else None
        return Entry(
            player, values[player], values, outcome, FURTHEST - (abs(score) & FURTHEST) if score else None
        )

    def lookup(self, game: Game) -> Entry | None:
        self.check(game)
        return self.unchecked_lookup(game)

    def unchecked_lookup(self, game: Game) -> Entry | None:
        return None if (number := self._number(game)) is None else self._entry(number)

    def __getitem__(self, game: Game) -> Entry:
        if (entry := self.lookup(game)) is None:
            raise KeyError("the position is not in the table")
        return entry

    def __contains__(self, game: Game) -> bool:
        return self.lookup(game) is not None

    def __len__(self) -> int:
        return self.positions

    def __iter__(self) -> Iterator[Game]:
        return (position for position, _ in self.items())

    def items(self) -> Iterator[tuple[Game, Entry]]:
        """Every position, nearest the start first, each a game of its own that has been played from there."""
        places, line = self._arrays["places"], [(0, self._start())]
        for number in range(self.positions):
            way, ancestor = [], number
            while ancestor != line[-1][0]:
                if ancestor > line[-1][0]:
                    way.append(ancestor)
                    ancestor = places[5 * ancestor] & 0xFFFF | places[5 * ancestor + 1] << 16
                else:
                    line.pop()
            for child in reversed(way):
                line.append((child, self._child(line[-1][1], child, places[5 * child + 2])))
            yield duplicate(line[-1][1]), self._entry(number)

    def _start(self) -> Game:
        start = duplicate(self._game)
        if self._number(start) != 0:
            start.parse_position(self._header["position"])
        if self._number(start) != 0:
            raise self._refusal(
                "to go through it, open it with a new game, or the position that it began from"
            )
        return start

    def _child(self, parent: Game, number: int, step: int) -> Game:
        """The moves may have been listed in another order when the table was made."""
        moves = notation.legal_moves(parent)
        children = (notation.after(parent, move) for move in (*moves[step : step + 1], *moves))
        if (child := next((each for each in children if self._number(each) == number), None)) is None:
            raise self._refusal(f"the rules do not lead where they did {contract.place(parent)}")
        return child
