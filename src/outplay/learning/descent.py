"""The kernel of training: backpropagation through the network of `models/networks.py`, and AdamW.

A position has few of its features, and half of the units are at rest. So samples are taken one at a time,
and only the rows of weights that they touch are read or changed. Every row is as long as the first layer:

    | its bias | one for each feature | each head's outputs | the outputs' biases, the third layer |

A head's outputs are the second layer's sums, then its values, and then a logit for each move.
"""

import math
from collections.abc import Iterator
from typing import Any, ClassVar

from outplay.compiler.intrinsics.primitives import address_of, apart, inline, local, prefetch, view
from outplay.compiler.intrinsics.rows import Row, rowwise
from outplay.compiler.intrinsics.vectors import SUMS
from outplay.compiler.types.structs import Buffer, Byte, Half, Machine, Short, Single, Struct, struct
from outplay.rules.features import UNIT
from outplay.rules.network import set_bits, squashed

__kernel__ = True

FIRST_MEMORY, SECOND_MEMORY = 0.9, 0.99
LOOK_AHEAD = 4
"""Samples, so that they have come from memory when their turn comes."""


@struct
class Pile(Struct):
    """One table of one round's samples."""

    bits: Buffer[int]
    amounts: Buffer[Short]
    graded: Buffer[Half]
    graded_count: int
    movers: Buffer[Byte]
    targets: Buffer[Single]
    bases: Buffer[Single]
    bounds: Buffer[Byte]
    columns: Buffer[Short]
    shares: Buffer[Byte]
    widest: int


@struct
class Pick(Struct):
    pile: Pile
    row: int
    symmetry: int


@struct
class Active(Struct):
    row: int
    amount: float


@struct
class Bench(Machine):
    width: ClassVar[int]
    """A subclass fixes it, so that a row can stay in registers."""
    Scratch: ClassVar[Any]
    """A `Struct` of that size."""

    size: int
    words: int
    heads: int
    values: int
    moves: int
    is_duel: bool
    feature_images: Buffer[Half]
    column_images: Buffer[Half]
    """Shape (symmetries, size) and (symmetries, moves)."""

    weights: Buffer[Single]
    averaged: Buffer[Single]
    first_moments: Buffer[Single]
    second_moments: Buffer[Single]
    slopes: Buffer[Single]
    is_touched: Buffer[Byte]
    first_small: int
    row_count: int

    active: Buffer[Active]
    sums: Buffer[float]
    blames: Buffer[float]
    awake: Buffer[int]
    logits: Buffer[float]

    steps: int
    paces: Buffer[float]
    """Shape (steps, 3): the size of the step, the decay of the weights, and their share in the average."""
    value_picks: Buffer[Pick]
    value_batch: int
    move_picks: Buffer[Pick]
    move_batch: int
    policy_weight: float
    value_loss: float
    policy_loss: float

    def open(self) -> None:
        """It stands in for a kernel's root too."""

    @inline
    def row(self, array: Buffer[Single], number: int) -> int:
        return address_of(array) + 4 * self.width * number

    @inline
    def first_output(self, head: int) -> int:
        return 1 + self.size + head * (SUMS + self.values + self.moves)

    @inline
    def bias(self, row: int) -> int:
        return self.first_small * self.width + row - self.first_output(0)

    @inline
    def third(self, head: int, value: int) -> int:
        return self.bias(self.first_output(self.heads)) + SUMS * (head * self.values + value)


@rowwise
def _copy(_: Row, source: Row) -> Row:
    return source


@rowwise
def _fill(_: Row, number: Any) -> Any:
    return number


@rowwise
def _add(target: Row, source: Row, factor: float) -> Row:
    return target + source * factor


@rowwise
def _keep_where_positive(target: Row, units: Row) -> Row:
    return target.where_positive(units)


@rowwise
def _dot(one: Row, other: Row) -> Any:
    return (one * other).sum()


@rowwise
def _adam(
    weights: Row, averaged: Row, first: Row, second: Row, slopes: Row, pace: Any, decay: float, share: float
) -> tuple[Row, ...]:
    """The tiny terms keep the weights of a dead unit from sinking into denormal numbers, which are slow."""
    first = first * FIRST_MEMORY + slopes * (1 - FIRST_MEMORY) + 1e-22
    second = second * SECOND_MEMORY + slopes * slopes * (1 - SECOND_MEMORY) + 1e-18
    weights = weights - weights * decay - pace * first / second.sqrt()
    return weights, averaged + (weights - averaged) * share, first, second, slopes * 0.0


def run(bench: Bench) -> None:
    for step in range(bench.steps):
        for number in range(step * bench.value_batch, (step + 1) * bench.value_batch):
            _fetch(bench, bench.value_picks[min(number + LOOK_AHEAD, bench.steps * bench.value_batch - 1)])
            _learn_values(bench, bench.value_picks[number])
        for number in range(step * bench.move_batch, (step + 1) * bench.move_batch):
            _learn_moves(bench, bench.move_picks[number])
        _take_step(bench, bench.paces[3 * step], bench.paces[3 * step + 1], bench.paces[3 * step + 2])


@inline
def _fetch(bench: Bench, pick: Pick) -> None:
    pile, row = pick.pile, pick.row
    for word in range(0, bench.words + 7, 8):
        prefetch(address_of(pile.bits) + 8 * (row * bench.words + word))
    prefetch(address_of(pile.amounts) + 2 * row * pile.graded_count)
    prefetch(address_of(pile.targets) + 4 * row * bench.values)
    prefetch(address_of(pile.bases) + 4 * row)
    prefetch(address_of(pile.movers) + row)
    prefetch(address_of(pile.bounds) + row)


