"""Points and boards as text."""

import re

from outplay.core import notation
from outplay.errors import IllegalMoveError, NotationError
from outplay.games.go import handicap
from outplay.games.go.board import EMPTY, PASS, Board
from outplay.games.go.rules import SUICIDE, Rules

COLUMNS = "ABCDEFGHJKLMNOPQRSTUVWXYZ"
MARKS = "XO."
COLOURS = ("black", "white")
VERTEX = re.compile(r"([A-HJ-Z])([0-9]{1,2})", re.IGNORECASE | re.ASCII)


def vertex(board: Board, move: int) -> str:
    row, column = board.coordinates(move)
    return "pass" if move == PASS else f"{COLUMNS[column]}{row + 1}"


def read_vertex(board: Board, word: str) -> int:
    if word.lower() == "pass":
        return PASS
    span = f"A1 to {COLUMNS[board.size - 1]}{board.size}"
    if (match := VERTEX.fullmatch(word)) is None:
        raise NotationError(
            f"{notation.quoted(word)} is not a move; write pass, or {span} without the letter I"
        )
    row, column = int(match[2]) - 1, COLUMNS.index(match[1].upper())
    if not (0 <= row < board.size and column < board.size):
        raise IllegalMoveError(f"{notation.quoted(word)} is illegal: the board goes from {span}")
    return board.point_at(row, column)


def require_legal(game: Rules, move: int) -> None:
    if game.passes >= 2:
        raise notation.illegal_move(game, vertex(game, move))
    if move == PASS or (game.colours[move] == EMPTY and game.is_legal(move)):
        return
    if game.colours[move] != EMPTY:
        reason = "the point is taken"
    elif game.key_after(move) == SUICIDE:
        reason = "it would be suicide"
    else:
        reason = "it would repeat an earlier position (ko)"
    raise IllegalMoveError(f"{vertex(game, move)!r} is illegal: {reason}")


def legal_move(game: Rules, word: str) -> int:
    move = read_vertex(game, word.strip())
    require_legal(game, move)
    return move


def number(value: float) -> str:
    return repr(value + 0.0).removesuffix(".0")


def result(black_margin: float) -> str:
    """As SGF and GTP write it."""
    return (
        f"{'B' if black_margin > 0 else 'W'}+{number(round(abs(black_margin), 6))}" if black_margin else "0"
    )


def rows(board: Board) -> list[list[int]]:
    """The points as they are drawn: from the top left."""
    return [[board.point_at(row, column) for column in range(board.size)] for row in range(board.size)][::-1]


def diagram(board: Board) -> str:
    return "/".join("".join(MARKS[board.colours[point]] for point in row) for row in rows(board))


def picture(game: Rules) -> str:
    stars = handicap.fixed(game, min(handicap.most_fixed(game.size), 9 if game.size > 13 else 5))
    letters = f"   {' '.join(COLUMNS[: game.size])}"
    lines = [letters]
    for height, row in zip(range(game.size, 0, -1), rows(game), strict=True):
        line = [" "] * (2 * game.size + 1)
        for column, point in enumerate(row):
            is_star = point in stars and game.colours[point] == EMPTY
            line[2 * column + 1] = "+" if is_star else MARKS[game.colours[point]]
            if point == game.last:
                line[2 * column], line[2 * column + 2] = "()"
        lines.append(f"{height:2}{''.join(line)}{height}")
    passed = ("", f", {COLOURS[game.player ^ 1]} has passed", ", both have passed")[min(game.passes, 2)]
    return "\n".join([*lines, letters, f"X black, O white, komi {number(game.komi)}{passed}"])
