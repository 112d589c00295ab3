"""Finds positions that fit a player's view, for a game without `hint_redeal`: a particle filter.

From the start of the game, every move and draw is tried, and kept if the player would then have seen what
they did see. Each position has a share of the `breadth`, by its odds if the players move at random. One
whose share falls below 1 is dropped or raised to 1, at those odds, which bounds the work.
"""

import math

from outplay.algorithms.ismcts.state import SAMPLE_SIZE, IsmctsSearch, Pool, Sample
from outplay.compiler.intrinsics.primitives import inline, move_bytes, view
from outplay.core import lots
from outplay.game import CHANCE
from outplay.rules.node import Node
from outplay.rules.walk import DEAL

__kernel__ = True

BEFORE_THE_START = -1


class PoolFull(Exception):
    pass


def gather(search: IsmctsSearch, root: Node) -> None:
    """Leaves them in `samples`."""
    search.is_astray, search.was_thinned = 1, False
    last = _emptied(search, search.view_count)
    stage = BEFORE_THE_START if search.is_guided else 0
    if search.is_dealt:
        _follow(search, root, DEAL, stage, search.breadth)
    else:
        _visit(search, root.copy(), stage, search.breadth)
    for stage in range(search.view_count if search.is_guided else 0):
        address = last.start
        _emptied(search, search.view_count - 1 - stage)
        while address < last.end:
            sample = view(Sample, address)
            root.unpack(sample.number, address + SAMPLE_SIZE, sample.player)
            _visit(search, root.copy(), stage, sample.weight / last.weight * search.breadth)
            address += SAMPLE_SIZE + sample.size
        last = _pool(search, stage)
    _list(search, last)


@inline
def _pool(search: IsmctsSearch, stage: int) -> Pool:
    """What a stage fills. Two take turns."""
    return search.pools[(search.view_count - 1 - stage) & 1 if search.is_guided else search.view_count & 1]


@inline
def _emptied(search: IsmctsSearch, turn: int) -> Pool:
    pool = search.pools[turn & 1]
    pool.end, pool.count, pool.weight = pool.start, 0, 0.0
    return pool


def _visit(search: IsmctsSearch, node: Node, stage: int, share: float) -> None:
    """In a stage the observer's view stays as it is. It ends with the next view, or at the mover."""
    search.tick()
    seen, is_last = node.view(search.viewpoint), stage == search.view_count - 1
    fits = stage >= 0 and seen == search.views[stage]
    if search.is_guided and not fits:
        if not is_last and seen == search.views[stage + 1]:
            _keep(search, node, stage, share)
        return
    if node.generate() == 0 or node.is_drawn():
        return
    if fits and is_last and node.player == search.mover:
        _keep(search, node, stage, share)
        return
    if share < 1:
        search.was_thinned = True
        if lots.fraction(search) >= share:
            return
    whole = node.total_weight() if node.player == CHANCE else float(node.count)
    for move in range(node.count):
        if (weight := node.weight(move) if node.player == CHANCE else 1.0) > 0:
            _follow(search, node, move, stage, max(share, 1.0) * weight / whole)


def _follow(search: IsmctsSearch, node: Node, move: int, stage: int, share: float) -> None:
    samples = 0
    if node.may_draw() and lots.count_ways(search, lambda: node.following(move), math.ceil(share) + 36) == 0:
        samples, search.was_thinned = math.ceil(share), True
    for child, odds in lots.outcomes(search, lambda: node.following(move), samples, lots.word(search)):
        _visit(search, child, stage, share * odds)


def _keep(search: IsmctsSearch, node: Node, stage: int, share: float) -> None:
    pool, (packed, size) = _pool(search, stage), node.pack()
    if pool.end + SAMPLE_SIZE + size > pool.start + search.pool_size:
        raise PoolFull
    sample = view(Sample, pool.end)
    sample.weight, sample.number, sample.player, sample.size = share, search.packed, node.player, size
    move_bytes(pool.end + SAMPLE_SIZE, packed, size)
    pool.end, pool.count, pool.weight = pool.end + SAMPLE_SIZE + size, pool.count + 1, pool.weight + share
    search.packed += 1


def _list(search: IsmctsSearch, pool: Pool) -> None:
    address, total = pool.start, 0.0
    for number in range(pool.count):
        total += view(Sample, address).weight
        search.samples[number], search.sample_sums[number] = address, total
        address += SAMPLE_SIZE + view(Sample, address).size
    search.sample_count = pool.count


def take_one(search: IsmctsSearch, root: Node) -> None:
    """By their weights, into the root."""
    low, high = 0, search.sample_count - 1
    wanted = lots.fraction(search) * search.sample_sums[high]
    while low < high:
        middle = (low + high) >> 1
        low, high = (middle + 1, high) if search.sample_sums[middle] <= wanted else (low, middle)
    sample = view(Sample, search.samples[low])
    root.unpack(sample.number, search.samples[low] + SAMPLE_SIZE, sample.player)
    search.is_astray = 1
