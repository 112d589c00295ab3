"""Reads out whether a chain can be captured, in a part of the board that living stones enclose.

Playouts cannot tell this in a seki, where the right move is to do nothing.
A set of points is an integer here, with a bit for each.
"""

import copy
from collections.abc import Iterable, Iterator

from outplay.games.go.board import Board

LONGEST_LINE = 100
LARGEST_DEAD_SHAPE = 6
"""Whoever captures more stones at once has room for two eyes."""


class _TooHard(Exception):
    pass


def set_of(points: Iterable[int]) -> int:
    return sum(1 << point for point in points)


def _each(points: int) -> Iterator[int]:
    while points:
        yield (point := points & -points)
        points ^= point


class Grid:
    def __init__(self, board: Board) -> None:
        self._stride = board.stride

    def around(self, points: int) -> int:
        """The points and their neighbours, on the board or off it."""
        return points | points << 1 | points >> 1 | points << self._stride | points >> self._stride

    def joined(self, points: int, within: int) -> int:
        """All of `within` that is connected to the points."""
        stride, earlier = self._stride, 0
        points &= within
        while points != earlier:
            earlier = points
            points = (points | points << 1 | points >> 1 | points << stride | points >> stride) & within
        return points

    def parts(self, points: int) -> Iterator[int]:
        while points:
            yield (part := self.joined(points & -points, points))
            points ^= part


