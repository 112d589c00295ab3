"""The game as users meet it: the rules, with their hints and notation."""

from __future__ import annotations

from collections.abc import Iterator

from outplay.core import history, notation
from outplay.core.notation import counted
from outplay.errors import ArgumentError
from outplay.formats import Format
from outplay.games import planes
from outplay.games.go import features, judgement, playouts, positions, text
from outplay.games.go import handicap as handicaps
from outplay.games.go.board import BLACK, PASS, WHITE
from outplay.games.go.rules import Rules


class Go(Rules):
    """Surround more of the board than the opponent. A move is a point such as D4, or pass."""

    hint_rave = True
    hint_sides = ("Black", "White")

    def __init__(self, size: int = 9, komi: float = 7.5, handicap: int = 0) -> None:
        super().__init__(size, komi)
        self.preface = ""
        """The position's text up to the first move in its history."""
        most = max(handicaps.most_fixed(size), 1)
        if type(handicap) is not int or not 0 <= handicap <= most:
            raise ArgumentError(
                f"handicap must be a whole number from 0 to {most} on a {size}x{size} board, not {handicap!r}"
            )
        self.handicap = handicap
        if handicap > 1:
            positions.arrange(self, size, dict.fromkeys(handicaps.fixed(self, handicap), BLACK), WHITE)

    def evaluate(self, player: int) -> float:
        return self._margin_for(player, judgement.black_lead(self))

    def hint_priority(self, move: int) -> int:
        return judgement.urgency(self, move)

    def hint_bounds(self, player: int) -> tuple[float, float]:
        low, high = self._margin_for(player, -self.area), self._margin_for(player, self.area)
        low, high = min(low, high), max(low, high)
        if self.passes == 0:
            return low, high
        count = self.payoff(player)  # the mover can have this by passing
        if self.passes >= 2:
            return count, count
        return (count, high) if player == self.player else (low, count)

    def hint_prior(self, move: int) -> float:
        return judgement.promise(self, move)

    def hint_playout_move(self, luck: int) -> int:
        return playouts.choose(self, luck)

    def hint_planes(self) -> planes.Planes:
        return features.planes_of(self)

    def hint_symmetries(self) -> Iterator[planes.Symmetry]:
        return planes.turns_and_mirrors(features.rows_of(self))

    def dead_stones(self) -> list[str]:
        """The stones that would be captured if the game were played out. It is an estimate, from playouts."""
        from outplay.games.go.status import Status

        return [self.format_move(stone) for chain in Status(self).dead for stone in chain]

    def hint_describe_move(self, move: int) -> str | None:
        if move == PASS:
            return "passed"
        stones = [len(positions.stones_on(game)) for game in (self, notation.after(self, move))]
        taken = counted(stones[0] + 1 - stones[1], "stone")
        return f"played {self.format_move(move)} and captured {taken}" if stones[1] <= stones[0] else None

    def hint_describe_end(self) -> str:
        owned = self.area - sum(len(region) for region, touches in self.regions() if touches in (0, 3))
        black, white = (owned + self.area_margin()) // 2, (owned - self.area_margin()) // 2
        margin = text.result(self.payoff(BLACK)) if self.payoff(BLACK) else "jigo"
        return f"Black has {black} points, and White {white} with komi {text.number(self.komi)}: {margin}"

    def format_move(self, move: int) -> str:
        return text.vertex(self, move)

    def parse_move(self, word: str) -> int:
        return text.legal_move(self, word)

    def format_position(self) -> str:
        return " ".join([*self.preface.split(), *map(self.format_move, history.moves_played(self))])

    def parse_position(self, position: str) -> None:
        if position.lstrip().startswith("("):
            from outplay.games.go.files import Files

            Files().play_text(self, position)
        else:
            positions.read(self, position)

    def hint_grid(self) -> list[list[str]]:
        return [[text.MARKS[self.colours[point]].strip(".") for point in row] for row in text.rows(self)]

    def __str__(self) -> str:
        return text.picture(self)

    def hint_format(self) -> Format:
        from outplay.games.go.files import Files

        return Files()
