"""A network inside the search.

Each thread remembers the leaves of the last position that it valued, and the first layer's totals for them.
A search moves between neighbouring positions, so only a few leaves differ, and have their weights exchanged.
"""

import ctypes
import math
from collections.abc import Iterator
from typing import Any

from outplay.compiler.intrinsics import vectors
from outplay.compiler.intrinsics.primitives import address_of, apart, inline, move_bytes, view
from outplay.compiler.intrinsics.vectors import LANES, PARTS, SUMS
from outplay.compiler.types.structs import Buffer, Short, Struct, struct
from outplay.errors import GameError
from outplay.rules import features
from outplay.rules.features import ACTION_SIZE, EMPTY, HIGHEST, IS_WIDE, LOWEST, SLOT_SIZE, TABLE, UNIT

__kernel__ = True

USUAL_WIDTH, WIDEST = 128, 1024
MOST_LEAVES, MOST_BITBOARDS = 1 << 16, 64
CELLS, BITBOARDS = -1, -2
Shorts = Buffer[Short]


class OtherBitboards(GameError):
    def __str__(self) -> str:
        return "hint_bitboards must always give as many integers as the model was trained on"


@struct
class Output(Struct):
    """A value or a move's logit: what turns its sums into a number."""

    scale: float
    deep_scale: float
    bias: float


@struct
class Network(Struct):
    serial: int
    size: int
    """How many features there are."""
    slots: Buffer[int]
    slot_mask: int
    """Or `CELLS` or `BITBOARDS`, where the leaves are those and need no slots."""
    actions: Buffer[int]
    action_mask: int
    is_duel: bool
    centre: float
    scale: float
    unit: float
    """If it corrects the game's own estimates: how much of theirs its total of 1 is. Otherwise 0."""
    grain: float
    """A correction is a multiple of it, so that estimates in whole numbers stay so."""

    has_weights: bool
    orders_moves: bool
    width: int
    values: int
    head_size: int
    """The outputs of a head: its values, and then a logit for each move."""
    head_step: int
    """1 if each mover has a head, and 0 if all share one."""
    biases: int
    rows: int
    """The first layer. Row 0 is all zeros, each feature's comes next, and then the slots' tables."""
    second: int
    second_biases: int
    third: int
    direct: int
    """For each output, its weights on the first layer's units."""
    outputs: Buffer[Output]

    @inline
    def row(self, number: int) -> int:
        return self.rows + 2 * self.width * number

    @inline
    def column(self, code: int) -> int:
        return self.actions[features.find(self.actions, self.action_mask, ACTION_SIZE, code) + 1]


@struct
class Seen(Struct):
    key: int
    number: int
    slot: int


@struct
class Sight(Struct):
    """The totals, the units and the second layer's sums follow it, and then the leaves."""

    owner: int
    count: int

    @inline
    def totals(self) -> int:
        return address_of(self) + 64

    @inline
    def units(self) -> int:
        return self.totals() + 2 * WIDEST

    @inline
    def sums(self) -> int:
        return self.units() + 2 * WIDEST

    @inline
    def seen(self, place: int) -> Seen:
        return view(Seen, self, _LEAVES_OFFSET + place * _SEEN_SIZE)


_SEEN_SIZE, _LEAVES_OFFSET = ctypes.sizeof(Seen), 64 + 4 * WIDEST + 4 * SUMS * PARTS
SIGHT_SIZE = _LEAVES_OFFSET + MOST_LEAVES * _SEEN_SIZE
SIGHTS = 2
"""One for each side, since a game may hold its board as the mover sees it."""


def _lanes(network: Network) -> Iterator[int]:
    """Where each run of a row starts, in bytes. At the usual width, the loop is compiled away."""
    if network.width == USUAL_WIDTH:
        yield from range(0, 2 * USUAL_WIDTH, 2 * LANES)
    else:
        yield from range(0, 2 * network.width, 2 * LANES)


