"""What a network sees of a game.

These become methods of a subclass of the game (see `encodings.py`), and so run compiled or as Python, as
its rules do. Each gives *leaves*: pairs of a key and a whole number.
"""

from collections.abc import Iterator
from typing import Any

from outplay.compiler.intrinsics.leaves import code, leaves
from outplay.errors import GameError
from outplay.rules.features import UNIT

__kernel__ = True

LARGEST_AMOUNT = 127


class BadPlanes(GameError):
    def __str__(self) -> str:
        return (
            "hint_planes must always give the same shape, and numbers "
            f"from -{LARGEST_AMOUNT} to {LARGEST_AMOUNT}; `outplay check` can say where it does not"
        )


def from_planes(game: Any) -> Iterator[tuple[int, int]]:
    index = 0
    for plane in game.hint_planes():
        for row in plane:
            for cell in row:
                if index >= game._outplay_size or not -LARGEST_AMOUNT <= cell <= LARGEST_AMOUNT:
                    raise BadPlanes
                yield index, int(float(cell) * UNIT)
                index += 1
    if index != game._outplay_size:
        raise BadPlanes


def from_layout(game: Any) -> Iterator[tuple[int, int]]:
    yield from leaves(game, game._outplay_attributes)


def move_code(game: Any, move: Any) -> int:
    return code(move)
