"""What kind of game this is, as far as choosing an algorithm goes."""

from __future__ import annotations

import contextlib
import functools
import math
import random
import time
import types
from typing import NamedTuple

from outplay.compiler.types.describe import is_array
from outplay.core import drawing_code, luck
from outplay.core.copying import attributes, duplicate, per_class
from outplay.core.history import unrecorded
from outplay.game import CHANCE, Game
from outplay.rules import contract, playouts

PLAYOUTS = 6
PLAYOUT_MOVES = 40


class Shape(NamedTuple):
    players: int
    zero_sum: bool
    chance: bool
    draws: bool = False
    """Whether some of its chance is `random` in `play`."""
    hidden: bool = False

    @property
    def is_duel(self) -> bool:
        """Two players, opposed exactly, and no luck: the games that plain alpha-beta is for."""
        return self.players == 2 and self.zero_sum and not self.has_luck

    @property
    def has_luck(self) -> bool:
        """Whether the best players' games vary: by dice, or by guesses."""
        return self.chance or self.hidden

    @property
    def has_one_value(self) -> bool:
        """Whether one player's value says all there is to say."""
        return self.players == 1 or (self.players == 2 and self.zero_sum)

    def __str__(self) -> str:
        traits = [f"has {self.players} player{'s' * (self.players > 1)}"] * (self.players != 2)
        traits += ["is not zero-sum"] * (self.players == 2 and not self.zero_sum)
        return " and ".join(
            traits
            + ["draws random numbers" if self.draws else "has chance moves"] * self.chance
            + ["has hidden information"] * self.hidden
        )


def shape_of(game: Game, deadline: float = math.inf) -> Shape:
    """Chance that this misses is met by the search, which then starts again."""
    if contract.is_hidden(game):
        return _shape(game.players, bool(game.zero_sum), False, False, True)
    may_draw, chance, draws = drawing_code.of(game).in_rules, game.player == CHANCE, False
    if may_draw or (not chance and _mentions_chance(type(game))):
        chance, draws = _meets_chance(game, deadline, may_draw)
    return _shape(game.players, bool(game.zero_sum), chance, draws)


_shape = functools.lru_cache(maxsize=16)(Shape)


@per_class
def _mentions_chance(cls: type[Game]) -> bool:
    members = (
        unrecorded(member) for base in cls.__mro__ if base is not Game for member in vars(base).values()
    )
    named = any("CHANCE" in m.__code__.co_names for m in members if isinstance(m, types.FunctionType))
    return named or cls.probability is not Game.probability


def _meets_chance(game: Game, deadline: float, may_draw: bool) -> tuple[bool, bool]:
    """Of any kind, and in `play`."""
    pick, chance = playouts.evenly(random.Random(0)), game.player == CHANCE
    frozen = {id(v): v for v in attributes(game).values() if is_array(v) and not v.flags.writeable}
    for _ in range(PLAYOUTS):
        if time.perf_counter_ns() >= deadline:
            break
        before = luck.of(start := duplicate(game, frozen.copy()))
        with contextlib.suppress(Exception):  # the search reports it, if it comes this way
            for position, moves in playouts.playout(start, pick, PLAYOUT_MOVES, deadline):
                chance = chance or (bool(moves) and position.player == CHANCE)
                if (draws := luck.of(position) is not before) or (chance and not may_draw):
                    return True, draws
    return chance, False
