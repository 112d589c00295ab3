"""The way up a tree: a callable's answers, and the results that are proven."""

import math

from outplay.algorithms.puct.tree import LOST, OPEN, WON, Batch, Branch, Edge, PuctSearch
from outplay.compiler.intrinsics.atomics import fetch_add, field_address, load_acquire, store_release
from outplay.compiler.intrinsics.primitives import inline, view
from outplay.game import CHANCE

__kernel__ = True


def take_answers(search: PuctSearch, batch: Batch) -> None:
    """Empty the batch, which the callable has now seen."""
    for number in range(batch.count):
        branch = view(Branch, batch.branches[number])
        _set_priors(batch, branch, number * batch.actions)
        for seat in range(search.players):
            value = batch.estimates[number * search.players + seat]
            if not abs(value) < math.inf:
                value, batch.bad_values = 0.0, batch.bad_values + 1
            search.values[(branch.player + seat) % search.players] = value
        branch.estimate, branch.is_ready = search.values[branch.player], True
        if branch.entry != 0:
            back_up(search, view(Branch, branch.parent), view(Edge, branch.entry))
    batch.count = 0


def _set_priors(batch: Batch, branch: Branch, row: int) -> None:
    """A move that the network has no column for gets an even share."""
    total, known = 0.0, 0
    for move in range(branch.count):
        if branch.edge(move).share >= 0:
            prior = batch.priors[row + branch.edge(move).share]
            total, known = total + (prior if prior >= 0 else math.nan), known + 1
    is_sound = 0 < total < math.inf
    batch.bad_priors += known > 0 and not is_sound
    for move in range(branch.count):
        edge = branch.edge(move)
        share = batch.priors[row + edge.share] / total * known if is_sound and edge.share >= 0 else 1.0
        edge.set_prior(share / branch.count)


@inline
def count_waiting(search: PuctSearch, edge: Edge, change: int) -> None:
    if search.is_concurrent():
        fetch_add(field_address(edge, "waiting"), change, 4)


def give_up(search: PuctSearch, branch: Branch) -> None:
    """A simulation has come to nothing at this branch."""
    while branch.entry != 0:
        count_waiting(search, view(Edge, branch.entry), -1)
        branch = view(Branch, branch.parent)


def back_up(search: PuctSearch, branch: Branch, edge: Edge) -> None:
    """Add the search's `values` to this edge and all that are above it."""
    tree = search.tree()
    search.nodes += 1
    tree.simulations += not tree.is_duel
    for player in range(0 if tree.is_duel else search.players):
        tree.sums[player] += search.values[player]
    while True:
        value = search.values[max(branch.player, 0)]
        count_waiting(search, edge, -1)
        edge.visits, edge.total = edge.visits + 1, edge.total + value
        branch.visits, branch.total = branch.visits + 1, branch.total + value
        if edge.result != OPEN and branch.result == OPEN:
            _settle(branch)
        if branch.entry == 0:
            return
        below, edge, branch = branch, view(Edge, branch.entry), view(Branch, branch.parent)
        result, plies = _proof_of(field_address(below, "result"))
        if result != OPEN and branch.player != CHANCE:
            prove(
                field_address(edge, "result"), result if below.player == branch.player else -result, plies + 1
            )


@inline
def prove(address: int, result: int, plies: int) -> None:
    """A result and its length lie side by side, and are written as one."""
    store_release(address, plies << 16 | result & 0xFFFF, 4)


@inline
def _proof_of(address: int) -> tuple[int, int]:
    word = load_acquire(address, 4)
    return (word + 0x8000 & 0xFFFF) - 0x8000, word >> 16


def _settle(branch: Branch) -> None:
    """One winning move proves a position. Anything else needs all its moves proven."""
    best, longest, is_open = LOST, 0, False
    for move in range(branch.count):
        result, plies = _proof_of(field_address(branch.edge(move), "result"))
        if result == WON:
            prove(field_address(branch, "result"), WON, plies)
            return
        if result == OPEN:
            is_open = True
        else:
            best, longest = max(best, result), max(longest, plies)
    if not is_open:
        prove(field_address(branch, "result"), best, longest)
