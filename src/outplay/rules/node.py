"""The interface between a kernel and a game.

A kernel walks a stack of nodes, one for each ply, and names a move by its place in its node's list.
Only the nodes know how a position is stored: all copying, keys, saving and loading go through them.
"""

import ctypes
from collections.abc import Iterator
from typing import Self

from outplay.compiler.intrinsics.primitives import apart, inline, machine, view
from outplay.compiler.types.structs import Struct, struct
from outplay.core import lots
from outplay.game import CHANCE
from outplay.rules import network
from outplay.rules.contract import PROBABILITY_TOLERANCE
from outplay.rules.hashing import mix
from outplay.rules.hints import DEFAULTS, NUMERIC
from outplay.rules.network import Network, Sight
from outplay.rules.walk import (
    DEAL,
    MAX_PLIES,
    NO_STEP,
    NOBODY,
    NULL_MOVE,
    SOURCES,
    BadChances,
    BadNumber,
    BadPlayer,
    FoundChance,
    FoundDraw,
    Source,
    TooDeep,
    Walk,
)

__kernel__ = True


@struct
class Node(Struct):
    """A position on the current line. `NativeNode` and `BridgedNode` supply its rules."""

    ply: int
    player: int
    step: int
    """The parent's move that led here."""
    source: int
    first: int
    """Where this node's moves start on the stack of moves."""
    count: int
    size: int
    """This and the next two are the native node's own."""
    arena_start: int
    arena_kept: int
    """The arena is free from here on; below lie the long moves of this node and its ancestors."""
    padding: int
    """A record may be taken to have a mark before it."""

    def open(self) -> None:
        """Called on the root before each call of a kernel."""

    @inline
    def generate(self, source: Source = Source.LEGAL) -> int:
        """List the moves, and give their number."""
        self.source = SOURCES.index(source)
        self.count = self._generate(source)
        if self.count > 0:
            self._check_player()
        return self.count

    @inline
    def count_moves(self) -> int:
        """Their number alone: none can be played afterwards."""
        count = self._count_moves()
        if count > 0:
            self._check_player()
        return count

    @inline
    def is_over(self) -> bool:
        if self._has_moves():
            self._check_player()
            return False
        return True

    @inline
    def after(self, move: int) -> Self:
        """The position after a move. It lasts until this node, or one before it, is asked anything."""
        if self.ply == MAX_PLIES:
            raise TooDeep
        child = self.offset(1)
        child.ply, child.step, child.first = self.ply + 1, move, self.first + self.count
        self._expect_draws()
        child.player = self._play(move, child)
        self._note_draws()
        return child

    @inline
    def has_drawn(self) -> bool:
        """Whether the last move or deal that was made drew random numbers, and so was one of many."""
        return self.may_draw() and machine(Walk).has_drawn != 0

    @inline
    def _expect_draws(self) -> None:
        if self.may_draw():
            machine(Walk).has_drawn = 0

    @inline
    def _note_draws(self) -> None:
        if self.has_drawn():
            if not machine(Walk).allows_draws:
                raise FoundDraw
            machine(Walk).is_astray = 1

    @inline
    def redeal(self, player: int) -> None:
        """In place, on a `copy`."""
        machine(Walk).is_astray = 1
        self._expect_draws()
        self.player = self._redeal(player)

    @apart
    def following(self, move: int) -> Self:
        """As `after`, for a move or `DEAL`."""
        if not (self.has("hint_redeal") and move == DEAL):
            return self.after(move)
        child = self.copy()
        child.redeal(0)
        return child

    @inline
    def random_move(self) -> int:
        """Of those listed: chance's by their odds, and a player's evenly."""
        fraction = lots.fraction(machine(Walk))
        if self.player != CHANCE or not self.has("probability"):
            return int(fraction * self.count)
        left, chosen = self.total_weight() * fraction, 0
        for move in range(self.count):
            if self.weight(move) > 0 and left >= 0:
                left, chosen = left - self.weight(move), move
        return chosen

    @inline
    def again(self, child: Self) -> Self:
        """The child that `after` gave, though this node has been asked something since."""
        return child

    @inline
    def after_null_move(self) -> Self | None:
        """The position with the turn given away, if the game allows that here."""
        if self.ply == MAX_PLIES:
            raise TooDeep
        child = self.offset(1)
        child.ply, child.step, child.first = self.ply + 1, NULL_MOVE, self.first + self.count
        child.player = self._give_turn(child)
        return None if child.player == NOBODY else child

    @inline
    def copy(self) -> Self:
        """The same position in the next node, to `advance` in."""
        child = self.offset(1)
        child.ply, child.step, child.first, child.player = self.ply + 1, NO_STEP, self.first, self.player
        self._copy_to(child)
        return child

    @inline
    def advance(self, move: int) -> None:
        """Play a listed move in place. Whoever does so must keep the line, for `Session.line_to_root`."""
        self._expect_draws()
        self.player = self._advance(move)
        self._note_draws()

    @inline
    def advance_kept(self, address: int) -> None:
        """Likewise for a move that `keep` has stored, which spares listing the moves."""
        self._expect_draws()
        self.player = self._advance_kept(address)
        self._note_draws()

    @inline
    def offset(self, plies: int) -> Self:
        return view(self.__class__, self, plies * self._stride())

    @inline
    def payoff(self, player: int) -> float:
        return _checked(self._payoff(player))

    @inline
    def evaluate(self, player: int) -> float:
        learnt, seat = self.network(), player - max(self.player, 0)
        is_replaced = self.is_learnt() and not learnt.unit
        estimate = 0.0 if is_replaced else self.own_estimate(player)
        if not self.is_learnt():
            return estimate
        total = network.total(learnt, self.look(), self.player, seat + machine(Walk).players * (seat < 0))
        if is_replaced:
            return learnt.centre + learnt.scale * (network.squashed(total) if learnt.is_duel else total)
        return estimate + learnt.grain * round(learnt.unit / learnt.grain * total)

    @inline
    def own_estimate(self, player: int) -> float:
        """The game's, whatever a network says."""
        return _checked(self._evaluate(player)) + machine(Walk).blind_estimate

    @inline
    def base(self) -> float:
        """What a network's total for the mover is added to."""
        learnt = self.network()
        return (self.own_estimate(self.player) - learnt.centre) / learnt.unit if learnt.unit else 0.0

    @inline
    def learnt_value(self, sight: Sight, seat: int) -> float:
        """From about -1 to 1, for the player so many seats after the mover. In a duel, for the mover."""
        total = network.total(self.network(), sight, self.player, seat)
        return network.squashed(self.base() + total) if self.network().is_duel else total

    @inline
    def network(self) -> Network:
        return view(Network, machine(Walk).network)

    @inline
    def is_learnt(self) -> bool:
        """Whether a network's weights stand in for `evaluate`, or correct it."""
        return self.is_observed() and self.network().has_weights

    @inline
    def look(self) -> Sight:
        """What the network makes of the position. It lasts until another is looked at."""
        return network.look(self.network(), machine(Walk).sights, self)

    @inline
    def logit(self, sight: Sight, move: int) -> float:
        return network.logit(self.network(), sight, self.player, self.lasting_code(move))

    @inline
    def observe(self, address: int) -> None:
        network.observe(self.network(), self, address)

    @inline
    def action(self, move: int) -> int:
        """The move's column in a policy, or -1 if it has none."""
        return self.network().column(self.lasting_code(move))

    @inline
    def number(self, hint: str) -> float:
        """A hint's answer, or its default. Here and below, the hint's name must be a constant."""
        return self._number(hint) if self.has(hint) else DEFAULTS[NUMERIC.index(hint)]

    @inline
    def rate(self, hint: str, move: int) -> float:
        return self._rate(hint, move) if self.has(hint) else DEFAULTS[NUMERIC.index(hint)]

    def holds(self, hint: str) -> bool:
        return self.has(hint) and self._holds(hint)

    @inline
    def is_drawn(self) -> bool:
        return self.holds("hint_drawn")

    @inline
    def bounds(self, player: int) -> tuple[float, float]:
        low, high = self._bounds(player)
        if not low <= high:
            raise BadNumber
        return low, high

    @inline
    def weight(self, move: int) -> float:
        """A chance move's share of `total_weight`. Equal ones weigh 1, which keeps a die's mean exact."""
        weight = self._rate("probability", move) if self.has("probability") else 1.0
        if not weight >= 0:
            raise BadChances
        return weight

    def total_weight(self) -> float:
        total = 0.0
        for move in range(self.count):
            total += self.weight(move)
        self.check_total(total)
        return total

    @inline
    def check_total(self, weight: float) -> None:
        if self.has("probability") and not abs(weight - 1) <= PROBABILITY_TOLERANCE:
            raise BadChances

    @inline
    def key(self) -> int:
        """64 well-mixed bits. The mixing is one to one, so a key hint that fits in them never collides."""
        return self._with_mover(self._key())

    @inline
    def whole_key(self) -> int:
        """The key that the position would have without a hint."""
        return self._with_mover(self._whole_key())

    @inline
    def keep_key(self) -> None:
        """For `kept_key`, which can be asked while a later node is in use."""

    @inline
    def kept_key(self) -> int:
        return self.key()

    @inline
    def _with_mover(self, key: int) -> int:
        return mix(key + self.player * 0x9E3779B97F4A7C15)

    @inline
    def _check_player(self) -> None:
        walk = machine(Walk)
        if not 0 <= self.player < walk.players:
            if self.player != CHANCE:
                raise BadPlayer
            if not walk.allows_chance:
                raise FoundChance

    def pack(self) -> tuple[int, int]:
        """The position but not its mover, as a run of words to be copied at once: its address and size.

        Positions are numbered from 0 as they are packed. None that is packed or unpacked may `advance`.
        """
        raise NotImplementedError

    def unpack(self, number: int, address: int, player: int) -> None:
        raise NotImplementedError

    def save(self, address: int) -> None:
        """Keep a copy of the position in a slot of `Session.slot_size` bytes, which can be used again."""
        raise NotImplementedError

    def load(self, address: int) -> None:
        raise NotImplementedError

    def may_draw(self) -> bool:
        raise NotImplementedError

    def view(self, player: int) -> int:
        """A code for what the player knows, which Python can work out too."""
        raise NotImplementedError

    def move_name(self, move: int) -> int:
        """Likewise for a move."""
        raise NotImplementedError

    def _redeal(self, player: int) -> int:
        raise NotImplementedError

    def is_observed(self) -> bool:
        raise NotImplementedError

    def is_named(self) -> bool:
        """Whether its leaves may be its name in a tablebase."""
        raise NotImplementedError

    def leaves(self) -> Iterator[tuple[int, int]]:
        raise NotImplementedError

    def lasting_code(self, move: int) -> int:
        """As `move_code`, and the same in Python, whatever the layout."""
        raise NotImplementedError

    def has(self, hint: str) -> bool:
        raise NotImplementedError

    def can_keep_moves(self) -> bool:
        """Whether a move is a few plain bytes, which can be played without listing the moves first."""
        return False

    def keep(self, move: int, address: int) -> None:
        raise NotImplementedError

    def suggest(self, luck: int) -> None:
        """List only the move that `hint_playout_move` gives."""
        raise NotImplementedError

    def move_code(self, move: int) -> int:
        """A number that is the same for the same move in any position."""
        raise NotImplementedError

    def _stride(self) -> int:
        raise NotImplementedError

    def _generate(self, source: Source) -> int:
        raise NotImplementedError

    def _count_moves(self) -> int:
        return self._generate(Source.LEGAL)

    def _has_moves(self) -> bool:
        raise NotImplementedError

    def _play(self, move: int, child: Self) -> int:
        raise NotImplementedError

    def _copy_to(self, child: Self) -> None:
        raise NotImplementedError

    def _advance(self, move: int) -> int:
        raise NotImplementedError

    def _advance_kept(self, address: int) -> int:
        raise NotImplementedError

    def _give_turn(self, child: Self) -> int:
        raise NotImplementedError

    def _payoff(self, player: int) -> float:
        raise NotImplementedError

    def _evaluate(self, player: int) -> float:
        raise NotImplementedError

    def _number(self, hint: str) -> float:
        raise NotImplementedError

    def _rate(self, hint: str, move: int) -> float:
        raise NotImplementedError

    def _holds(self, hint: str) -> bool:
        raise NotImplementedError

    def _bounds(self, player: int) -> tuple[float, float]:
        raise NotImplementedError

    def _key(self) -> int:
        raise NotImplementedError

    def _whole_key(self) -> int:
        raise NotImplementedError


NODE_SIZE = ctypes.sizeof(Node)


@inline
def _checked(value: float) -> float:
    if value != value:
        raise BadNumber
    return value
