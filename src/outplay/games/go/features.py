"""What a network sees of a position."""

from outplay.games.go.board import EMPTY, WHITE
from outplay.games.go.rules import Rules
from outplay.games.planes import Planes

PLANES = OWN, OTHER, IN_ATARI, TWO_LIBERTIES, LAST_MOVE, AFTER_PASS, WHITE_TO_MOVE = range(7)


def rows_of(game: Rules) -> list[range]:
    """The points, from the top."""
    return [range(row * game.stride + 1, (row + 1) * game.stride) for row in range(game.size, 0, -1)]


def planes_of(game: Rules) -> Planes:
    rows = rows_of(game)
    return [[[int(_is_marked(game, plane, point)) for point in row] for row in rows] for plane in PLANES]


def _is_marked(game: Rules, plane: int, point: int) -> bool:
    if plane in (OWN, OTHER):
        return game.colours[point] == game.player ^ plane
    if plane in (IN_ATARI, TWO_LIBERTIES):
        liberties = game.liberty_counts[game.chains[point]]
        return game.colours[point] != EMPTY and liberties == (1 if plane == IN_ATARI else 2)
    if plane == LAST_MOVE:
        return point == game.last
    return game.passes > 0 if plane == AFTER_PASS else game.player == WHITE
