"""Drives `mcts` on a new tree, as its own `driver.py` does."""

import math

from outplay.algorithms.common.found import Found, Steps
from outplay.algorithms.common.state import EVEN, NO_ANCHOR, OPEN, WON
from outplay.algorithms.hosting.table_memory import SHARE_BESIDE_A_TREE
from outplay.algorithms.mcts import growing
from outplay.algorithms.mcts.growing import MctsSearch
from outplay.algorithms.mcts.tree import BRANCH_SIZE, NO_BATCH, Edge
from outplay.compiler.intrinsics.primitives import address_of, apart, machine, view
from outplay.exporting.runtime import answering, asking, scanning, seeds
from outplay.exporting.runtime.intrinsics import literal, trait
from outplay.exporting.runtime.state import MCTS, desk, refuse, zero
from outplay.game import CHANCE
from outplay.rules.native import NativeNode
from outplay.rules.walk import MAX_PLIES

__kernel__ = True


@apart
def search(root: NativeNode) -> None:
    own, state, tree = desk(), machine(MctsSearch), desk().tree
    asking.count_simulations()
    asking.take_up(root, MCTS)
    state.nodes, state.views[0] = 0, address_of(tree)
    tree.depth_limit, tree.start = min(own.depth, MAX_PLIES), own.table + own.table_size
    tree.size = own.table_size - own.table_size // SHARE_BESIDE_A_TREE
    if tree.size < BRANCH_SIZE + (own.moves + 1) * tree.stride:
        refuse(literal("the table is too small for so many moves"))
    zero(tree.start, tree.stride)
    tree.common.used, tree.root_owner, tree.anchor = tree.stride, 0, NO_ANCHOR
    for player in range(trait("players")):
        tree.lows[player], tree.highs[player] = math.inf, -math.inf
    tree.typical_margin = tree.typical_estimate = 0.0
    tree.floor, tree.ceiling = -math.inf, math.inf
    if trait("is_duel") and root.has("hint_bounds"):
        low, high = root.bounds(0)
        tree.floor, tree.ceiling = (-high, -low) if own.player else (low, high)
    tree.deepest, tree.reluctance, tree.held, tree.dice = 0, 1, NO_BATCH, seeds.first_bits(own.seed, 63)
    tree.free = tree.free_end = tree.claimed = tree.claim_limit = 0
    growing.run(state, root)
    if not read(own.answer):
        answering.guess(root, own.answer)
    elif trait("is_duel") and tree.root().outcome != OPEN:
        _read_proof(root, own.answer)


@apart
def read(found: Found) -> bool:
    """False if nothing is known yet."""
    state, tree, player = machine(MctsSearch), desk().tree, desk().player
    top = tree.root()
    if top.branch == 0 or (top.visits == 0 and top.outcome == OPEN):
        return False
    branch, edge, owner = tree.below(top), top, tree.root_owner
    answering.begin(found, 0.0, min(max(tree.deepest, state.lines[0]), tree.depth_limit), top.exact)
    if branch.player != CHANCE:
        found.take_line(view(Steps, state.lines, 4), state.lines[0], 0)
        chosen = tree.edge(branch, found.move())
        edge, owner = (chosen, player) if chosen.visits else (edge, owner)
        if trait("is_duel") and top.outcome != OPEN:
            found.outcome, found.plies = chosen.outcome, 0 if chosen.outcome == EVEN else chosen.plies + 1
    for seat in range(trait("players")):
        found.values()[seat] = _value(edge, owner, seat) if trait("is_duel") else tree.means(edge)[seat]
    found.value, found.has_values = found.values()[player], True
    return True


def _value(edge: Edge, owner: int, player: int) -> float:
    first = -edge.mean if owner else edge.mean
    return trait("total") - first if player else first


def _read_proof(root: NativeNode, found: Found) -> None:
    if root.has("hint_candidates") and not trait("has_timed_payoffs"):
        found.plies = int(found.outcome == WON and found.length == 1)
    end = answering.follow(root, found, False)
    for seat in range(2):
        found.values()[seat] = trait("draw") if end.count else answering.payoff(end, seat)
    found.value = found.values()[desk().player]


def write_root_moves() -> None:
    tree, player = desk().tree, desk().player
    if tree.root().branch == 0 or (branch := tree.below(tree.root())).player == CHANCE:
        return
    for text in scanning.items(answering.noted_moves(0)):
        visits, value = 0, 0.0
        for move, listed in enumerate(scanning.items(answering.noted_moves(branch.source))):
            if listed == text or (branch.source and scanning.same(listed, text)):
                edge = tree.edge(branch, move)
                visits, value = edge.visits, _value(edge, player, player) if trait("is_duel") else edge.mean
                break
        answering.write_root_move(text, visits, value)
