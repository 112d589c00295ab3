"""Which stones are alive, dead or in seki.

Playouts give a first opinion. Where a chain has little room, reading the fight out overrules them.
"""

import random
from collections import Counter

from outplay.core.copying import duplicate
from outplay.games.go.board import BLACK, EMPTY, WHITE
from outplay.games.go.fights import Fight, Grid, set_of
from outplay.games.go.rules import Rules

FEWEST_PLAYOUTS, MOST_PLAYOUTS = 64, 200
EFFORT = 20_000
"""Playouts times points."""
DEAD = 0.62
"""The share of playouts in which a chain must be lost. Stones get the benefit of the doubt."""
MOST_ROOM = 14
"""The empty points in a fight that is read out."""
FEWEST_POSITIONS, MOST_POSITIONS = 1000, 20_000
"""For one fight. Each that proves too hard halves the number, or an unfinished game would take long."""


class Status:
    """The chains, each a list of stones. The same position always gets the same verdict."""

    def __init__(self, game: Rules) -> None:
        self._game = game
        self.alive: list[list[int]] = []
        self.dead: list[list[int]] = []
        self.seki: list[list[int]] = []
        chains = [sorted(game.stones_of(point)) for point in game.points() if game.chains[point] == point]
        dead, seki = _Reading(game, *_by_playouts(game, chains)).verdict()
        for stones in chains:
            (
                self.dead if dead >> stones[0] & 1 else self.seki if seki >> stones[0] & 1 else self.alive
            ).append(stones)

    def black_margin(self) -> float:
        """By area, once the dead stones are off the board."""
        board = duplicate(self._game)
        for stones in self.dead:
            board._capture(board.chains[stones[0]], board.colours[stones[0]])
        return board.payoff(BLACK)


class _Reading:
    """Corrects the playouts' opinion. Chains and other sets of points are integers, as in `fights`."""

    def __init__(self, game: Rules, lost: int, stalled: int) -> None:
        self._grid, self._lost, self._stalled = Grid(game), lost, stalled
        self._black, self._white, self._empty = (
            set_of(point for point in game.points() if game.colours[point] == colour)
            for colour in (BLACK, WHITE, EMPTY)
        )
        self._chains = [*self._grid.parts(self._black), *self._grid.parts(self._white)]
        self._rooms = {
            chain: self._grid.joined(self._grid.around(chain), self._empty) for chain in self._chains
        }
        self._positions = MOST_POSITIONS
        self._firm = 0
        """The chains that live without capturing anything."""
        for chain in sorted(self._chains, key=lambda chain: -self._rooms[chain].bit_count()):
            if not chain & lost and self._is_firm(chain):
                self._firm |= chain

    def verdict(self) -> tuple[int, int]:
        """The dead stones, and those in seki."""
        doubtful = [chain for chain in self._chains if not chain & self._firm]
        lost = {chain: self._is_lost(chain, True) for chain in doubtful}
        safe = [chain for chain in doubtful if lost[chain] is False]
        doomed = [chain for chain in doubtful if lost[chain] and self._is_lost(chain, False)]
        dead = self._dead(self._firm | sum(safe), doomed)
        # A chain in seki lives only by its threat to capture stones that live too.
        seki = sum(chain for chain in safe if self._is_lost(chain, False, self._enemies(chain) & ~dead))
        return dead, seki | self._stalled & sum(chain for chain in doubtful if lost[chain] is None)

    def _dead(self, living: int, doomed: list[int]) -> int:
        """Stones that are given up to kill a group are captured, but are not dead."""
        exposed = [chain for chain in doomed if self._opponents(chain) & living]
        killed = sum(
            chain
            for chain in exposed
            if not any(
                other & self._opponents(chain) and other.bit_count() >= chain.bit_count() for other in exposed
            )
        )
        killers = sum(
            chain for chain in self._chains if (near := self._opponents(chain)) and not near & ~killed
        )
        return killed | self._lost & ~living & ~killers

    def _enemies(self, chain: int) -> int:
        return self._white if chain & self._black else self._black

    def _opponents(self, chain: int) -> int:
        """The enemy stones beside a chain or its room."""
        return self._grid.around(chain | self._rooms[chain]) & self._enemies(chain)

    def _is_firm(self, chain: int) -> bool:
        """Where there is too much room to read, the playouts are believed."""
        enemies = self._enemies(chain)
        return (
            self._zone(chain, enemies | self._firm) is None or self._is_lost(chain, False, enemies) is False
        )

    def _is_lost(self, chain: int, attacker_first: bool, immortal: int = 0) -> bool | None:
        if (zone := self._zone(chain, immortal | self._firm)) is None:
            return None
        enemies = self._enemies(chain)
        friends = (self._black | self._white) ^ enemies
        lost = Fight(self._grid, zone, chain, friends, enemies, self._positions).is_lost(attacker_first)
        if lost is None and self._positions >= 2 * FEWEST_POSITIONS:
            self._positions //= 2
        return lost

    def _zone(self, target: int, immortal: int) -> int | None:
        """The target and the chains around it, with their room. None unless living stones enclose that."""
        zone, joining = 0, target
        while joining and ((zone | self._rooms[joining]) & self._empty).bit_count() <= MOST_ROOM:
            zone |= joining | self._rooms[joining]
            border = self._grid.around(zone) & ~zone & ~immortal
            near = (chain for chain in self._chains if chain & border)
            joining = min(near, key=lambda chain: (self._rooms[chain] & ~zone).bit_count(), default=0)
        return zone if zone and not border & self._lost else None


def _by_playouts(game: Rules, chains: list[list[int]]) -> tuple[int, int]:
    """The stones that are usually lost, and those that usually end beside a point that neither side fills."""
    playouts = max(FEWEST_PLAYOUTS, min(EFFORT // game.area, MOST_PLAYOUTS)) if chains else 0
    lost, stalled, dice = Counter[int](), Counter[int](), random.Random(0)
    for number in range(playouts):
        end = _played_out(game, number % 2, dice)
        owners = _owners(end)
        for stones in chains:
            stone, colour = stones[0], game.colours[stones[0]]
            lost[stone] += owners[stone] == colour ^ 1
            if end.colours[stone] == colour:
                stalled[stone] += EMPTY in (owners[point] for point in end.liberties_of(end.chains[stone]))
    return (
        sum(set_of(stones) for stones in chains if lost[stones[0]] > DEAD * playouts),
        sum(set_of(stones) for stones in chains if 2 * stalled[stones[0]] > playouts),
    )


def _played_out(game: Rules, player: int, dice: random.Random) -> Rules:
    game = duplicate(game)
    game.player, game.passes = player, 0
    for _ in range(game.hint_playout_limit):
        game.play(game.hint_playout_move(dice.getrandbits(63)))
        if game.passes == 2:
            break
    return game


def _owners(game: Rules) -> list[int]:
    """`EMPTY` for a point that touches both colours."""
    owners = list(game.colours)
    for region, touches in game.regions():
        for point in region:
            owners[point] = (EMPTY, BLACK, WHITE, EMPTY)[touches]
    return owners
