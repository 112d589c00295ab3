"""A playing level now and then prefers a move that only looks nearly as good."""

import math

from outplay.algorithms.common.deepening import BEST, BLURRING, SHELF, SHELF_ROOM, DeepeningSearch, Reader
from outplay.algorithms.common.found import copy
from outplay.algorithms.common.state import LOST, OPEN, Searcher
from outplay.compiler.intrinsics.primitives import between_passes, multiply_high
from outplay.rules.hashing import mix
from outplay.rules.node import Node

__kernel__ = True


@between_passes
def blur(search: DeepeningSearch, root: Node, searcher: Searcher, read: Reader) -> None:
    """Pick among the root's moves. A win in sight is never passed up, nor a loss in sight walked into."""
    best = search.found(BEST)
    if search.blur == 0 or not best.exists or best.is_decided() or best.depth == 0 or best.length == 0:
        return
    options = _weigh_moves(search, root, searcher, read)
    worst = best.value
    for place in range(SHELF, SHELF + options):
        worst = min(worst, search.found(place).value)
    # With few moves the whole gap lies between neighbours, and the full blur would make the choice a toss-up.
    spread = search.blur * min(options / 3, 1.0) * (best.value - worst) if options else 0.0
    error = _error(search)
    chosen, top, top_error = BEST, best.value + spread * error, error
    for place in range(SHELF, SHELF + options):
        error = _error(search)
        seeming = search.found(place).value + spread * error
        if seeming > top or (seeming == top and error > top_error):
            chosen, top, top_error = place, seeming, error
    copy(best, search.found(chosen))


@between_passes
def _weigh_moves(search: DeepeningSearch, root: Node, searcher: Searcher, read: Reader) -> int:
    """Shelve each of the other moves that does not lose, and give their number."""
    best, options = search.found(BEST), 0
    search.depth, search.purpose = best.depth, BLURRING
    for move in range(search.root_moves):
        if move == best.move():
            continue
        search.only_move = move
        if options == SHELF_ROOM or not search.try_alone(root, searcher):
            break
        option = search.found(SHELF + options)
        read(search, option, best.depth)
        if option.outcome != LOST and abs(option.value - best.value) < math.inf:
            # This is the value of one move, which proves nothing about the position.
            option.exact, option.outcome, option.plies, option.source = False, OPEN, 0, best.source
            options += 1
    return options


def _error(search: DeepeningSearch) -> float:
    """About normal, with a variance of 1. A sum of even draws is the same on every platform."""
    total = 0
    for _ in range(12):
        search.dice += 0x9E3779B97F4A7C15
        total += multiply_high(mix(search.dice), 1 << 32)
    return total / float(1 << 32) - 6
