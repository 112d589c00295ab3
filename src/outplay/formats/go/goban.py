"""As much of a game of Go as SGF needs."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import Any, Final, Protocol

BLACK: Final = 0
WHITE: Final = 1

Point = tuple[int, int]
"""A row from the bottom and a column from the left, both from 0."""


class Goban(Protocol):
    """A view of a game, which its methods change. What is illegal raises a `NotationError`."""

    @property
    def size(self) -> int: ...

    @property
    def komi(self) -> float: ...

    @property
    def player(self) -> int: ...

    def stones(self) -> dict[Point, int]: ...

    def checked_size(self, columns: int, rows: int) -> int: ...

    def handicap_points(self, stones: int) -> list[Point]:
        """Empty if the board has no fixed places for so many."""

    def start(self, size: int, stones: Mapping[Point, int], player: int) -> None: ...

    def set_komi(self, komi: float) -> None: ...

    def give_turn(self, player: int, point: Point | None) -> Sequence[Any]:
        """Let either colour move. Gives the move to play, unless it is an idle pass. None is a pass."""

    def point_of(self, move: Any) -> Point | None: ...

    def handicap(self) -> int:
        """How many of the stones are the game's own handicap."""

    def result(self, black_margin: float) -> str: ...
