"""Polyglot opening books."""

from __future__ import annotations

import os
import random
import time
from pathlib import Path
from typing import Any, cast

from outplay.errors import ArgumentError, NotationError
from outplay.formats.chess.library import board_at, python_chess
from outplay.game import Game
from outplay.games.chess import Chess, boards, text
from outplay.result import Result
from outplay.rules import contract

ENTRY_BYTES = 16
ENTRIES_SAMPLED = 1024


class Book:
    """The file is opened for each look-up, so a book holds nothing that must be closed."""

    def __init__(self, path: str, game: Game) -> None:
        if not isinstance(game, Chess):
            raise ArgumentError(f"a Polyglot book is for chess, not for {type(game).__name__}")
        if "\0" in path:
            raise ArgumentError("the path of a book cannot hold a null character")
        self._path = os.path.expanduser(path)
        with self._opened() as entries:
            keys = [entries[n].key for n in range(0, len(entries), len(entries) // ENTRIES_SAMPLED + 1)]
        if keys != sorted(keys):
            raise self._damaged("its entries are out of order")

    def _opened(self) -> Any:
        polyglot = python_chess("a Polyglot book needs", "chess.polyglot")
        try:
            size = Path(self._path).stat().st_size
            if not Path(self._path).is_file():
                raise ArgumentError(f"cannot read the book {self._path}: it is not an ordinary file")
            if size == 0 or size % ENTRY_BYTES:
                raise self._damaged(
                    f"its {size:,} bytes are no whole number of entries" if size else "it is empty"
                )
            return polyglot.open_reader(self._path)
        except OSError as error:
            raise ArgumentError(f"cannot read the book {self._path}: {error.strerror}") from None

    def _damaged(self, reason: str) -> NotationError:
        return NotationError(f"{self._path} is damaged or is not a Polyglot book: {reason}")

    def _entries(self, game: Chess) -> list[Any]:
        board = board_at(game)
        board.ep_square = text.passed_square(game)  # the key has it even where the capture is illegal
        key = python_chess("a Polyglot book needs", "chess.polyglot").zobrist_hash(board)
        with self._opened() as entries:
            stored = [entry for entry in entries.find_all(key) if entry.raw_move]
            legal = list(entries.find_all(board))
        if len(legal) < len(stored):
            raise self._damaged(f"it has an illegal move for {board.fen()}")
        return legal

    def result(self, game: Game, dice: random.Random | None = None) -> Result | None:
        """The heaviest move, or with dice one drawn by weight. None if the position is not in the book."""
        began, entries = time.perf_counter(), self._entries(cast(Chess, game))
        if not entries:
            return None
        weights = [entry.weight for entry in entries]
        chosen = dice.choices(entries, weights)[0] if dice else entries[weights.index(max(weights))]
        move = boards.packed(chosen.move)
        values = tuple(contract.evaluate(game, player) for player in range(game.players))
        return Result(
            move=move,
            line=(move,),
            player=game.player,
            value=values[game.player],
            values=values,
            exact=False,
            outcome=None,
            plies=None,
            depth=0,
            nodes=1,
            seconds=time.perf_counter() - began,
            algorithm="book",
            compiled=False,
        )
