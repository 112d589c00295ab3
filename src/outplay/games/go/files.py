"""What SGF needs to know of this game."""

from __future__ import annotations

from collections.abc import Mapping

from outplay.formats.go.goban import Point
from outplay.formats.go.sgf import Sgf
from outplay.games.go import handicap, positions, text
from outplay.games.go.board import PASS
from outplay.games.go.game import Go


class Files(Sgf):
    def goban(self, game: Go) -> _Goban:
        return _Goban(game)

    def origin(self, game: Go) -> str:
        return game.preface


class _Goban:
    def __init__(self, game: Go) -> None:
        self._game = game

    @property
    def size(self) -> int:
        return self._game.size

    @property
    def komi(self) -> float:
        return self._game.komi

    @property
    def player(self) -> int:
        return self._game.player

    def stones(self) -> dict[Point, int]:
        game = self._game
        return {game.coordinates(point): colour for point, colour in positions.stones_on(game).items()}

    def checked_size(self, columns: int, rows: int) -> int:
        return positions.checked_size(columns, rows)

    def handicap_points(self, stones: int) -> list[Point]:
        fits = 2 <= stones <= handicap.most_fixed(self.size)
        return list(map(self._game.coordinates, handicap.fixed(self._game, stones))) if fits else []

    def start(self, size: int, stones: Mapping[Point, int], player: int) -> None:
        """Stones are only ever put on a board of the present size."""
        game = self._game
        positions.start(
            game, size, {game.point_at(*point): colour for point, colour in stones.items()}, player
        )

    def set_komi(self, komi: float) -> None:
        positions.set_komi(self._game, komi)

    def give_turn(self, player: int, point: Point | None) -> list[int]:
        move = PASS if point is None else self._game.point_at(*point)
        return [move] if positions.give_turn(self._game, player, move) else []

    def point_of(self, move: int) -> Point | None:
        return None if move == PASS else self._game.coordinates(move)

    def handicap(self) -> int:
        return 0 if self._game.preface else self._game.handicap

    def result(self, black_margin: float) -> str:
        return text.result(black_margin)