def _features(bench: Bench, pile: Pile, row: int) -> Iterator[tuple[int, float]]:
    for word in range(bench.words):
        for bit in set_bits(pile.bits[row * bench.words + word]):
            yield 64 * word + bit, 1.0
    for place in range(pile.graded_count):
        yield pile.graded[place], pile.amounts[row * pile.graded_count + place] / UNIT


@inline
def _first_layer(bench: Bench, pick: Pick, units: Any) -> int:
    """Gives the number of rows that are `active`."""
    count, images = 0, view(Buffer[Half], bench.feature_images, 4 * pick.symmetry * bench.size)
    for feature, amount in _features(bench, pick.pile, pick.row):
        bench.active[count].row, bench.active[count].amount = 1 + images[feature], amount
        count += amount != 0
    _copy(bench.width, units, bench.weights)
    for place in range(count):
        _add(
            bench.width, units, bench.row(bench.weights, bench.active[place].row), bench.active[place].amount
        )
    _keep_where_positive(bench.width, units, units)
    return count


@inline
def _blame_first_layer(bench: Bench, count: int, units: Any, blame: Any) -> None:
    _keep_where_positive(bench.width, blame, units)
    _add(bench.width, bench.slopes, blame, 1.0)
    for place in range(count):
        active = bench.active[place]
        bench.is_touched[active.row] = True
        _add(bench.width, bench.row(bench.slopes, active.row), blame, active.amount)


@inline
def _output(bench: Bench, units: Any, row: int) -> float:
    weighed: float = _dot(bench.width, units, bench.row(bench.weights, row))
    return weighed + float(bench.weights[bench.bias(row)])


@inline
def _blame_output(bench: Bench, units: Any, blame: Any, row: int, slope: float) -> None:
    _add(bench.width, blame, bench.row(bench.weights, row), slope)
    _add(bench.width, bench.row(bench.slopes, row), units, slope)
    bench.slopes[bench.bias(row)] += slope
    bench.is_touched[row] = True


@apart
def _learn_values(bench: Bench, pick: Pick) -> None:
    """By the squared error."""
    pile, units, blame = pick.pile, local(bench.Scratch), local(bench.Scratch)
    count, head = _first_layer(bench, pick, units), pile.movers[pick.row] % bench.heads
    first, awake = bench.first_output(head), 0
    for unit in range(SUMS):
        bench.sums[awake] = total = _output(bench, units, first + unit)
        bench.awake[awake], bench.blames[awake] = unit, 0.0
        awake += total > 0

    _fill(bench.width, blame, 0.0)
    for value in range(bench.values):
        third = bench.third(head, value)
        total = float(pile.bases[pick.row]) + _output(bench, units, first + SUMS + value)
        for place in range(awake):
            total += bench.sums[place] * float(bench.weights[third + bench.awake[place]])
        estimate = squashed(total) if bench.is_duel else total
        error = estimate - float(pile.targets[pick.row * bench.values + value])
        # Where a search gave only a bound, an estimate on its right side is no error.
        if value == 0 and ((pile.bounds[pick.row] ^ 128) - 128) * error > 0:
            return
        share = 1 / (bench.value_batch * bench.values)
        bench.value_loss += share * error * error
        slope = 2 * share * error * (1 - estimate * estimate if bench.is_duel else 1.0)
        _blame_output(bench, units, blame, first + SUMS + value, slope)
        for place in range(awake):
            bench.slopes[third + bench.awake[place]] += slope * bench.sums[place]
            bench.blames[place] += slope * float(bench.weights[third + bench.awake[place]])

    for place in range(awake):
        _blame_output(bench, units, blame, first + bench.awake[place], bench.blames[place])
    _blame_first_layer(bench, count, units, blame)


def _lesson(bench: Bench, pick: Pick) -> Iterator[tuple[int, int, int]]:
    """The place, column and share of each legal move that has a column."""
    pile = pick.pile
    for place in range(pile.widest):
        column = pile.columns[pick.row * pile.widest + place]
        if column >= 0 and (image := bench.column_images[pick.symmetry * bench.moves + column]) >= 0:
            yield place, image, pile.shares[pick.row * pile.widest + place]


@apart
def _learn_moves(bench: Bench, pick: Pick) -> None:
    """By the cross-entropy."""
    units, blame = local(bench.Scratch), local(bench.Scratch)
    count = _first_layer(bench, pick, units)
    first = bench.first_output(pick.pile.movers[pick.row] % bench.heads) + SUMS + bench.values
    highest, shares, whole = -math.inf, 0, 0.0
    for place, column, share in _lesson(bench, pick):
        bench.logits[place] = _output(bench, units, first + column)
        highest, shares = max(highest, bench.logits[place]), shares + share
    if shares == 0:
        return
    for place, _, share in _lesson(bench, pick):
        bench.policy_loss += (highest - bench.logits[place]) * share / shares / bench.move_batch
        bench.logits[place] = math.exp(bench.logits[place] - highest)
        whole += bench.logits[place]
    bench.policy_loss += math.log(whole) / bench.move_batch

    _fill(bench.width, blame, 0.0)
    for place, column, share in _lesson(bench, pick):
        slope = (bench.logits[place] / whole - share / shares) * bench.policy_weight / bench.move_batch
        _blame_output(bench, units, blame, first + column, slope)
    _blame_first_layer(bench, count, units, blame)


@apart
def _take_step(bench: Bench, pace: float, decay: float, share: float) -> None:
    for row in range(bench.row_count):
        if bench.is_touched[row] or not 0 < row < bench.first_small:
            bench.is_touched[row] = False
            _adam(
                bench.width,
                bench.row(bench.weights, row),
                bench.row(bench.averaged, row),
                bench.row(bench.first_moments, row),
                bench.row(bench.second_moments, row),
                bench.row(bench.slopes, row),
                pace,
                decay,
                share,
            )
