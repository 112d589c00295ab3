"""Moves, FEN and a picture, as text."""

from __future__ import annotations

import re
import unicodedata
from collections.abc import Iterator
from typing import TYPE_CHECKING

from outplay.core import history
from outplay.core.notation import illegal_move, quoted
from outplay.errors import IllegalMoveError, NotationError
from outplay.games.checkers import board

if TYPE_CHECKING:
    from outplay.games.checkers.rules import Checkers

COLOURS = ("Black", "White")
MOST_PIECES = 12

_PLAYERS = {"B": 0, "R": 0, "W": 1}  # Black's pieces are often red
_JOIN = r"[-x:\u00d7\u2010-\u2014\u2212]"
_EXAMPLE = "B:W18,24,K27:B12,16,K22"


def write_move(move: int) -> str:
    return ("x" if board.is_jump(move) else "-").join(map(str, board.route(move)))


def read_move(game: Checkers, text: str) -> int:
    """Either mark may join the squares, and a jump may leave out those that it passes through."""
    written = text.strip().lower().rstrip("!?*")
    if not re.fullmatch(rf"\d\d?(\s*{_JOIN}\s*\d\d?)+", written):
        raise NotationError(f"cannot read {quoted(text)} as a move such as 11-15 or 26x17x10")
    squares = [int(number) for number in re.findall(r"\d+", written)]
    routes = {move: board.route(move) for move in game.moves()}
    found = [move for move, route in routes.items() if route == squares]
    found = found or [move for move, route in routes.items() if _abbreviates(squares, route)]
    if len(found) > 1:
        raise NotationError(f"{quoted(text)} is ambiguous: it could be {' or '.join(map(write_move, found))}")
    if found:
        return found[0]
    if longer := [move for move, route in routes.items() if route[: len(squares)] == squares]:
        whole = " or ".join(map(write_move, longer))
        raise IllegalMoveError(f"{quoted(text)} is illegal: the jump must go on, as {whole}")
    error = illegal_move(game, text)
    raise IllegalMoveError(f"{error} (a capture is compulsory)") if game.hint_threatened() else error


def _abbreviates(squares: list[int], route: list[int]) -> bool:
    between = iter(route[1:-1])
    return (squares[0], squares[-1]) == (route[0], route[-1]) and all(at in between for at in squares[1:-1])


def squares_of(pieces: int) -> list[int]:
    return [square for square in range(1, 33) if pieces >> board.bit_of(square) & 1]


def write_fen(game: Checkers) -> str:
    kings = squares_of(game.kings)
    white, black = (
        ",".join(f"{'K' * (square in kings)}{square}" for square in squares_of(pieces))
        for pieces in (game.white, game.black)
    )
    return f"{'BW'[game.player]}:W{white}:B{black}"


def is_fen(text: str) -> bool:
    return re.match(r"""(FEN\b)?[\s"'“”]*[A-Z?]+\s*:""", text, re.IGNORECASE) is not None


def set_fen(game: Checkers, text: str, allows_uncrowned: bool = False) -> None:
    """Published problems sometimes leave a man on its crowning row, where it can never move."""
    try:
        player, pieces, kings = _read_fen(text)
        _check_possible(player, pieces, board.BOARD if allows_uncrowned else kings)
    except NotationError as error:
        raise NotationError(f"cannot use the position {quoted(text)}: {error}") from None
    (game.black, game.white), game.kings, game.player, game.quiet = pieces, kings, player, 0
    history.set_history(game, None)


def _read_fen(text: str) -> tuple[int, list[int], int]:
    plain = unicodedata.normalize("NFKC", text).upper().removeprefix("FEN").strip(" \t\r\n\"'“”.;:")
    turn, *fields = (field.strip() for field in plain.split(":"))
    # Some programs add counts of moves, as in :H0:F1.
    fields = [field for field in fields if not re.fullmatch(r"[HF]\s*\d+", field)]
    if turn not in _PLAYERS:
        raise NotationError(f"it must start with B or W for the side to move, as in {_EXAMPLE}")
    if {_PLAYERS.get(field[:1]) for field in fields} != {0, 1}:
        raise NotationError(f"it needs one list of squares for W and one for B, as in {_EXAMPLE}")
    pieces, kings = [0, 0], 0
    for field in fields:
        for square, is_king in _listed(field[1:]):
            mask = board.mask_of([square])
            if mask & (pieces[0] | pieces[1]):
                raise NotationError(f"there are two pieces on square {square}")
            pieces[_PLAYERS[field[0]]] |= mask
            kings |= mask * is_king
    return _PLAYERS[turn], pieces, kings


def _listed(field: str) -> Iterator[tuple[int, bool]]:
    tidy = re.sub(r"K\s+", "K", re.sub(r"[-\u2013\u2212]", "-", " ".join(field.split())))
    for item in filter(None, map(str.strip, re.sub(" ?- ?", "-", tidy).split(","))):
        if (entry := re.fullmatch(r"(K?)(\d{1,9})(?:-\1?(\d{1,9}))?", item)) is None:
            raise NotationError(f"{quoted(item)} is not a square such as 9, a king such as K9, or a range")
        first, last = int(entry[2]), int(entry[3] or entry[2])
        for square in (first, last):
            if not 1 <= square <= 32:
                raise NotationError(f"there is no square {square}; they run from 1 to 32")
        if last < first:
            raise NotationError(f"the range {item} runs backwards")
        yield from ((square, bool(entry[1])) for square in range(first, last + 1))


def _check_possible(player: int, pieces: list[int], kings: int) -> None:
    for colour, own, far_row in zip(COLOURS, pieces, (board.BOTTOM_ROW, board.TOP_ROW), strict=True):
        if own.bit_count() > MOST_PIECES:
            raise NotationError(f"{colour} has {own.bit_count()} pieces, and the most is {MOST_PIECES}")
        if uncrowned := squares_of(own & far_row & ~kings):
            square = uncrowned[0]
            raise NotationError(f"{colour}'s man on {square} would have been crowned; a king is K{square}")
    if not pieces[1 - player]:
        raise NotationError(f"{COLOURS[1 - player]} has no pieces, so cannot have made the last move")


def _mark(game: Checkers, square: int) -> str:
    mask = board.mask_of([square])
    letter = "b" if game.black & mask else "w" if game.white & mask else ""
    return letter.upper() if game.kings & mask else letter


def grid(game: Checkers) -> list[list[str]]:
    return [[_mark(game, 4 * y + x // 2 + 1) if (x + y) % 2 else "" for x in range(8)] for y in range(8)]


def picture(game: Checkers) -> str:
    lines = []
    for row in range(8):
        squares, indent = range(4 * row + 1, 4 * row + 5), "  " * (1 - row % 2)
        pieces = indent + "   ".join(_mark(game, square) or "." for square in squares)
        lines.append(f"{pieces:20}{indent}{'  '.join(f'{square:2}' for square in squares)}")
    return "\n".join([*lines, f"{COLOURS[game.player]}'s turn; capitals are kings"])