@inline
def _key_of(key: int) -> int:
    """So that memory which is still zero holds no leaf."""
    return key - EMPTY


@apart
def look(network: Network, sights: int, node: Any) -> Sight:
    """Bring the first layer up to date with the node's position."""
    sight = view(Sight, sights, (node.player & 1) * SIGHT_SIZE)
    if sight.owner != network.serial:
        _forget(network, sight)
    if node.has("hint_bitboards") and network.slot_mask == BITBOARDS:
        _compare_bitboards(network, sight, node)
    else:
        _compare_leaves(network, sight, node)
    for lane in _lanes(network):
        vectors.rectify(sight.units() + lane, sight.totals() + lane)
    return sight


@inline
def _compare_bitboards(network: Network, sight: Sight, node: Any) -> None:
    """Which differ is hard to foretell, so that is found without branching. A `key` holds the change."""
    differing, count, sight.owner, sight.count = 0, 0, 0, network.size // 64  # in case it is cut short
    for board, bits in node.leaves():
        seen, count = sight.seen(board), board + 1
        if count > sight.count:
            raise OtherBitboards
        seen.key, seen.number = seen.number ^ bits, bits
        differing |= (seen.key != 0) << board
    if count != sight.count:
        raise OtherBitboards
    sight.owner = network.serial
    for board in set_bits(differing):
        seen = sight.seen(board)
        for bit in set_bits(seen.key):
            row, is_new = 1 + 64 * board + bit, seen.number >> bit & 1
            _exchange(network, sight, row * (1 - is_new), row * is_new)


def set_bits(bits: int) -> Iterator[int]:
    while bits:
        yield ((bits & -bits) - 1).bit_count()
        bits &= bits - 1


@inline
def _compare_leaves(network: Network, sight: Sight, node: Any) -> None:
    place = 0
    for key, number in node.leaves():
        seen = sight.seen(place)
        if seen.number != number or seen.key != _key_of(key):
            sight.count = max(sight.count, place + 1)
            _replace(network, sight, seen, key, number)
        place = min(place + 1, MOST_LEAVES - 1)
    for gone in range(place, sight.count):
        _replace(network, sight, sight.seen(gone), EMPTY, 0)
    sight.count = place


@apart
def _forget(network: Network, sight: Sight) -> None:
    for place in range(sight.count):
        seen = sight.seen(place)
        seen.key = seen.number = seen.slot = 0
    move_bytes(sight.totals(), network.biases, 2 * network.width)
    sight.owner, sight.count = network.serial, 0


@apart
def _replace(network: Network, sight: Sight, seen: Seen, key: int, number: int) -> None:
    is_same, old, new = seen.key == _key_of(key), seen.number, number
    if network.slot_mask == CELLS:
        if not is_same:
            _weigh(network, sight, seen.key, old, 0)
        _weigh(network, sight, _key_of(key), old if is_same else 0, new)
    else:
        slots, before = network.slots, seen.slot
        if not is_same:
            seen.slot = SLOT_SIZE + features.find(slots, network.slot_mask, SLOT_SIZE, key)
        # One slot before the table has no features, and serves for no leaf.
        slots, after = view(_Slots, slots, -8 * SLOT_SIZE), seen.slot
        _exchange(network, sight, _table_row(slots, before, old), _table_row(slots, after, new))
        if slots[before + IS_WIDE] | slots[after + IS_WIDE]:
            kept = old & new if is_same else 0
            _weigh_wide(network, sight, slots, before, old, kept, False)
            _weigh_wide(network, sight, slots, after, new, kept, True)
    seen.key, seen.number = _key_of(key), number


_Slots = Buffer[int]


@inline
def _table_row(slots: _Slots, slot: int, number: int) -> int:
    """For a number with few values: the sum of its features' weights. For any other, row 0."""
    return (
        slots[slot + TABLE]
        + max(slots[slot + LOWEST], min(number, slots[slot + HIGHEST]))
        - slots[slot + LOWEST]
    )


