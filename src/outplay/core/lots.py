"""How the rules' random draws fall. It means the same as Python and as a kernel.

All the ways that one move's draws can fall lie side by side from 0 to 1, each as wide as it is likely:

    0                   1/2                  1      a coin, and after heads a choice of three
    |     tails          |  a   |  b   |  c  |

A `point` picks one of them, and each draw narrows the interval round it. So stepping from one interval to the
next lists the outcomes with their odds, and evenly spaced points sample them. Once an interval is too narrow
to tell from its neighbours its `odds` are 0, and later draws come from a stream of random numbers.
"""

from collections.abc import Callable, Iterator, Sequence
from typing import Any, Protocol, TypeVar

__kernel__ = True

Made = TypeVar("Made")

MASK = (1 << 62) - 1
FINEST = 2.0**-24
NUDGE = 2.0**-40
"""Past the edge of an interval, by more than any rounding."""
NEARLY_ONE = 1 - 2.0**-53


class Lots(Protocol):
    point: float
    edge: float
    odds: float
    stream: int
    has_drawn: int


def word(lots: Lots) -> int:
    """62 random bits."""
    lots.stream = mixed = (lots.stream + 0x1E3779B97F4A7C15) & MASK
    mixed = (mixed ^ mixed >> 31) * 0x2545F4914F6CDD1D & MASK
    mixed = (mixed ^ mixed >> 29) * 0x1B03738712FAD5C9 & MASK
    return mixed ^ mixed >> 32


def fraction(lots: Lots) -> float:
    """From the stream: 0 or more, and less than 1."""
    return (word(lots) >> 9) * 2.0**-53


def peek(lots: Lots) -> float:
    """Where the point lies in its interval."""
    lots.has_drawn = 1
    return (
        min(max((lots.point - lots.edge) / lots.odds, 0.0), NEARLY_ONE) if lots.odds > 0 else fraction(lots)
    )


def narrow(lots: Lots, start: float, share: float) -> None:
    if lots.odds > 0:
        lots.edge += start * lots.odds
        lots.odds = lots.odds * share if lots.odds * share >= FINEST else 0.0


def any_fraction(lots: Lots) -> float:
    found = peek(lots)
    narrow(lots, 0.0, 0.0)
    return found


def below(lots: Lots, count: int) -> int:
    if count > 1 << 32:
        any_fraction(lots)
        return word(lots) % count
    found = int(peek(lots) * count)
    narrow(lots, found / count, 1 / count)
    return found


def by_weights(lots: Lots, totals: Sequence[Any]) -> int:
    """`totals` are the running sums of the weights."""
    found, before, whole = 0, 0.0, float(totals[len(totals) - 1])
    wanted = peek(lots) * whole
    while found + 1 < len(totals) and float(totals[found]) <= wanted:
        found, before = found + 1, float(totals[found])
    narrow(lots, before / whole, (float(totals[found]) - before) / whole)
    return found


def _aim(lots: Lots, point: float) -> None:
    lots.point, lots.edge, lots.odds = point, 0.0, 1.0


def count_ways(lots: Lots, make: Callable[[], object], most: int) -> int:
    """In how many ways the draws of `make` can fall, or 0 if that is more than `most`."""
    count, point = 0, NUDGE
    while point < 1:
        _aim(lots, point)
        make()
        count, point, width, lots.odds = count + 1, lots.edge + lots.odds + NUDGE, lots.odds, 0.0
        if width == 0 or count > most:
            return 0
    return count


def outcomes(lots: Lots, make: Callable[[], Made], samples: int, seed: int) -> Iterator[tuple[Made, float]]:
    """What it makes, each with its probability: in every way if `samples` is 0, and otherwise in so many."""
    point, number = NUDGE, 0
    if samples:
        lots.stream = seed & MASK
        point, seed = fraction(lots) / samples, word(lots)
    while point < 1:
        if samples:
            lots.stream = (seed + number * 0x2545F4914F6CDD1D) & MASK
        _aim(lots, point)
        made = make()
        weight, number = 1 / samples if samples else lots.odds, number + 1
        point, lots.odds = point + weight if samples else lots.edge + weight + NUDGE, 0.0
        yield made, weight
        if number == samples:
            return
