"""Who sits where in each game, which follows from the game's number and the seed.

A *table* is the players that meet in a game, and an *order* is how they sit round it.
A *set* is one order turned so that each player takes each seat; with two seats, a pair of games.
A *round* is one set for every table, all from the same opening and with the same dice.
"""

from __future__ import annotations

import functools
import itertools
import math
import random
from collections import Counter
from collections.abc import Mapping

VERSION = 2
"""Stored with each game. Version 1 had two orders for a table, and stored no version."""


class Schedule:
    def __init__(
        self, players: int, seats: int, seed: int, old_rounds: int = 0, fixed: Mapping[int, int] | None = None
    ) -> None:
        """`old_rounds` were begun under version 1, and keep its seating.

        `fixed` has the player in each further seat. Those count among neither `players` nor `seats`.
        """
        self.players, self.fixed = players, fixed or {}
        self.free_seats = [seat for seat in range(seats + len(self.fixed)) if seat not in self.fixed]
        self.seats, self.seed, self._old_rounds = seats, seed, old_rounds
        # The last player fills any seats that are left over.
        entrants = [*range(players), *[players - 1] * (seats - players)]
        self.seats_held = Counter([*entrants, *self.fixed.values()])
        self._old_tables = list(itertools.combinations(entrants, seats))
        # Tables of one shape have every player equally often, so a part of a round is nearly even.
        self._tables = sorted(self._old_tables, key=lambda table: _shape(table, players))
        self.orders = math.perm(seats - 1, max(min(players, seats + 1) - 2, 0))
        """How many different ones a table has."""
        self.sets_in_round = len(self._tables)
        self.games_in_round = self.sets_in_round * seats

    def round_of(self, number: int) -> int:
        return (number - 1) // self.games_in_round

    def set_of(self, number: int) -> int:
        return (number - 1) // self.seats

    def version_of(self, number: int) -> int:
        return 1 if self.round_of(number) < self._old_rounds else VERSION

    def order(self, set_number: int) -> tuple[int, ...]:
        """The seating of a set's first game."""
        round_, index = divmod(set_number, self.sets_in_round)
        if round_ < self._old_rounds:
            table = self._old_tables[index]
            return (table[0], *table[:0:-1]) if round_ % 2 else table
        first, *others = self._tables[index]
        if len(set(others)) <= 1:
            return first, *others
        run, place = divmod(round_ - self._old_rounds, len(others))
        return first, *(others[i] for i in _run_of_orders(len(others), run, f"{self.seed} {index}")[place])

    def seating(self, number: int) -> tuple[int, ...]:
        """The player in each seat, in the game of this number. Games count from 1."""
        order, turn = self.order(self.set_of(number)), (number - 1) % self.seats
        seated = {**self.fixed, **dict(zip(self.free_seats, order[turn:] + order[:turn], strict=True))}
        return tuple(seated[seat] for seat in range(len(seated)))


def _shape(table: tuple[int, ...], players: int) -> list[int]:
    """Equal for tables that differ by adding one number to every player, round the clock."""
    return min(sorted((player - first) % players for player in table) for first in table)


@functools.lru_cache(maxsize=256)
def _run_of_orders(size: int, run: int, seed: str) -> list[list[int]]:
    """`size` orders for the players after the first: the rows of a Williams square.

    The rows are the zigzag 0, 1, -1, 2, ... started from each place of a ring of players. For an even size
    they put each player directly after each other once; for an odd size, that takes the next run as well,
    which goes round the ring the other way. Every ring is used before any comes again, and so is every order.
    The shuffles make a part of a run fair on average, and keep an order from always meeting one opening.
    """
    lap, index = divmod(run // 2, max(math.factorial(size - 1) // 2, 1))
    ring = _ring(size, index, f"{seed} lap {lap}")
    way = random.Random(f"{seed} way {run // 2}").choice((1, -1)) * (-1) ** run
    zigzag = [way * ((step + 1) // 2) * (-1) ** (step + 1) for step in range(size)]
    starts = random.Random(f"{seed} run {run}").sample(range(size), size)
    return [[ring[(start + offset) % size] for offset in zigzag] for start in starts]


def _ring(size: int, index: int, seed: str) -> list[int]:
    """One of the ways to put `size` players in a ring, not counting turns and reflections."""
    ring = list(range(min(size, 3)))
    for player in range(3, size):
        index, digit = divmod(index, player)
        ring.insert(random.Random(f"{seed} {ring}").sample(range(player), player)[digit], player)
    return ring
