"""As much of a game of Go as SGF needs."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Final, Protocol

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

    def play_as(self, player: int, point: Point | None) -> None:
        """For either colour, whoever is to move. None is a pass."""

    def beginning(self) -> tuple[Goban, int]:
        """The position before the moves played, and how many of its stones are a handicap."""

    def moves_played(self) -> list[Point | None]: ...

    def result(self, black_margin: float) -> str: ...
