"""Reads `position`, forgiving what GUIs get wrong without changing where a piece stands."""

from __future__ import annotations

import contextlib
import itertools
import re

from outplay.core import notation
from outplay.core.copying import duplicate
from outplay.errors import ArgumentError, NotationError
from outplay.formats.positions import set_up
from outplay.games.chess import Chess, text

NULL_MOVE = "0000"
POSITIONS_KEPT = 4
"""Enough to go back past a move that was pondered on and not played."""


class Positions:
    def __init__(self, start: Chess) -> None:
        self.current: Chess | None = start
        """None after a refusal, since a move for an earlier position would answer another question."""
        self._start = start
        self._fen, self._moves = "", list[str]()
        self._latest = {0: start}
        """The last few positions, by how many of the moves lead to them."""

    def read(self, words: list[str]) -> None:
        self.current = None
        cut = words.index("moves") if "moves" in words else len(words)
        origin, moves = words[:cut], words[cut + 1 :]
        if origin != ["startpos"] and (origin[:1] != ["fen"] or len(origin) == 1):
            raise ArgumentError("write startpos or fen FEN, and then any moves after the word moves")
        fen = " ".join(origin[1:])
        # A GUI sends the whole game before every move, and all but its end has been played already.
        known = {
            count: game
            for count, game in self._latest.items()
            if fen == self._fen and count <= len(moves) and moves[:count] == self._moves[:count]
        } or {0: self._set_up(fen)}
        for count in range(max(known), len(moves)):
            try:
                known[count + 1] = _after(known[count], moves[count])
            except NotationError as error:
                raise NotationError(f"move {count + 1}: {error}") from None
            if len(known) > POSITIONS_KEPT:
                del known[min(known)]
        self._fen, self._moves, self._latest, self.current = fen, moves, known, known[len(moves)]

    def _set_up(self, fen: str) -> Chess:
        try:
            game = set_up(duplicate(self._start), fen)
        except NotationError:
            if "/" not in fen:
                raise NotationError(f"{notation.quoted(fen)} is not a FEN") from None
            game = set_up(duplicate(self._start), _mended(fen))
        assert isinstance(game, Chess)
        return game


def _after(before: Chess, word: str) -> Chess:
    game = duplicate(before)
    if word == NULL_MOVE:
        text.pass_turn(game)
    else:
        game.play(notation.read_move(game, word))
    return game


def _mended(fen: str) -> str:
    """The FEN without the rights that its pieces rule out, and with any counter that it lacks."""
    placement, *fields = fen.split()
    board, rest = " ".join([placement, *fields[:1]]), fields[1:]
    castling, passant = (rest.pop(0) if rest and not rest[0].isdecimal() else "-" for _ in range(2))
    if not re.fullmatch(r"[-KQkqAHah]+", castling):
        return fen  # unreadable, or Chess960's
    rights = "".join(right for right in "KQkqHAha" if right in castling and _is_possible(f"{board} {right}"))
    square = passant if _is_possible(f"{board} - {passant}") else "-"
    numbers = itertools.takewhile(re.compile(r"[-+]?[0-9]{1,19}").fullmatch, rest[:2])
    counters = [str(min(max(int(number), 0), text.LARGEST_COUNTER)) for number in numbers]
    return " ".join([board, rights or "-", square, *counters])


def _is_possible(fen: str) -> bool:
    with contextlib.suppress(NotationError):
        text.set_fen(Chess(), fen)
        return True
    return False
