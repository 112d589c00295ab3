"""What a stone on an empty point would do to the chains around it."""

from outplay.games.go.board import CORNERS, EDGE, EMPTY, FULL, SIDES, Board

LARGEST_SACRIFICE = 5


def count_beside(board: Board, point: int, colour: int) -> int:
    return (board.round_about(point, colour) & SIDES).bit_count()


def is_eye(board: Board, point: int, colour: int) -> bool:
    """Whether the point is walled in by one colour, and the opponent lacks the corners to make it false."""
    edges = board.round_about(point, EDGE)
    spoilt = (board.round_about(point, colour ^ 1) & CORNERS).bit_count() + (edges != 0)
    return ((board.round_about(point, colour) | edges) & SIDES == SIDES) & (spoilt < 2)


def liberties_after(board: Board, point: int, colour: int) -> int:
    """The liberties of the chain that the stone would be part of, leaving captures aside."""
    count = 0
    for word in range(board.set_words):
        bits = 0
        for step in board.steps:
            beside = point + step
            if board.colours[beside] == colour:
                bits |= board.liberty_sets[board.chains[beside] * board.set_words + word]
            elif (board.colours[beside] == EMPTY) & (beside >> 6 == word):
                bits |= 1 << (beside & 63)
        count += (bits & (FULL ^ 1 << (point & 63)) if point >> 6 == word else bits).bit_count()
    return count


def is_self_atari(board: Board, point: int, colour: int) -> bool:
    """Whether the stone would capture nothing and be left with one liberty at most."""
    safe = count_beside(board, point, EMPTY) > 1
    for step in board.steps:
        found, liberties = board.colours[point + step], board.liberty_counts[board.chains[point + step]]
        safe |= ((found == colour) & (liberties > 2)) | ((found != colour) & (liberties == 1))
    return not safe and liberties_after(board, point, colour) < 2


def is_sacrifice(board: Board, point: int, colour: int) -> bool:
    """Whether the stone's chain would be so compact that whoever captures it gets only one eye there.

    Giving such a chain up is how groups are killed. Giving any other up is how a seki is lost.
    """
    stones = 1
    busiest = contacts = count_beside(board, point, colour)
    for chain in board.chains_beside(point):
        if board.colours[chain] == colour:
            stones += board.lengths[chain]
            if stones > LARGEST_SACRIFICE:
                return False
            for stone in board.stones_of(chain):
                touching = count_beside(board, stone, colour) + (abs(stone - point) in (1, board.stride))
                busiest, contacts = max(busiest, touching), contacts + touching
    return busiest == stones - 1 or contacts >= 2 * stones


def vital_point(board: Board, point: int) -> int | None:
    """The middle of the empty region around a point, if the region has just three points."""
    middle, is_end = point, count_beside(board, point, EMPTY) == 1
    for step in board.steps:
        middle += step * (is_end & (board.colours[point + step] == EMPTY))
    ends = 0
    for step in board.steps:
        ends += (board.colours[middle + step] == EMPTY) & (count_beside(board, middle + step, EMPTY) == 1)
    return middle if (ends == 2) & (count_beside(board, middle, EMPTY) == 2) else None
