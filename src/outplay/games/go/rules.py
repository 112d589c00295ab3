"""Turns, legality and the score."""

import numbers
from collections.abc import Iterator

from outplay.errors import ArgumentError
from outplay.games.go.board import BLACK, EMPTY, KEYS, LARGEST, PASS, SMALLEST, Board, words
from outplay.games.luck import below, scrambled
from outplay.games.parameters import within

SUICIDE = -1
LOW_62 = (1 << 62) - 1


def checked_komi(komi: float) -> float:
    """Always a float, because a float is not compiled in."""
    if isinstance(komi, bool) or not isinstance(komi, numbers.Real) or not abs(komi) < 1e9:
        raise ArgumentError(f"komi must be a number of points, not {komi!r}")
    return float(komi)


class Rules(Board):
    """Go without any knowledge of good play. Its playouts are uniformly random."""

    hint_repetition = False
    hint_playout_limit: int

    def __init__(self, size: int = 9, komi: float = 7.5) -> None:
        self.komi = checked_komi(komi)
        self._clear(within("size", size, SMALLEST, LARGEST))

    def _clear(self, size: int) -> None:
        super()._clear(size)
        self.hint_playout_limit = 3 * self.area + 30
        self.memory = 1024 if size <= 9 else 2048
        self.player = BLACK
        self.passes = 0
        self.last = PASS
        self._forget()

    def _forget(self) -> None:
        """Make this the first position of the game."""
        self.past = words(self.memory)
        """The keys of the latest positions, in a ring."""
        self.past_count = 0
        self.past_filter = words(self.memory // 8)
        """A bit for each key in `past`, so that it seldom has to be searched."""
        self.trail = 0
        """A hash of all the keys, in any order."""
        self._remember()

    def _remember(self) -> None:
        key = self.key
        self.past[self.past_count & (self.memory - 1)] = key
        self.past_count += 1
        self.past_filter[key >> 6 & (self.memory // 8 - 1)] |= 1 << (key & 63)
        self.trail = (self.trail + key * (key >> 29)) & LOW_62

    def key_after(self, point: int) -> int:
        """The board's key after the mover plays on an empty point, or `SUICIDE`."""
        player, breathes, captures = self.player, False, False
        for step in self.steps:
            colour, in_atari = self.colours[point + step], self.liberty_counts[self.chains[point + step]] == 1
            breathes |= (colour == EMPTY) | ((colour == player) & (not in_atari))
            captures |= (colour != player) & in_atari
        key = self.key ^ KEYS[2 * point + player]
        if not captures:
            return key if breathes else SUICIDE
        for chain in self.chains_beside(point):
            if self.colours[chain] != player and self.liberty_counts[chain] == 1:
                for stone in self.stones_of(chain):
                    key ^= KEYS[2 * stone + (player ^ 1)]
        return key

    def is_legal(self, point: int) -> bool:
        """Whether the mover may play on an empty point."""
        key = self.key_after(point)
        if key < 0:
            return False
        if self.past_filter[key >> 6 & (self.memory // 8 - 1)] >> (key & 63) & 1:
            for back in range(1, min(self.past_count, self.memory) + 1):
                if self.past[(self.past_count - back) & (self.memory - 1)] == key:
                    return False
        return True

    def moves(self) -> Iterator[int]:
        if self.passes >= 2:
            return
        # First, so that a search which only asks whether the game is over has its answer at once.
        yield PASS
        for point in range(self.stride + 1, self.cells - self.stride - 1):
            if self.colours[point] == EMPTY and self.is_legal(point):
                yield point

    def play(self, move: int) -> None:
        if move == PASS:
            self.passes += 1
        else:
            self.put(move, self.player)
            self._remember()
            self.passes = 0
        self.last = move
        self.player ^= 1

    def payoff(self, player: int) -> float:
        return self._margin_for(player, self.area_margin())

    def _margin_for(self, player: int, black_lead: float) -> float:
        return black_lead - self.komi if player == BLACK else self.komi - black_lead

    def hint_key(self) -> tuple[int, int, int]:
        # Under superko, equal boards have equal futures only if the same boards came before.
        return self.key, self.passes, self.trail

    def hint_playout_move(self, luck: int) -> int:
        while (place := below(self.empty_count + 1, luck)) < self.empty_count:
            if self.is_legal(self.empties[place]):
                return self.empties[place]
            luck = scrambled(luck)
        return PASS