@inline
def _weigh_wide(
    network: Network, sight: Sight, slots: _Slots, slot: int, number: int, kept: int, adds: bool
) -> None:
    """Feature by feature, but for the bits that stay."""
    if slots[slot + IS_WIDE]:
        for index, amount in features.of_leaf(slots, slot, number, kept):
            _weigh(network, sight, 1 + index, 0 if adds else amount, amount if adds else 0)


@inline
def _exchange(network: Network, sight: Sight, old: int, new: int) -> None:
    totals, before, after = sight.totals(), network.row(old), network.row(new)
    for lane in _lanes(network):
        vectors.exchange(totals + lane, before + lane, after + lane)


@inline
def _weigh(network: Network, sight: Sight, row: int, old: int, new: int) -> None:
    if (old | new) & ~UNIT == 0:
        _exchange(network, sight, row if old else 0, row if new else 0)
        return
    for lane in _lanes(network):
        vectors.rescale(sight.totals() + lane, network.row(row) + lane, old, new)


@inline
def _head(network: Network, mover: int) -> int:
    return max(mover, 0) * network.head_step


@inline
def _direct(network: Network, sight: Sight, output: int) -> float:
    weighed, weights = 0, network.direct + 2 * network.width * output
    for lane in _lanes(network):
        weighed += vectors.dot(sight.units() + lane, weights + lane)
    return weighed * network.outputs[output].scale + network.outputs[output].bias


@apart
def total(network: Network, sight: Sight, mover: int, seat: int) -> float:
    """For the player who is so many seats after the mover. In a duel it is yet to be `squashed`."""
    head, own = _head(network, mover), 0 if network.is_duel else seat
    before, weights = (
        network.second_biases + 4 * SUMS * PARTS * head,
        network.second + 2 * SUMS * network.width * head,
    )
    for lane in range(0, 2 * network.width, 2 * LANES):
        vectors.feed(sight.sums(), before, sight.units() + lane, weights + SUMS * lane)
        before = sight.sums()
    deep = vectors.rectified_dot(sight.sums(), network.third + 4 * SUMS * (head * network.values + own))
    output = head * network.head_size + own
    both = _direct(network, sight, output) + deep * network.outputs[output].deep_scale
    return -both if network.is_duel and seat else both


@inline
def squashed(number: float) -> float:
    """`tanh`, within a hundred-thousandth, and the same on every machine."""
    held = max(-9.0, min(number, 9.0)) / 4
    square = held * held
    small = held * (945 + square * (105 + square)) / (945 + square * (420 + 15 * square))
    twice = 2 * small / (1 + small * small)
    return 2 * twice / (1 + twice * twice)


@inline
def logit(network: Network, sight: Sight, mover: int, code: int) -> float:
    """NaN for a move that has no column."""
    column = network.column(code)
    if column == EMPTY:
        return math.nan
    return _direct(network, sight, _head(network, mover) * network.head_size + network.values + column)


@apart
def observe(network: Network, node: Any, row: int) -> None:
    """Write the position's features into a row of 16-bit numbers."""
    for index in range(network.size):
        view(Shorts, row)[index] = 0
    for key, number in node.leaves():
        _write(network, view(Shorts, row), key, number)


@apart
def _write(network: Network, amounts: Shorts, key: int, number: int) -> None:
    if network.slot_mask == CELLS:
        amounts[key] = number
        return
    if network.slot_mask == BITBOARDS:
        if 64 * key >= network.size:
            raise OtherBitboards
        for bit in set_bits(number):
            amounts[64 * key + bit] = UNIT
        return
    slot = features.find(network.slots, network.slot_mask, SLOT_SIZE, key)
    for index, amount in features.of_leaf(network.slots, slot, number):
        amounts[index] = amount
