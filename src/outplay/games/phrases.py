"""What the built-in games share in describing endings."""

from collections.abc import Sequence

Ending = tuple[str, list[tuple[int, int]]]


def cells_in_a_row(grid: Sequence[Sequence[str]], length: int) -> list[tuple[int, int]]:
    marks = {
        (row, column): mark for row, cells in enumerate(grid) for column, mark in enumerate(cells) if mark
    }
    lines = (
        [(row + step * down, column + step * across) for step in range(length)]
        for row, column in marks
        for down, across in ((0, 1), (1, 0), (1, 1), (1, -1))
    )
    return sorted({cell for line in lines if len(set(map(marks.get, line))) == 1 for cell in line})
