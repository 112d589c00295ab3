"""Turns the threads' tallies into a policy, a move and the players' values."""

from outplay.algorithms.ismcts.state import SHARE, TOTALS, VISITS, IsmctsSearch
from outplay.compiler.intrinsics.primitives import apart, inline, multiply_high
from outplay.rules.hashing import mix

__kernel__ = True

LEAST_SHARE = 0.03
"""Less than this of a mixed policy is put down to the search's own exploring."""


@apart
def work_out(search: IsmctsSearch) -> None:
    """Leaves `sum_of` each move, `chosen` and `values`."""
    for move in range(search.root_count + 1):
        for column in range(TOTALS + search.players):
            total = 0.0
            for thread in range(search.most_threads):
                total += search.row(thread, move)[column]
            search.sum_of(move)[column] = total
    if search.root_count > 0:
        _choose(search)
    basis = search.sum_of(search.root_count)
    if search.root_count > 0 and not search.mixes and search.sum_of(search.chosen)[VISITS] > 0:
        basis = search.sum_of(search.chosen)
    for player in range(search.players):
        search.values[player] = (
            basis[TOTALS + player] / basis[VISITS] if basis[VISITS] else search.draw_payoff
        )


@inline
def _merit(search: IsmctsSearch, move: int) -> tuple[float, float, int]:
    tally = search.sum_of(move)
    return tally[VISITS], tally[TOTALS + search.viewpoint], mix(search.luck + move + 1)


@inline
def _choose(search: IsmctsSearch) -> None:
    best, tried, kept = 0, 0.0, 0.0
    for move in range(search.root_count):
        best = move if _merit(search, move) > _merit(search, best) else best
        tried += search.sum_of(move)[VISITS]
    least = min(LEAST_SHARE * tried, search.sum_of(best)[VISITS] / 4)
    for move in range(search.root_count):
        tally = search.sum_of(move)
        weight = tally[VISITS] * (tally[VISITS] >= least) if search.mixes else float(move == best)
        tally[SHARE] = weight if tried else 1.0
        kept += tally[SHARE]
    left = multiply_high(mix(search.luck), 1 << 53) * 2.0**-53
    for move in range(search.root_count):
        tally = search.sum_of(move)
        tally[SHARE] /= kept
        if tally[SHARE] > 0 and left >= 0:
            left, search.chosen = left - tally[SHARE], move