class Fight:
    """Both sides play only in `zone`. Stones that they have outside it cannot be captured."""

    def __init__(
        self, grid: Grid, zone: int, target: int, defenders: int, attackers: int, positions: int
    ) -> None:
        self._grid, self._zone, self._target, self._most_positions = grid, zone, target, positions
        self._stones = defenders & zone, attackers & zone
        self._refuges = grid.around(defenders & ~zone) & zone, grid.around(attackers & ~zone) & zone
        """For the defender and the attacker, the points on which a stone joins those outside."""
        self._outside = [list(self._outside_liberties(attacking)) for attacking in (False, True)]
        chains = [*grid.parts(defenders & zone), *grid.parts(attackers & zone)]
        self._idle = sum(chain for chain in chains if chain.bit_count() > LARGEST_DEAD_SHAPE)
        """The points not worth trying: under a large chain, which is its captor's for good, and outside."""
        self._idle |= sum(self._outside[0]) | sum(self._outside[1])
        self._known: dict[tuple[int, int, int, int, bool], bool] = {}
        self._is_revenge = False

    def is_lost(self, attacker_first: bool) -> bool | None:
        """Whether the target falls against the best defence; None if that takes too long to tell."""
        try:
            return self._falls(*self._stones, 0, attacker_first, 0)
        except _TooHard:
            return None

    def _falls(self, defenders: int, attackers: int, ko: int, attacking: bool, depth: int) -> bool:
        if (key := (self._target, defenders, attackers, ko, attacking)) in self._known:
            return self._known[key]
        if len(self._known) > self._most_positions or depth > LONGEST_LINE:
            raise _TooHard
        self._known[key] = False  # going round in a circle captures nothing
        chain = self._grid.joined(self._target, defenders)
        if chain & self._refuges[0] or (attacking and self._has_two_eyes(defenders, attackers)):
            return False
        if attacking:
            falls = any(
                self._falls(theirs, mine, ban, False, depth + 1)
                if theirs & self._target
                else chain.bit_count() > LARGEST_DEAD_SHAPE
                or not self._is_avenged(mine ^ attackers, mine, theirs, ban, depth)
                for mine, theirs, ban in self._moves(attackers, defenders, ko, chain, True)
            )
        else:
            falls = all(
                (attackers ^ theirs).bit_count() <= LARGEST_DEAD_SHAPE
                and self._falls(mine, theirs, ban, True, depth + 1)
                for mine, theirs, ban in self._moves(defenders, attackers, ko, chain, False)
            )
        self._known[key] = falls
        return falls

    def _is_avenged(self, captor: int, attackers: int, defenders: int, ko: int, depth: int) -> bool:
        """Whether the captor then dies, as in a snapback, or when the shape that it took gives one eye."""
        if self._is_revenge or not self._grid.around(captor) & attackers ^ captor:
            return False  # to lose a lone stone is only a trade
        revenge = copy.copy(self)
        revenge._target, revenge._is_revenge = captor, True
        revenge._refuges, revenge._outside = self._refuges[::-1], self._outside[::-1]
        return revenge._falls(attackers, defenders, ko, True, depth + 1)

    def _moves(
        self, mine: int, theirs: int, ko: int, target: int, attacking: bool
    ) -> list[tuple[int, int, int]]:
        """Each side's stones and the point that ko forbids, after each move, the likeliest first."""
        around, empty = self._grid.around, self._zone & ~(mine | theirs)
        prisoners: dict[int, int] = {}
        for chain in self._mortal_chains(theirs, not attacking):
            if (liberties := around(chain) & empty).bit_count() == 1:
                prisoners[liberties] = prisoners.get(liberties, 0) | chain
        # The attacker gains by passing only while waiting to retake a ko.
        moves = [(1, mine, theirs, 0)] if ko or not attacking else []
        beside_target = around(target)
        points = empty & ~ko & ~self._idle
        for region in self._outside[attacking]:
            rim = region & empty & (self._refuges[attacking] | around(mine))
            points |= rim & -rim
        for point in _each(points):
            taken = prisoners.get(point, 0)
            chain = self._grid.joined(point, mine | point)
            liberties = (around(chain) & (empty ^ point | taken)).bit_count()
            if chain & self._refuges[attacking]:
                liberties += 2
            if liberties:
                merit = 3 * taken.bit_count() + (around(point) & empty).bit_count() - 1 - 2 * (liberties == 1)
                merit += 3 * bool(point & (beside_target if attacking else self._refuges[0]))
                merit += 1000 * bool(taken & target)
                is_ko = chain == point and liberties == taken.bit_count() == 1
                moves.append((merit, mine | point, theirs ^ taken, taken * is_ko))
        return [move[1:] for move in sorted(moves, key=lambda move: -move[0])]

    def _outside_liberties(self, attacking: bool) -> Iterator[int]:
        """Each region between this side's wall and one opposing chain, if that cannot make an eye there.

        Only this side gains by playing in one, and the order does not matter.
        """
        grid, mine, theirs = self._grid, self._stones[attacking], self._stones[not attacking]
        for region in grid.parts(self._zone ^ mine ^ theirs):
            beside, rim = grid.around(region), region & self._refuges[attacking]
            if beside & mine or region & self._refuges[not attacking]:
                continue
            is_narrow = all((grid.around(point) & rim).bit_count() > 1 for point in _each(region ^ rim))
            if is_narrow and sum(bool(chain & beside) for chain in grid.parts(theirs)) == 1:
                yield region

    def _mortal_chains(self, stones: int, attacking: bool) -> Iterator[int]:
        return self._grid.parts(stones ^ self._grid.joined(self._refuges[attacking], stones))

    def _has_two_eyes(self, defenders: int, attackers: int) -> bool:
        """Benson's test: whether the target lives even if its owner never moves again."""
        around = self._grid.around
        regions = [
            region for region in self._grid.parts(self._zone & ~defenders) if not region & self._refuges[1]
        ]
        chains = list(self._mortal_chains(defenders, False))
        while len(regions) > 1:
            weak = 0
            for chain in chains:
                beside = around(chain)
                if sum(bool(eye & beside) and not eye & ~attackers & ~beside for eye in regions) < 2:
                    weak |= chain
            if weak & self._target or not weak:
                return not weak
            chains = [chain for chain in chains if not chain & weak]
            regions = [region for region in regions if not region & around(weak)]
        return False
