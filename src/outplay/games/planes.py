"""What the built-in games share for `hint_planes` and `hint_symmetries`."""

from collections.abc import Iterable, Iterator, Sequence

Planes = list[list[list[int]]]
Symmetry = tuple[list[int], dict[int, int]]
Grid = Sequence[Sequence[int]]


def bit_planes(boards: Iterable[int], rows: Sequence[int], columns: Sequence[int]) -> Planes:
    """A plane for each bitboard. A cell's bit is its row's number plus its column's."""
    return [[[bits >> row + column & 1 for column in columns] for row in rows] for bits in boards]


def mirror(height: int, width: int) -> list[int]:
    """Where each cell goes when left and right are exchanged."""
    return [row * width + width - 1 - column for row in range(height) for column in range(width)]


def half_turn(moves: Grid) -> Symmetry:
    """For a board on which a move is a cell. `moves` has the move for each cell, row by row."""
    return _with_moves(list(reversed(range(len(moves) * len(moves[0])))), moves)


def turns_and_mirrors(moves: Grid) -> Iterator[Symmetry]:
    """The seven of a square board on which a move is a cell."""
    size = len(moves)
    mirrored = mirror(size, size)
    transposed = [column * size + row for row in range(size) for column in range(size)]
    cells = list(range(size * size))
    # These two reflections, taken in turn, pass through all the others.
    for step in range(7):
        cells = [(transposed if step % 2 else mirrored)[cell] for cell in cells]
        yield _with_moves(cells, moves)


def _with_moves(cells: list[int], moves: Grid) -> Symmetry:
    in_order = [move for row in moves for move in row]
    return cells, {move: in_order[image] for move, image in zip(in_order, cells, strict=True)}
