"""Where handicap stones go."""

from outplay.games.go.board import Board


def most_fixed(size: int) -> int:
    return 0 if size < 7 else 4 if size == 7 or size % 2 == 0 else 9


def fixed(board: Board, stones: int) -> list[int]:
    """The customary points, as GTP prescribes them."""
    low = 2 if board.size < 12 else 3
    middle, high = board.size // 2, board.size - 1 - low
    places = [(low, low), (high, high), (high, low), (low, high)]
    places += [(middle, low), (middle, high), (low, middle), (high, middle)]
    has_centre = stones > 4 and stones % 2 == 1
    places = places[: stones - has_centre] + [(middle, middle)] * has_centre
    return [board.point_at(*place) for place in places]


def free(board: Board, stones: int) -> list[int]:
    """The customary points, and then each stone as far from the others and the edge as it can be."""
    chosen = fixed(board, min(stones, most_fixed(board.size)))
    room = {}
    for point in board.points():
        row, column = board.coordinates(point)
        room[point] = (3 * min(row, column, board.size - 1 - row, board.size - 1 - column) / 2) ** 2
    for index in range(stones):
        if index == len(chosen):
            chosen.append(max(room, key=room.__getitem__))
        del room[chosen[index]]
        row, column = board.coordinates(chosen[index])
        for point in room:
            other_row, other_column = board.coordinates(point)
            room[point] = min(room[point], (row - other_row) ** 2 + (column - other_column) ** 2)
    return chosen
